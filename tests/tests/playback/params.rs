//! Params of the game and of emitters, their defaults and ramps, and the buses that follow them.

use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;
use tagtone_tests::warnings;

/// A value of x is x decibels down.
const RULE: &str =
    r#"on.ENGINE = { play = "1000.wav", by.param.drop.volume_db = [[0, 0], [40, -40]] }"#;

fn drop_of(sound: &Stereo) -> f64 {
    -db(amplitude(&sound.left, 1_000.0) / TONE)
}

#[track_caller]
fn assert_drop(rig: &mut Rig, expected: f64) {
    let found = drop_of(&rig.settled());
    assert!((found - expected).abs() < 0.02, "{found} dB for {expected}");
}

#[test]
fn a_param_is_the_events_else_the_emitters_else_the_games_else_the_default() {
    let mut rig = Rig::new(&format!("param.drop.default = 3\n{RULE}"));
    audio_event!(start ENGINE; on = 1, to = &rig);
    assert_drop(&mut rig, 3.0);
    rig.audio.set_param("drop", 6.0);
    rig.audio.set_emitter_param(2, "drop", 30.0);
    assert_drop(&mut rig, 6.0);
    rig.audio.set_emitter_param(1, "drop", 9.0);
    rig.audio.set_param("drop", 20.0);
    assert_drop(&mut rig, 9.0);
    audio_event!(update ENGINE; on = 1, params(drop = 12.0), to = &rig);
    rig.audio.set_emitter_param(1, "drop", 1.0);
    assert_drop(&mut rig, 12.0);

    rig.audio.despawn(1);
    audio_event!(start ENGINE; on = 1, to = &rig);
    assert_drop(&mut rig, 20.0);
}

#[test]
fn a_one_shot_follows_the_games_param_and_a_virtual_loop_comes_back_with_it() {
    let mut rig =
        Rig::new(r#"on.ENGINE = { play = "1000.wav", by.param.on.fade = [[0, 0], [1, 1]] }"#);
    audio_event!(ENGINE; to = &rig);
    assert!(rig.settled().is_silent());
    rig.audio.set_param("on", 1.0);
    assert_drop(&mut rig, 0.0);
}

#[test]
fn a_smooth_param_goes_straight_to_each_new_value_whoever_sets_it() {
    let setters: [fn(&Rig, f32); 3] = [
        |rig, value| rig.audio.set_param("drop", value),
        |rig, value| rig.audio.set_emitter_param(1, "drop", value),
        |rig, value| audio_event!(update ENGINE; on = 1, params(drop = value), to = rig),
    ];
    for set in setters {
        let mut rig = Rig::new(&format!("param.drop.smooth = 1\n{RULE}"));
        audio_event!(start ENGINE; on = 1, to = &rig);
        rig.render(0.1);
        // Set again and again to one value, it does not start over.
        let mut sound = rig.render(0.0);
        for _ in 0..5 {
            set(&rig, 20.0);
            sound.append(rig.render(0.1));
        }
        set(&rig, 0.0);
        sound.append(rig.render(1.2));
        for (time, expected) in [(0.25, 5.0), (0.45, 9.0), (1.0, 5.0), (1.6, 0.0)] {
            let found = drop_of(&sound.between(time, time + 0.03));
            assert!((found - expected).abs() < 0.2, "{found} dB at {time}");
        }
    }
}

#[test]
fn a_smooth_param_that_is_given_before_a_sound_begins_holds_at_once() {
    let mut rig = Rig::new(&format!("param.drop.smooth = 10\n{RULE}"));
    rig.audio.set_emitter_param(1, "drop", 10.0);
    audio_event!(start ENGINE; on = 1, to = &rig);
    assert_drop(&mut rig, 10.0);
    rig.audio.despawn(1);
    audio_event!(ENGINE; params(drop = 20.0), to = &rig);
    assert_drop(&mut rig, 20.0);
}

#[test]
fn a_bus_follows_the_games_param_with_its_volume_and_its_filters() {
    let mut rig = Rig::new(
        r#"
        param.health.default = 1
        bus.game.by.param.health.lowpass_hz = [[0, 1000], [0.4, 20000]]
        bus.game.by.param.radio.highpass_hz = [[0, 10], [1, 1000]]
        bus.game.by.param.radio.volume_db = [[0, 0], [1, -6]]
        on.ENGINE = { play = "1000.wav", bus = "game" }
        "#,
    );
    audio_event!(start ENGINE; on = 1, params(health = 0.0), to = &rig);
    assert_drop(&mut rig, 0.0);
    rig.audio.set_param("health", 0.0);
    assert_drop(&mut rig, 3.01);
    rig.audio.set_param("radio", 1.0);
    assert_drop(&mut rig, 12.02);
}

#[test]
fn a_value_that_is_no_number_is_ignored_and_a_slip_is_told_once() {
    let mut rig = Rig::new(RULE);
    audio_event!(start ENGINE; on = 1, to = &rig);
    rig.audio.set_param("drop", 6.0);
    for bad in [f32::NAN, f32::INFINITY] {
        rig.audio.set_param("drop", bad);
        rig.audio.set_emitter_param(1, "drop", bad);
        rig.audio.set_param("dropp", 1.0);
    }
    assert_drop(&mut rig, 6.0);
    let told = warnings::containing("the param `dropp`");
    assert!(told.len() == 1 && told[0].contains("`drop`"), "{told:?}");
    rig.audio.set_param("drop", f32::MAX);
    assert_drop(&mut rig, 40.0);
}

#[test]
fn params_past_the_limit_are_ignored_with_one_warning() {
    let mut rig = Rig::new(RULE);
    rig.audio.set_emitter_param(1, "drop", 1.0);
    (1..70).for_each(|number| {
        rig.audio
            .set_emitter_param(1, &format!("many_{number}"), 0.0)
    });
    rig.audio.set_emitter_param(1, "drop", 5.0);
    audio_event!(start ENGINE; on = 1, to = &rig);
    assert_drop(&mut rig, 5.0);
    let told = warnings::containing("is ignored, since an emitter has 64");
    assert!(told.len() == 1 && told[0].contains("many_64"), "{told:?}");
}
