//! The index of a bundle, as `tagtone bundle` finds it in the folder that it is to bring up to date.

#![no_main]

use tagtone::tools::Project;
use tagtone_fuzz::game::SOUND;
use tagtone_fuzz::scratch::Scratch;

libfuzzer_sys::fuzz_target!(|index: &[u8]| {
    let scratch = Scratch::with(&[
        ("audio/a.toml", b"on.GUI.play = 'a.wav'"),
        ("audio/a.wav", SOUND),
        ("out/old/b.wav", b""),
        ("out/tagtone-index.txt", index),
        ("beside", b""),
    ]);
    let project = Project::new(scratch.join("audio"));
    match project.bundle(&scratch.join("out")) {
        Ok(_) => assert!(std::fs::read(scratch.join("out/a.wav")).unwrap() == SOUND),
        // A refusal names the index, or the file in it that the system cannot open.
        Err(error) => assert!(error.to_string().contains("/out/"), "{error}"),
    }
    // A bundle removes the files that its index lists, and never one outside its folder.
    assert!(scratch.join("beside").exists() && scratch.join("audio/a.wav").exists());
});
