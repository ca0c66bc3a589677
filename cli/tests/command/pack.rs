//! `tagtone pack` checks a pack and zips it.

use std::fs::File;
use std::time::SystemTime;

use tagtone_tests::signal::{Stereo, amplitude, assert_level};

use crate::desk::Desk;

fn desk() -> Desk {
    let desk = Desk::with_catalog("on.GUI.play = 'ui/click.wav'");
    desk.tone("audio/ui/click.wav", 1000.0);
    desk.tone("retro/ui/click.wav", 2000.0);
    desk
}

#[test]
fn a_pack_is_zipped_the_same_each_time_and_plays() {
    let desk = desk();
    desk.write("retro/pack.toml", "name = 'Retro'");
    desk.write("retro/.DS_Store", "litter");
    desk.ok("pack retro -o retro/retro.zip").prints("2 files");
    let first = desk.bytes("retro/retro.zip");
    let file = File::options()
        .write(true)
        .open(desk.path("retro/pack.toml"))
        .unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    desk.ok("pack retro -o retro/retro.zip");
    assert_eq!(desk.bytes("retro/retro.zip"), first);
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(first)).unwrap();
    let names = [0, 1].map(|index| zip.by_index(index).unwrap().name_raw().to_vec());
    assert_eq!(names, [&b"pack.toml"[..], b"ui/click.wav"]);

    desk.write("run.jsonl", r#"{"t": 0, "do": "fire", "tags": ["GUI"]}"#);
    desk.ok("render run.jsonl -o run.wav --pack retro/retro.zip");
    let sound = Stereo::read(desk.path("run.wav")).between(0.0, 0.1);
    assert_level(amplitude(&sound.left, 2000.0), 0.25, 0.1);
}

#[test]
fn a_pack_that_would_not_play_is_not_zipped() {
    for (file, content, cause) in [
        (
            "rules.toml",
            "on.GUI.play = '../secret.wav'",
            "leads out of the pack",
        ),
        ("rules.toml", "on.GUI.play = 'gone.wav'", "gone.wav"),
        ("rules.toml", "on.GUI.bus = 'sfx'", "not declared"),
        ("pack.toml", "name = Retro", "pack.toml:1"),
        ("ui/click.wav", "this is no sound", "bad-file"),
    ] {
        let desk = desk();
        desk.write(&format!("retro/{file}"), content);
        desk.write("retro.zip", "old");
        desk.fails("pack retro -o retro.zip").says(cause);
        assert_eq!(desk.read("retro.zip"), "old");
    }
}

#[test]
fn a_sound_that_replaces_nothing_is_pointed_out() {
    let desk = desk();
    desk.tone("retro/ui/clack.wav", 500.0);
    desk.ok("pack retro -o retro.zip")
        .says("no rule plays `ui/clack.wav`");
    assert_eq!(desk.ok("pack retro -o retro.zip --catalog nowhere").err, "");
    desk.fails("pack nowhere -o retro.zip").says("not a folder");
}

#[test]
fn much_silence_is_not_zipped_into_what_a_game_takes_for_a_bomb() {
    let desk = desk();
    for n in 0..9 {
        let file = File::create(desk.path(&format!("retro/{n}.raw"))).unwrap();
        file.set_len(15 << 20).unwrap();
    }
    desk.ok("pack retro -o retro.zip");
    desk.write("run.jsonl", r#"{"t": 0, "do": "fire", "tags": ["GUI"]}"#);
    desk.ok("render run.jsonl -o run.wav --pack retro.zip");
    let sound = Stereo::read(desk.path("run.wav")).between(0.0, 0.1);
    assert_level(amplitude(&sound.left, 2000.0), 0.25, 0.1);
}

#[cfg(unix)]
#[test]
fn a_name_that_only_a_folder_may_have_is_not_zipped() {
    for (name, cause) in [("c:notes", "absolute"), ("a\\..\\notes", "leads out")] {
        let desk = desk();
        desk.write(&format!("retro/{name}"), "");
        desk.fails("pack retro -o retro.zip").says(cause);
        assert!(!desk.path("retro.zip").exists());
    }
}

#[test]
fn what_a_game_would_say_of_a_pack_is_said() {
    let desk = desk();
    desk.write("retro/more.toml", "world.voices = 1000");
    desk.write("retro/rules/ui.toml", "on.GUI.volume_db = -3");
    desk.ok("pack retro -o retro.zip")
        .says("cannot raise `voices`")
        .says("this file is not read");
}
