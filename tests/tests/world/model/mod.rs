//! Any sequence of commands, beside a model that says which loops run. The engine must agree with
//! it all along, and be silent once all that the model knows is stopped.

mod game;
mod prediction;
mod step;

use game::Game;
use prediction::Model;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use step::{Step, step};
use tagtone_tests::rig::Folder;

#[derive(Clone, Copy, Debug)]
enum Ending {
    Stopping,
    Despawning,
    Finishing,
}

/// Returns how many loops were compared.
fn play(folder: &Folder, steps: &[Step], ending: Ending) -> Result<usize, TestCaseError> {
    let (mut game, mut model, mut compared) = (Game::new(folder), Model::default(), 0);
    for step in steps.iter().chain([&Step::Compare]) {
        game.take(step);
        model.take(step);
        if let Step::Compare = step {
            let expected = model.heard();
            compared += expected.len();
            prop_assert_eq!(game.heard(), expected);
        }
    }
    match ending {
        Ending::Finishing => game.audio.finish(),
        Ending::Stopping => model.stops().iter().for_each(|step| game.take(step)),
        Ending::Despawning => model.despawns().iter().for_each(|step| game.take(step)),
    }
    let has_rung_out = (0..30).any(|_| {
        game.render(4_800);
        game.renderer.is_silent()
    });
    prop_assert!(has_rung_out, "these play on: {:#?}", game.audio.voices());
    // Longer than any delay, or any wait of a speaker.
    prop_assert!(game.render(9_600).iter().all(|&sample| sample == 0.0));
    let stats = game.audio.stats();
    prop_assert_eq!((stats.real_voices, stats.virtual_voices), (0, 0));
    prop_assert!(game.audio.voices().is_empty());
    Ok(compared)
}

#[test]
fn the_loops_that_run_are_the_models_and_stopping_everything_leaves_no_voice_and_silence() {
    let config = Config {
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..Config::default()
    };
    let (folder, cases, compared) = (game::folder(), config.cases, std::cell::Cell::new(0));
    let endings = prop::sample::select(&[Ending::Stopping, Ending::Despawning, Ending::Finishing]);
    let games = (prop::collection::vec(step(), 0..120), endings);
    let outcome = TestRunner::new(config).run(&games, |(steps, ending)| {
        compared.set(compared.get() + play(&folder, &steps, ending)?);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(compared.get() > 10 * cases as usize, "{compared:?}");
}

#[test]
fn what_follows_a_change_of_packs_waits_for_it_inside_together_too() {
    let key = step::Key {
        kind: step::Kind::InThePack,
        on: None,
        sub: 0,
    };
    let start = Step::Event(step::Verb::Start, key, false, None);
    let steps = [
        Step::Pack(true),
        Step::Together(vec![Step::Pack(false), start]),
    ];
    assert_eq!(play(&game::folder(), &steps, Ending::Stopping).unwrap(), 0);
}
