//! The game's own sound, on entities.

use std::f32::consts::TAU;

use bevy_app::Update;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use tagtone::prelude::*;
use tagtone::{Generator, Input, audio_play};
use tagtone_bevy::{AudioLoop, AudioParams, TagtonePlugin};

use crate::game::{FRAME, Game, TONE, assert_on_the_right, at_x, level_at};
use crate::signal::{self, RATE, amplitude, assert_level};

tagtone::tags! {
    CHAT = 50;
    MOTOR = 50;
}

/// A player who hums a tone whose periods fill a frame.
#[derive(Component)]
struct Chat(Input, f64);

fn hum(players: Query<&mut Chat>) {
    for mut chat in players {
        let samples = signal::sine(chat.1, TONE, FRAME, RATE);
        chat.0.push(&samples);
    }
}

fn chatting() -> Game {
    let mut game = Game::new();
    game.app.add_systems(Update, hum);
    game
}

fn join(game: &mut Game, player: impl Bundle, hertz: f64) -> Entity {
    let player = game.spawn(player);
    let input = game.audio.emitter_input(player, "chat", RATE, 1);
    game.entity(player).insert(Chat(input, hertz));
    player
}

fn voice() -> AudioLoop {
    AudioLoop::new(audio_site!(CHAT))
}

#[test]
fn each_players_input_sounds_from_their_own_entity_until_it_goes() {
    let mut game = chatting();
    let left = join(&mut game, (at_x(-50.0), voice()), 300.0);
    let right = join(&mut game, (at_x(100.0), voice()), 500.0);
    let sound = game.settled();
    assert_level(amplitude(&sound.left, 300.0), level_at(50.0), 0.1);
    assert_level(amplitude(&sound.right, 500.0), level_at(100.0), 0.1);
    assert!(amplitude(&sound.left, 500.0) + amplitude(&sound.right, 300.0) < 1e-3);

    game.entity(left).despawn();
    assert_on_the_right(&game.settled(), 500.0, 100.0);
    game.entity(right).despawn();
    assert!(game.settled().is_silent());
}

#[test]
fn an_entity_that_is_enabled_needs_a_new_input() {
    let mut game = chatting();
    let player = join(&mut game, (at_x(100.0), voice()), 500.0);
    game.play(10);
    game.entity(player).insert(Disabled);
    game.play(10);
    game.entity(player).remove::<Disabled>();
    assert!(game.settled().is_silent());

    let input = game.audio.emitter_input(player, "chat", RATE, 1);
    game.entity(player).insert(Chat(input, 300.0));
    assert_on_the_right(&game.settled(), 300.0, 100.0);
}

#[test]
fn a_sound_of_an_input_is_done_once_its_component_is_removed() {
    let mut game = chatting();
    let player = join(&mut game, (), 500.0);
    let line = audio_play!(CHAT; on = player, to = &game.audio);
    assert_level(amplitude(&game.settled().left, 500.0), TONE, 0.1);
    assert!(!line.is_done());
    game.entity(player).remove::<Chat>();
    assert!(game.settled().is_silent() && line.is_done());
}

#[derive(Default)]
struct Motor {
    phase: f32,
    hertz: f32,
}

impl Generator for Motor {
    fn set(&mut self, param: &str, value: f32) {
        if param == "hertz" {
            self.hertz = value;
        }
    }

    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
        for sample in channels[0].iter_mut() {
            self.phase = (self.phase + self.hertz / RATE as f32).fract();
            *sample = TONE as f32 * (TAU * self.phase).sin();
        }
        channels[0].len()
    }
}

#[test]
fn a_generator_takes_the_params_of_its_entity() {
    let mut game = Game::built(
        |builder| builder.generator("motor", |_| Motor::default()),
        TagtonePlugin::without_install,
    );
    let [slow, _] = [(50.0, 300.0), (100.0, 700.0)].map(|(x, hertz)| {
        let params = AudioParams::default().with("hertz", hertz);
        game.spawn((at_x(x), params, AudioLoop::new(audio_site!(MOTOR))))
    });
    assert_on_the_right(&game.play(5), 300.0, 50.0);
    (game.entity(slow).get_mut::<AudioParams>().unwrap()).set("hertz", 400.0);
    let sound = game.settled();
    assert_on_the_right(&sound, 400.0, 50.0);
    assert_on_the_right(&sound, 700.0, 100.0);
}
