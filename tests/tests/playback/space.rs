//! Positioned sounds, held to the formulas of `docs/playback.md`.

use std::f64::consts::FRAC_1_SQRT_2;

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

/// A loop of 1 kHz on emitter 1.
fn playing(keys: &str) -> Rig {
    let rig = Rig::new(&format!("[on.ENGINE]\nplay = \"1000.wav\"\n{keys}"));
    audio_event!(start ENGINE; on = 1, to = &rig);
    rig
}

/// The gains to the left and the right.
fn sides(rig: &mut Rig, pose: Pose) -> [f64; 2] {
    rig.audio.set_emitter(1, pose);
    let sound = rig.settled();
    [sound.left, sound.right].map(|side| amplitude(&side, 1000.0) / TONE)
}

#[track_caller]
fn assert_sides(found: [f64; 2], expected: [f64; 2]) {
    assert!(
        (found[0] - expected[0]).abs() < 1e-3 && (found[1] - expected[1]).abs() < 1e-3,
        "{found:?} for {expected:?}"
    );
}

#[test]
fn each_falloff_follows_its_formula() {
    for falloff in ["natural", "linear", "quadratic"] {
        let mut rig = playing(&format!("distance = [2, 42]\nfalloff = '{falloff}'"));
        for distance in [0.0, 1.0, 2.0, 4.0, 12.0, 32.0, 37.0, 41.0, 42.0, 500.0_f64] {
            let t = ((distance - 2.0) / 40.0).clamp(0.0, 1.0);
            let gain = match falloff {
                "natural" => (2.0 / distance).min(1.0) * ((1.0 - t) * 4.0).min(1.0),
                "linear" => 1.0 - t,
                _ => (1.0 - t).powi(2),
            };
            let found = sides(&mut rig, Pose::at([0.0, 0.0, -distance as f32]));
            match gain {
                0.0 => assert_eq!(found, [0.0; 2]),
                _ => found
                    .iter()
                    .for_each(|&side| assert_level(side, gain * FRAC_1_SQRT_2, 0.02)),
            }
        }
    }
}

#[test]
fn the_range_may_be_a_single_distance_start_at_zero_or_scale_with_the_units() {
    let mut rig = playing("distance = [5, 5]");
    assert_sides(sides(&mut rig, Pose::at([5.0, 0.0, 0.0])), [0.0, 1.0]);
    assert_sides(sides(&mut rig, Pose::at([5.01, 0.0, 0.0])), [0.0, 0.0]);
    assert_sides(
        sides(
            &mut playing("distance = [0, 100]"),
            Pose::at([4.0, 0.0, 0.0]),
        ),
        [0.0, 0.25],
    );
    let mut pixels = playing("[world]\nunits_per_metre = 32");
    assert_sides(sides(&mut pixels, Pose::at([320.0, 0.0, 0.0])), [0.0, 0.1]);
    assert_sides(sides(&mut pixels, Pose::at([3200.0, 0.0, 0.0])), [0.0, 0.0]);
}

#[test]
fn a_sound_on_the_right_is_on_the_left_once_the_listener_turns_round() {
    let (mut rig, right) = (playing(""), Pose::at([5.0, 0.0, 0.0]));
    assert_sides(sides(&mut rig, right), [0.0, 0.2]);
    rig.audio
        .set_listener(Pose::default().facing([0.0, 0.0, 1.0]));
    assert_sides(sides(&mut rig, right), [0.2, 0.0]);
    rig.audio
        .set_listener(Pose::at([3.0, 0.0, 0.0]).up([0.0, -9.0, 0.0]));
    assert_sides(sides(&mut rig, right), [0.0, 0.5]);
}

#[test]
fn panning_holds_the_power_and_eases_to_the_centre_nearby() {
    let mut rig = playing("distance = [10, 100]");
    for degrees in (0..360).step_by(30) {
        let (sin, cos) = (degrees as f32).to_radians().sin_cos();
        let [left, right] = sides(&mut rig, Pose::at([10.0 * sin, 0.0, -10.0 * cos]));
        assert_level(left.hypot(right), 1.0, 0.01);
        assert!((right - left) * f64::from(sin) > -1e-6);
    }
    let eighth = std::f64::consts::FRAC_PI_8;
    assert_sides(
        sides(&mut rig, Pose::at([5.0, 0.0, 0.0])),
        [eighth.sin(), eighth.cos()],
    );
    assert_sides(sides(&mut rig, Pose::at([0.0; 3])), [FRAC_1_SQRT_2; 2]);
}

