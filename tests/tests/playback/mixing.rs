//! Unpositioned sounds: exactness, volume, pitch, variations and the limiter.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{noise, started};

#[test]
fn a_plain_sound_comes_out_bit_for_bit_from_the_next_frame() {
    let folder = Folder::new("on.GUI.play = 'mono.wav'\non.OK.play = 'stereo.wav'");
    let (left, right) = (noise(1000, 1), noise(1000, 2));
    write_wav(folder.join("mono.wav"), RATE, &[&left]);
    write_wav(folder.join("stereo.wav"), RATE, &[&left, &right]);
    let mut rig = folder.rig();
    for wait in [0, 1, 63, 64, 191, 192, 193, 255, 256, 1001] {
        rig.renderer.render(&mut vec![0.0; 2 * wait]);
        audio_event!(GUI; to = &rig);
        let mono = rig.render(0.05);
        assert_eq!(
            (&mono.left[..1000], &mono.right[..1000]),
            (&left[..], &left[..]),
            "after {wait}"
        );
        assert_eq!(peak(&mono.left[1000..]), 0.0);
        audio_event!(OK; to = &rig);
        let stereo = rig.render(0.05);
        assert_eq!(
            (&stereo.left[..1000], &stereo.right[..1000]),
            (&left[..], &right[..]),
            "after {wait}"
        );
    }
    assert!(rig.renderer.is_silent());
}

#[test]
fn volume_and_pitch_add_up_over_the_rules() {
    let mut rig = Rig::new(
        r#"defaults = { volume_db = -1, pitch_semitones = 2 }
        on.GUI = { volume_db = -2, pitch_semitones = 10 }
        on."GUI OK" = { play = "500.wav", volume_db = -3, pitch_semitones = -5 }"#,
    );
    audio_event!(GUI, OK; to = &rig);
    let (sound, hertz) = (rig.settled().left, 500.0 * (7.0_f64 / 12.0).exp2());
    assert!((frequency(&sound) / hertz - 1.0).abs() < 1e-5);
    assert_level(
        amplitude(&sound, hertz),
        TONE * 10_f64.powf(-6.0 / 20.0),
        0.01,
    );
}

#[test]
fn a_range_gives_values_all_over_it_and_none_outside() {
    let mut rig = Rig::new(
        r#"on.GUI = { play = "1000.wav", length = 0.05, volume_db = [-12, 0], pitch_semitones = [-1, 1] }"#,
    );
    let (mut levels, mut pitches): (Vec<_>, Vec<_>) = (0..100)
        .map(|_| {
            audio_event!(GUI; to = &rig);
            let sound = rig.render(0.1).between(0.005, 0.04).left;
            (
                db(peak(&sound) / TONE),
                12.0 * (frequency(&sound) / 1000.0).log2(),
            )
        })
        .unzip();
    levels.sort_by(f64::total_cmp);
    pitches.sort_by(f64::total_cmp);
    assert!(
        (-12.05..-11.0).contains(&levels[0]) && (-1.0..0.01).contains(&levels[99]),
        "{levels:?}"
    );
    assert!(
        (-1.001..-0.8).contains(&pitches[0]) && (0.8..1.001).contains(&pitches[99]),
        "{pitches:?}"
    );
}

fn picks(pick: &str) -> Vec<String> {
    let mut rig = Rig::new(&format!(
        r#"on.GUI = {{ play = ["100.wav", "200.wav", "300.wav"], pick = '{pick}', limit = 1 }}"#
    ));
    let notices = rig.audio.subscribe(&[]);
    for _ in 0..300 {
        audio_event!(GUI; to = &rig);
        rig.render(0.001);
    }
    started(&notices)
}

