//! `tagtone play`, recorded in place of the sound card.

use tagtone_tests::signal::{Stereo, frames, onset, peak};

use crate::desk::{Desk, command, run};

fn desk() -> Desk {
    let desk = Desk::with_catalog(
        "on.GUI.play = 'a.wav'\non.DOOR.play = 'gone.wav'\nmusic.default.play = 'builtin:music'",
    );
    desk.tone("audio/a.wav", 1000.0);
    desk
}

fn hear(desk: &Desk, words: &str) -> Stereo {
    run(command(desk.0.path(), words).env("TAGTONE_OUTPUT", "out.wav"))
        .exits(0)
        .prints("GUI played a.wav");
    Stereo::read(desk.path("out.wav"))
}

#[test]
fn an_event_is_played_whole_and_without_the_music() {
    let desk = desk();
    let sound = hear(&desk, "play gui").left;
    let sound = &sound[onset(&sound).unwrap() - 1..];
    let tone = tagtone_tests::signal::sine(1000.0, 0.25, 0.1, 48_000);
    assert_eq!(sound[..frames(0.1)], tone);
    assert_eq!(peak(&sound[frames(0.1)..]), 0.0);
}

#[test]
fn a_held_event_loops_where_it_is_placed() {
    let sound = hear(&desk(), "play GUI --hold 1 --at -5,0,0");
    assert!(sound.left.iter().filter(|sample| **sample != 0.0).count() > frames(0.2));
    assert!(peak(&sound.left) > 4.0 * peak(&sound.right));
}

#[test]
fn an_event_that_cannot_sound_is_a_failure() {
    let desk = desk();
    desk.fails("play WEAPON").says("WEAPON has no sound");
    desk.fails("play DOOR").says("gone.wav");
}