#[test]
fn spread_widens_a_point_to_all_around() {
    let (right, eighth) = (Pose::at([1.0, 0.0, 0.0]), std::f64::consts::FRAC_PI_8);
    assert_sides(
        sides(&mut playing("spread = 180"), right),
        [eighth.sin(), eighth.cos()],
    );
    assert_sides(
        sides(&mut playing("spread = 360"), right),
        [FRAC_1_SQRT_2; 2],
    );
}

#[test]
fn a_sound_with_no_position_or_a_global_one_is_plain() {
    assert_sides(
        sides(&mut playing(""), Pose::default().velocity([50.0, 0.0, 0.0])),
        [1.0; 2],
    );
    assert_sides(
        sides(&mut playing("global = true"), Pose::at([5000.0, 0.0, 0.0])),
        [1.0; 2],
    );
}

#[test]
fn at_pins_a_sound_though_its_emitter_moves() {
    let mut rig = playing("");
    audio_event!(update ENGINE; on = 1, at = [-2.0, 0.0, 0.0], to = &rig);
    assert_sides(
        sides(
            &mut rig,
            Pose::at([9.0, 0.0, 0.0]).velocity([90.0, 0.0, 0.0]),
        ),
        [0.5, 0.0],
    );
}

#[test]
fn a_cone_fades_from_its_inner_angle_to_its_outer() {
    let mut rig = playing("cone = [60, 180, -20]");
    for (degrees, decibels) in [
        (0.0, 0.0),
        (30.0, 0.0),
        (60.0, -10.0),
        (90.0, -20.0),
        (180.0_f32, -20.0),
    ] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let [_, right] = sides(&mut rig, Pose::at([1.0, 0.0, 0.0]).facing([-cos, 0.0, sin]));
        assert_level(right, 10_f64.powf(decibels / 20.0), 0.05);
    }
}

#[test]
fn doppler_follows_theory() {
    for (keys, source, listener, ratio) in [
        ("", [-34.3, 0.0, 0.0], 0.0, 1.0 / 0.9),
        ("", [34.3, 0.0, 0.0], 0.0, 1.0 / 1.1),
        ("", [0.0, 99.0, 0.0], 34.3, 1.1),
        ("", [34.3, 0.0, 0.0], 34.3, 1.0),
        ("doppler = 2", [-34.3, 0.0, 0.0], 0.0, 1.0 / 0.8),
        ("doppler = 0", [-34.3, 0.0, 0.0], 0.0, 1.0),
        (
            "[world]\nunits_per_metre = 10",
            [-343.0, 0.0, 0.0],
            0.0,
            1.0 / 0.9,
        ),
    ] {
        let mut rig = playing(keys);
        rig.audio
            .set_listener(Pose::default().velocity([listener, 0.0, 0.0]));
        rig.audio
            .set_emitter(1, Pose::at([10.0, 0.0, 0.0]).velocity(source));
        let heard = frequency(&rig.settled().right);
        assert!(
            (heard / (1000.0 * ratio) - 1.0).abs() < 1e-4,
            "{heard} Hz with {keys} {source:?} {listener}"
        );
    }
}

#[test]
fn a_stereo_file_is_a_point_with_both_channels_until_it_spreads() {
    let heard = |spread: u32| {
        let folder = Folder::new(&format!(
            "on.ENGINE = {{ play = 'a.wav', spread = {spread} }}"
        ));
        write_wav(
            folder.join("a.wav"),
            RATE,
            &[&sine(400.0, TONE, 1.0, RATE), &sine(900.0, TONE, 1.0, RATE)],
        );
        let mut rig = folder.rig();
        audio_event!(ENGINE; at = [1.0, 0.0, 0.0], to = &rig);
        let sound = rig.settled();
        [400.0, 900.0]
            .map(|hertz| [&sound.left, &sound.right].map(|side| amplitude(side, hertz) / TONE))
    };
    heard(0)
        .into_iter()
        .for_each(|channel| assert_sides(channel, [0.0, 0.5]));
    let [left, right] = heard(360);
    assert_sides(left, [FRAC_1_SQRT_2, 0.0]);
    assert_sides(right, [0.0, FRAC_1_SQRT_2]);
}
