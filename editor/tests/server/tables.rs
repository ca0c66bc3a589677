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

#[test]
fn a_comment_never_ends_up_beside_another_item() {
    for (value, after) in [
        (json!(["b", "a"]), "[\"b\", \"a\"]"),
        (json!(["a"]), "[\"a\"]"),
    ] {
        let game = Game::new("on.GUI.play = [\n  'a',\n  'b', # harsh\n]");
        game.page.set(&["on", "GUI"], &["play"], value).ok();
        assert_eq!(
            game.read("catalog.toml"),
            format!("# harsh\non.GUI.play = {after}")
        );
    }
}

#[test]
fn a_number_of_seventeen_digits_is_known_again() {
    let game = Game::new("");
    game.write(
        "levels/a.toml",
        "[speaker.s]\nplay = []\nat = [40.478580474853516, 0, 0]\n",
    );
    let at = |z: i32| json!([40.478580474853516, 0, z]);
    swap(&game, &["speaker", "a/s"], &["at"], at(0), at(1)).ok();
    assert!(
        game.read("levels/a.toml")
            .ends_with("[40.478580474853516, 0, 1]\n")
    );
}

#[test]
fn a_levels_own_key_goes_below_its_heading() {
    for (before, after) in [
        (
            "#:schema x\n# Hall.\n[zone]\n",
            "#:schema x\nformat = 1\n# Hall.\n[zone]\n",
        ),
        (
            "# In metres.\n\n[zone]\n",
            "# In metres.\n\nformat = 1\n[zone]\n",
        ),
        ("# Empty.\n", "# Empty.\nformat = 1\n"),
    ] {
        let game = Game::new("");
        game.write("levels/a.toml", before);
        game.page.set(&["level", "a"], &["format"], json!(1)).ok();
        assert_eq!(game.read("levels/a.toml"), after);
    }
}

#[test]
fn a_duck_outlasts_its_last_key_and_a_table_in_two_files_is_not_half_deleted() {
    let game =
        Game::new("[bus.a]\n[bus.\"b \"]\nduck.a = { volume_db = -6 }\n[defaults]\ndelay = 1\n");
    game.write("more.toml", "[defaults]\npriority = 1\n");
    game.page
        .set(&["bus", "b"], &["duck", "a", "volume_db"], json!(null))
        .ok();
    assert!(game.read("catalog.toml").contains("duck.a = { }"));
    game.page
        .set(&["defaults"], &[], json!(null))
        .is_refused("invalid", "several files");
}

#[test]
fn a_table_that_another_names_is_not_deleted_and_that_other_is_named() {
    let rules = "[param.hull]\ndefault = 6\n[param.idle]\n[effect.dip]\ntype = \"lowpass\"\nhz = 900\n\
        [bus.a]\neffects = [\"dip\"]\nby.param.hull.volume_db = [[0, -6], [6, 0]]\n\
        [on.OK]\nsend.a = -6\n";
    let game = Game::new(rules);
    let level = "[zone.pit]\nbox = [[0, 0, 0], [1, 1, 1]]\n[portal.door]\nbetween = [\"pit\"]\nat = [0, 0, 0]\n";
    game.write("levels/cave.toml", level);
    for (table, user) in [
        (
            ["param", "hull"],
            "`bus.a` names it in `by.param.hull.volume_db`",
        ),
        (
            ["effect", "dip"],
            "`bus.a` names it in `effects` (catalog.toml:7)",
        ),
        (["bus", "a"], "`on.OK` names it in `send.a`"),
        (
            ["zone", "cave/pit"],
            "`portal.cave/door` names it in `between`",
        ),
    ] {
        game.page
            .set(&table, &[], json!(null))
            .is_refused("invalid", user);
    }
    assert_eq!(game.read("levels/cave.toml"), level);
    game.page.set(&["param", "idle"], &[], json!(null)).ok();
    assert_eq!(
        game.read("catalog.toml"),
        rules.replace("[param.idle]\n", "")
    );
}
