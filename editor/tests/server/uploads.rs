//! Sounds that are dropped on the page.

use serde_json::json;
use tagtone::prelude::*;
use tagtone_tests::rig::Folder;

use crate::Game;

fn tone(hertz: u32) -> Vec<u8> {
    let name = format!("{hertz}.wav");
    std::fs::read(Folder::new(&format!("\"{name}\"")).join(&name)).unwrap()
}

#[test]
fn an_upload_is_listed_assigned_heard_and_undone() {
    let (mut game, content) = (Game::new(""), tone(700));
    let added = game.page.upload("doors/old%20oak.wav", &content).ok();
    assert_eq!(added["sound"], "doors/old oak.wav");
    assert_eq!(game.page.get("catalog")["sounds"][0], "doors/old oak.wav");
    game.page
        .set(&["on", "DOOR"], &["play"], added["sound"].clone())
        .ok();
    game.hears(700.0, |rig| audio_event!(DOOR; to = rig));

    let path = game.rig.folder.join("doors/old oak.wav");
    game.page.undo().ok();
    assert_eq!(game.page.undo().ok()["label"], "add doors/old oak.wav");
    assert!(!path.exists());
    game.page.redo().ok();
    assert_eq!(std::fs::read(&path).unwrap(), content);

    std::fs::write(&path, tone(800)).unwrap();
    game.page.undo().is_refused("conflict", "old oak.wav");
    assert_eq!(std::fs::read(&path).unwrap(), tone(800));
}

#[test]
fn an_upload_replaces_no_file() {
    let game = Game::new("on.GUI.play = \"500.wav\"");
    assert_eq!(
        game.page.upload("500.wav", &tone(700)).ok()["sound"],
        "500-2.wav"
    );
    assert_eq!(
        game.page.upload("500.WAV", &tone(700)).ok()["sound"],
        "500-3.WAV"
    );
    assert_eq!(
        std::fs::read(game.rig.folder.join("500.wav")).unwrap(),
        tone(500)
    );
}

#[test]
fn an_upload_is_capped_must_decode_and_stays_inside() {
    let (game, content) = (Game::new(""), tone(700));
    let page = &game.page;
    let limit = page.get("status")["uploadLimit"].as_u64().unwrap() as usize;
    page.upload("a/long.wav", &vec![0; limit + 1])
        .is_refused("too-large", "32 MiB");
    page.upload("a/text.wav", b"<html>no sound</html>")
        .is_refused("invalid", "a/text.wav");
    page.upload("a/empty.ogg", b"")
        .is_refused("invalid", "a/empty.ogg");
    page.upload("a/cut.wav", &content[..content.len() / 2])
        .is_refused("invalid", "cut off");
    page.upload("rules.toml", &content)
        .is_refused("invalid", "not a sound's name");
    page.upload(".git/a.wav", &content)
        .is_refused("invalid", "dot");
    page.upload("a*.wav", &content)
        .is_refused("invalid", "could not name");

    let outside = tempfile::tempdir().unwrap();
    let name = outside.path().file_name().unwrap().to_str().unwrap();
    let absolute = outside.path().join("a.wav").display().to_string();
    for path in [
        format!("../{name}/a.wav"),
        format!("a/../../{name}/a.wav"),
        format!("..%5C{name}%5Ca.wav"),
        absolute,
    ] {
        page.upload(&path, &content)
            .is_refused("invalid", "leads out");
    }
    assert_eq!(game.rig.folder.path().read_dir().unwrap().count(), 1);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.path(), game.rig.folder.join("link")).unwrap();
        page.upload("link/deeper/a.wav", &content)
            .is_refused("invalid", "leads out");
    }
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
    assert_eq!(page.get("status")["undo"], json!(null));
}

#[test]
fn undo_deletes_no_sound_that_a_rule_still_plays() {
    let game = Game::new("");
    game.page.upload("door.wav", &tone(700)).ok();
    game.page
        .set(&["on", "DOOR"], &["play"], json!("door.wav"))
        .ok();
    game.write("catalog.toml", &(game.read("catalog.toml") + "# by hand\n"));
    game.page.undo().is_refused("conflict", "catalog.toml");
    game.page.undo().is_refused("conflict", "plays `door.wav`");
    assert!(game.rig.folder.join("door.wav").exists());
    assert_eq!(game.rig.folder.path().read_dir().unwrap().count(), 2);
}
