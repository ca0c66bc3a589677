//! A bus's `stop` and slider, single context tags, `unload`, `pan` and `highpass_hz`.

use tagtone::Ending;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{endings, noise, tones};

const GAME: &str = r#"
    bus.game = {}
    bus.guns.parent = "game"
    bus.music.parent = "game"
    music.default.play = "300.wav"
    on.WEAPON = { play = "500.wav", play_on_stop = "1100.wav", bus = "guns", fade_out = 0.05 }
    on.EXPLOSION = { play = "700.wav", bus = "game", delay = 0.5 }
    on.ENGINE = { play = "1300.wav", bus = "game", fade_out = 30 }
    on.GUI.play = "900.wav"
"#;
const TONES: [u32; 6] = [300, 500, 700, 900, 1_100, 1_300];

#[test]
fn stop_ends_what_plays_and_waits_below_the_bus_and_frees_its_keys() {
    let mut rig = Rig::new(GAME);
    let notices = rig.audio.subscribe(&[]);
    audio_event!(start WEAPON; to = &rig);
    audio_event!(start GUI; to = &rig);
    audio_event!(EXPLOSION; to = &rig);
    assert_eq!(tones(&rig.settled(), &TONES), [300, 500, 900]);
    rig.audio.bus("game").stop();
    assert_level(
        amplitude(&rig.render(0.06).between(0.02, 0.04).left, 500.0),
        TONE / 2.0,
        1.0,
    );
    audio_event!(stop WEAPON; to = &rig);
    assert_eq!(tones(&rig.render(1.0), &TONES), [300, 900]);
    assert_eq!(endings(&notices), [Ending::Stopped; 2]);
    audio_event!(start WEAPON; to = &rig);
    assert_eq!(tones(&rig.settled(), &TONES), [300, 500, 900]);
}

#[test]
fn nothing_that_was_frozen_resumes_at_the_title() {
    for wait in [0.0, 0.2] {
        let mut rig = Rig::new(GAME);
        audio_event!(start WEAPON; to = &rig);
        audio_event!(start ENGINE; to = &rig);
        audio_event!(EXPLOSION; to = &rig);
        rig.render(0.1);
        audio_event!(stop ENGINE; to = &rig);
        let game = rig.audio.bus("game");
        game.set_paused(true);
        rig.render(wait);
        game.stop();
        rig.render(wait);
        game.set_paused(false);
        rig.render(0.02);
        assert_eq!(tones(&rig.render(1.0), &TONES), [300]);
    }
}

#[test]
fn stop_forgets_a_start_that_has_no_sound_yet_and_spares_speakers() {
    let folder = Folder::new(
        "bus.game = {}\ndefaults.bus = 'game'\non.AMBIENCE.play = \"400.wav\"\n# \"600.wav\"",
    );
    folder.write(
        "levels/cave.toml",
        "speaker.wind = { tags = 'AMBIENCE', at = [0, 0, -1] }",
    );
    let pack = Folder::new("on.ENGINE.play = '600.wav'");
    let mut rig = folder.rig();
    rig.audio.load_level("cave");
    audio_event!(start ENGINE; to = &rig);
    rig.render(0.1);
    rig.audio.bus("game").stop();
    rig.audio.set_packs([pack.path()]);
    assert_eq!(tones(&rig.settled(), &[400, 600]), [400]);
    audio_event!(start ENGINE; to = &rig);
    assert_eq!(tones(&rig.settled(), &[400, 600]), [400, 600]);
}

