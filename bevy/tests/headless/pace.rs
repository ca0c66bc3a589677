//! Buses that follow `Time<Virtual>`.

use tagtone::prelude::*;

use crate::game::{Game, TONE, assert_pitch, at_x, engine};
use crate::signal::{amplitude, assert_level, frames};

fn following() -> Game {
    Game::with(|plugin| plugin.without_install().follow_time("world"))
}

#[test]
fn the_speed_of_time_is_the_pitch_of_its_bus_and_of_no_other() {
    let mut game = following();
    game.spawn(engine());
    audio_event!(start GUI; to = &game.audio);
    for (speed, hertz) in [(0.5, 500.0), (1.0, 1000.0), (3.0, 3000.0), (10.0, 4000.0)] {
        game.time().set_relative_speed(speed);
        let sound = game.settled();
        assert_level(amplitude(&sound.left, hertz), TONE, 0.1);
        assert_level(amplitude(&sound.left, 200.0), TONE, 0.1);
    }
}

#[test]
fn a_one_shot_in_the_frame_that_halves_the_speed_lasts_twice_as_long() {
    let mut game = following();
    let shell = game.spawn(());
    game.play(1);
    game.time().set_relative_speed(0.5);
    audio_event!(EXPLOSION; on = shell, to = &game.audio);
    let sound = game.play(110).left;
    let length = sound.iter().rposition(|sample| sample.abs() > 0.01);
    assert!(length.unwrap().abs_diff(frames(2.0)) < frames(0.002));
}

#[test]
fn a_pause_or_no_speed_freezes_the_bus_and_a_speed_set_meanwhile_holds_afterwards() {
    for is_by_pause in [true, false] {
        let mut game = following();
        game.play(1);
        audio_event!(EXPLOSION; to = &game.audio);
        game.play(5);
        match is_by_pause {
            true => game.time().pause(),
            false => game.time().set_relative_speed(0.0),
        }
        // Longer than the file, even at the least speed of a bus.
        game.play(2);
        assert!(game.play(850).is_silent());

        game.time().set_relative_speed(0.5);
        game.time().unpause();
        audio_event!(ALARM; to = &game.audio);
        let resumed = game.settled();
        for hertz in [350.0, 250.0] {
            assert_level(amplitude(&resumed.left, hertz), TONE, 0.1);
        }
    }
}

#[test]
fn a_bus_that_only_pauses_with_time_keeps_its_speed() {
    let mut game = Game::with(|plugin| plugin.without_install().pause_with_time("world"));
    game.spawn(engine());
    for speed in [0.5, 0.0] {
        game.time().set_relative_speed(speed);
        assert_pitch(&game.settled(), 1000.0);
    }
}

#[test]
fn asking_for_the_pause_too_takes_nothing_away() {
    let mut game = Game::with(|plugin| {
        let plugin = plugin.without_install().follow_time("world");
        plugin.pause_with_time("world")
    });
    game.spawn(engine());
    game.time().set_relative_speed(0.5);
    assert_pitch(&game.settled(), 500.0);
}

#[test]
fn the_games_own_speed_holds_until_time_changes() {
    let mut game = following();
    game.spawn(engine());
    for (speed, hertz) in [(0.5, 500.0), (1.0, 1000.0)] {
        game.audio.bus("world").set_speed(2.0);
        assert_pitch(&game.settled(), 2000.0);
        game.time().set_relative_speed(speed);
        assert_pitch(&game.settled(), hertz);
    }
}

#[test]
fn slow_motion_keeps_the_doppler_shift() {
    let mut game = following();
    game.time().set_relative_speed(0.5);
    let ship = game.spawn((at_x(150.0), engine()));
    // A tenth of the speed of sound, in virtual time.
    game.drive(ship, -34.3 / 2.0, 30);
    assert_pitch(&game.drive(ship, -34.3 / 2.0, 10), 500.0 / 0.9);
}
