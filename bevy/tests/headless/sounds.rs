//! Sounds with a handle, on entities.

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use tagtone::prelude::*;
use tagtone::{Sound, audio_play};
use tagtone_bevy::{AudioEmitter, AudioParams, Tagtone};

use crate::game::{Game, TONE, assert_on_the_right, assert_pitch, at_x};
use crate::signal::{amplitude, assert_level};

#[derive(Component)]
struct Line(Sound);

#[test]
fn a_system_plays_a_line_on_its_new_entity_and_follows_it_to_its_end() {
    let mut game = Game::new();
    let speak = |mut commands: Commands, audio: Res<Tagtone>| {
        let mut guard = commands.spawn((at_x(100.0), AudioEmitter));
        let line = audio_play!(VOICE; on = guard.id(), to = &*audio);
        guard.insert(Line(line)).id()
    };
    let guard = game.app.world_mut().run_system_once(speak).unwrap();
    let line = game.entity(guard).get::<Line>().unwrap().0.clone();
    assert!(!line.is_done());

    let mut sound = game.tick_in_mid_frame();
    sound.append(game.play(25));
    assert_on_the_right(&sound.between(0.0, 0.5), 500.0, 100.0);
    assert!((line.time().unwrap() - (0.5 + 512.0 / 48_000.0)).abs() < 0.005);
    assert_eq!(line.duration(), Some(1.0));
    game.entity(guard).insert(at_x(50.0));
    assert_on_the_right(&game.settled(), 500.0, 50.0);
    assert!(!line.is_done());
    game.play(12);
    assert!(line.is_done() && game.play(1).is_silent());
}

#[test]
fn an_entity_has_its_place_and_its_params_before_its_first_frame_ends() {
    let mut game = Game::new();
    let parent = game.spawn(at_x(90.0));
    let fear = AudioParams::default().with("fear", 1.0);
    let guard = game.spawn((at_x(10.0), fear, ChildOf(parent)));
    let _ = audio_play!(VOICE; on = guard, to = &game.audio);
    let mut sound = game.tick_in_mid_frame();
    assert!(!sound.is_silent());
    sound.append(game.play(5));
    assert_on_the_right(&sound.between(0.0, 0.1), 1000.0, 100.0);
}

#[test]
fn a_later_sound_does_not_take_an_entity_back_to_its_first_place() {
    let mut game = Game::new();
    let guard = game.spawn((at_x(-10.0), AudioEmitter));
    game.entity(guard).insert(at_x(100.0));
    game.play(1);
    let _ = audio_play!(VOICE; on = guard, to = &game.audio);
    assert_on_the_right(&game.play(5), 500.0, 100.0);
}

#[test]
fn changes_in_the_frame_of_the_call_reach_the_sound() {
    let mut game = Game::new();
    let car = game.spawn((at_x(10.0), AudioEmitter));
    let motor = audio_play!(start ENGINE; on = car, to = &game.audio);
    motor.set_param("rpm", 1.0);
    audio_play!(start ALARM; on = car, to = &game.audio).stop();
    let sound = game.settled();
    assert_on_the_right(&sound, 2000.0, 10.0);
    assert!(sound.amplitude(500.0) < 1e-4);

    audio_event!(stop ENGINE; on = car, to = &game.audio);
    assert!(game.settled().is_silent() && motor.is_done());
}

#[test]
fn a_stop_or_a_despawn_that_waits_does_not_end_a_later_sound() {
    for is_by_despawn in [false, true] {
        let mut game = Game::new();
        let car = game.spawn(());
        audio_event!(start ALARM; on = car, to = &game.audio);
        audio_event!(start ENGINE; on = car, to = &game.audio);
        audio_event!(stop ALARM; on = car, to = &game.audio);
        match is_by_despawn {
            true => game.audio.despawn(car),
            false => audio_event!(stop ENGINE; on = car, to = &game.audio),
        }
        let motor = audio_play!(start ENGINE; on = car, to = &game.audio);
        assert_pitch(&game.settled(), 1000.0);
        assert!(!motor.is_done());
        assert_eq!(game.audio.voices().len(), 1);
    }
}

#[test]
fn the_events_that_a_sound_overtakes_still_wait_for_their_place() {
    let mut game = Game::new();
    let shell = game.spawn((at_x(-10.0), AudioEmitter));
    game.play(1);
    audio_event!(EXPLOSION; on = shell, to = &game.audio);
    game.entity(shell).insert(at_x(100.0));
    audio_play!(VOICE; on = shell, to = &game.audio).set_paused(true);
    assert!(game.tick_in_mid_frame().is_silent());
    assert_on_the_right(&game.play(5), 700.0, 100.0);
}

#[test]
fn a_flood_does_not_pass_the_events_that_a_sound_has_overtaken() {
    let mut game = Game::new();
    let ship = game.spawn(());
    audio_event!(start ALARM; on = ship, to = &game.audio);
    let _ = audio_play!(start ENGINE; on = ship, to = &game.audio);
    audio_event!(stop ALARM; on = ship, to = &game.audio);
    (0..5000).for_each(|_| audio_event!(update ENGINE; on = ship, to = &game.audio));
    let sound = game.settled();
    assert_level(amplitude(&sound.left, 1000.0), TONE, 0.1);
    assert!(sound.amplitude(500.0) < 1e-4);
}

#[test]
fn loops_and_paused_sounds_end_with_an_entity_that_is_no_emitter() {
    let mut game = Game::new();
    let (car, guard) = (game.spawn(()), game.spawn(()));
    let motor = audio_play!(start ENGINE; on = car, to = &game.audio);
    let line = audio_play!(VOICE; on = guard, to = &game.audio);
    line.set_paused(true);
    assert_pitch(&game.settled(), 1000.0);
    assert!(!motor.is_done() && !line.is_done());

    for entity in [car, guard] {
        game.entity(entity).despawn();
    }
    assert!(game.settled().is_silent());
    assert!(motor.is_done() && line.is_done());
}

#[test]
fn an_event_that_shares_its_name_with_a_sound_still_waits() {
    let mut game = Game::new();
    let guard = game.spawn(());
    audio_event!(VOICE; on = guard, name = "guard", to = &game.audio);
    assert!(game.tick_in_mid_frame().is_silent());
    let line = audio_play!(VOICE; on = guard, sub = 1, name = "guard", to = &game.audio);
    assert!(!game.tick_in_mid_frame().is_silent() && !line.is_done());
}

/// The registry has one entry for such twins, and in a browser none at all.
#[test]
fn a_sound_that_shares_its_id_with_an_event_plays_at_once() {
    macro_rules! voice {
        ($form:ident, $on:expr, $to:expr) => {
            tagtone::$form!(VOICE; on = $on, to = $to)
        };
    }
    let mut game = Game::new();
    let guard = game.spawn(());
    voice!(audio_event, guard, &game.audio);
    assert!(game.tick_in_mid_frame().is_silent());
    let line = voice!(audio_play, guard, &game.audio);
    assert!(!game.tick_in_mid_frame().is_silent() && !line.is_done());
}
