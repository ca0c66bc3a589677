//! The whole loop, on the example game while it plays itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tagtone_tests::{root, write};

use crate::browser::ENTER;
use crate::game::Studio;
use crate::in_browser;

const RELOAD_RULE: &str =
    "\n[on.\"CANNON RELOAD\"]\nplay = \"builtin:reload\"\nvolume_db = -10\ndelay = 0.35\n";

fn copy(from: &Path, to: &Path) {
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            write(to, std::fs::read(from).unwrap());
        }
    }
}

/// The game's catalog, with no sound for the cannon's reloading.
fn studio() -> Studio {
    let studio = Studio::new("");
    copy(
        &root().join("examples/starship/audio"),
        &studio.path("audio"),
    );
    let ship = std::fs::read_to_string(studio.path("audio/ship.toml")).unwrap();
    assert!(ship.contains(RELOAD_RULE));
    write(
        studio.path("audio/ship.toml"),
        ship.replace(RELOAD_RULE, ""),
    );
    studio.write_tone("audio/odd.wav", 13_000.0);
    studio
}

/// The lines that were added, blank ones apart. Fails if any line was changed, moved or removed.
fn added(before: &BTreeMap<PathBuf, String>, studio: &Studio) -> Vec<String> {
    let after = studio.rule_files();
    assert!(after.keys().eq(before.keys()));
    let mut added = Vec::new();
    for (old, new) in before.values().zip(after.values()) {
        let mut kept = old.lines().peekable();
        let is_new = |line: &&str| kept.next_if_eq(line).is_none() && !line.is_empty();
        added.extend(new.lines().filter(is_new).map(String::from));
        assert_eq!(kept.next(), None, "{new}");
    }
    added
}

#[test]
#[ignore = "slow"]
fn an_unbound_event_is_assigned_heard_overridden_retagged_reverted_and_undone() {
    in_browser(|page| {
        let studio = studio();
        let original = studio.rule_files();
        let arguments = ["--catalog", "audio", "--auto", "900"];
        let game = studio.start(&tagtone_tests::artifacts::program("starship"), &arguments);
        page.open(&game.address);

        page.loses(".feed .list .row:not(.unbound)", "", || {
            page.click(".feed .choice label", "No sound")
        });
        let row = page.sees(".feed .row.unbound", "WEAPON CANNON RELOAD");
        assert!(row.contains("no sound Ship::fire_cannon ship.rs:"), "{row}");
        page.click(".feed .row.unbound", "RELOAD");
        page.keys(&["/reload"]);
        page.click(".feed .choice label", "All");

        // With no preview, only the game can play the tone.
        page.click(".assign button", "Preview");
        page.click(".scope .tag", "WEAPON");
        page.sees(
            ".reach[aria-busy=false]",
            "Changes 1 site , which has no sound",
        );
        page.keys(&["/high"]);
        page.click(".assign .row", "high.wav");
        assert!(game.loudest(9_000.0, 0) < 0.02);
        page.click(".assign button", "Assign");
        page.sees(".toast", "assign CANNON RELOAD");
        let rule = ["[on.\"CANNON RELOAD\"]", "play = \"high.wav\""];
        assert_eq!(added(&original, &studio), rule);
        page.sees(".feed .row:not(.unbound) .outcome", "high.wav");
        game.plays(9_000.0, 0);
        let assigned = studio.rule_files();

        page.click(".scope button", "This site");
        page.click(".assign [type=search]", "");
        page.retype("odd.wav");
        assert!(game.loudest(13_000.0, 0) < 0.02);
        page.click(".assign button", "Assign");
        page.sees(".toast", "assign one site");
        let lines = added(&assigned, &studio);
        assert!(lines[0].starts_with("[site.") && lines[1].starts_with("was = "));
        assert_eq!(lines[2..], ["play = \"odd.wav\""]);
        game.plays(13_000.0, 0);
        page.click(".details [role=tab]", "Inspect");
        page.sees(".setting.loses[data-key=play]", "high.wav");

        let overridden = studio.rule_files();
        page.click(".details button", "Retag");
        page.keys(&["success", ENTER]);
        page.sees(".details .note", "Retagged from WEAPON CANNON RELOAD");
        let retag = "retag = [\"WEAPON\", \"CANNON\", \"RELOAD\", \"SUCCESS\"]";
        assert_eq!(added(&overridden, &studio), [retag]);
        page.sees(".feed .row", "WEAPON CANNON RELOAD SUCCESS odd.wav");
        let retagged = studio.rule_files();

        page.loses(".details .note", "Retagged", || {
            page.click(".details .toolbar button", "Revert")
        });
        assert_eq!(studio.rule_files(), assigned);
        game.plays(9_000.0, game.recorded().len());

        page.click("[aria-label=Undo]", "");
        page.sees(".details .note", "Retagged");
        assert_eq!(studio.rule_files(), retagged);
        for _ in 0..3 {
            page.control("z");
        }
        page.sees(".details h2", "no sound");
        assert_eq!(studio.rule_files(), original);
        page.loses(".details h2", "no sound", || page.control("y"));
        assert_eq!(studio.rule_files(), assigned);
    });
}