#[test]
fn each_way_of_picking_keeps_its_promise() {
    let sequence = picks("sequence");
    assert_eq!(sequence[..4], ["100.wav", "200.wav", "300.wav", "100.wav"]);

    let shuffle = picks("shuffle");
    assert!(shuffle.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(
        shuffle.chunks(3).all(|round| round[0] != round[2]),
        "each round plays every file"
    );
    assert_ne!(shuffle, sequence);

    let random = picks("random");
    assert!(random.windows(2).any(|pair| pair[0] == pair[1]));
    assert!((70..130).contains(&random.iter().filter(|file| *file == "300.wav").count()));
}

#[test]
fn a_low_pass_is_three_decibels_down_at_its_frequency_and_falls_by_twelve_an_octave() {
    for (hertz, expected) in [(100_u32, 0.0), (1000, -3.01), (4000, -24.5)] {
        let mut rig = Rig::new(&format!(
            r#"on.GUI = {{ play = "{hertz}.wav", lowpass_hz = 1000 }}"#
        ));
        audio_event!(GUI; to = &rig);
        assert_level(
            amplitude(&rig.settled().left, hertz.into()),
            TONE * 10_f64.powf(expected / 20.0),
            0.1,
        );
    }
}

#[test]
fn the_limiter_keeps_a_loud_tone_clean_and_then_lets_go() {
    let catalog = r#"on.GUI = { play = "100.wav", volume_db = 30, fade_in = 0.02 }
        on.OK.play = "1000.wav""#;
    let (mut rig, mut alone) = (Rig::new(catalog), Rig::new(catalog));
    audio_event!(start GUI; to = &rig);
    let loud = rig.settled().left;
    assert!((0.89..=1.0).contains(&peak(&loud)));
    assert!(signal_to_noise(&loud, 100.0) > 60.0);

    audio_event!(stop GUI; to = &rig);
    for rig in [&mut rig, &mut alone] {
        audio_event!(start OK; to = rig);
        rig.render(0.5);
    }
    assert_eq!(rig.render(0.1), alone.render(0.1));
}

#[test]
fn the_limiter_sees_a_peak_coming() {
    let folder = Folder::new(
        r#"on.GUI.play = "100.wav"
        on.OK = { play = 'spike.wav', delay = 0.1025 }"#,
    );
    write_wav(folder.join("spike.wav"), RATE, &[&[4.0]]);
    let mut rig = folder.rig();
    audio_event!(start GUI; to = &rig);
    audio_event!(OK; to = &rig);
    let (sound, at) = (rig.render(0.3).left, frames(0.1025));
    assert_eq!(
        sound[..at - frames(0.002)],
        sine(100.0, TONE, 1.0, RATE)[..at - frames(0.002)]
    );
    assert!(
        sound[at] > 0.89 && roughness(&sound[..at]) < 1e-3 && roughness(&sound[at + 1..]) < 1e-3
    );
}

#[test]
fn the_limiter_uses_all_the_frames_before_the_peak_of_a_sound_that_has_just_begun() {
    let folder = Folder::new("on.GUI.play = \"100.wav\"\non.OK.play = 'spike.wav'");
    let mut spike = [0.0; 21];
    spike[20] = 4.0;
    write_wav(folder.join("spike.wav"), RATE, &[&spike]);
    let mut rig = folder.rig();
    audio_event!(start GUI; to = &rig);
    let mut sound = rig.render(0.1025).left;
    audio_event!(OK; to = &rig);
    sound.extend(rig.render(0.01).left);
    let (before, after) = sound.split_at(frames(0.1025) + 20);
    assert!(after[0] > 0.89 && peak(before) > 0.9 * TONE);
    assert!(
        before
            .windows(2)
            .all(|pair| f64::from(pair[0] - pair[1]).abs() < TONE / 20.0)
    );
}

#[test]
fn nothing_from_the_game_or_a_file_makes_a_sample_that_is_not_finite() {
    let folder = Folder::new(
        r#"[on.GUI]
        play = ["500.wav", 'wild.wav']
        volume_db = 60
        cone = [10, 20, 60]
        by.param.x.volume_db = [[-1e12, -200], [1e12, 60]]
        by.speed.pitch_semitones = [[0, -48], [1, 48]]"#,
    );
    write_wav(
        folder.join("wild.wav"),
        RATE,
        &[&[f32::NAN, f32::INFINITY, 1e38, -1e38, 0.5]],
    );
    let mut rig = folder.rig();
    for (round, x) in [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        f32::MIN,
        1e-44,
        0.0,
    ]
    .into_iter()
    .enumerate()
    {
        let pose = tagtone::Pose::at([x; 3])
            .facing([x; 3])
            .up([x; 3])
            .velocity([x; 3]);
        rig.audio.set_emitter(1, pose);
        audio_event!(start GUI; on = 1, sub = round as u32, params(x = x), to = &rig);
        audio_event!(GUI; at = [x, 0.0, 1.0], to = &rig);
        rig.render(0.03);
        rig.audio.set_listener(pose);
        rig.audio.bus("master").set_volume_db(x);
        rig.render(0.03);
    }
    assert!(!rig.render(0.03).is_silent());
    // Three bad values in four vectors of two poses, a param and a place; minus infinity is a volume.
    assert_eq!(rig.audio.stats().invalid_numbers, 3 * 10 + 2);
}

#[test]
fn a_kind_of_event_is_matched_once_until_its_surroundings_change() {
    let mut rig = Rig::new(r#"on.GUI.play = "500.wav""#);
    let mut resolutions = |context: &[tagtone::Tag]| {
        rig.audio.set_context(context);
        (0..10).for_each(|_| audio_event!(GUI; to = &rig));
        rig.render(0.01);
        rig.audio.stats().resolutions
    };
    assert_eq!(
        [
            resolutions(&[]),
            resolutions(&[]),
            resolutions(&[COMBAT]),
            resolutions(&[])
        ],
        [1, 1, 2, 2]
    );
}

#[test]
#[ignore = "slow"]
fn ten_minutes_at_another_rate_end_within_a_millisecond() {
    let folder = Folder::new("on.MUSIC.play = 'long.flac'");
    let source = "aevalsrc=0.25:s=44100:d=600";
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    tagtone_tests::succeed(
        ffmpeg
            .args(["-v", "error", "-f", "lavfi", "-i", source])
            .arg(folder.join("long.flac")),
    );
    let mut rig = folder.rig();
    audio_event!(MUSIC; to = &rig);
    let mut second = vec![0.0; 2 * frames(1.0)];
    (0..599).for_each(|_| rig.renderer.render(&mut second));
    let end = rig
        .render(2.0)
        .left
        .iter()
        .position(|&sample| sample < 0.125)
        .unwrap();
    assert!(end.abs_diff(frames(1.0)) <= 1, "{end}");
}
