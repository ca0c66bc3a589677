//! Edits: what they write, what the game then plays, and their undoing.

use serde_json::{Value, json};
use tagtone::prelude::*;
use tagtone_tests::rig::Rig;

use crate::Game;
use crate::client::edit;

const RULES: &str = "\
# The menus.
[on.GUI]
volume_db = -1   # not too loud
play = \"500.wav\"

# Unused, so far: \"700.wav\", \"900.wav\".
[on.ALARM]
play = \"700.wav\"
";

#[test]
fn an_assignment_adds_just_its_rule_and_the_game_hears_it() {
    let mut game = Game::new(RULES);
    let edited = game
        .page
        .set(&["on", "open door"], &["play"], json!("900.wav"))
        .ok();
    assert_eq!(
        (&edited["file"], &edited["status"]["undo"]),
        (&json!("catalog.toml"), &json!("set play"))
    );
    let assigned = format!("{RULES}\n[on.\"DOOR OPEN\"]\nplay = \"900.wav\"\n");
    assert_eq!(game.read("catalog.toml"), assigned);
    game.hears(900.0, |rig| audio_event!(DOOR, OPEN; to = rig));

    assert_eq!(game.page.undo().ok()["status"]["redo"], "set play");
    assert_eq!(game.read("catalog.toml"), RULES);
    game.page.undo().is_refused("invalid", "nothing to undo");
    game.page.redo().ok();
    assert_eq!(game.read("catalog.toml"), assigned);
}

#[test]
fn a_site_is_overridden_retagged_flagged_and_reverted() {
    fn press(rig: &Rig) {
        audio_event!(GUI, PRESS; name = "edits.press", to = rig);
    }
    let mut game = Game::new(RULES);
    let id = tagtone::SiteId::named("edits.press").to_string();
    let table = ["site", &id];
    game.page.set(&table, &["play"], json!("900.wav")).ok();
    let added = game
        .read("catalog.toml")
        .strip_prefix(RULES)
        .unwrap()
        .to_owned();
    assert!(
        added.starts_with("\n[site.\"edits.press\"]\nwas = \"server::edits::"),
        "{added}"
    );
    assert!(
        added.ends_with("press: GUI PRESS\"\nplay = \"900.wav\"\n"),
        "{added}"
    );
    game.hears(900.0, press);

    let note = "<b>\"not\"</b> a\nbutton";
    game.page.set(&table, &["retag"], json!(["ALARM"])).ok();
    game.page.set(&table, &["flag"], json!(note)).ok();
    game.page.set(&table, &["play"], Value::Null).ok();
    game.hears(700.0, press);
    let site = game.page.post("explain", json!({"site": id})).ok()["site"].take();
    assert_eq!(
        [&site["tags"], &site["written"], &site["flag"]],
        [&json!(["ALARM"]), &json!(["GUI", "PRESS"]), &json!(note)]
    );

    let retagged = game.read("catalog.toml");
    game.page.set(&table, &[], Value::Null).ok();
    assert_eq!(game.read("catalog.toml"), RULES);
    game.hears(500.0, press);
    game.page.undo().ok();
    assert_eq!(game.read("catalog.toml"), retagged);

    // With its last key, the override goes.
    game.page.set(&table, &["retag"], Value::Null).ok();
    game.page.set(&table, &["flag"], Value::Null).ok();
    assert_eq!(game.read("catalog.toml"), RULES);
}

#[test]
fn a_drag_is_one_step_and_keeps_the_comment_beside_its_key() {
    let game = Game::new(RULES);
    let seen = game.page.revision();
    for (gesture, level) in [
        ("first", -2.0),
        ("first", -3.5),
        ("second", -4.5),
        ("second", -6.5),
    ] {
        let mut change = edit(seen, &["on", "gui"], &["volume_db"], json!(level));
        change["gesture"] = gesture.into();
        game.page.post("edit", change).ok();
    }
    for level in ["-6.5", "-3.5"] {
        assert_eq!(game.read("catalog.toml"), RULES.replace("-1", level));
        game.page.undo().ok();
    }
    assert_eq!(game.read("catalog.toml"), RULES);
}

