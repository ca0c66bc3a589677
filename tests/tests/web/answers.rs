//! What the game reads of an engine that is in the worklet. The scenes assert most of it.

use tagtone_tests::rig::TONE;
use tagtone_tests::signal::{
    RATE, amplitude, assert_level, frames, peak, roughness, sine, write_wav,
};

use crate::browser::{Game, middle, take_turn};
use crate::site;

#[test]
#[ignore = "slow"]
fn handles_notices_and_debug_views_follow_the_engine() {
    let _turn = take_turn();
    let game = Game::open(&site::tour());
    game.play("handles_and_notices()");
    game.play("views()");
    assert_eq!(game.warnings(), [""; 0]);
}

#[test]
#[ignore = "slow"]
fn beats_are_told_and_music_changes_on_the_bar() {
    let _turn = take_turn();
    let folder = site::with_tone(
        r#"
        music.MENU = { play = "town.wav", bpm = 150, crossfade = 0 }
        music.COMBAT = { play = "right.wav", quantize = "bar" }
        "#,
    );
    let (tone, silence) = (sine(300.0, TONE, 8.0, RATE), vec![0.0; frames(8.0)]);
    write_wav(folder.join("town.wav"), RATE, &[&tone, &silence]);
    write_wav(folder.join("right.wav"), RATE, &[&silence, &tone]);
    let game = Game::open(&folder);
    game.play("beats()");
    // Both tones start with a 0, and two bars last 3.2 s.
    let change = game
        .heard()
        .right
        .iter()
        .position(|sample| sample.abs() > 1e-4);
    assert_eq!(change, Some(frames(3.2)));
}

#[test]
#[ignore = "slow"]
fn an_input_plays_all_that_is_pushed() {
    let _turn = take_turn();
    let game = Game::open(&site::tour());
    game.play("input()");
    let heard = game.heard().left;
    assert!(
        (heard.len() as f64 / f64::from(RATE) - 3.0).abs() < 0.1,
        "{}",
        heard.len()
    );
    assert!(roughness(middle(&heard, 0.1)) < 0.005);
    assert_level(
        amplitude(&heard[frames(1.0)..frames(1.05)], 800.0),
        TONE,
        0.2,
    );
}

#[test]
#[ignore = "slow"]
fn a_suspension_stops_the_clock_and_releases_the_device() {
    let _turn = take_turn();
    let game = Game::open(&site::tour());
    game.browser.run(
        "const suspend = AudioContext.prototype.suspend;
         window.releases = 0;
         AudioContext.prototype.suspend = function () { releases++; return suspend.call(this); };",
    );
    game.play("suspension()");
    assert_eq!(game.browser.run("return releases"), 3);
    let heard = game.heard().left;
    assert!(
        peak(&heard) > 0.2 && roughness(&heard) < 0.005,
        "{}",
        roughness(&heard)
    );
}
