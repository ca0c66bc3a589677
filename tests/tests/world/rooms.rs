//! Reverb, zones and echoes.

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use crate::{cave, clicks, wall};

const CLICK: &str =
    "bus.game = {}\non.HIT = { play = 'click.wav', distance = [10, 100], bus = 'game' }";

fn hall(catalog: &str, keys: &str) -> Rig {
    let rig = cave(
        &format!("{CLICK}\n{catalog}"),
        &format!("[zone.hall]\nbox = [[-20, -20, -20], [20, 20, 20]]\n{keys}"),
    )
    .rig();
    rig.audio.load_level("cave");
    rig
}

/// What follows a click straight ahead.
fn tail(rig: &mut Rig, seconds: f64) -> Stereo {
    audio_event!(HIT; at = [0.0, 0.0, -10.0], to = &*rig);
    rig.render(seconds).between(0.005, seconds)
}

fn energy(sound: &Stereo) -> f64 {
    sound
        .left
        .iter()
        .chain(&sound.right)
        .map(|&sample| f64::from(sample).powi(2))
        .sum()
}

/// Schroeder's backward integration: twice the time from 5 to 35 dB down.
fn decay(samples: &[f32]) -> f64 {
    let total: f64 = samples
        .iter()
        .map(|&sample| f64::from(sample).powi(2))
        .sum();
    let time = |decibels: f64| {
        let mut left = total;
        samples.iter().position(|&sample| {
            left -= f64::from(sample).powi(2);
            left < total * 10_f64.powf(decibels / 10.0)
        })
    };
    2.0 * (time(-35.0).unwrap() - time(-5.0).unwrap()) as f64 / f64::from(RATE)
}

#[test]
fn a_zones_measured_decay_is_its_decay() {
    for wanted in [0.4, 1.0, 2.5, 8.0] {
        for (keys, tolerance) in [("", 0.15), ("damping = 0", 0.06)] {
            let measured = decay(
                &tail(
                    &mut hall("", &format!("decay = {wanted}\n{keys}")),
                    1.5 * wanted + 0.2,
                )
                .left,
            );
            eprintln!("decay {wanted} {keys}: {measured:.3}");
            assert!(
                (measured / wanted - 1.0).abs() < tolerance,
                "{measured} for {wanted} {keys}"
            );
        }
    }
}

#[test]
fn damping_shortens_the_highs() {
    let sound = tail(&mut hall("", "decay = 2\ndamping = 0.8"), 3.0).left;
    let highs: Vec<_> = sound
        .windows(3)
        .map(|three| three[0] - 2.0 * three[1] + three[2])
        .collect();
    assert!(decay(&highs) < 0.8, "{}", decay(&highs));
}

#[test]
fn the_tail_is_dense_wide_and_without_a_ringing_tone() {
    let sound = tail(&mut hall("", "decay = 2.5\ndamping = 0"), 1.5);
    // In Gaussian noise, 31.7% of the samples lie beyond one standard deviation; among sparse echoes, far fewer.
    for from in [0.1, 0.2, 0.5, 1.0] {
        let part = sound.between(from, from + 0.04).left;
        let deviation = rms(&part);
        let share = part
            .iter()
            .filter(|sample| f64::from(sample.abs()) > deviation)
            .count() as f64
            / part.len() as f64;
        assert!(share > 0.27, "{share} at {from}");
    }
    let late = sound.between(0.2, 1.2);
    let shared: f64 = late
        .left
        .iter()
        .zip(&late.right)
        .map(|(left, right)| f64::from(left * right))
        .sum();
    assert!((2.0 * shared / energy(&late)).abs() < 0.1);
    // The largest of 400 bins of noise is about 8 dB above their mean.
    let powers: Vec<_> = (0..400)
        .map(|bin| amplitude(&late.left, 300.0 + 3.0 * f64::from(bin)).powi(2))
        .collect();
    let crest = 10.0
        * (powers.iter().copied().fold(0.0, f64::max) * 400.0 / powers.iter().sum::<f64>()).log10();
    assert!(crest < 13.0, "{crest} dB");
}

