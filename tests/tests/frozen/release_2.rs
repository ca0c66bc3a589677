//! What the second release added keeps working. Nothing in `release_2` may ever change. This is a
//! program of its own, since each release's `events.toml` lists all the sites of one.

mod checks;
#[rustfmt::skip]
#[path = "release_2/program.rs"]
mod program;

use std::f64::consts::FRAC_1_SQRT_2;

use checks::{Fixtures, gain};
use tagtone::tools::Project;

const FIXTURES: Fixtures = Fixtures("release_2");

#[test]
fn the_fixtures_are_as_they_were_released() {
    FIXTURES.assert_unchanged(0x3a02ff31);
}

#[test]
fn the_program_runs() {
    let (catalog, scratch) = (FIXTURES.path("audio"), tempfile::tempdir().unwrap());
    program::handles(&catalog).unwrap();
    program::own_sound(&catalog).unwrap();
    program::music(&catalog).unwrap();
    program::dialogue(&catalog, &FIXTURES.path("pack")).unwrap();
    program::space(&catalog).unwrap();
    program::own_output(&catalog).unwrap();
    program::tools(&catalog, scratch.path()).unwrap();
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
fn the_capture_sounds_the_same_with_its_catalog_level_and_lines() {
    let panned = Some((200.0, FRAC_1_SQRT_2));
    // The bus itself, and its send through a response of one half.
    let with_send = 1.0 + gain(-6.0) * 0.5;
    // In the centre: through the portal at twice its min distance, or from within that.
    let [far, near] = [0.5, 1.0].map(|share| Some((200.0, FRAC_1_SQRT_2 * share)));
    let warnings = FIXTURES.assert_capture_plays(&[
        panned,
        Some((700.0, gain(-6.0))),
        Some((700.0, gain(-12.0))),
        Some((700.0, 1.0)),
        Some((700.0, gain(-3.0))),
        Some((1400.0, gain(-3.0))),
        None,
        Some((700.0, gain(-3.0))),
        Some((500.0, 1.0)),
        Some((300.0, 1.0)),
        Some((1100.0, 1.0)),
        Some((200.0, gain(-6.0) * with_send)),
        Some((200.0, with_send)),
        Some((1700.0, 1.0)),
        Some((1700.0, 1.0)),
        Some((300.0, 1.0)),
        Some((500.0, 1.0)),
        None,
        None,
        None,
        far,
        near,
        far,
        near,
        panned,
        None,
        Some((500.0, 1.0)),
        Some((500.0, 1.0)),
        // Vorbis is lossy. This is the level that ffmpeg decodes.
        Some((500.0, 1.012)),
        Some((1100.0, 1.0)),
        None,
    ]);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn stored_packets_play_as_todays_do() {
    let line = Some((300.0, 1.0));
    for packets in [FIXTURES.packets("packets.txt"), program::server()] {
        FIXTURES.assert_packets_play(&packets, &[line, line, line, line, None]);
    }
    FIXTURES.assert_packets_play(&FIXTURES.packets("unknown_extension.txt"), &[line]);
}

#[test]
fn a_stored_bundle_is_known_as_one_and_holds_the_same_files() {
    let (stored, folder) = (
        FIXTURES.path("tagtone-index.txt"),
        tempfile::tempdir().unwrap(),
    );
    let (project, index) = (
        Project::new(FIXTURES.path("audio")),
        folder.path().join("tagtone-index.txt"),
    );
    project.bundle(folder.path()).unwrap();
    std::fs::copy(stored, index).unwrap();
    // A file that differs from its entry would count as edited, and be written again or refused.
    let done = project.bundle(folder.path()).unwrap().done;
    assert!(done[0].ends_with("0 written, 0 removed"), "{done:?}");
}
