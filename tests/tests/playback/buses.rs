//! The tree of buses: volumes, mute, pause, ducking and snapshots.

use tagtone::Ending;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{endings, noise, tones};

const TREE: &str = r#"
    bus.master.volume_db = -1
    bus.game.volume_db = -2
    bus.guns = { parent = "game", volume_db = -3 }
    on.WEAPON = { play = "500.wav", bus = "guns" }
    on.GUI.play = "900.wav"
"#;

#[test]
fn volumes_add_up_the_tree_with_the_players_sliders() {
    let mut rig = Rig::new(TREE);
    rig.audio.bus("guns").set_volume_db(-4.0);
    audio_event!(start WEAPON; to = &rig);
    let first = rig.render(0.002).left;
    assert_level(peak(&first), TONE * 10_f64.powf(-10.0 / 20.0), 0.01);
    rig.audio.bus("master").set_volume_db(-10.0);
    assert_level(amplitude(&rig.settled().left, 500.0), TONE * 0.1, 0.01);
    rig.audio.bus("game").set_volume_db(f32::NEG_INFINITY);
    assert!(rig.settled().is_silent());
}

#[test]
fn a_sound_on_a_filtered_bus_is_the_same_whenever_it_is_fired() {
    let heard = |wait: usize| {
        let mut rig = Rig::new(&format!(
            "{TREE}\nbus.game.lowpass_hz = 300\nbus.master.lowpass_hz = 900"
        ));
        rig.renderer.render(&mut vec![0.0; 2 * wait]);
        audio_event!(WEAPON; to = &rig);
        rig.render(0.05).left
    };
    let reference = heard(0);
    for wait in [1, 100, 192, 193, 255] {
        let difference: Vec<_> = heard(wait)
            .iter()
            .zip(&reference)
            .map(|(a, b)| a - b)
            .collect();
        assert!(peak(&difference) < 1e-6, "after {wait}");
    }
}

/// A loop of noise on the bus "guns", below "game".
fn noisy(keys: &str) -> (Vec<f32>, Rig) {
    let folder = Folder::new(&format!(
        "bus.game = {{}}\nbus.guns.parent = 'game'\n[on.WEAPON]\nplay = 'a.wav'\nbus = 'guns'\n{keys}"
    ));
    let file = noise(frames(2.0), 5);
    write_wav(folder.join("a.wav"), RATE, &[&file]);
    let rig = folder.rig();
    audio_event!(start WEAPON; to = &rig);
    (file, rig)
}

#[test]
fn a_muted_sound_goes_on_in_time_and_a_paused_one_does_not() {
    for stream in ["stream = false", "stream = true"] {
        let (file, mut rig) = noisy(stream);
        rig.render(0.1);
        rig.audio.bus("game").set_muted(true);
        assert!(rig.render(2.5).between(0.02, 2.5).is_silent());
        rig.audio.bus("game").set_muted(false);
        assert!(
            rig.settled().left == file[frames(0.7)..frames(0.8)],
            "{stream}"
        );

        rig.audio.bus("game").set_paused(true);
        assert!(rig.render(0.777).between(0.02, 0.777).is_silent());
        rig.audio.bus("game").set_paused(false);
        assert!(
            rig.settled().left == file[frames(0.9)..frames(1.0)],
            "{stream}"
        );
    }
}

#[test]
fn a_pause_freezes_delays_and_fades() {
    let (file, mut rig) = noisy("delay = 0.5\nfade_out = 1");
    let pause = |rig: &mut Rig| {
        rig.audio.bus("guns").set_paused(true);
        rig.render(3.0);
        rig.audio.bus("guns").set_paused(false);
    };
    rig.render(0.2);
    pause(&mut rig);
    let sound = rig.render(0.4).left;
    assert!(onset(&sound) == Some(frames(0.3)) && sound[frames(0.3)..] == file[..frames(0.1)]);

    audio_event!(stop WEAPON; to = &rig);
    rig.render(0.4);
    pause(&mut rig);
    assert_level(
        rms(&rig.render(0.2).between(0.05, 0.15).left),
        rms(&file) / 2.0,
        0.3,
    );
}

#[test]
fn a_paused_bus_drops_one_shots_holds_starts_and_leaves_the_interface() {
    let mut rig = Rig::new(TREE);
    let notices = rig.audio.subscribe(&[WEAPON]);
    rig.audio.bus("game").set_paused(true);
    audio_event!(WEAPON; to = &rig);
    audio_event!(start WEAPON; to = &rig);
    audio_event!(GUI; to = &rig);
    assert_eq!(tones(&rig.settled(), &[500, 900]), [900]);
    assert_eq!(endings(&notices), [Ending::Paused]);
    rig.audio.bus("game").set_paused(false);
    assert_level(amplitude(&rig.settled().left, 500.0), TONE * 0.501, 0.02);
}

#[test]
fn music_ducks_under_dialogue_and_comes_back() {
    let mut rig = Rig::new(
        r#"bus.dialogue = {}
        bus.radio.parent = "dialogue"
        bus.music.duck.dialogue = { volume_db = -12, attack = 0.2, release = 0.6 }
        on.MUSIC = { play = "2000.wav", bus = "music" }
        on.VOICE = { play = "5000.wav", bus = "radio" }"#,
    );
    audio_event!(start MUSIC; to = &rig);
    rig.render(0.1);
    audio_event!(VOICE; to = &rig);
    let sound = rig.render(2.0);
    for (time, decibels, tolerance) in [
        (0.1, -6.0, 1.0),
        (0.5, -12.0, 0.01),
        (0.95, -12.0, 0.01),
        (1.3, -6.0, 0.5),
        (1.7, 0.0, 0.01_f64),
    ] {
        let level = amplitude(&sound.between(time - 0.005, time + 0.005).left, 2000.0);
        assert_level(level, TONE * 10_f64.powf(decibels / 20.0), tolerance);
    }
}

#[test]
fn a_snapshot_fades_in_while_its_context_holds() {
    let mut rig = Rig::new(
        r#"bus.master.when."UNDERWATER COMBAT" = { lowpass_hz = 2000, volume_db = -6, fade = 0.4 }
        on.MUSIC.play = "2000.wav""#,
    );
    audio_event!(start MUSIC; to = &rig);
    let mut level = |context: &[tagtone::Tag], after: f64| {
        rig.audio.set_context(context);
        rig.render(after);
        db(amplitude(&rig.render(0.01).left, 2000.0) / TONE)
    };
    assert!(level(&[UNDERWATER], 0.5).abs() < 0.01);
    assert!((level(&[COMBAT, UNDERWATER, MENU], 0.2) + 3.0).abs() < 0.3);
    assert!((level(&[COMBAT, UNDERWATER], 0.3) + 9.01).abs() < 0.02);
    assert!(level(&[], 0.5).abs() < 0.01);
}

#[test]
fn a_mistyped_bus_is_one_warning_with_the_mend() {
    let mut rig = Rig::new("bus.gunnery = {}");
    (0..3).for_each(|_| rig.audio.bus("gunery").set_muted(true));
    rig.render(0.01);
    let warnings = tagtone_tests::warnings::containing("`gunery`");
    assert!(
        warnings.len() == 1 && warnings[0].contains("did you mean `gunnery`"),
        "{warnings:?}"
    );
}