#[test]
fn the_reverb_share_acts_on_the_send_alone_and_the_direct_one_not_on_it() {
    let heard = |material: &str| {
        let mut rig = hall(
            "material.a = { direct = 0, reverb = 0.75 }\nmaterial.b = { direct = 1, reverb = 0 }",
            "decay = 0.5",
        );
        wall(
            &rig.audio,
            "wall",
            material,
            if material.is_empty() { -5.0 } else { 5.0 },
        );
        audio_event!(HIT; at = [10.0, 0.0, 0.0], to = &rig);
        let sound = rig.render(1.0);
        (sound.right[0], energy(&sound.between(0.005, 1.0)).sqrt())
    };
    let (clear, a, b) = (heard(""), heard("a"), heard("b"));
    assert_eq!([clear.0, a.0, b.0], [0.5, 0.5, 0.0]);
    assert_level(a.1, clear.1 / 4.0, 0.01);
    assert_level(b.1, clear.1, 0.01);
}

#[test]
fn the_send_follows_reverb_db_and_the_buses_and_needs_a_position() {
    let level = |catalog: &str, keys: &str, wait: usize| {
        let mut rig = hall(catalog, &format!("decay = 0.5\n{keys}"));
        rig.renderer.render(&mut vec![0.0; 2 * wait]);
        energy(&tail(&mut rig, 1.0)).sqrt()
    };
    let plain = level("", "", 0);
    assert_level(level("", "", 1000), plain, 0.001);
    assert_level(level("defaults.reverb_db = -6", "", 0), plain * 0.501, 0.01);
    assert_level(level("", "wet_db = -14", 0), plain * 0.501, 0.01);
    assert_level(
        level("bus.master.volume_db = -6", "", 1000),
        plain * 0.501,
        0.01,
    );
    assert_eq!(
        [
            level("defaults.reverb_db = false", "", 0),
            level("defaults.global = true", "", 0)
        ],
        [0.0; 2]
    );

    let mut rig = hall("", "decay = 0.5");
    rig.audio.bus("game").set_volume_db(-6.0);
    assert_level(energy(&tail(&mut rig, 1.0)).sqrt(), plain * 0.501, 0.01);
    assert!(rig.renderer.is_silent() && rig.render(0.1).is_silent());
}

#[test]
fn at_zero_decibels_the_tail_has_the_power_of_the_sound() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<_> = (0..frames(2.0) + 15).map(|_| random.f32() - 0.5).collect();
    let dull: Vec<_> = noise
        .windows(16)
        .map(|window| window.iter().sum::<f32>() / 16.0)
        .collect();
    for wanted in [0.5, 3.0] {
        let mut rig = hall(
            "on.ENGINE = { play = 'click.wav', distance = [10, 100] }\nmaterial.none = { direct = 1, reverb = 0 }",
            &format!("decay = {wanted}\nwet_db = 0\ndamping = 0"),
        );
        write_wav(rig.folder.join("click.wav"), RATE, &[&dull]);
        wall(&rig.audio, "wall", "", 5.0);
        audio_event!(start ENGINE; at = [10.0, 0.0, 0.0], to = &rig);
        let wet = rig.render(4.0).between(2.0, 4.0);
        assert_level(rms(&wet.left).hypot(rms(&wet.right)), rms(&dull), 1.5);
    }
}

