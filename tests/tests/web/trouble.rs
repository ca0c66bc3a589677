//! Servers and games that misbehave.

use tagtone_tests::rig::TONE;
use tagtone_tests::signal::{amplitude, assert_level, frames};

use crate::browser::{Game, take_turn};
use crate::site;
use crate::sound::assert_unbroken;

#[track_caller]
fn assert_one_each(warnings: &[String], causes: &[&str]) {
    let count = |cause: &&str| {
        warnings
            .iter()
            .filter(|warning| warning.contains(*cause))
            .count()
    };
    assert!(
        causes.iter().all(|cause| count(cause) == 1) && warnings.len() == causes.len(),
        "{warnings:#?}"
    );
}

#[test]
#[ignore = "slow"]
fn a_refused_or_slow_fetch_is_one_warning_and_all_else_plays() {
    let _turn = take_turn();
    let names = ["missing", "refused", "page", "cut", "huge", "slow"];
    let rules = names.map(|name| format!("\non.{name} = {{ play = '{name}.wav', pan = 1 }}"));
    let folder = site::with_tone(&rules.concat());
    names
        .iter()
        .for_each(|name| folder.tone(&format!("{name}.wav"), 900.0, 1.0));
    let game = Game::open(&folder);
    game.play("bad_files()");
    let causes = [
        "`missing.wav` cannot be read: the server answers 404",
        "`refused.wav` cannot be read: the server answers 503",
        "`page.wav` cannot be read: the server gives a web page",
        "`cut.wav` cannot be read: the fetch failed",
        "`huge.wav` cannot be read: it is larger than 512 MiB",
        "`audio/slow.wav` is slow",
    ];
    assert_one_each(&game.warnings(), &causes);
    // The loops look for their files twice a second, but the server is left in peace.
    assert!(game.server.count("missing.wav") <= 3 && game.server.count("slow.wav") == 1);
    let taken = game.server.huge_mebibytes();
    assert!((1..512).contains(&taken), "{taken} MiB");
    let heard = game.heard();
    assert_unbroken(&heard.left, 6.0);
    let end = heard.right.len() - frames(0.2);
    assert_level(
        amplitude(&heard.right[end - frames(0.3)..end], 900.0),
        TONE,
        0.1,
    );
}

#[test]
#[ignore = "slow"]
fn a_fetched_catalog_that_does_not_load_is_one_warning_and_nothing_waits_for_it() {
    let _turn = take_turn();
    let folder = site::with_tone("");
    folder.write(
        "wrong/tagtone-index.txt",
        "tagtone bundle 1\n1 22 rules.toml\n",
    );
    folder.write("wrong/rules.toml", "on.GUI.volume_db = 'a'");
    folder.write("newer/tagtone-index.txt", "tagtone bundle 2\n");
    let game = Game::open(&folder);
    for address in ["nowhere", "wrong/", "newer"] {
        game.play(&format!("no_catalog('{address}')"));
    }
    let causes = [
        "`nowhere/tagtone-index.txt` is missing",
        "wrong/rules.toml:1",
        "is in format 2",
    ];
    assert_one_each(&game.warnings(), &causes);
}

#[test]
#[ignore = "slow"]
fn a_generator_or_an_effect_that_cannot_work_is_taken_out_with_one_warning() {
    let _turn = take_turn();
    let game = Game::open(&site::tour());
    game.play("faulty_supplies()");
    let causes = [
        "a capture does not work in a browser",
        "generator `own` counts as not supplied",
        "generator `hum` is taken out",
        "effect `gain` is taken out",
    ];
    assert_one_each(&game.warnings(), &causes);
    let heard = game.heard();
    let end = heard.left.len() - frames(0.2);
    assert_level(amplitude(&heard.left[frames(0.2)..end], 440.0), TONE, 0.1);
    assert!(amplitude(&heard.right[end - frames(0.3)..end], 600.0) > 0.01);
}

/// That is how Firefox shows, where reading it can deadlock the page.
#[test]
#[ignore = "slow"]
fn a_browser_that_states_no_base_latency_is_never_asked_for_its_output_latency() {
    let _turn = take_turn();
    let game = Game::open(&site::tour());
    game.browser.run(
        "window.asked = 0;
         Object.defineProperties(AudioContext.prototype, {
             baseLatency: { get: () => 0 },
             outputLatency: { get: () => ++asked },
         });",
    );
    game.play("playlist()");
    assert_eq!(game.browser.run("return asked"), 0);
}
