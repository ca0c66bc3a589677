//! A bus's speed: the pitch, the delays and the fades of all below it.

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::tones;

const TREE: &str = r#"
    bus.game = {}
    bus.guns.parent = "game"
    bus.music.parent = "game"
    on.WEAPON = { play = "1000.wav", bus = "guns" }
    on.GUI.play = "900.wav"
"#;

#[test]
fn speeds_multiply_down_the_tree_and_take_the_music_along() {
    let mut rig = Rig::new(&format!("{TREE}\nmusic.default.play = \"1400.wav\""));
    audio_event!(start WEAPON; to = &rig);
    audio_event!(start GUI; to = &rig);
    let candidates = [250, 350, 450, 500, 700, 900, 1_000, 1_400];
    let mut heard = |bus, speed| {
        rig.audio.bus(bus).set_speed(speed);
        tones(&rig.settled(), &candidates)
    };
    assert_eq!(heard("game", 0.5), [500, 700, 900]);
    assert_eq!(heard("game", f32::NAN), [500, 700, 900]);
    assert_eq!(heard("guns", 0.5), [250, 700, 900]);
    assert_eq!(heard("guns", 2.0), [700, 900, 1_000]);
    assert_eq!(heard("master", 0.5), [350, 450, 500]);
}

#[test]
fn a_speed_out_of_range_is_the_nearest_within_it() {
    for (speed, hertz) in [(0.0, 62.5), (-1.0, 62.5), (100.0, 4_000.0)] {
        let mut rig = Rig::new(TREE);
        rig.audio.bus("game").set_speed(speed);
        audio_event!(start WEAPON; to = &rig);
        assert_level(amplitude(&rig.render(0.8).left, hertz), TONE, 0.05);
    }
}

#[test]
fn delays_and_fades_take_as_much_longer() {
    for stream in [false, true] {
        let keys = format!("stream = {stream}, delay = 0.2, fade_in = 0.2, fade_out = 0.1, bus");
        let mut rig = Rig::new(&TREE.replace("\", bus", &format!("\", {keys}")));
        rig.audio.bus("game").set_speed(0.5);
        audio_event!(start WEAPON; to = &rig);
        let sound = rig.render(1.0);
        assert!(onset(&sound.left).unwrap().abs_diff(frames(0.4)) <= 2);
        assert_level(
            amplitude(&sound.between(0.59, 0.61).left, 500.0),
            TONE / 2.0,
            0.1,
        );
        audio_event!(stop WEAPON; to = &rig);
        let end = rig.render(0.3);
        assert_level(
            amplitude(&end.between(0.094, 0.114).left, 500.0),
            TONE / 2.0,
            0.3,
        );
        assert!(end.between(0.22, 0.3).is_silent());
    }
}

#[test]
fn a_change_of_speed_moves_the_onset_of_what_waits() {
    for stream in [false, true] {
        let keys = format!("\", stream = {stream}, delay = 0.4, bus");
        let mut rig = Rig::new(&TREE.replace("\", bus", &keys));
        audio_event!(WEAPON; to = &rig);
        rig.render(0.2);
        rig.audio.bus("game").set_speed(0.25);
        assert!(onset(&rig.render(1.0).left).unwrap().abs_diff(frames(0.8)) <= 2);
    }
}

#[test]
fn a_sound_that_is_not_mixed_keeps_the_slower_time() {
    let mut rig = Rig::new(TREE);
    rig.audio.bus("guns").set_muted(true);
    audio_event!(WEAPON; to = &rig);
    rig.render(0.5);
    rig.audio.bus("game").set_speed(0.25);
    rig.render(1.0);
    assert!((rig.audio.voices()[0].time - 0.75).abs() < 0.002);
    rig.render(0.98);
    assert_eq!(rig.audio.voices().len(), 1);
    rig.render(0.04);
    assert!(rig.audio.voices().is_empty());
}

#[test]
fn tracks_join_within_a_few_milliseconds_after_a_change_of_speed() {
    for (before, speed) in [(0.3, 0.5), (0.9, 0.5), (0.3, 2.0), (0.0, 0.5)] {
        let folder = Folder::new(
            "bus.music = {}\nmusic.default = { play = 'track_*.wav', pick = 'sequence' }",
        );
        write_wav(
            folder.join("track_1.wav"),
            RATE,
            &[&[0.25; 48_000], &[0.0; 48_000]],
        );
        write_wav(
            folder.join("track_2.wav"),
            RATE,
            &[&[0.0; 48_000], &[0.25; 48_000]],
        );
        let mut rig = folder.rig();
        rig.render(before);
        // Only the last of one frame counts.
        [4.0, 1.0, speed]
            .into_iter()
            .for_each(|speed| rig.audio.bus("music").set_speed(speed));
        let sound = rig.render((1.2 - before) / f64::from(speed));
        let end = sound
            .left
            .iter()
            .rposition(|&sample| sample > 0.125)
            .unwrap()
            + 1;
        let start = sound
            .right
            .iter()
            .position(|&sample| sample > 0.125)
            .unwrap();
        let most = if before == 0.0 { 1 } else { frames(0.004) };
        assert!(end.abs_diff(start) <= most, "{end} and {start} at {speed}");
    }
}

#[test]
fn a_change_of_speed_does_not_click() {
    let mut rig = Rig::new(&TREE.replace("1000.wav", "100.wav"));
    audio_event!(start WEAPON; to = &rig);
    let mut sound = rig.render(0.1);
    for speed in [0.0625, 4.0, 1.0, 4.0] {
        rig.audio.bus("game").set_speed(speed);
        sound.append(rig.render(0.1));
    }
    audio_event!(stop WEAPON; to = &rig);
    sound.append(rig.render(0.1));
    let steps = sound
        .left
        .windows(2)
        .map(|pair| f64::from(pair[1] - pair[0]).abs());
    // No steeper than the tone itself at its highest.
    assert!(steps.fold(0.0, f64::max) < 1.01 * TONE * std::f64::consts::TAU * 400.0 / 48_000.0);
}
