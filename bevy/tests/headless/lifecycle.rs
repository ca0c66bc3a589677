//! Suspension with the app.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_window::AppLifecycle;
use tagtone::prelude::*;
use tagtone_bevy::{Tagtone, TagtonePlugin};

use crate::game::{Game, TONE, assert_pitch, engine};
use crate::signal::{amplitude, assert_level};

fn suspending(plugin: TagtonePlugin) -> TagtonePlugin {
    plugin.without_install().suspend_with_app()
}

fn enter(game: &mut Game, stage: AppLifecycle) {
    game.app.world_mut().write_message(stage).unwrap();
}

#[test]
fn the_sound_stands_while_the_app_is_suspended_and_goes_on_where_it_was() {
    use AppLifecycle::*;
    for (away, back) in [(Suspended, Running), (WillSuspend, WillResume)] {
        let mut game = Game::with(suspending);
        enter(&mut game, Running);
        audio_event!(EXPLOSION; to = &game.audio);
        game.play(25);
        enter(&mut game, away);
        game.play(1);
        assert!(game.play(100).is_silent());

        enter(&mut game, back);
        let rest = game.play(30);
        let heard = rest.between(0.05, 0.45);
        assert_level(amplitude(&heard.left, 700.0), TONE, 0.1);
        assert!(rest.between(0.52, 0.6).is_silent());
    }
}

#[test]
fn a_one_shot_in_the_frame_of_the_return_is_heard() {
    let mut game = Game::with(suspending);
    let greet = |mut stages: MessageReader<AppLifecycle>, audio: Res<Tagtone>| {
        if stages.read().any(AppLifecycle::is_active) {
            audio_event!(GUI; to = &*audio);
        }
    };
    game.app.add_systems(Update, greet);
    enter(&mut game, AppLifecycle::Suspended);
    game.play(5);
    enter(&mut game, AppLifecycle::Running);
    assert_pitch(&game.settled(), 200.0);
}

#[test]
fn the_apps_start_does_not_end_the_games_own_suspension() {
    let mut game = Game::built(|builder| builder.suspended(true), suspending);
    game.spawn(engine());
    enter(&mut game, AppLifecycle::Running);
    assert!(game.play(15).is_silent());
    game.audio.set_suspended(false);
    assert_pitch(&game.settled(), 1000.0);
}

#[test]
fn unless_asked_the_sound_plays_on() {
    let mut game = Game::new();
    game.app.add_message::<AppLifecycle>();
    game.spawn(engine());
    enter(&mut game, AppLifecycle::Suspended);
    assert_pitch(&game.settled(), 1000.0);
}
