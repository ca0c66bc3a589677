//! What was written for the first release keeps working. Nothing in `format_1` may ever change: each
//! release that adds to a format or to the API gets a folder beside it.

mod checks;
#[rustfmt::skip]
#[path = "format_1/program.rs"]
mod program;

use std::f64::consts::FRAC_1_SQRT_2;

use checks::{Fixtures, gain};

const FIXTURES: Fixtures = Fixtures("format_1");

#[test]
fn the_fixtures_are_as_they_were_released() {
    FIXTURES.assert_unchanged(0xa1ab4598);
}

#[test]
fn the_program_runs() {
    program::services();
    program::registry();
    program::watchers();
    program::engine(&FIXTURES.path("audio"), &FIXTURES.path("pack.zip")).unwrap();
}

#[test]
fn the_programs_sites_keep_their_ids() {
    FIXTURES.assert_sites_keep_their_ids();
}

#[test]
fn every_key_of_a_rule_keeps_its_value() {
    FIXTURES.assert_keys_keep_their_values();
}

#[test]
fn the_capture_sounds_the_same_with_its_catalog_level_and_pack() {
    // In the centre, at twice its min distance, and 3 dB down for its metal.
    let engine = FRAC_1_SQRT_2 * 0.5 * gain(-3.0);
    let warnings = FIXTURES.assert_capture_plays(&[
        Some((200.0, gain(-8.0))),
        Some((300.0, gain(-8.0))),
        Some((500.0, gain(-6.0))),
        Some((400.0, engine)),
        Some((200.0, engine)),
        Some((200.0, engine * 0.7)),
        Some((200.0, engine * 0.85)),
        Some((200.0, engine * gain(-6.0))),
        Some((1100.0, gain(-9.0))),
        Some((200.0, FRAC_1_SQRT_2 * 0.5)),
        Some((1700.0, gain(-8.0))),
        Some((700.0, 1.0)),
        Some((1300.0, gain(-5.0))),
        None,
    ]);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn stored_packets_play_as_todays_do() {
    let (full, half) = (Some((700.0, 1.0)), Some((700.0, gain(-6.0))));
    let tones = [full, half, half, None, full, full, None];
    for packets in [FIXTURES.packets("packets.txt"), program::server()] {
        FIXTURES.assert_packets_play(&packets, &tones);
    }
}
