//! Sound packs as people make them.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal;

use crate::listening::{assert_one_warning, assert_tone, button, picks, wav};
use crate::zips::{FLAGS, patched, zip};

/// A game whose catalog is `audio` within the folder, and whose button is 400 Hz at −6 dB.
pub fn game(more: &str) -> Rig {
    let folder = Folder::new("");
    let rules = format!("[on.GUI]\nplay = \"ui/clíck.wav\"\nvolume_db = -6\n{more}");
    folder.write("audio/catalog.toml", rules);
    folder.tone("audio/ui/clíck.wav", 400.0, 1.0);
    let catalog = folder.join("audio");
    folder.rig_with(|builder| builder.catalog(catalog))
}

pub fn set_packs(rig: &Rig, names: &[&str]) {
    rig.audio
        .set_packs(names.iter().map(|name| rig.folder.join(name)));
}

#[test]
fn a_file_at_the_same_path_replaces_the_original_until_the_pack_goes() {
    let mut rig = game("");
    rig.folder.tone("retro/ui/clíck.wav", 500.0, 1.0);
    rig.folder.write(
        "retro/pack.toml",
        "name = \"Retro\"\ncredits = \"A modder\"",
    );
    assert_tone(&button(&mut rig), 400.0, -6.0);
    set_packs(&rig, &["retro"]);
    assert_tone(&button(&mut rig), 500.0, -6.0);
    rig.audio.clear_packs();
    assert_tone(&button(&mut rig), 400.0, -6.0);
    assert_eq!(rig.folder.warnings(), [""; 0]);
}

#[test]
fn zips_are_read_however_they_were_made() {
    let (mut rig, tone) = (game(""), wav(500.0));
    let with = |name, others: &[&str]| {
        let others = others.iter().map(|&other| (other, &b""[..]));
        zip(&others.chain([(name, &tone[..])]).collect::<Vec<_>>())
    };
    let zips = [
        with("ui/clíck.wav", &["pack.toml"]),
        // The catalog has a folder `ui`, so this top folder stays.
        with("ui/clíck.wav", &[]),
        with("./ui/clíck.wav", &[]),
        with("ui\\clíck.wav", &[]),
        with("UI/CLÍCK.WAV", &[]),
        with(
            "Retro Pack/ui/clíck.wav",
            &["Retro Pack/", "Retro Pack/pack.toml"],
        ),
        with("Retro\\ui\\clíck.wav", &["Retro\\"]),
        with(
            "Retro/ui/clíck.wav",
            &["__MACOSX/Retro/._a.toml", "__MACOSX/a", ".DS_Store"],
        ),
        with("Retro/ui/clíck.wav", &["README.txt"]),
        with("Retro/ui/clíck.wav", &["pictures/cover.png"]),
        with("Retro 1.0/Retro/ui/clíck.wav", &["Retro 1.0/LICENSE"]),
        // macOS: decomposed accents, in UTF-8 that is not flagged as such.
        patched(with("ui/cli\u{301}ck.wav", &[]), FLAGS, &[0, 0]),
        // Windows: code page 437, in which 0xa1 is í.
        patched(with("ui/cl_ck.wav", &[]), [30 + 5, 46 + 5], &[0xa1]),
    ];
    for (index, zip) in zips.iter().enumerate() {
        let name = format!("{index}.zip");
        rig.folder.write(&name, zip);
        set_packs(&rig, &[&name]);
        let heard = button(&mut rig);
        assert_eq!(rig.folder.warnings(), [""; 0], "{name}");
        assert!(heard.amplitude(500.0) > 0.1, "{name}");
        assert_tone(&heard, 500.0, -6.0);
    }
}

#[test]
fn a_pack_toml_marks_the_top_of_a_zip() {
    let mut rig = game("");
    let files = [("pack.toml", &b""[..]), ("Retro/ui/clíck.wav", &wav(500.0))];
    rig.folder.write("a.zip", zip(&files));
    set_packs(&rig, &["a.zip"]);
    assert_tone(&button(&mut rig), 400.0, -6.0);
    assert_one_warning(&rig.folder, &["a.zip", "nothing"]);
}

#[test]
fn tables_merge_key_by_key_before_the_cascade_and_later_packs_win() {
    let mut rig = game("pitch_semitones = 12\n[on.BUTTON]\nvolume_db = -1");
    rig.folder
        .write("a/a.toml", "on.gui = { volume_db = -2, play = \"a.wav\" }");
    rig.folder.tone("a/a.wav", 500.0, 1.0);
    let rules = b"on.GUI.volume_db = -4\non.GUI.bus = \"ui\"\nbus.ui.volume_db = -8";
    rig.folder.write(
        "b.zip",
        zip(&[("b/b.toml", rules), ("b/a.wav", &wav(600.0))]),
    );
    for (packs, hertz, db) in [
        (&["a"][..], 1000.0, -3.0),
        (&["a", "b.zip"], 1200.0, -13.0),
        (&["b.zip", "a"], 1000.0, -11.0),
    ] {
        set_packs(&rig, packs);
        assert_tone(&button(&mut rig).between(0.05, 0.1), hertz, db);
    }
}

