//! Layers and curves.

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{noise, tones};

#[test]
fn near_and_far_layers_cross_at_equal_power() {
    let mut rig = Rig::new(
        r#"[on.EXPLOSION]
        distance = [800, 800]
        layer.near = { play = "2000.wav", by.distance.fade = [[20, 1], [150, 0]] }
        layer.far = { play = "300.wav", by.distance.fade = [[20, 0], [150, 1]] }"#,
    );
    for (distance, heard) in [
        (5.0, &[2000][..]),
        (40.0, &[300, 2000]),
        (85.0, &[300, 2000]),
        (140.0, &[300, 2000]),
        (400.0, &[300]),
    ] {
        audio_event!(start EXPLOSION; at = [0.0, 0.0, -distance], to = &rig);
        let sound = rig.settled();
        assert_eq!(tones(&sound, &[300, 2000]), heard);
        assert_level(
            sound.amplitude(300.0).hypot(sound.amplitude(2000.0)),
            TONE,
            0.02,
        );
    }
}

#[test]
fn layers_start_on_one_sample_and_share_their_events_random_values() {
    let folder = Folder::new(
        "[on.HIT]
        pitch_semitones = [-3, 3]
        volume_db = [-9, 0]
        delay = [0, 0.1]
        layer.a = { play = 'plus.wav' }
        layer.b = { play = 'minus.wav', stream = true }",
    );
    let plus = noise(5000, 1);
    write_wav(folder.join("plus.wav"), RATE, &[&plus]);
    write_wav(
        folder.join("minus.wav"),
        RATE,
        &[&plus.iter().map(|sample| -sample).collect::<Vec<_>>()],
    );
    let mut rig = folder.rig();
    for _ in 0..5 {
        audio_event!(HIT; to = &rig);
        assert!(peak(&rig.render(0.3).left) < 1e-6, "the layers cancel");
    }
    assert_eq!(rig.audio.stats().started, 5);
}

#[test]
fn a_layers_keys_lie_over_the_events_and_its_volume_adds() {
    let mut rig = Rig::new(
        r#"[on.HIT]
        play = "1000.wav"
        volume_db = -6
        delay = 0.3
        layer.low = { pitch_semitones = -12, volume_db = -6, delay = 0 }"#,
    );
    audio_event!(HIT; to = &rig);
    assert_eq!(tones(&rig.render(0.3), &[500, 1000]), [500]);
    let both = rig.settled().left;
    assert_level(amplitude(&both, 1000.0), TONE * 0.501, 0.02);
    assert_level(amplitude(&both, 500.0), TONE * 0.251, 0.02);
}

#[test]
fn a_broken_layer_leaves_the_others_playing() {
    let folder = Folder::new(
        r#"on.HIT.layer = { a.play = "500.wav", b.play = 'broken.wav', c.play = 'missing.wav' }"#,
    );
    folder.write("broken.wav", "RIFF but no more");
    let mut rig = folder.rig();
    audio_event!(HIT; to = &rig);
    assert_level(amplitude(&rig.settled().left, 500.0), TONE, 0.01);
    assert_eq!(rig.folder.warnings().len(), 2);
}

#[test]
fn an_engine_follows_its_rpm_and_its_speed() {
    let mut rig = Rig::new(
        r#"[on.ENGINE]
        play = "400.wav"
        by.param.rpm.pitch_semitones = [[1000, 0], [3000, 12], [5000, 18]]
        by.speed.volume_db = [[0, -12], [50, 0]]"#,
    );
    audio_event!(start ENGINE; on = 1, to = &rig);
    for (rpm, semitones, speed, decibels) in [
        (0.0, 0.0, 0.0, -12.0),
        (2000.0, 6.0, 25.0, -6.0),
        (4000.0, 15.0, 50.0, 0.0),
        (9000.0, 18.0, 80.0, 0.0_f64),
    ] {
        audio_event!(update ENGINE; on = 1, params(rpm = rpm), to = &rig);
        rig.audio
            .set_emitter(1, Pose::default().velocity([0.6 * speed, 0.0, 0.8 * speed]));
        let (sound, hertz) = (rig.settled().left, 400.0 * (semitones / 12.0_f64).exp2());
        assert!((frequency(&sound) / hertz - 1.0).abs() < 1e-4, "at {rpm}");
        assert_level(
            amplitude(&sound, hertz),
            TONE * 10_f64.powf(decibels / 20.0),
            0.02,
        );
    }
}

#[test]
fn distance_dulls_a_sound_through_a_curve() {
    let mut rig = Rig::new(
        r#"on.ALARM = { play = "2000.wav", distance = [99, 99], by.distance.lowpass_hz = [[10, 20000], [50, 2000]] }"#,
    );
    for (distance, gain) in [(5.0, 1.0), (60.0, 0.5_f64.sqrt())] {
        audio_event!(start ALARM; at = [distance, 0.0, 0.0], to = &rig);
        assert_level(rig.settled().amplitude(2000.0), TONE * gain, 0.02);
    }
}
