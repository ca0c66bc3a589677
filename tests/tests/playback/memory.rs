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
fn a_sixteen_bit_clip_takes_two_bytes_and_it_or_a_lossy_one_five_once_it_is_resampled() {
    let loud = ["-af", "volume=4", "-f", "ogg"];
    for (options, plain) in [
        (&["-f", "wav"][..], 2.0),
        (&["-sample_fmt", "s16", "-f", "flac"], 2.0),
        (&["-f", "ogg"], 4.0),
        (&["-f", "mp3"], 4.0),
        (&loud, 4.0),
    ] {
        assert_eq!(bytes_after(&mut rig(options), -1.0), 5.0, "{options:?}");
        let mut rig = rig(options);
        assert_eq!(bytes_after(&mut rig, 0.0), plain, "{options:?}");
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
    for (options, bytes) in [
        ("-c:a pcm_s16le -f wav", 2.0),
        ("-c:a pcm_s24le -f wav", 4.0),
        ("-c:a flac -sample_fmt s16 -f ogg", 2.0),
        ("-c:a flac -sample_fmt s32 -f ogg", 4.0),
    ] {
        let mut rig = rig(&Vec::from_iter(options.split(' ')));
        let floats = rig.folder.join("floats.wav");
        convert(&rig.folder.join("sound"), &["-c:a", "pcm_f32le"], &floats);
        audio_event!(GUI; to = &rig);
        assert!(rig.render(2.0) == Stereo::read(floats), "{options}");
        assert_eq!(bytes_after(&mut rig, 0.0), bytes);
    }
}

#[test]
fn a_header_that_gives_no_width_loses_no_bit() {
    let mut rig = rig(&["-c:a", "pcm_s24le", "-f", "wav"]);
    let (sound, floats) = (rig.folder.join("sound"), rig.folder.join("floats.wav"));
    convert(&sound, &["-c:a", "pcm_f32le"], &floats);
    let mut bytes = std::fs::read(&sound).unwrap();
    // `wValidBitsPerSample` of an extensible header.
    assert_eq!(std::mem::take(&mut bytes[38]), 24);
    std::fs::write(&sound, bytes).unwrap();
    audio_event!(GUI; to = &rig);
    assert!(rig.render(2.0) == Stereo::read(floats));
}

#[test]
fn preloading_makes_the_knots_of_a_file_whose_rate_is_not_the_outputs() {
    for (rate, bytes) in [(48_000, 2), (44_100, 5), (96_000, 4)] {
        let mut rig = rig(&["-ar", &rate.to_string(), "-f", "wav"]);
        let preload = rig.audio.preload(&[]);
        rig.render(0.05);
        assert!(preload.is_done());
        assert_eq!(rig.audio.stats().clip_bytes, bytes * 4 * rate);
    }
}

#[test]
fn stored_knots_keep_the_channels_apart_and_follow_a_cut_ends_fade() {
    let render = |stream| {
        let rule =
            format!("[on.GUI]\nplay = 'a.wav'\nstream = {stream}\nlength = 0.5\nfade_out = 0.3");
        let folder = Folder::new(&rule);
        let tone = |hertz: f32| {
            Vec::from_iter((0..44_100).map(|at| {
                0.4 * (std::f32::consts::TAU * (hertz * at as f32 / 44_100.0).fract()).sin()
            }))
        };
        write_wav(
            folder.join("a.wav"),
            44_100,
            &[&tone(700.0), &tone(1_900.0)],
        );
        let mut rig = folder.rig();
        audio_event!(GUI; to = &rig);
        (rig.render(0.6), rig.audio.stats().clip_bytes)
    };
    let [(stored, bytes), (fresh, _)] = [false, true].map(render);
    assert_eq!(bytes, 7 * 2 * 44_100);
    for (stored, fresh) in [(&stored.left, &fresh.left), (&stored.right, &fresh.right)] {
        let errors = stored.iter().zip(fresh).map(|(a, b)| (a - b).abs());
        assert!(errors.fold(0.0, f32::max) < 1e-4 && fresh.iter().any(|&sample| sample > 0.39));
    }
}

#[test]
fn a_preloaded_lossy_clip_keeps_sixteen_bits_below_its_own_peak() {
    for volume in ["volume=0.01", "volume=4"] {
        let mut rig = rig(&["-af", volume, "-f", "ogg"]);
        rig.audio.bus("master").set_volume_db(-20.0);
        let mut heard = |bytes: usize| {
            rig.render(0.1);
            audio_event!(GUI; to = &rig);
            let sound = rig.render(2.0).left;
            assert_eq!(rig.audio.stats().clip_bytes, bytes * frames(4.0));
            rig.audio.unload(&[]);
            drop(rig.audio.preload(&[]));
            sound
        };
        let (exact, compact) = (heard(4), heard(2));
        let errors = Vec::from_iter(exact.iter().zip(compact).map(|(a, b)| a - b));
        assert!(db(peak(&errors) / peak(&exact)) < -94.0, "{volume}");
    }
}
