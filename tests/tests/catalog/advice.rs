//! What loads, but does not do what it seems to, is told at load and by `check`.

use tagtone::tools::Project;
use tagtone_tests::rig::Folder;

use crate::listening::{assert_one_warning, wav};
use crate::zips::zip;

/// Asserts the one warning at load and the one note of `check`, or with no words that there is none.
#[track_caller]
fn assert_told(folder: Folder, packs: &[&str], words: &[&str]) {
    let packs: Vec<_> = packs.iter().map(|pack| folder.join(pack)).collect();
    let report = Project::new(folder.path()).packs(&packs).check();
    let mut notes = report.notes;
    notes.retain(|note| !note.contains("`tagtone dump`"));
    // A finding would fail `check --strict` on a catalog that has passed it.
    let is_known = |code: &str| code == "unused-file";
    assert!(report.findings.iter().all(|found| is_known(found.code())));

    let rig = folder.rig_with(|builder| builder.packs(packs));
    if words.is_empty() {
        return assert_eq!((rig.folder.warnings(), notes), (vec![], vec![]));
    }
    assert_one_warning(&rig.folder, words);
    let has_all = |note: &String| words.iter().all(|word| note.contains(word));
    assert!(notes.len() == 1 && has_all(&notes[0]), "{notes:#?}");
}

#[test]
fn a_pack_that_changes_nothing_is_told() {
    let idle = &["packs/a", "changes nothing"][..];
    for (name, words) in [
        ("ui/clack.wav", idle),
        ("ui/click.ogg", idle),
        ("README.md", idle),
        ("ui/click.wav", &[]),
        ("steps/new.wav", &[]),
    ] {
        for pack in ["packs/a", "packs/a.zip"] {
            let folder = Folder::new("on.GUI.play = ['ui/click.wav', 'steps/*']");
            for own in ["ui/click.wav", "steps/old.wav", "README.md"] {
                folder.write(own, wav(400.0));
            }
            folder.write(&format!("packs/a/{name}"), wav(500.0));
            folder.write("packs/a.zip", zip(&[(name, &wav(500.0))]));
            assert_told(folder, &[pack], words);
        }
    }
}

#[test]
fn rules_in_a_subfolder_are_told_but_not_other_toml_nor_a_packs() {
    let (rules, level) = ("[on.DOOR]\nplay = []", "[zone.hall]\ndecay = 1");
    for (name, content, is_told) in [
        ("weapons/rules.toml", rules, true),
        ("levels/act1/cave.toml", level, true),
        ("level/cave.toml", level, true),
        ("credits/people.toml", "name = 'A'", false),
        ("credits/people.toml", "no TOML", false),
        ("packs/a/rules.toml", rules, false),
        ("mods/a/rules.toml", rules, false),
    ] {
        let folder = Folder::new("on.GUI.play = []");
        folder.write("mods/a/pack.toml", "");
        folder.write(name, content);
        let words = [name, "not read"];
        assert_told(folder, &[], if is_told { &words } else { &[] });
    }
    let folder = Folder::new("on.GUI.play = []");
    folder.write("packs/a/top.toml", rules);
    folder.write("packs/a/more/rules.toml", rules);
    assert_told(folder, &["packs/a"], &["more/rules.toml", "not read"]);
}

#[test]
fn a_bus_that_ducks_itself_is_told() {
    for (duck, words) in [
        (
            "bus.ui.duck.ui",
            &["catalog.toml:3", "`ui` ducks itself"][..],
        ),
        ("bus.ui.duck.game", &["`ui` ducks itself", "`game`"]),
        ("bus.ui.duck.master", &["`ui` ducks itself", "`master`"]),
        ("bus.game.duck.ui", &["`ui` ducks itself", "`game`"]),
        ("bus.music.duck.ui", &[]),
    ] {
        let catalog = format!("bus.game.volume_db = 0\nbus.ui.parent = 'game'\n{duck} = {{}}");
        assert_told(Folder::new(&catalog), &[], words);
    }
}