#[test]
fn an_edit_that_would_not_load_is_refused_whole_with_the_reason() {
    let game = Game::new(RULES);
    let page = &game.page;
    page.set(&["on", "GUI"], &["bus"], json!("sfx"))
        .is_refused("invalid", "not declared");
    page.set(&["on", "GUI"], &["volume"], json!(0.5))
        .is_refused("invalid", "volume_db");
    let changes = json!([
        {"table": ["on", "GUI"], "key": ["delay"], "value": 1},
        {"table": ["on", "GUI"], "key": ["priority"], "value": 101},
    ]);
    let both = json!({"label": "both", "revision": page.revision(), "changes": changes});
    page.post("edit", both)
        .is_refused("invalid", "out of range");
    assert_eq!(game.read("catalog.toml"), RULES);
    assert_eq!(page.get("status")["undo"], Value::Null);
}

#[test]
fn a_change_goes_to_its_tables_file_and_a_new_rule_beside_its_like() {
    let game = Game::new(RULES);
    game.write("guns.toml", "[on.\"WEAPON FIRE\"]\nplay = []\n[bus.guns]\n");
    let file = |table: &[&str], key, value| game.page.set(table, &[key], value).ok()["file"].take();
    assert_eq!(file(&["on", "FIRE WEAPON"], "limit", json!(2)), "guns.toml");
    assert_eq!(
        file(&["on", "WEAPON RELOAD"], "play", json!([])),
        "guns.toml"
    );
    assert_eq!(
        file(&["bus", "master"], "volume_db", json!(-3)),
        "guns.toml"
    );
    assert_eq!(file(&["on", "GUI OK"], "play", json!([])), "catalog.toml");

    let mut change = edit(game.page.revision(), &["on", "DOOR"], &["play"], json!([]));
    change["file"] = "doors.toml".into();
    game.page.post("edit", change).ok();
    game.page.undo().ok();
    assert!(!game.rig.folder.join("doors.toml").exists());
    game.page.redo().ok();
    assert_eq!(game.read("doors.toml"), "[on.DOOR]\nplay = []\n");
}

#[test]
fn layers_and_curves_are_changed_in_whatever_form_they_are_written() {
    let before = "\
[on.ENGINE]\r
by.speed.fade = [[0, 0], [1, 1]]\r
by.speed.volume_db = [[0, 0], [1, 1]]\r
layer.low = { play = \"500.wav\", by.distance.fade = [[0, 1], [9, 0]] }\r
\r
[on.ENGINE.layer.high] # the whine\r
play = \"700.wav\"\r
\r
[on.GUI]\r
play = []\r
\r
[bus.music]\r
volume_db = -3\r
";
    let (game, engine) = (Game::new(before), ["on", "ENGINE"]);
    let curve = json!([[0, 1], [2.5, 0]]);
    game.page
        .set(&engine, &["layer", "low", "by", "distance", "fade"], curve)
        .ok();
    game.page.set(&engine, &["by", "speed"], Value::Null).ok();
    game.page.set(&engine, &["layer", "high"], Value::Null).ok();
    game.page.set(&["on", "GUI"], &["play"], Value::Null).ok();
    game.page
        .set(&["bus", "music"], &["volume_db"], Value::Null)
        .ok();
    let after = "\
[on.ENGINE]\r
layer.low = { play = \"500.wav\", by.distance.fade = [[0, 1], [2.5, 0]] }\r
\r
# the whine\r
\r
[bus.music]\r
";
    assert_eq!(game.read("catalog.toml"), after);
    (0..5).for_each(|_| drop(game.page.undo().ok()));
    assert_eq!(game.read("catalog.toml"), before);

    game.page
        .set(&engine, &["layer", "high"], json!({"play": "500.wav"}))
        .ok();
    game.page
        .set(&engine, &["layer", "new", "play"], json!("700.wav"))
        .ok();
    let sounds = game.page.post("explain", json!({"tags": ["ENGINE"]})).ok()["sounds"].take();
    assert_eq!(sounds, json!(["500.wav", "500.wav", "700.wav"]));
}

#[test]
fn the_comments_within_a_list_stay() {
    let before = "[on.GUI]\nby.speed.fade = [ # rising\n    [0, 0], # still\n    [9, 1],\n]\n";
    let (game, key) = (Game::new(before), ["by", "speed", "fade"]);
    game.page
        .set(&["on", "GUI"], &key, json!([[0, 0], [5, 1]]))
        .ok();
    assert_eq!(game.read("catalog.toml"), before.replace('9', "5"));
    game.page.set(&["on", "GUI"], &key, json!([[0, 1]])).ok();
    assert_eq!(
        game.read("catalog.toml"),
        "[on.GUI]\n# rising\n# still\nby.speed.fade = [[0, 1]]\n"
    );
}
