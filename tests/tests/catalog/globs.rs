//! What paths and globs stand for.

use tagtone_tests::rig::Folder;

use crate::listening::{assert_one_warning, picks};

fn playing(pattern: &str, files: &[&str]) -> Folder {
    let folder = Folder::new(&format!(
        "on.GUI = {{ play = '{pattern}', pick = 'sequence' }}"
    ));
    files.iter().for_each(|file| folder.tone(file, 400.0, 0.01));
    folder
}

#[test]
fn globs_expand_in_byte_order() {
    let files = [
        "a.wav",
        "ui/é.wav",
        "ui/a2.wav",
        "ui/a10.wav",
        "ui/Z.wav",
        "ui/b[1].wav",
        "ui/b1.wav",
        "ui/.hidden.wav",
        "ui/notes.txt",
        "ui/x/a3.wav",
        "ui/x/y/a4.wav",
        "ui/x/x/y/a5.wav",
    ];
    let direct = "ui/Z.wav ui/a10.wav ui/a2.wav ui/b1.wav ui/b[1].wav ui/é.wav";
    let deep = "ui/x/a3.wav ui/x/x/y/a5.wav ui/x/y/a4.wav";
    for (pattern, expected) in [
        ("ui/*.wav", direct),
        ("ui/*", direct),
        ("*.wav", "a.wav"),
        ("ui/?.wav", "ui/Z.wav ui/é.wav"),
        ("ui/a?.wav", "ui/a2.wav"),
        ("ui/b[1].wav", "ui/b[1].wav"),
        ("ui/b[1]*", "ui/b[1].wav"),
        ("ui/*/*.wav", "ui/x/a3.wav"),
        ("ui/x/**", deep),
        ("ui/x/**.wav", deep),
        ("ui/x/**/*.wav", deep),
        ("**/x/y/*", "ui/x/x/y/a5.wav ui/x/y/a4.wav"),
        ("**/a?.wav", &format!("ui/a2.wav {deep}")),
        ("**/**/a.wav", "a.wav"),
        ("./ui//x/../a2.wav", "ui/a2.wav"),
    ] {
        let expected: Vec<_> = expected.split(' ').collect();
        let mut rig = playing(pattern, &files).rig();
        assert_eq!(
            picks(&mut rig, 2 * expected.len()),
            expected.repeat(2),
            "{pattern}"
        );
        assert_eq!(rig.folder.warnings(), [""; 0]);
    }
}

#[test]
fn what_names_no_file_warns() {
    for (pattern, words) in [
        ("ui/*.ogg", "no file matches `ui/*.ogg`"),
        ("ui", "write `ui/*`"),
        ("click.wav", "did you mean `ui/click.wav`"),
        ("builtin:clik", "did you mean `click`"),
    ] {
        assert_one_warning(&playing(pattern, &["ui/click.wav"]).rig().folder, &[words]);
    }
}

#[test]
fn a_glob_of_many_stars_does_not_hang() {
    let file = format!("{}/b.wav", "a".repeat(100));
    let folder = playing(&format!("**/{}c", "*a".repeat(30)), &[&file]);
    assert_one_warning(&folder.rig().folder, &["no file matches"]);
}

#[test]
fn a_catalog_may_use_files_beside_its_folder() {
    let folder = Folder::new("");
    folder.write("audio/catalog.toml", "on.GUI.play = '../shared/*.wav'");
    folder.tone("shared/a.wav", 400.0, 0.01);
    let catalog = folder.join("audio");
    let mut rig = folder.rig_with(|builder| builder.catalog(catalog));
    assert_eq!(picks(&mut rig, 1), ["../shared/a.wav"]);
}
