//! Where entities are heard, and how fast they move.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use tagtone::prelude::*;
use tagtone_bevy::{AudioEmitter, AudioListener};

use crate::game::{Game, TONE, assert_on_the_right, at_x, engine, level_at};
use crate::signal::{Stereo, assert_level, frequency, peak, rms};

#[track_caller]
fn assert_pitch(sound: &Stereo, hertz: f64) {
    let found = frequency(&sound.right);
    assert!((found - hertz).abs() < 1.0, "{found} Hz, not {hertz}");
}

#[test]
fn an_emitter_crosses_from_left_to_right_and_its_despawn_ends_its_loop() {
    let mut game = Game::new();
    game.spawn(AudioListener);
    let ship = game.spawn((Transform::from_xyz(-20.0, 0.0, -5.0), AudioEmitter));
    audio_event!(start ENGINE; on = ship, to = &game.audio);

    let flight = game.drive(ship, 20.0, 100);
    let balances = [0.1, 0.6, 0.95, 1.3, 1.8].map(|from| {
        let part = flight.between(from, from + 0.1);
        rms(&part.right) / rms(&part.left)
    });
    assert!(balances.is_sorted(), "{balances:?}");
    assert!(balances[0] < 0.1 && balances[4] > 10.0, "{balances:?}");
    assert_level(balances[2], 1.0, 1.0);

    game.entity(ship).despawn();
    assert!(game.play(5).between(0.05, 0.1).is_silent());
    assert_eq!(game.audio.stats().emitters, 0);
}

#[test]
fn a_child_is_heard_from_its_global_place_by_a_turned_listener() {
    let mut game = Game::new();
    let turned = at_x(10.0).with_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    game.spawn((turned, AudioListener));
    let parent = game.spawn(at_x(-30.0));
    game.spawn((at_x(-10.0), engine(), ChildOf(parent)));
    assert_on_the_right(&game.settled(), 1000.0, 50.0);
}

#[test]
fn motion_shifts_the_pitch_and_rest_restores_it() {
    let mut game = Game::new();
    let ears = game.spawn(AudioListener);
    let ship = game.spawn((at_x(80.0), engine()));
    // A tenth of the speed of sound.
    assert_pitch(&game.drive(ship, -34.3, 20).between(0.2, 0.4), 1000.0 / 0.9);
    assert_pitch(&game.settled(), 1000.0);
    assert_pitch(&game.drive(ears, 34.3, 20).between(0.2, 0.4), 1100.0);
    game.entity(ears).despawn();
    assert_pitch(&game.settled(), 1000.0);
}

#[test]
fn a_teleport_shifts_no_pitch() {
    let mut game = Game::new();
    let ship = game.spawn((at_x(10.0), engine()));
    game.settled();
    game.entity(ship).insert(at_x(20.0));
    assert_pitch(&game.play(5), 1000.0);
    assert_on_the_right(&game.settled(), 1000.0, 20.0);
}

#[test]
fn the_newest_listener_hears_until_it_is_gone() {
    let mut game = Game::new();
    game.spawn((at_x(100.0), engine()));
    game.spawn((at_x(20.0), AudioListener));
    assert_on_the_right(&game.settled(), 1000.0, 80.0);
    let scope = game.spawn((at_x(90.0), AudioListener));
    assert_pitch(&game.play(5), 1000.0);
    assert_on_the_right(&game.settled(), 1000.0, 10.0);
    game.entity(scope).despawn();
    assert_on_the_right(&game.settled(), 1000.0, 80.0);
}

#[test]
fn in_2d_the_order_of_drawing_is_no_distance() {
    let mut game = Game::with(|plugin| plugin.without_install().in_2d(40.0));
    game.spawn((Transform::from_xyz(0.0, 0.0, 999.0), AudioListener));
    game.spawn((Transform::from_xyz(30.0, 0.0, 500.0), engine()));
    let sound = game.settled();
    // 50 away, and three fifths to the right: at equal power, 72° of the 90°.
    let (right, left) = 72_f64.to_radians().sin_cos();
    assert_level(peak(&sound.left), left * level_at(50.0), 0.1);
    assert_level(peak(&sound.right), right * level_at(50.0), 0.1);
}

#[test]
fn with_no_transform_a_loop_is_unpositioned() {
    let mut game = Game::new();
    game.spawn((at_x(900.0), AudioListener));
    game.spawn(engine());
    assert_level(peak(&game.settled().left), TONE, 0.01);
}

#[test]
fn a_scale_of_zero_or_a_place_that_is_nan_does_no_harm() {
    let mut game = Game::new();
    game.spawn((Transform::from_scale(Vec3::ZERO), AudioListener));
    let ship = game.spawn((at_x(10.0).with_scale(Vec3::ZERO), engine()));
    game.drive(ship, 5.0, 5);
    game.entity(ship).insert(at_x(f32::NAN));
    game.play(1);
    game.entity(ship).insert(at_x(30.0));
    assert_on_the_right(&game.settled(), 1000.0, 30.0);
}

#[test]
fn emitters_at_rest_send_nothing() {
    let mut game = Game::new();
    game.spawn(AudioListener);
    let (ship, _) = (
        game.spawn((at_x(1.0), AudioEmitter)),
        game.spawn((at_x(2.0), AudioEmitter)),
    );
    game.drive(ship, 5.0, 5);
    game.settled();
    assert!(game.renderer.is_silent());
    game.entity(ship)
        .get_mut::<Transform>()
        .unwrap()
        .set_changed();
    game.app.update();
    // A command that waits would count as sound to come.
    assert!(game.renderer.is_silent());
}

#[test]
fn more_emitters_than_the_queue_holds_all_get_their_place() {
    let mut game = Game::new();
    let crowd = (0..20_000).map(|_| (at_x(5.0), AudioEmitter));
    game.app.world_mut().spawn_batch(crowd);
    game.play(1);
    assert_eq!(game.audio.stats().dropped, 0);
    assert_eq!(game.audio.stats().emitters, 20_000);
}

#[test]
fn on_a_split_screen_the_nearest_listener_hears_until_it_has_gone() {
    let mut game = Game::with(|plugin| plugin.without_install().split_screen());
    game.spawn((at_x(100.0), engine()));
    let [near, nearer, _] = [60.0, 90.0, 20.0].map(|x| game.spawn((at_x(x), AudioListener)));
    assert_on_the_right(&game.settled(), 1000.0, 10.0);
    for (gone, distance) in [(nearer, 40.0), (near, 80.0)] {
        game.entity(gone).despawn();
        game.play(30);
        assert_on_the_right(&game.settled(), 1000.0, distance);
    }
}
