//! Packs that reach outside or would fill the memory are refused by name, and the game plays on.

use std::io::{Cursor, Write};

use tagtone::prelude::*;
use tagtone_tests::rig::Folder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive};

use crate::listening::{assert_one_warning, assert_tone, button, child_folder, run_as_child, wav};
use crate::packs::{game, set_packs};
use crate::zips::{CHECKSUM, FLAGS, METHOD, UNPACKED_SIZE, patched, zip, zip_with};

/// `make` writes the pack `evil`. Beside it lies `private.wav`, which must never be heard.
#[track_caller]
fn assert_refused(words: &[&str], make: impl FnOnce(&Folder)) {
    let mut rig = game("");
    rig.folder.tone("private.wav", 900.0, 1.0);
    make(&rig.folder);
    set_packs(&rig, &["evil"]);
    assert_tone(&button(&mut rig), 400.0, -6.0);
    assert_one_warning(&rig.folder, &[&["evil` is left out"], words].concat());
}

#[test]
fn a_zip_whose_names_lead_out_is_refused() {
    let tone = wav(500.0);
    for (name, cause) in [
        ("../a.wav", "leads out"),
        ("ui/../../a.wav", "leads out"),
        ("..\\a.wav", "leads out"),
        ("/a.wav", "absolute"),
        ("C:\\a.wav", "absolute"),
    ] {
        let evil = zip(&[("ui/clíck.wav", &tone), (name, &tone)]);
        assert_refused(&[&name.replace('\\', "/"), cause], |folder| {
            folder.write("evil", evil)
        });
    }
}

#[test]
fn a_zip_with_a_link_or_an_unreadable_entry_is_refused() {
    let link = zip_with(|writer| {
        let options = SimpleFileOptions::default();
        writer
            .add_symlink("ui/clíck.wav", "../../private.wav", options)
            .unwrap();
    });
    let plain = || zip(&[("ui/clíck.wav", &wav(500.0))]);
    for (evil, cause) in [
        (link, "is a link"),
        (patched(plain(), FLAGS, &[1]), "encrypted"),
        (patched(plain(), METHOD, &[14]), "Deflate"),
    ] {
        assert_refused(&["ui/clíck.wav", cause], |folder| {
            folder.write("evil", evil)
        });
    }
}

#[test]
fn a_zips_file_that_is_not_what_it_declares_is_a_broken_sound() {
    let tone = wav(500.0);
    let size = |bytes: usize| (UNPACKED_SIZE, bytes as u32);
    for (field, value) in [size(tone.len() - 1), size(tone.len() + 1), (CHECKSUM, 0)] {
        for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
            let honest = zip_with(|writer| {
                let options = SimpleFileOptions::default().compression_method(method);
                writer.start_file("ui/clíck.wav", options).unwrap();
                writer.write_all(&tone).unwrap();
            });
            let mut rig = game("");
            let pack = patched(honest, field, &value.to_le_bytes());
            rig.folder.write("pack", pack);
            set_packs(&rig, &["pack"]);
            assert!(button(&mut rig).is_silent());
            assert_one_warning(&rig.folder, &["`ui/clíck.wav` cannot be read"]);
        }
    }
}

#[test]
fn a_file_that_looks_like_the_end_of_a_zip_does_no_harm() {
    let mut rig = game("");
    let pack = zip_with(|writer| {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let like_zip64 = [&b"PK\x06\x06"[..], &[0xff; 60]].concat();
        for (name, content) in [("ui/clíck.wav", wav(500.0)), ("notes", like_zip64)] {
            writer.start_file(name, options).unwrap();
            writer.write_all(&content).unwrap();
        }
    });
    rig.folder.write("pack", pack);
    set_packs(&rig, &["pack"]);
    assert_tone(&button(&mut rig), 500.0, -6.0);
}