#[test]
fn a_packs_source_replaces_all_of_the_originals_source_keys() {
    let mut rig = game("length = 0.02\nlayer.low.play = \"ui/clíck.wav\"");
    rig.folder.write("a/a.toml", "on.GUI.play = \"a.wav\"");
    rig.folder.tone("a/a.wav", 500.0, 1.0);
    set_packs(&rig, &["a"]);
    assert_tone(&button(&mut rig), 500.0, -6.0);
}

#[test]
fn a_packs_files_join_the_catalogs_globs() {
    let mut rig = game("[on.BUTTON]\nplay = \"ui/*.wav\"");
    rig.folder
        .write("a/a.toml", "on.BUTTON.pick = \"sequence\"");
    rig.folder.tone("a/ui/a.wav", 500.0, 1.0);
    rig.folder.tone("a/ui/z.wav", 500.0, 1.0);
    set_packs(&rig, &["a"]);
    assert_eq!(
        picks(&mut rig, 9),
        ["ui/a.wav", "ui/clíck.wav", "ui/z.wav"].repeat(3)
    );
    assert_eq!(rig.folder.warnings(), [""; 0]);
}

#[test]
fn an_unknown_key_in_a_pack_only_warns() {
    let mut rig = game("");
    rig.folder
        .write("a/a.toml", "[on.GUI]\nsparkle = 1\nvolume_db = -2");
    set_packs(&rig, &["a"]);
    assert_tone(&button(&mut rig), 400.0, -2.0);
    assert_one_warning(&rig.folder, &["warning", "a.toml:2", "`sparkle`"]);
}

#[test]
fn a_missing_or_broken_pack_is_left_out_and_the_others_play() {
    for (file, content, cause) in [
        ("other", "", "not found"),
        ("bad", "no zip", "not a readable zip"),
        ("bad/a.toml", "[on.GUI", "a.toml:1"),
        ("bad/a.toml", "format = 2", "format 2"),
        ("bad/a.toml", "on.GUI.bus = \"ui\"", "not declared"),
        ("bad/a.toml", "bus.master.parent = \"master\"", "cycle"),
    ] {
        let mut rig = game("");
        rig.folder.write(file, content);
        rig.folder.tone("good/ui/clíck.wav", 500.0, 1.0);
        set_packs(&rig, &["bad", "good"]);
        assert_tone(&button(&mut rig), 500.0, -6.0);
        assert_one_warning(&rig.folder, &["bad` is left out", cause]);
    }
}

#[test]
fn a_loop_plays_through_a_change_of_packs_and_follows_its_volume() {
    let mut rig = game("");
    rig.folder.write("a/a.toml", "on.GUI.volume_db = -12");
    rig.folder.tone("a/ui/clíck.wav", 500.0, 1.0);
    audio_event!(start GUI; to = &rig);
    let mut heard = rig.render(0.1003);
    set_packs(&rig, &["a"]);
    heard.append(rig.render(0.3));
    assert_tone(&heard.between(0.3, 0.4), 400.0, -12.0);
    assert!(
        signal::roughness(&heard.left) < 0.002,
        "{}",
        signal::roughness(&heard.left)
    );
}

#[test]
fn the_builder_takes_packs_also_over_the_starter_catalog() {
    let folder = Folder::new("on.\"GUI BUTTON\".play = \"500.wav\"");
    let pack = folder.path().to_owned();
    let mut rig = folder.rig_with(|_| tagtone::Audio::builder().packs([pack]));
    assert_tone(&button(&mut rig), 500.0, 0.0);
}

#[test]
fn a_zips_top_folder_stays_if_the_game_plays_from_it() {
    let mut rig = game("[on.BUTTON]\nplay = '**/*.wav'\npick = 'sequence'");
    let files = [("README.txt", &b""[..]), ("extra/a.wav", &wav(500.0))];
    rig.folder.write("a.zip", zip(&files));
    set_packs(&rig, &["a.zip"]);
    assert_eq!(picks(&mut rig, 2), ["extra/a.wav", "ui/clíck.wav"]);
}

#[test]
fn a_stream_in_a_zip_resumes_without_reading_the_zip_again() {
    let mut rig = game("stream = true");
    let pack = zip(&[("ui/clíck.wav", &wav(500.0))]);
    rig.folder.write("a.zip", &pack);
    set_packs(&rig, &["a.zip"]);
    audio_event!(start GUI; to = &rig);
    assert_tone(&rig.settled(), 500.0, -6.0);
    rig.folder.write("a.zip", vec![0; pack.len()]);
    for _ in 0..3 {
        rig.audio.bus("master").set_paused(true);
        assert!(rig.settled().is_silent());
        rig.audio.bus("master").set_paused(false);
        assert_tone(&rig.settled(), 500.0, -6.0);
    }
    assert_eq!(rig.folder.warnings(), [""; 0]);
}
