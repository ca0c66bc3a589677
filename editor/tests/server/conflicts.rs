//! Files that are changed by hand while the editor is open.

use serde_json::json;

use crate::Game;
use crate::client::edit;

const RULES: &str = "[on.GUI]\nvolume_db = -1\n";
const BY_HAND: &str = "[on.GUI]\nvolume_db = -20 # by hand\n";

#[test]
fn an_edit_by_someone_who_has_not_seen_a_change_by_hand_is_refused() {
    let game = Game::new(RULES);
    game.write("other.toml", "[on.DOOR]\ndelay = 1\n");
    let seen = game.page.revision();
    game.rig.folder.write("catalog.toml", BY_HAND);
    let stale = |table: &[&str]| {
        game.page
            .post("edit", edit(seen, table, &["volume_db"], json!(-6)))
    };
    stale(&["on", "GUI"]).is_refused("conflict", "catalog.toml");
    assert_eq!(game.read("catalog.toml"), BY_HAND);

    stale(&["on", "DOOR"]).ok();
    game.page
        .set(&["on", "GUI"], &["volume_db"], json!(-6))
        .ok();
    assert_eq!(game.read("catalog.toml"), BY_HAND.replace("-20", "-6"));
    game.page.undo().ok();
    assert_eq!(game.read("catalog.toml"), BY_HAND);
}

#[test]
fn undo_and_redo_never_overwrite_a_change_by_hand() {
    let game = Game::new(RULES);
    game.write("other.toml", "[on.DOOR]\ndelay = 1\n");
    game.page.set(&["on", "DOOR"], &["delay"], json!(2)).ok();
    game.page
        .set(&["on", "GUI"], &["volume_db"], json!(-2))
        .ok();
    game.page
        .set(&["on", "GUI"], &["volume_db"], json!(-3))
        .ok();
    game.rig.folder.write("catalog.toml", BY_HAND);
    game.page.undo().is_refused("conflict", "catalog.toml");
    assert_eq!(game.read("catalog.toml"), BY_HAND);

    assert_eq!(game.page.undo().ok()["file"], "other.toml");
    game.rig
        .folder
        .write("other.toml", "[on.DOOR]\ndelay = 33\n");
    game.page.redo().is_refused("conflict", "other.toml");
    assert_eq!(game.read("other.toml"), "[on.DOOR]\ndelay = 33\n");
}

#[test]
fn a_catalog_that_is_broken_by_hand_is_told_of_and_left_alone() {
    let game = Game::new(RULES);
    assert_ne!(game.page.get("check")["findings"][0]["code"], "invalid");
    for (broken, error) in [
        ("[on.GUI\n", "invalid"),
        ("[on.GUI]\nvolume_db = 999\n", "conflict"),
    ] {
        game.write("catalog.toml", broken);
        assert!(
            game.page.get("status")["problem"]
                .as_str()
                .unwrap()
                .contains("catalog.toml")
        );
        assert_eq!(game.page.get("check")["findings"][0]["code"], "invalid");
        game.page
            .set(&["on", "GUI"], &["volume_db"], json!(1))
            .is_refused(error, "catalog.toml");
        assert_eq!(game.read("catalog.toml"), broken);
        assert_eq!(
            game.page.post("explain", json!({"tags": ["GUI"]})).ok()["totals"]["volume_db"],
            -1
        );
    }
    game.write("catalog.toml", BY_HAND);
    tagtone_tests::wait_until("it loads", || game.page.get("status")["problem"].is_null());
    assert_eq!(
        game.page.post("explain", json!({"tags": ["GUI"]})).ok()["totals"]["volume_db"],
        -20
    );
}

#[test]
fn an_undo_puts_its_text_back_whatever_another_file_has_become() {
    let game = Game::new(RULES);
    game.page
        .set(&["on", "GUI"], &["volume_db"], json!(-2))
        .ok();
    game.write("other.toml", "[on.DOOR]\nvolume = 1\n");
    game.page.undo().ok();
    assert_eq!(game.read("catalog.toml"), RULES);
}
