//! Bundling again, and what keeps a person's files safe.

use std::fs::{self, File};
use std::time::SystemTime;

use super::{assert_ships, tree};
use crate::desk::{Desk, utf16};

const INDEX: &str = "out/tagtone-index.txt";

/// Each file of `audio/a.wav`, `audio/b.wav` and `audio/old/c.wav` plays.
fn desk() -> Desk {
    let desk = Desk::with_catalog("[on.GUI]\nplay = '**/*.wav'\n");
    for path in ["a.wav", "b.wav", "old/c.wav"] {
        desk.write(&format!("audio/{path}"), path);
    }
    desk
}

fn bundled() -> Desk {
    let desk = desk();
    desk.ok("bundle -o out");
    desk
}

/// The command fails with these words, and no file changes.
#[track_caller]
fn assert_refused(desk: &Desk, folder: &str, cause: &str) {
    let before = tree(desk, "");
    desk.fails(&format!("bundle -o {folder}")).says(cause);
    assert_eq!(tree(desk, ""), before);
}

#[test]
fn only_a_new_or_empty_folder_apart_from_the_catalog_is_written() {
    let desk = desk();
    desk.write("mine/notes.txt", "mine");
    for (folder, cause) in [
        ("audio", "it is the catalog"),
        ("new/../audio/", "it is the catalog"),
        ("audio/dist/web", "it is inside the catalog"),
        (".", "it contains the catalog"),
        ("mine", "it is not empty"),
        ("mine/notes.txt", "it is not a folder"),
    ] {
        assert_refused(&desk, folder, cause);
    }
    desk.write("empty/.gitignore", "*");
    desk.ok("bundle -o empty");
    desk.ok("bundle -o audio-web/deep");
    let mut files = tree(&desk, "empty");
    assert_eq!(files.remove(".gitignore").unwrap(), b"*");
    assert_eq!(files, tree(&desk, "audio-web/deep"));
}

#[test]
fn bundling_again_touches_only_what_has_changed() {
    let desk = bundled();
    let modified = |path| desk.path(path).metadata().unwrap().modified().unwrap();
    for path in ["out/a.wav", INDEX] {
        let file = File::options().write(true).open(desk.path(path)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    desk.ok("bundle -o out").prints("0 written, 0 removed");
    assert_eq!(modified(INDEX), SystemTime::UNIX_EPOCH);

    desk.write("audio/b.wav", "B.wav");
    fs::rename(desk.path("audio/old"), desk.path("audio/new")).unwrap();
    fs::remove_file(desk.path("out/catalog.toml")).unwrap();
    desk.ok("bundle -o out").prints("3 written, 1 removed");
    assert_ships(&desk, "catalog.toml a.wav b.wav new/c.wav");
    assert_eq!(modified("out/a.wav"), SystemTime::UNIX_EPOCH);
    assert!(!desk.path("out/old").exists());
}

#[test]
fn a_person_s_file_is_not_overwritten() {
    for (mine, cause) in [
        ("out/b.wav", "someone has changed it"),
        ("out/new/d.wav", "no bundle wrote"),
        ("out/new/d.wav/notes.txt", "is in its way"),
        ("out/new", "is in its way"),
    ] {
        let desk = bundled();
        desk.write("audio/a.wav", "a second take");
        fs::rename(desk.path("audio/old/c.wav"), desk.path("audio/c.wav")).unwrap();
        desk.write("audio/new/d.wav", "d");
        desk.write(mine, "mine!");
        assert_refused(&desk, "out", cause);
    }
}

#[test]
fn a_person_s_file_is_not_removed() {
    let desk = bundled();
    desk.write("out/b.wav", "mine!");
    desk.write("out/old/LICENSE", "mine too");
    desk.write("audio/catalog.toml", "on.GUI.play = 'a.wav'");
    let ran = desk.ok("bundle -o out").prints("1 removed");
    ran.says("so it stays").says("b.wav");
    desk.ok("bundle -o out").prints("0 removed");
    assert_eq!(desk.read("out/b.wav"), "mine!");
    assert_eq!(desk.read("out/old/LICENSE"), "mine too");
    assert!(!desk.path("out/old/c.wav").exists());
}

#[test]
fn a_damaged_index_is_refused() {
    for (from, to, cause) in [
        (
            "tagtone bundle 1",
            "<<<<<<< HEAD",
            "is not the index of a bundle",
        ),
        ("bundle 1", "bundle 2", "is in format 2"),
        (" b.wav", " ../audio/b.wav", "line 3 is not"),
    ] {
        let desk = bundled();
        desk.replace(INDEX, from, to);
        assert_refused(&desk, "out", cause);
    }
}

#[test]
fn a_bundle_whose_text_was_converted_is_still_a_bundle() {
    let conversions: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        utf16,
    ];
    for convert in conversions {
        let desk = bundled();
        desk.write(INDEX, convert(&desk.read(INDEX)));
        desk.replace("out/catalog.toml", "\n", "\r\n");
        fs::remove_file(desk.path("audio/b.wav")).unwrap();
        desk.ok("bundle -o out").prints("1 written, 1 removed");
        assert_ships(&desk, "catalog.toml a.wav old/c.wav");
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_bundle_to_the_catalog_s_files() {
    use std::os::unix::fs::symlink;

    let desk = bundled();
    symlink("audio/old", desk.path("link")).unwrap();
    assert_refused(&desk, "link/dist", "it is inside the catalog");
    fs::remove_dir_all(desk.path("out/old")).unwrap();
    symlink("../audio/old", desk.path("out/old")).unwrap();
    assert_refused(&desk, "out", "is in its way");
    desk.write("audio/catalog.toml", "");
    desk.ok("bundle -o out").prints("2 removed");
    assert_eq!(desk.read("audio/old/c.wav"), "old/c.wav");
}

#[cfg(unix)]
#[test]
fn a_run_that_was_killed_is_repaired_by_the_next_whatever_has_changed() {
    // A signal ends the command in the middle of the first large file, which comes last.
    let kill = |desk: &Desk| {
        let script = "ulimit -c 0 && ulimit -f 16 && exec \"$0\" bundle -o out";
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", script, crate::desk::TAGTONE])
            .current_dir(desk.0.path());
        assert_eq!(shell.status().unwrap().code(), None);
    };
    for desk in [desk(), bundled()] {
        desk.write("audio/z.wav", [0; 100_000]);
        for take in ["second", "third"] {
            desk.write("audio/a.wav", take);
            desk.write(&format!("audio/takes/{take}.wav"), take);
            kill(&desk);
            assert_eq!(desk.read("out/a.wav"), take);
            assert!(!desk.path("out/z.wav").exists());
            fs::remove_dir_all(desk.path("audio/takes")).unwrap();
        }
        desk.write("audio/a.wav", "fourth");
        desk.ok("bundle -o out");
        assert_ships(&desk, "catalog.toml a.wav b.wav old/c.wav z.wav");
    }
}
