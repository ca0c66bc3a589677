//! Fades that are turned round halfway.

use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use crate::{started, tones};

fn level_at(sound: &Stereo, time: f64, hertz: f64) -> f64 {
    amplitude(&sound.between(time - 0.01, time + 0.01).left, hertz)
}

#[test]
fn a_fade_out_starts_from_the_level_that_the_sound_has() {
    for stream in [false, true] {
        let mut rig = Rig::new(&format!(
            r#"on.ENGINE = {{ play = "3000.wav", fade_in = 4, fade_out = 4, stream = {stream} }}"#
        ));
        audio_event!(start ENGINE; to = &rig);
        rig.render(0.4);
        audio_event!(stop ENGINE; to = &rig);
        let sound = rig.render(4.2);
        assert_level(peak(&sound.left), 0.1 * TONE, 0.2);
        assert_level(level_at(&sound, 2.0, 3000.0), 0.05 * TONE, 0.2);
        assert!(sound.between(4.05, 4.2).is_silent());
    }
}

#[test]
fn music_that_is_left_while_it_fades_in_does_not_swell() {
    let mut rig = Rig::new(
        r#"music.default = { play = "1000.wav", crossfade = 4 }
           music.COMBAT = { play = "3000.wav", crossfade = 4 }
           music.MENU = { play = "5000.wav", crossfade = 4 }"#,
    );
    rig.render(0.5);
    rig.audio.set_context(&[COMBAT]);
    let reached = level_at(&rig.render(0.4), 0.39, 3000.0);
    rig.audio.set_context(&[MENU]);
    let sound = rig.render(4.0);
    for time in (1..39).map(|tenth| f64::from(tenth) / 10.0) {
        assert!(level_at(&sound, time, 3000.0) < reached * 1.02, "{time}");
    }
}

#[test]
fn going_back_to_music_turns_its_fade_round() {
    let mut rig = Rig::new(
        r#"music.default = { play = "3000.wav", crossfade = 3 }
           music.COMBAT = { play = "5000.wav", crossfade = 3 }"#,
    );
    let notices = rig.audio.subscribe(&[MUSIC]);
    rig.render(0.5);
    rig.audio.set_context(&[COMBAT]);
    rig.render(1.5);
    for flip in 0..60 {
        rig.audio.set_context(&[COMBAT][..flip % 2]);
        let sound = rig.render(0.1).left;
        let power = amplitude(&sound, 3000.0).hypot(amplitude(&sound, 5000.0));
        assert_level(power, TONE, 0.1);
    }
    assert_eq!(started(&notices), ["3000.wav", "5000.wav"]);
    rig.render(3.0);
    assert_eq!(tones(&rig.settled(), &[3000, 5000]), [5000]);
}

#[test]
fn a_loop_whose_tags_flip_does_not_pile_up() {
    let mut rig = Rig::new(
        r#"on.ENGINE = { play = "3000.wav", fade_out = 3 }
           on."ENGINE METAL".play = "5000.wav"
           on."ENGINE WOOD".play = "7000.wav""#,
    );
    audio_event!(start ENGINE; to = &rig);
    rig.render(0.5);
    for with in [Some(METAL), None, Some(WOOD)].into_iter().cycle().take(60) {
        audio_event!(start ENGINE; with = with, to = &rig);
        let sound = rig.render(0.1).left;
        let powers = [3000.0, 5000.0, 7000.0].map(|hertz| amplitude(&sound, hertz).powi(2));
        assert!(powers.iter().sum::<f64>().sqrt() < TONE * 1.02);
        assert!(rig.audio.voices().len() <= 3);
    }
}

#[test]
fn quick_starts_and_stops_do_not_pile_up() {
    let mut rig = Rig::new(r#"on.ENGINE = { play = "500.wav", fade_out = 4, volume_db = -20 }"#);
    let mut loudest = 0.0;
    for _ in 0..20 {
        audio_event!(start ENGINE; to = &rig);
        loudest = peak(&rig.render(0.1).left).max(loudest);
        audio_event!(stop ENGINE; to = &rig);
        loudest = peak(&rig.render(0.1).left).max(loudest);
    }
    assert_level(loudest, 0.2 * TONE, 0.5);
}
