//! Loops that wait for a place under their `limit`, and what else must not be lost.

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use crate::{endings, started, tones};

#[test]
fn each_of_ten_torches_is_heard_as_the_player_walks_past() {
    for restarts in [false, true] {
        let mut rig = Rig::new(
            r#"on.FIRE = { play = "500.wav", limit = 3, steal = "quietest", distance = [1, 200] }"#,
        );
        let notices = rig.audio.subscribe(&[]);
        for frame in 0..=90 {
            let x = 5.0 * frame as f32;
            rig.audio.set_listener(Pose::at([x, 0.0, 0.0]));
            for torch in (0..10).filter(|_| restarts || frame == 0) {
                audio_event!(start FIRE; on = torch, at = [50.0 * torch as f32, 0.0, 0.0], to = &rig);
            }
            let sound = rig.render(0.05).between(0.03, 0.05);
            assert_eq!(rig.audio.stats().real_voices, 3);
            if frame % 10 == 0 {
                assert_level(sound.amplitude(500.0), TONE, 0.5);
            }
        }
        assert_eq!(started(&notices).len(), 10);
    }
}

#[test]
fn a_loop_that_lost_is_heard_when_a_place_is_free() {
    for (steal, first) in [("oldest", 500), ("none", 300)] {
        let mut rig = Rig::new(&format!(
            r#"on.ENGINE = {{ limit = 1, steal = '{steal}' }}
               on."ENGINE WOOD".play = "300.wav"
               on."ENGINE METAL".play = "500.wav""#
        ));
        let notices = rig.audio.subscribe(&[]);
        audio_event!(start ENGINE; on = 300, with = WOOD, to = &rig);
        audio_event!(start ENGINE; on = 500, with = METAL, to = &rig);
        assert_eq!(tones(&rig.settled(), &[300, 500]), [first]);
        assert_eq!(endings(&notices), []);
        audio_event!(stop ENGINE; on = first, to = &rig);
        assert_eq!(tones(&rig.settled(), &[300, 500]), [800 - first]);
    }
}

#[test]
fn a_loop_comes_back_after_the_one_shot_that_took_its_place() {
    let mut rig = Rig::new(
        r#"on.WEAPON.limit = 1
           on.BEAM.play = "300.wav"
           on.CANNON.play = "500.wav""#,
    );
    audio_event!(start WEAPON, BEAM; to = &rig);
    rig.render(0.1);
    audio_event!(WEAPON, CANNON; to = &rig);
    assert_eq!(tones(&rig.settled(), &[300, 500]), [500]);
    rig.render(0.8);
    assert_eq!(tones(&rig.settled(), &[300, 500]), [300]);
}

#[test]
fn a_sound_more_than_60_db_down_ducks_nothing() {
    for (keys, bus, ducked) in [(-59, 0, -12.0), (-71, 0, 0.0), (-40, -31, 0.0)] {
        let mut rig = Rig::new(&format!(
            r#"bus.voice.volume_db = {bus}
               bus.music.duck.voice = {{}}
               music.default.play = "3000.wav"
               on.VOICE = {{ play = "500.wav", bus = 'voice', volume_db = {keys} }}"#
        ));
        audio_event!(VOICE; to = &rig);
        let music = amplitude(&rig.settled().left, 3000.0);
        assert_level(music, TONE * 10_f64.powf(ducked / 20.0), 0.1);
    }
}

#[test]
fn despawning_forgets_the_emitters_cooldowns_and_no_others() {
    let mut rig = Rig::new(r#"on.HIT = { play = "500.wav", cooldown = 10 }"#);
    for _ in 0..2 {
        audio_event!(HIT; on = 1, to = &rig);
        audio_event!(HIT; on = 2, to = &rig);
        rig.audio.despawn(1);
        rig.render(0.01);
    }
    let stats = rig.audio.stats();
    assert_eq!((stats.started, stats.refused), (3, 1));
}

#[test]
fn the_latest_pose_survives_a_full_queue() {
    let mut rig = Rig::new(r#"on.ENGINE = { play = "500.wav", distance = [1, 10] }"#);
    (0..20_000).for_each(|_| audio_event!(GUI; to = &rig));
    for x in 0..=1_000 {
        rig.audio.set_emitter(1, Pose::at([x as f32, 0.0, 0.0]));
    }
    audio_event!(start ENGINE; on = 1, to = &rig);
    assert!(rig.render(0.1).is_silent());

    (0..20_000).for_each(|_| audio_event!(GUI; to = &rig));
    rig.audio.set_listener(Pose::at([1_000.0, 0.0, 0.0]));
    assert_level(rig.settled().amplitude(500.0), TONE, 0.05);
}