#[test]
fn a_pack_whose_rules_lead_out_is_refused() {
    for rule in [
        "on.GUI.play = '../private.wav'",
        "on.GUI.play = ['a.wav', 'ui/../../private.wav']",
        "on.GUI.play = '..\\*.wav'",
        "on.GUI.play = 'FOLDER/private.wav'",
        "on.GUI.play = 'C:\\private.wav'",
        "on.GUI.play_on_stop = '../private.wav'",
        "on.GUI.layer.a.play = '../private.wav'",
        "on.GUI.layer.a = { play = [], play_on_stop = '../private.wav' }",
        "site.a.play = '../private.wav'",
        "music.default.play = '../private.wav'",
    ] {
        assert_refused(&["a.toml:1", "leads out of the pack"], |folder| {
            folder.write(
                "evil/a.toml",
                rule.replace("FOLDER", folder.path().to_str().unwrap()),
            );
        });
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_stay_inside_its_pack_but_not_lead_out() {
    use std::os::unix::fs::symlink;
    for (link, target, cause) in [
        ("ui/clíck.wav", "../../private.wav", "leads out"),
        ("ui/more", "../../audio", "leads out"),
        ("a.toml", "../audio/catalog.toml", "leads out"),
        ("ui/clíck.wav", "../../gone.wav", "cannot be read"),
        ("ui/again", "..", "circle"),
    ] {
        assert_refused(&[link, cause], |folder| {
            folder.write("evil/ui/notes.txt", "");
            symlink(target, folder.join("evil").join(link)).unwrap();
        });
    }

    let mut rig = game("");
    let link = rig.folder.join("pack/ui/clíck.wav");
    rig.folder.tone("pack/ui/a.wav", 500.0, 1.0);
    symlink("a.wav", &link).unwrap();
    set_packs(&rig, &["pack"]);
    assert_tone(&button(&mut rig), 500.0, -6.0);

    // A file that becomes such a link after the pack was checked.
    rig.folder.tone("pack/ui/a.wav", 600.0, 1.0);
    set_packs(&rig, &["pack"]);
    rig.render(0.01);
    rig.folder.tone("private.wav", 900.0, 1.0);
    std::fs::remove_file(&link).unwrap();
    symlink("../../private.wav", &link).unwrap();
    assert!(button(&mut rig).is_silent());
    assert_one_warning(&rig.folder, &["no longer inside its pack"]);
}

const MIB: usize = 1 << 20;

fn zeros(name: &str, mebibytes: usize) -> Vec<u8> {
    zip_with(|writer| {
        writer
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        let block = vec![0; MIB];
        (0..mebibytes).for_each(|_| writer.write_all(&block).unwrap());
    })
}

fn empty_files(count: usize) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    zip_with(|writer| {
        (0..count).for_each(|n| writer.start_file(format!("{n}.wav"), options).unwrap())
    })
}

/// Each bomb's name, and words of its refusal.
const BOMBS: [(&str, &str); 10] = [
    ("honest.zip", "`door.wav` unpacks to far more"),
    ("huge.zip", "`door.wav` unpacks to far more"),
    ("lying.zip", "`door.wav` unpacks to more than it declares"),
    ("lying-less.zip", "`door.wav` cannot be read"),
    ("in-pieces.zip", "zip bomb"),
    ("crowded.zip", "more than 60000 files"),
    ("crowded-64.zip", "more than 60000 files"),
    ("wordy.zip", "its TOML is larger"),
    ("globs.zip", "files to try"),
    ("mistakes.zip", "defined twice"),
];

fn bombs() -> [Vec<u8>; 10] {
    let honest = zeros("door.wav", 120);
    let declaring = |bytes: u32| patched(honest.clone(), UNPACKED_SIZE, &bytes.to_le_bytes());
    let mut piece = ZipArchive::new(Cursor::new(zeros("piece", 15))).unwrap();
    let in_pieces = zip_with(|writer| {
        for n in 0..100 {
            let piece = piece.by_index_raw(0).unwrap();
            writer
                .raw_copy_file_rename(piece, format!("{n}.wav"))
                .unwrap();
        }
    });
    let globs = format!("on.DOOR.play = [{}]", "'*',".repeat(20_000));
    let names: Vec<_> = (0..1_000).map(|n| format!("{n}.wav")).collect();
    let files = names.iter().map(|name| (&**name, &b""[..]));
    let globs = zip(&files
        .chain([("a.toml", globs.as_bytes())])
        .collect::<Vec<_>>());
    let spellings = (0..20_000).map(|n| format!("{n:b}").replace('0', " ").replace('1', ","));
    let mistakes: String = spellings.map(|gap| format!("[on.'A{gap}']\n")).collect();
    [
        honest.clone(),
        declaring(u32::MAX - 1),
        declaring(1_000),
        declaring(1_000_000),
        in_pieces,
        empty_files(60_001),
        empty_files(70_000),
        zeros("a.toml", 2),
        globs,
        zip(&[("a.toml", mistakes.as_bytes())]),
    ]
}

#[cfg(target_os = "linux")]
#[test]
fn bombs_are_refused_by_name_in_little_memory() {
    let Some(folder) = child_folder() else {
        let folder = Folder::new("");
        for ((name, _), bomb) in BOMBS.iter().zip(bombs()) {
            folder.write(name, bomb);
        }
        let program = std::process::Command::new(std::env::current_exe().unwrap());
        return println!("{}", run_as_child(program, folder.path()));
    };
    let mut rig = game("[on.DOOR]\nplay = \"door*.wav\"");
    for (name, cause) in BOMBS {
        rig.audio.set_packs([folder.join(name)]);
        audio_event!(DOOR; to = &rig);
        assert_tone(&button(&mut rig), 400.0, -6.0);
        let warnings = tagtone_tests::warnings::containing(name);
        assert!(
            warnings.iter().any(|warning| warning.contains(cause)),
            "{name}: {warnings:#?}"
        );
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap();
    let kibibytes: usize = peak.trim_end_matches("kB").trim().parse().unwrap();
    println!("peak memory: {kibibytes} KiB");
    assert!(kibibytes < 64 * 1024);
}

#[test]
fn a_pack_may_lower_the_games_voices_but_not_raise_them() {
    for (own, asked, mixed) in [
        ("", 65_536, 256),
        ("voices = 8", 9, 8),
        ("voices = 8", 3, 3),
    ] {
        let mut rig = game(&format!("[world]\n{own}"));
        rig.folder
            .write("a/a.toml", format!("world.voices = {asked}"));
        set_packs(&rig, &["a"]);
        (0..300).for_each(|_| audio_event!(GUI; to = &rig));
        rig.render(0.05);
        assert_eq!(rig.audio.stats().real_voices, mixed);
        match mixed < asked {
            true => assert_one_warning(&rig.folder, &["a.toml:1", "`voices`", "ignored"]),
            false => assert_eq!(rig.folder.warnings(), [""; 0]),
        }
    }
}

#[test]
fn the_search_for_the_folders_of_locales_counts_against_the_globs() {
    assert_refused(&["over 1000000 files to try"], |folder| {
        let paths = String::from_iter((0..1_001).map(|n| format!("'{{locale}}/{n}.wav',")));
        folder.write("evil/a.toml", format!("on.DOOR.play = [{paths}]"));
        (0..1_000).for_each(|n| folder.write(&format!("evil/{n}"), ""));
    });
}
