//! When sounds begin and end, as components and entities come and go.

use bevy_ecs::prelude::*;
use tagtone::prelude::*;
use tagtone_bevy::{AudioEmitter, AudioLoop};

use crate::game::{Game, TONE, assert_on_the_right, at_x, engine};
use crate::signal::{amplitude, assert_level};

#[test]
fn a_loop_lasts_as_long_as_its_component() {
    let mut game = Game::new();
    let ship = game.spawn((at_x(10.0), engine()));
    game.play(60);
    assert_on_the_right(&game.settled(), 1000.0, 10.0);
    game.entity(ship).remove::<AudioLoop>();
    assert!(game.settled().is_silent());
    game.entity(ship).insert(engine());
    assert_on_the_right(&game.settled(), 1000.0, 10.0);
    game.entity(ship).despawn();
    assert!(game.settled().is_silent());
}

#[test]
fn a_loop_follows_its_changes_and_only_another_site_restarts_it() {
    let mut game = Game::new();
    let ship = game.spawn((at_x(10.0), engine()));
    game.play(1);
    game.entity(ship).insert(engine());
    game.play(1);
    game.entity(ship)
        .remove::<(AudioLoop, AudioEmitter)>()
        .insert(engine());
    game.play(1);
    assert_eq!(game.audio.stats().fired, 1);

    game.entity(ship)
        .get_mut::<AudioLoop>()
        .unwrap()
        .set_param("rpm", 1.0);
    assert_on_the_right(&game.settled(), 2000.0, 10.0);
    assert_eq!(game.audio.stats().started, 1);
    game.entity(ship)
        .get_mut::<AudioLoop>()
        .unwrap()
        .set_with(WATER);
    assert_on_the_right(&game.settled(), 600.0, 10.0);
    game.entity(ship)
        .get_mut::<AudioLoop>()
        .unwrap()
        .set_with([]);
    assert_on_the_right(&game.settled(), 2000.0, 10.0);
    game.entity(ship).insert(AudioLoop::new(audio_site!(ALARM)));
    assert_on_the_right(&game.settled(), 500.0, 10.0);
    assert_eq!(game.audio.voices().len(), 1);
}

#[test]
fn removing_the_emitter_stops_all_loops_but_the_components() {
    let mut game = Game::new();
    let ship = game.spawn((at_x(900.0), engine()));
    audio_event!(start ALARM; on = ship, to = &game.audio);
    game.play(1);
    game.entity(ship).remove::<AudioEmitter>();
    assert_level(amplitude(&game.settled().left, 1000.0), TONE, 0.1);
    assert_eq!(game.audio.voices().len(), 1);
}

#[test]
fn despawning_stops_the_loops_of_children_and_of_entities_that_are_no_emitters() {
    let mut game = Game::new();
    let parent = game.spawn(at_x(10.0));
    game.spawn((at_x(1.0), engine(), ChildOf(parent)));
    audio_event!(start ALARM; on = parent, to = &game.audio);
    game.play(1);
    assert_eq!(game.audio.voices().len(), 2);
    game.entity(parent).despawn();
    assert!(game.settled().is_silent());

    audio_event!(start ALARM; on = parent, to = &game.audio);
    assert!(game.settled().is_silent());
}

#[test]
fn a_games_own_numbers_are_not_taken_for_despawned_entities() {
    let mut game = Game::new();
    for number in [0, 7, -2, i64::MAX] {
        audio_event!(start ALARM; on = number, to = &game.audio);
    }
    game.settled();
    assert_eq!(game.audio.voices().len(), 4);
}

#[test]
fn an_entity_that_reuses_an_index_is_another_emitter() {
    let mut game = Game::new();
    // Bevy hands freed indices out again only in batches.
    let old: Vec<_> = (0..300)
        .map(|_| game.spawn((at_x(-10.0), AudioEmitter)))
        .collect();
    game.play(1);
    old.iter().for_each(|&entity| game.entity(entity).despawn());
    let mut new = (0..1000).map(|_| game.spawn(()));
    let (old, new) = new
        .find_map(|new| Some((*old.iter().find(|old| old.index() == new.index())?, new)))
        .unwrap();

    game.entity(new).insert((at_x(30.0), engine()));
    audio_event!(start ENGINE; on = old, to = &game.audio);
    assert_on_the_right(&game.settled(), 1000.0, 30.0);
}

#[test]
fn a_childs_one_shot_rings_out_where_it_was_when_its_parent_is_despawned() {
    let mut game = Game::new();
    let parent = game.spawn(at_x(90.0));
    let turret = game.spawn((at_x(10.0), AudioEmitter, ChildOf(parent)));
    game.play(1);
    audio_event!(EXPLOSION; on = turret, to = &game.audio);
    game.entity(parent).despawn();
    assert_on_the_right(&game.play(5), 700.0, 100.0);
}

#[test]
fn a_descendant_sounds_from_where_its_despawned_ancestor_has_just_come() {
    for frames_before in [0, 1] {
        let mut game = Game::new();
        let ship = game.spawn(at_x(-90.0));
        let deck = game.spawn((at_x(10.0), ChildOf(ship)));
        let turret = game.spawn((at_x(10.0), AudioEmitter, ChildOf(deck)));
        game.play(frames_before);
        game.entity(ship)
            .insert(at_x(60.0).with_scale([2.0; 3].into()));
        audio_event!(EXPLOSION; on = turret, to = &game.audio);
        game.entity(ship).despawn();
        assert_on_the_right(&game.play(5), 700.0, 100.0);
    }
}

#[test]
fn a_loop_that_its_bus_has_stopped_returns_only_with_a_new_component() {
    let mut game = Game::new();
    let ship = game.spawn((at_x(10.0), engine()));
    game.play(5);
    game.audio.bus("world").stop();
    assert!(game.settled().is_silent());
    game.entity(ship).remove::<AudioLoop>();
    game.play(1);
    game.entity(ship).insert(engine());
    assert_on_the_right(&game.settled(), 1000.0, 10.0);
}
