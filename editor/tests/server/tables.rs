//! Tables as they are written, edits that name the value they expect, and the files of levels.

use serde_json::{Value, json};

use crate::Game;
use crate::client::Reply;

/// By a page that last looked long ago.
fn swap(game: &Game, table: &[&str], key: &[&str], was: Value, value: Value) -> Reply {
    let change = json!({"table": table, "key": key, "was": was, "value": value});
    game.page.post(
        "edit",
        json!({"label": "", "revision": 0, "changes": [change]}),
    )
}

#[test]
fn an_edit_is_refused_only_if_its_own_value_is_not_what_was_seen() {
    let game = Game::new("[on.\"ok gui\"]\nvolume_db = -1.0\nlayer.a = { play = [], delay = 1 }\n");
    let rule = ["on", "GUI OK"];
    swap(&game, &rule, &["volume_db"], json!(-1), json!(-2)).ok();
    let saved = game.read("catalog.toml");
    swap(&game, &rule, &["volume_db"], json!(-1), json!(-3))
        .is_refused("conflict", "has been set to -2");
    swap(&game, &rule, &["volume_db"], json!(null), json!(-3)).is_refused("conflict", "volume_db");
    swap(&game, &rule, &["delay"], json!(1), json!(3)).is_refused("conflict", "has been removed");
    swap(
        &game,
        &rule,
        &["layer", "a"],
        json!({"play": []}),
        json!(null),
    )
    .is_refused("conflict", "has been changed");
    assert_eq!(game.read("catalog.toml"), saved);

    game.write("catalog.toml", &saved.replace("= -2", "= -2 # by hand"));
    swap(
        &game,
        &rule,
        &["layer", "a"],
        json!({"play": [], "delay": 1}),
        json!(null),
    )
    .ok();
    assert_eq!(
        game.read("catalog.toml"),
        "[on.\"ok gui\"]\nvolume_db = -2 # by hand\n"
    );
}

#[test]
fn what_is_unchanged_in_a_list_keeps_its_spelling_and_its_lines() {
    for (before, value, after) in [
        ("['a',  'b']", json!(["a", "c"]), "['a',  \"c\"]"),
        (
            "['a', 'b']",
            json!(["a", "b", "c", "d"]),
            "['a', 'b', \"c\", \"d\"]",
        ),
        ("['a', 'b']", json!(["c", "a", "b"]), "[\"c\", 'a', 'b']"),
        ("['a', 'b', 'c']", json!(["a", "c"]), "['a', 'c']"),
        ("['a', 'b', 'c']", json!(["c"]), "['c']"),
        (
            "[\n  'a', # one\n  'b', # two\n]",
            json!(["a", "b", "c"]),
            "[\n  'a', # one\n  'b', # two\n  \"c\",\n]",
        ),
        (
            "[\r\n\t'a' # one\r\n]",
            json!(["a", "b"]),
            "[\r\n\t'a', # one\r\n\t\"b\"\r\n]",
        ),
        ("[\n  'a',\n  'b',\n]", json!(["a"]), "[\n  'a',\n]"),
    ] {
        let game = Game::new(&format!("on.GUI.play = {before}"));
        game.page.set(&["on", "GUI"], &["play"], value).ok();
        assert_eq!(game.read("catalog.toml"), format!("on.GUI.play = {after}"));
    }
}

#[test]
fn tables_are_listed_down_to_their_values_with_names_that_have_dots() {
    let game = Game::new("format = 1\n[bus.\"a.b\"]\nduck.master = {}\n[defaults]\ndata.x.y = 1\n");
    game.write(
        "more.toml",
        "[defaults]\nby.param.\"p.q\".fade = [[0, 1]]\n",
    );
    game.write(
        "levels/Deck.toml",
        "[zone.\"a/b\"]\nbox = [[0, 0, 0], [1, 1, 1]]\n",
    );
    let settings = |table: Value| {
        game.page.post("tables", json!({"tables": [table]})).ok()["tables"][0]["settings"].take()
    };
    assert_eq!(
        settings(json!(["file", "catalog.toml"])),
        json!([{"key": ["format"], "value": 1}])
    );
    assert_eq!(
        settings(json!(["bus", "a.b"])),
        json!([{"key": ["duck", "master"], "value": {}}])
    );
    assert_eq!(
        settings(json!(["defaults"])),
        json!([{"key": ["data"], "value": {"x": {"y": 1}}}, {"key": ["by", "param", "p.q", "fade"], "value": [[0, 1]]}])
    );
    assert_eq!(
        game.page.get("catalog")["names"]["zone"],
        json!(["deck/a/b"])
    );
    game.page
        .set(&["zone", "deck/a/b"], &["decay"], json!(2))
        .ok();
    assert!(game.read("levels/Deck.toml").ends_with("decay = 2\n"));
}

#[test]
fn no_level_and_no_path_in_any_key_leads_out_of_the_catalog() {
    let game = Game::new(
        "effect.hall = { type = 'convolution', response = \"500.wav\" }\nmusic.default.play = []\n",
    );
    for table in [
        ["level", "../up"],
        ["level", ".hidden"],
        ["level", "a\\b"],
        ["file", "../up.toml"],
        ["file", "events.toml"],
    ] {
        game.page
            .set(&table, &["format"], json!(1))
            .is_refused("invalid", "not one of the catalog's files");
    }
    for (table, key, path) in [
        (&["effect", "hall"][..], "response", "../x.wav"),
        (&["music", "default"], "intro", "/x.wav"),
        (&["world"], "lines", "../x.csv"),
        (&["level", "deck"], "geometry", "../../x.obj"),
    ] {
        game.page
            .set(table, &[key], json!(path))
            .is_refused("invalid", "leads out");
    }
    assert!(!game.rig.folder.join("levels").exists());
    #[cfg(unix)]
    {
        let outside = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(outside.path(), game.rig.folder.join("levels")).unwrap();
        game.page
            .set(&["level", "deck"], &["format"], json!(1))
            .is_refused("invalid", "leads out");
        assert_eq!(outside.path().read_dir().unwrap().count(), 0);
    }
}