#[test]
fn zones_blend_at_their_borders_and_the_inner_one_wins() {
    let level = "zone.hall = { box = [[0, -9, -99], [50, 9, 99]], decay = 0.5, blend = 4 }
        zone.booth = { box = [[22, 1, 1], [20, -1, -1]], decay = 0, blend = 0 }";
    let at = |x: f32| {
        let mut rig = cave(CLICK, level).rig();
        rig.audio.load_level("cave");
        rig.audio.set_listener(Pose::at([x, 0.0, 0.0]));
        audio_event!(HIT; at = [x, 0.0, -10.0], to = &rig);
        energy(&rig.render(1.0).between(0.005, 1.0)).sqrt()
    };
    let inside = at(10.0);
    [(0.0, 1.0), (-1.0, 0.75), (53.0, 0.25)]
        .into_iter()
        .for_each(|(x, share)| assert_level(at(x), inside * share, 0.01));
    assert_eq!([at(-4.0), at(21.0)], [0.0; 2]);
}

#[test]
fn a_teleport_between_zones_puts_no_step_in_a_tone() {
    let level = "zone.a = { box = [[-9, -9, -9], [9, 9, 9]], decay = 3, wet_db = -3 }
        zone.b = { box = [[91, -9, -9], [109, 9, 9]], decay = 0.3, damping = 1 }";
    let mut rig = cave(
        r#"on.ENGINE = { play = "200.wav", distance = [999, 999], fade_in = 0.05 }"#,
        level,
    )
    .rig();
    rig.audio.load_level("cave");
    audio_event!(start ENGINE; at = [0.0, 0.0, -500.0], to = &rig);
    let mut sound = Stereo::default();
    for x in [0.0, 100.0, 50.0, 0.0, 50.0, 100.0, 0.0] {
        rig.audio.set_listener(Pose::at([x, 0.0, 0.0]));
        sound.append(rig.render(0.3013));
    }
    assert!(
        roughness(&sound.left) < TONE / 100.0,
        "{}",
        roughness(&sound.left)
    );
}

#[test]
fn a_zones_tags_join_the_context_while_the_listener_is_inside() {
    let mut rig = hall(
        r#"on.GUI.play = "500.wav"
        on."INDOORS COMBAT".volume_db = -20"#,
        "tags = ['indoors']",
    );
    rig.audio.set_context(&[COMBAT]);
    audio_event!(start GUI; to = &rig);
    for (x, gain) in [(0.0, 0.1), (20.5, 1.0), (19.5, 0.1)] {
        rig.audio.set_listener(Pose::at([x, 0.0, 0.0]));
        assert_level(amplitude(&rig.settled().left, 500.0), TONE * gain, 0.01);
    }
}

#[test]
fn a_wall_sixty_metres_away_returns_a_click_from_its_side() {
    for (scale, side) in [(1.0, 1.0), (1.0, -1.0), (0.5, 1.0_f32)] {
        let mut rig = cave(
            &format!("{CLICK}\nworld = {{ echoes = true, units_per_metre = {scale} }}"),
            "",
        )
        .rig();
        wall(&rig.audio, "cliff", "rock", 60.0 * scale * side);
        audio_event!(HIT; at = [0.0; 3], to = &rig);
        let sound = rig.render(3.0);
        let (near, far) = if side > 0.0 {
            (&sound.right, &sound.left)
        } else {
            (&sound.left, &sound.right)
        };
        assert_eq!(clicks(near), [0, frames(120.0 / 343.0)]);
        assert!(peak(&near[1..]) > 0.02 && peak(&far[1..]) < 1e-6);
        assert!(rig.renderer.is_silent());
    }
}

#[test]
fn an_echo_needs_the_switch_and_a_wall_that_faces_the_listener() {
    for (echoes, listener) in [(false, 0.0), (true, 30.0)] {
        let mut rig = cave(&format!("{CLICK}\nworld.echoes = {echoes}"), "").rig();
        wall(&rig.audio, "cliff", "rock", 60.0);
        rig.audio.set_listener(Pose::at([0.0, 0.0, listener]));
        audio_event!(HIT; at = [0.0, 0.0, listener], to = &rig);
        assert_eq!(clicks(&rig.render(1.0).right), [0]);
    }
}
