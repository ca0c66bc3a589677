//! How many bytes a clip takes for each of its samples.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::*;

use crate::{convert, noise};

const RULE: &str = "[on.GUI]
play = 'sound'
by.param.x.pitch_semitones = [[-24, -24], [24, 24]]";

/// With two seconds of stereo noise, which ffmpeg has converted.
fn rig(options: &[&str]) -> Rig {
    let folder = Folder::new(RULE);
    let source = folder.join("source.wav");
    write_wav(
        &source,
        RATE,
        &[&noise(frames(2.0), 1), &noise(frames(2.0), 2)],
    );
    convert(&source, options, &folder.join("sound"));
    folder.rig()
}

fn bytes_after(rig: &mut Rig, semitones: f32) -> f64 {
    audio_event!(GUI; params(x = semitones), to = &*rig);
    assert!(!rig.render(0.05).is_silent());
    rig.audio.stats().clip_bytes as f64 / frames(4.0) as f64
}

#[test]
fn a_sixteen_bit_or_lossy_clip_takes_two_bytes_and_at_most_five_once_it_is_resampled() {
    let loud = ["-af", "volume=4", "-f", "ogg"];
    for options in [
        &["-f", "wav"][..],
        &["-sample_fmt", "s16", "-f", "flac"],
        &["-f", "ogg"],
        &["-f", "mp3"],
        &loud,
    ] {
        let mut rig = rig(options);
        assert_eq!(bytes_after(&mut rig, 0.0), 2.0, "{options:?}");
        // One voice at a time, at the speed of every level.
        for semitones in [-1.0, 5.0, 11.0, 15.0, 19.0, 23.0] {
            rig.render(2.2);
            assert_eq!(bytes_after(&mut rig, semitones), 5.0, "{options:?}");
        }
    }
}

#[test]
fn a_clip_that_several_voices_play_gets_knots_for_the_speed_of_each() {
    let mut rig = rig(&["-f", "wav"]);
    let bytes = [5.0, -1.0, 6.0, 15.0].map(|semitones| bytes_after(&mut rig, semitones));
    assert_eq!(bytes, [4.0, 7.0, 7.0, 8.0]);
}

#[test]
fn sixteen_bits_and_twenty_four_play_bit_for_bit() {
    for (codec, bytes) in [("pcm_s16le", 2.0), ("pcm_s24le", 4.0)] {
        let mut rig = rig(&["-c:a", codec, "-f", "wav"]);
        let floats = rig.folder.join("floats.wav");
        convert(&rig.folder.join("sound"), &["-c:a", "pcm_f32le"], &floats);
        audio_event!(GUI; to = &rig);
        assert!(rig.render(2.0) == Stereo::read(floats), "{codec}");
        assert_eq!(bytes_after(&mut rig, 0.0), bytes);
    }
}
