//! `start`, `update` and `stop`, emitters, and the tags that surround an event.

use tagtone::prelude::*;
use tagtone::{Ending, Pose};
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use crate::{endings, started, tones};

const BEAMS: &str = r#"on.BEAM = { play = ["300.wav", "500.wav", "700.wav"], pick = 'sequence' }"#;

#[test]
fn two_beams_on_one_ship_stop_separately() {
    let mut rig = Rig::new(BEAMS);
    for (ship, slot) in [(1, 0), (1, 1), (2, 0)] {
        audio_event!(start WEAPON, BEAM; on = ship, sub = slot, to = &rig);
    }
    rig.render(2.5);
    audio_event!(stop BEAM, WEAPON; on = 1, sub = 1, to = &rig);
    audio_event!(stop BEAM; on = 1, to = &rig);
    audio_event!(stop WEAPON, BEAM; to = &rig);
    assert_eq!(tones(&rig.settled(), &[300, 500, 700]), [300, 700]);
    rig.audio.despawn(1);
    assert_eq!(tones(&rig.settled(), &[300, 500, 700]), [700]);
}

#[test]
fn stop_cuts_one_shots_and_frees_the_key_at_once() {
    let mut rig = Rig::new(BEAMS);
    audio_event!(BEAM; to = &rig);
    audio_event!(start BEAM; to = &rig);
    rig.render(0.1);
    audio_event!(stop BEAM; to = &rig);
    audio_event!(start BEAM; to = &rig);
    assert_eq!(tones(&rig.settled(), &[300, 500, 700]), [700]);
}

#[test]
fn a_second_start_is_an_update_that_keeps_what_it_leaves_out() {
    let mut rig = Rig::new(
        r#"[on.ENGINE]
        play = "500.wav"
        by.param.a.volume_db = [[0, 0], [1, -6]]
        by.param.b.volume_db = [[0, 0], [1, -12]]"#,
    );
    audio_event!(update ENGINE; params(b = 1.0), to = &rig);
    assert!(rig.settled().is_silent());
    audio_event!(start ENGINE; at = [0.0; 3], params(a = 1.0), to = &rig);
    assert_level(rig.settled().amplitude(500.0), TONE * 0.501, 0.05);
    audio_event!(start ENGINE; params(b = 1.0), to = &rig);
    assert_level(rig.settled().amplitude(500.0), TONE * 0.501 * 0.251, 0.05);
    audio_event!(update ENGINE; at = [0.0, 0.0, -2.0], params(a = 0.0), to = &rig);
    assert_level(rig.settled().amplitude(500.0), TONE * 0.251 / 2.0, 0.05);
    assert_eq!(rig.audio.stats().started, 1);
}

