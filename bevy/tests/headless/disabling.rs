//! A disabled entity is as good as gone, until it is enabled again.

use bevy_ecs::entity_disabling::Disabled;
use tagtone::prelude::*;
use tagtone_bevy::{AudioEmitter, AudioListener};

use crate::game::{Game, assert_on_the_right, at_x, engine};

#[test]
fn a_listener_hears_again_once_it_is_enabled() {
    let mut game = Game::new();
    game.spawn((at_x(100.0), engine()));
    game.spawn((at_x(20.0), AudioListener));
    game.play(1);
    let scope = game.spawn((at_x(90.0), AudioListener));
    game.play(1);
    game.entity(scope).insert(Disabled);
    assert_on_the_right(&game.settled(), 1000.0, 80.0);
    game.entity(scope).remove::<Disabled>();
    assert_on_the_right(&game.settled(), 1000.0, 10.0);
}

#[test]
fn a_loop_that_is_spawned_disabled_starts_when_it_is_enabled() {
    let mut game = Game::new();
    let ship = game.spawn((at_x(0.0), engine(), Disabled));
    assert!(game.settled().is_silent());
    assert_eq!(game.audio.stats().emitters, 0);
    game.entity(ship).remove::<Disabled>().insert(at_x(10.0));
    assert_on_the_right(&game.settled(), 1000.0, 10.0);
}

#[test]
fn disabling_stops_all_loops_and_enabling_starts_the_components() {
    let mut game = Game::new();
    let (ship, bare) = (game.spawn((at_x(10.0), engine())), game.spawn(()));
    for entity in [ship, bare] {
        audio_event!(start ALARM; on = entity, to = &game.audio);
    }
    game.play(1);
    assert_eq!(game.audio.voices().len(), 3);
    for entity in [ship, bare] {
        game.entity(entity).insert(Disabled);
    }
    assert!(game.settled().is_silent());
    audio_event!(start ALARM; on = ship, to = &game.audio);
    assert!(game.settled().is_silent());

    game.entity(ship).remove::<Disabled>();
    assert_on_the_right(&game.settled(), 1000.0, 10.0);
    assert_eq!(game.audio.voices().len(), 1);
}

#[test]
fn a_one_shot_rings_out_where_its_entity_was_disabled() {
    let mut game = Game::new();
    let shell = game.spawn((at_x(-10.0), AudioEmitter));
    game.play(1);
    audio_event!(EXPLOSION; on = shell, to = &game.audio);
    game.entity(shell).insert(at_x(100.0)).insert(Disabled);
    assert_on_the_right(&game.play(5), 700.0, 100.0);
    assert_eq!(game.audio.stats().emitters, 0);
}
