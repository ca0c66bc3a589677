//! Fires events and says what was heard; runs a test again as a child process.

use std::path::{Path, PathBuf};
use std::process::Command;

use tagtone::prelude::*;
use tagtone::{Diagnostic, Notice};
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::{self, RATE, Stereo};

/// The start of a `GUI BUTTON` one-shot, which is then stopped.
pub fn button(rig: &mut Rig) -> Stereo {
    audio_event!(GUI, BUTTON; to = rig);
    let heard = rig.render(0.1);
    audio_event!(stop GUI, BUTTON; to = rig);
    rig.render(0.05);
    heard
}

/// The files that so many `GUI BUTTON` events pick.
pub fn picks(rig: &mut Rig, count: usize) -> Vec<String> {
    let notices = rig.audio.subscribe(&[]);
    (0..count).for_each(|_| drop(button(rig)));
    let files = notices.drain().filter_map(|notice| match notice {
        Notice::Started { file, .. } => Some(file),
        _ => None,
    });
    files.collect()
}

/// Asserts that this tone is heard, and no other, so many decibels from its file's level.
#[track_caller]
pub fn assert_tone(heard: &Stereo, hertz: f64, db: f64) {
    let expected = TONE * 10_f64.powf(db / 20.0);
    signal::assert_level(signal::amplitude(&heard.left, hertz), expected, 0.05);
    signal::assert_level(signal::rms(&heard.left), expected / 2_f64.sqrt(), 0.05);
}

/// The bytes of a WAV file with one second of a tone.
pub fn wav(hertz: f64) -> Vec<u8> {
    let folder = Folder::new("");
    folder.tone("tone.wav", hertz, 1.0);
    std::fs::read(folder.join("tone.wav")).unwrap()
}

/// The one problem for which the catalog does not load.
#[track_caller]
pub fn refusal(folder: &Folder) -> Diagnostic {
    let Err(error) = folder.builder().offline(RATE) else {
        let text = std::fs::read(folder.join("catalog.toml")).unwrap();
        panic!("this loaded:\n{}", String::from_utf8_lossy(&text));
    };
    assert_eq!(error.diagnostics().len(), 1, "{error}");
    error.diagnostics()[0].clone()
}

/// Asserts that there is one warning, and that it has all these words.
#[track_caller]
pub fn assert_one_warning(folder: &Folder, words: &[&str]) {
    let warnings = folder.warnings();
    assert_eq!(warnings.len(), 1, "{warnings:#?}");
    let has_all = words.iter().all(|word| warnings[0].contains(word));
    assert!(has_all, "{words:?} in\n{}", warnings[0]);
}

const CHILD: &str = "TAGTONE_TEST_CHILD_FOLDER";

/// The folder that the parent has prepared, if this process is a child.
pub fn child_folder() -> Option<PathBuf> {
    std::env::var_os(CHILD).map(PathBuf::from)
}

/// Runs the current test again through `launcher`, which starts this test binary.
#[track_caller]
pub fn run_as_child(mut launcher: Command, folder: &Path) -> String {
    let test = std::thread::current().name().unwrap().to_owned();
    launcher
        .args(["--exact", "--nocapture", "--include-ignored", &test])
        .env(CHILD, folder);
    let (out, _) = tagtone_tests::succeed(&mut launcher);
    assert!(out.contains("1 passed"), "{out}");
    out
}
