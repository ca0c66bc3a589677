//! An emitter's params, from its component.

use bevy_app::Update;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use tagtone::prelude::*;
use tagtone_bevy::{AudioEmitter, AudioParams};

use crate::game::{Game, TONE, assert_on_the_right, assert_pitch, at_x, engine};
use crate::signal::{amplitude, assert_level};

fn rpm(value: f32) -> AudioParams {
    AudioParams::default().with("rpm", value)
}

#[test]
fn params_reach_the_sounds_of_their_entity_alone() {
    let mut game = Game::new();
    game.spawn((engine(), rpm(1.0)));
    game.spawn(engine());
    let sound = game.settled();
    for hertz in [2000.0, 1000.0] {
        assert_level(amplitude(&sound.left, hertz), TONE, 0.1);
    }
}

#[test]
fn a_one_shot_follows_a_component_that_is_changed_or_replaced() {
    let mut game = Game::new();
    let car = game.spawn((at_x(10.0), rpm(0.0)));
    audio_event!(ENGINE; on = car, to = &game.audio);
    assert_on_the_right(&game.play(5), 1000.0, 10.0);
    (game.entity(car).get_mut::<AudioParams>().unwrap()).set("rpm", 0.5);
    assert_pitch(&game.play(7).between(0.04, 0.14), 1000.0 * 2f64.sqrt());
    game.entity(car).insert(rpm(1.0));
    assert_on_the_right(&game.play(7).between(0.04, 0.14), 2000.0, 10.0);
}

#[test]
fn a_sound_begins_at_the_value_of_its_frame_whatever_becomes_of_the_entity() {
    let fates: [fn(EntityWorldMut); 3] = [
        |_| {},
        |guard| guard.despawn(),
        |mut guard| _ = guard.insert(Disabled),
    ];
    for (fate, emitters) in fates.into_iter().zip([1, 0, 0]) {
        let mut game = Game::new();
        let guard = game.spawn(AudioParams::default().with("fear", 0.0));
        audio_event!(VOICE; on = guard, to = &game.audio);
        // The catalog smooths it over a second, so a late value would glide.
        (game.entity(guard).get_mut::<AudioParams>().unwrap()).set("fear", 1.0);
        fate(game.entity(guard));
        assert_pitch(&game.play(5), 1000.0);
        assert_eq!(game.audio.stats().emitters, emitters);
    }
}

#[test]
fn params_return_with_an_entity_that_is_enabled() {
    let mut game = Game::new();
    let car = game.spawn((engine(), rpm(1.0)));
    game.play(5);
    game.entity(car).insert(Disabled);
    assert!(game.settled().is_silent());
    game.entity(car).remove::<Disabled>();
    assert_pitch(&game.settled(), 2000.0);
}

#[test]
fn params_outlast_the_emitter_and_end_with_the_entity() {
    let mut game = Game::new();
    let (car, silent) = (game.spawn((engine(), rpm(1.0))), game.spawn(rpm(1.0)));
    game.play(5);
    for entity in [car, silent] {
        game.entity(entity).remove::<AudioEmitter>();
    }
    assert_pitch(&game.settled(), 2000.0);
    for entity in [car, silent] {
        game.entity(entity).despawn();
    }
    assert!(game.settled().is_silent());
    assert_eq!(game.audio.stats().emitters, 0);
}

#[test]
fn a_value_outlasts_its_component() {
    let mut game = Game::new();
    let car = game.spawn((engine(), rpm(1.0)));
    game.play(5);
    game.entity(car).remove::<AudioParams>();
    assert_pitch(&game.settled(), 2000.0);
    game.entity(car).insert(rpm(0.0));
    assert_pitch(&game.settled(), 1000.0);
}

#[test]
fn nothing_is_sent_while_no_value_and_no_speed_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("capture.jsonl");
    let mut game = Game::built(
        |builder| builder.capture(&path),
        |plugin| plugin.without_install().follow_time("world"),
    );
    game.spawn((engine(), rpm(0.0)));
    game.time().set_relative_speed(0.25);
    game.app
        .add_systems(Update, |all: Query<&mut AudioParams>| {
            for mut params in all {
                params.set("rpm", 1.0);
                params.set("fear", f32::NAN);
            }
        });
    game.play(1);
    assert_pitch(&game.settled(), 500.0);
    game.time().pause();
    assert!(game.settled().is_silent());
    assert_eq!(game.audio.stats().invalid_numbers, 1);
    drop(game);

    // The bus gets its speed, and its pause.
    let capture = std::fs::read_to_string(path).unwrap();
    let count = |word: &str| capture.matches(word).count();
    assert_eq!((count("\"rpm\""), count("\"bus\"")), (1, 2), "{capture}");
}