#[test]
fn a_slider_is_squared_and_silent_at_zero() {
    let mut rig = Rig::new(r#"on.GUI.play = "900.wav""#);
    audio_event!(start GUI; to = &rig);
    for (position, gain) in [(0.5, 0.25), (f32::NAN, 0.25), (7.0, 1.0), (0.1, 0.01)] {
        rig.audio.bus("master").set_slider(position);
        assert_level(amplitude(&rig.settled().left, 900.0), TONE * gain, 0.01);
    }
    for position in [0.0, -1.0] {
        rig.audio.bus("master").set_slider(position);
        assert!(rig.settled().is_silent());
    }
}

#[test]
fn one_context_tag_leaves_the_others() {
    let mut rig = Rig::new(
        "on.GUI.play = \"900.wav\"\non.UNDERWATER.volume_db = -6\non.COMBAT.volume_db = -20",
    );
    audio_event!(start GUI; to = &rig);
    rig.audio.set_context(&[COMBAT]);
    for (tag, is_on, decibels) in [
        (UNDERWATER, true, -26.0),
        (UNDERWATER, true, -26.0),
        (COMBAT, false, -6.0),
        (UNDERWATER, false, 0.0),
    ] {
        rig.audio.set_context_tag(tag, is_on);
        assert_level(
            amplitude(&rig.settled().left, 900.0),
            TONE * 10_f64.powf(decibels / 20.0),
            0.01,
        );
    }
}

#[test]
fn unload_frees_what_no_other_preload_has_and_stops_no_sound() {
    let mut rig = Rig::new(
        r#"
        on."WEAPON CANNON".play = "500.wav"
        on."WEAPON BEAM".play = "600.wav"
        on.EXPLOSION.play = "600.wav"
        "#,
    );
    let clips = |rig: &mut Rig| {
        rig.render(0.05);
        rig.audio.stats().clip_bytes / (4 * 48_000)
    };
    drop([WEAPON, EXPLOSION].map(|tag| rig.audio.preload(&[tag])));
    audio_event!(start WEAPON, CANNON; to = &rig);
    assert_eq!(clips(&mut rig), 2);
    rig.audio.unload(&[WEAPON]);
    assert_eq!(clips(&mut rig), 1);
    assert_eq!(tones(&rig.settled(), &[500]), [500]);
    rig.audio.unload(&[]);
    // A reload would do a preload again.
    rig.audio.clear_packs();
    assert_eq!(clips(&mut rig), 0);
}

#[test]
fn pan_lowers_the_far_side_alone_and_only_of_an_unpositioned_sound() {
    let (left, right) = (noise(4_800, 1), noise(4_800, 2));
    let heard = |pan: f64, is_positioned: bool| {
        let folder = Folder::new(&format!("on.GUI = {{ play = 'a.wav', pan = {pan} }}"));
        write_wav(folder.join("a.wav"), RATE, &[&left, &right]);
        let mut rig = folder.rig();
        match is_positioned {
            true => audio_event!(GUI; at = [1.0, 0.0, -1.0], to = &rig),
            false => audio_event!(GUI; to = &rig),
        }
        rig.render(0.1)
    };
    let (centre, a_third, hard_left) = (
        heard(0.0, false),
        heard(1.0 / 3.0, false),
        heard(-1.0, false),
    );
    assert!(centre.left == left && centre.right == right && a_third.right == right);
    assert_level(rms(&a_third.left), rms(&left) * 0.75_f64.sqrt(), 0.001);
    assert!(hard_left.left == left && peak(&hard_left.right) == 0.0);
    assert!(heard(-1.0, true) == heard(0.0, true));
}

#[test]
fn a_random_pan_covers_its_range_whatever_the_volume_drew() {
    let mut rig = Rig::new(
        r#"on.GUI = { play = "1000.wav", length = 0.02, pan = [0.2, 0.8], volume_db = [-12, 0] }"#,
    );
    let mut quadrants = [0; 4];
    for _ in 0..100 {
        audio_event!(GUI; to = &rig);
        let sound = rig.render(0.03);
        let pan = (peak(&sound.left) / peak(&sound.right)).acos() / std::f64::consts::FRAC_PI_2;
        assert!((0.199..0.801).contains(&pan), "{pan}");
        quadrants[2 * usize::from(pan > 0.5) + usize::from(peak(&sound.right) > TONE / 2.0)] += 1;
    }
    assert!(quadrants.iter().all(|&count| count > 12), "{quadrants:?}");
}

/// The gain of a digital two-pole Butterworth high-pass.
fn highpass_gain(cutoff: f64, hertz: f64) -> f64 {
    let warp = |hertz: f64| (std::f64::consts::PI * hertz / 48_000.0).tan();
    (1.0 + (warp(cutoff) / warp(hertz)).powi(4)).sqrt().recip()
}

#[test]
fn the_highest_highpass_applies_on_a_rule_a_curve_a_bus_or_a_snapshot() {
    for keys in [
        "on.GUI.highpass_hz = 1000",
        "on.GUI.highpass_hz = 300\non.GUI.by.param.x.highpass_hz = [[0, 1000]]",
        "on.GUI.highpass_hz = 1000\non.GUI.by.distance.highpass_hz = [[0, 300]]",
        "bus.master.highpass_hz = 1000",
        "bus.master.highpass_hz = 3000\nbus.master.when.COMBAT.highpass_hz = 1000",
    ] {
        let layers =
            r#"on.GUI.layer = { a.play = "100.wav", b.play = "1000.wav", c.play = "8000.wav" }"#;
        let mut rig = Rig::new(&format!("{layers}\n{keys}"));
        rig.audio.set_context(&[COMBAT]);
        audio_event!(start GUI; to = &rig);
        let sound = rig.settled();
        for hertz in [100.0, 1_000.0, 8_000.0] {
            assert_level(
                amplitude(&sound.left, hertz),
                TONE * highpass_gain(1_000.0, hertz),
                0.02,
            );
        }
    }
}

#[test]
fn a_highpass_at_ten_is_off_and_comes_and_goes_without_a_click() {
    for owner in ["on.GUI", "bus.master"] {
        let mut rig = Rig::new(&format!(
            "on.GUI.play = \"100.wav\"\n{owner}.by.param.x.highpass_hz = [[0, 10], [1, 400]]"
        ));
        audio_event!(start GUI; to = &rig);
        let mut sound = rig.render(0.105);
        assert!(sound.left == sine(100.0, TONE, 0.105, RATE));
        for value in [1.0, 0.0, 0.5, 0.0] {
            rig.audio.set_param("x", value);
            sound.append(rig.render(0.103));
        }
        let bends = sound
            .left
            .windows(3)
            .map(|three| (three[0] - 2.0 * three[1] + three[2]).abs());
        assert!(bends.fold(0.0, f32::max) < 1e-3, "{owner}");
    }
}
