//! Files that change on disk while they stream.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

fn streaming(catalog: &str) -> Rig {
    let folder = Folder::new(catalog);
    folder.tone("long.wav", 500.0, 12.0);
    let mut rig = folder.rig();
    audio_event!(start ENGINE; to = &rig);
    rig.render(0.5);
    rig
}

const CATALOGS: [&str; 2] = [
    "on.ENGINE.play = 'long.wav'",
    "music.default.play = 'long.wav'",
];

#[test]
fn a_stream_never_decodes_one_file_by_anothers_header() {
    for (codec, rate) in [("pcm_s16le", "48000"), ("pcm_f32le", "22050")] {
        for is_paused in [false, true] {
            let mut rig = streaming(CATALOGS[0]);
            rig.folder.tone("new.wav", 700.0, 30.0);
            rig.audio.bus("master").set_paused(is_paused);
            rig.render(0.1);
            let (new, long) = (rig.folder.join("new.wav"), rig.folder.join("long.wav"));
            crate::convert(&new, &["-c:a", codec, "-ar", rate], &long);
            rig.audio.bus("master").set_paused(false);
            let sound = rig.render(6.0).left;
            assert!(peak(&sound) < TONE * 1.01 && roughness(&sound) < 0.005);
            assert_level(amplitude(&rig.settled().left, 700.0), TONE, 0.05);
        }
    }
}

#[test]
fn a_streamed_loop_comes_back_with_its_file() {
    for catalog in CATALOGS {
        for is_missing in [false, true] {
            let mut rig = streaming(catalog);
            match is_missing {
                true => std::fs::remove_file(rig.folder.join("long.wav")).unwrap(),
                false => rig.folder.write("long.wav", ""),
            }
            rig.render(14.0);
            rig.folder.tone("long.wav", 700.0, 12.0);
            rig.render(2.0);
            assert_level(amplitude(&rig.settled().left, 700.0), TONE, 0.05);
        }
    }
}

#[test]
fn a_loop_that_could_not_begin_does_once_its_file_is_whole() {
    for catalog in CATALOGS {
        let folder = Folder::new(catalog);
        folder.write("long.wav", "");
        let mut rig = folder.rig();
        audio_event!(start ENGINE; to = &rig);
        assert!(rig.render(2.0).is_silent());
        rig.folder.tone("long.wav", 700.0, 12.0);
        rig.render(2.0);
        assert_level(amplitude(&rig.settled().left, 700.0), TONE, 0.05);
        assert_eq!(rig.folder.warnings().len(), 1);
    }
}