#[test]
fn a_start_that_does_not_loop_frees_its_key_at_its_end() {
    let mut rig = Rig::new(r#"on.DOOR = { play = "500.wav", loop = false }"#);
    for _ in 0..2 {
        audio_event!(start DOOR; to = &rig);
        let sound = rig.render(1.2);
        assert_eq!(sound.left[..frames(1.0)], sine(500.0, TONE, 1.0, RATE));
        assert!(sound.between(1.0, 1.2).is_silent());
    }
}

#[test]
fn another_with_crossfades_at_equal_power_to_the_new_match() {
    let mut rig = Rig::new(
        r#"on."VEHICLE GRASS" = { play = "3000.wav", fade_out = 0.4 }
        on."VEHICLE STONE".play = "5000.wav""#,
    );
    audio_event!(start VEHICLE; with = GRASS, to = &rig);
    rig.render(0.1);
    audio_event!(start VEHICLE; with = STONE, to = &rig);
    let fade = rig.render(0.4);
    for at in 0..19 {
        let part = fade
            .between(f64::from(at) * 0.02, f64::from(at + 1) * 0.02)
            .left;
        assert_level(rms(&part), TONE / 2_f64.sqrt(), 0.3);
    }
    assert_eq!(
        tones(&fade.between(0.15, 0.25), &[3000, 5000]),
        [3000, 5000]
    );
    audio_event!(update VEHICLE; to = &rig);
    assert_eq!(tones(&rig.settled(), &[3000, 5000]), [5000]);
}

#[test]
fn footsteps_follow_the_surface_and_the_walker() {
    let mut rig = Rig::new(
        r#"on.FOOTSTEP.play = "100.wav"
        on."FOOTSTEP GRASS".play = "200.wav"
        on."FOOTSTEP METAL".play = "300.wav"
        on.UNDERWATER.play = "400.wav""#,
    );
    let notices = rig.audio.subscribe(&[]);
    rig.audio.set_emitter_tags(2, &[METAL]);
    rig.audio.set_context(&[UNDERWATER]);
    audio_event!(FOOTSTEP; on = 1, to = &rig);
    audio_event!(FOOTSTEP; on = 1, with = GRASS, to = &rig);
    audio_event!(FOOTSTEP; on = 2, to = &rig);
    audio_event!(FOOTSTEP; on = 2, with = tagtone::Tag::named("grass"), to = &rig);
    audio_event!(DOOR; to = &rig);
    rig.render(0.01);
    assert_eq!(
        started(&notices),
        ["100.wav", "200.wav", "300.wav", "200.wav"]
    );
    assert_eq!(rig.audio.stats().unbound, 1);
}

#[test]
fn a_loop_keeps_its_source_while_its_other_keys_follow_its_surroundings() {
    let mut rig = Rig::new(
        r#"on.ENGINE.play = "500.wav"
        on."ENGINE UNDERWATER" = { play = "900.wav", volume_db = -6 }
        on.METAL.volume_db = -14"#,
    );
    audio_event!(start ENGINE; on = 1, to = &rig);
    rig.render(0.1);
    rig.audio.set_context(&[UNDERWATER]);
    rig.audio.set_emitter_tags(1, &[METAL]);
    let sound = rig.settled();
    assert_eq!(tones(&sound, &[500, 900]), [500]);
    assert_level(amplitude(&sound.left, 500.0), TONE * 0.1, 0.05);
}

#[test]
fn play_on_stop_sounds_at_once_where_the_loop_was() {
    let mut rig = Rig::new(
        r#"on.BEAM = { play = "300.wav", play_on_stop = "900.wav", fade_in = 5, delay = 0.05 }"#,
    );
    audio_event!(stop BEAM; to = &rig);
    assert!(rig.settled().is_silent());
    audio_event!(start BEAM; at = [2.0, 0.0, 0.0], to = &rig);
    rig.render(0.2);
    audio_event!(stop BEAM; to = &rig);
    audio_event!(stop BEAM; to = &rig);
    let sound = rig.render(1.1);
    assert_level(
        amplitude(&sound.between(0.0, 0.04).right, 900.0),
        TONE / 2.0,
        0.1,
    );
    assert!(peak(&sound.left) < 1e-6 && sound.between(1.0, 1.1).is_silent());
}

#[test]
fn a_despawned_emitters_one_shot_rings_out_where_it_was() {
    let mut rig = Rig::new(r#"on.DEATH.play = "500.wav""#);
    let notices = rig.audio.subscribe(&[]);
    rig.audio.set_emitter(1, Pose::at([4.0, 0.0, 0.0]));
    audio_event!(DEATH; on = 1, to = &rig);
    rig.audio.despawn(1);
    rig.audio.set_emitter(1, Pose::at([-1.0, 0.0, 0.0]));
    audio_event!(stop DEATH; on = 1, to = &rig);
    assert_level(amplitude(&rig.settled().right, 500.0), TONE / 4.0, 0.05);
    rig.render(1.0);
    assert_eq!(endings(&notices), [Ending::Finished]);
}

#[test]
fn finishing_stops_loops_and_lets_one_shots_ring_out() {
    let mut rig = Rig::new(BEAMS);
    audio_event!(start BEAM; to = &rig);
    audio_event!(BEAM; to = &rig);
    rig.render(0.1);
    rig.audio.finish();
    audio_event!(BEAM; to = &rig);
    assert_eq!(tones(&rig.settled(), &[300, 500, 700]), [500]);
    assert!(!rig.renderer.is_silent());
    rig.render(0.75);
    assert!(rig.renderer.is_silent());
    assert_eq!(rig.audio.stats().dropped, 1);
}

#[test]
fn a_started_sound_comes_back_from_a_match_that_is_silent() {
    let mut rig = Rig::new(
        r#"on."VEHICLE SAND".play = "500.wav"
        on."VEHICLE SNOW".play = []"#,
    );
    audio_event!(start VEHICLE; with = SAND, at = [4.0, 0.0, 0.0], to = &rig);
    for restarts in [false, true] {
        audio_event!(update VEHICLE; with = SNOW, to = &rig);
        assert!(rig.settled().is_silent());
        match restarts {
            true => audio_event!(start VEHICLE; with = SAND, to = &rig),
            false => audio_event!(update VEHICLE; with = SAND, to = &rig),
        }
        assert_level(rig.settled().amplitude(500.0), TONE / 4.0, 0.01);
    }
}
