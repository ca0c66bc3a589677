//! Several listeners, and one with a focus.

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use crate::{cave, wall};

const RULES: &str =
    "on.ENGINE = { play = \"100.wav\", distance = [1, 200] }\nmaterial.stone.direct = 0.9";

fn at(x: f32) -> Pose {
    Pose::at([x, 0.0, 0.0])
}

/// The gains on the left and the right, once a change is over.
#[track_caller]
fn assert_heard(rig: &mut Rig, expected: [f64; 2]) {
    rig.render(0.4);
    let heard = rig.render(0.1);
    let found = [&heard.left, &heard.right].map(|side| amplitude(side, 100.0) / TONE);
    assert!(
        (found[0] - expected[0]).hypot(found[1] - expected[1])
            < 0.01 * expected[0].hypot(expected[1]),
        "{found:?}"
    );
}

#[test]
fn a_sound_is_heard_once_as_by_the_listener_to_whom_it_is_loudest() {
    let mut rig = Rig::new(RULES);
    rig.audio
        .set_listeners(&[at(-900.0), at(96.0), at(105.0), at(500.0)]);
    audio_event!(start ENGINE; at = [100.0, 0.0, 0.0], to = &rig);
    assert_heard(&mut rig, [0.0, 0.25]);
    assert_eq!(rig.audio.stats().real_voices, 1);
    wall(&rig.audio, "wall", "stone", 98.0);
    assert_heard(&mut rig, [0.2, 0.0]);
    rig.audio.set_listeners(&[at(-900.0), at(96.0)]);
    assert_heard(&mut rig, [0.0, 0.025]);
    rig.audio.set_listeners(&[]);
    rig.render(0.5);
    assert!(rig.render(0.1).is_silent());
    rig.audio
        .set_listeners(&[at(-900.0), at(-900.0), at(-900.0), at(102.0), at(101.0)]);
    assert_heard(&mut rig, [0.5, 0.0]);
    assert_eq!(
        tagtone_tests::warnings::containing("`set_listeners` takes").len(),
        1
    );
}

#[test]
fn a_sound_changes_over_smoothly() {
    let mut rig = Rig::new(RULES);
    rig.audio.set_listeners(&[at(-10.0), at(10.0)]);
    audio_event!(start ENGINE; on = 1, to = &rig);
    let mut heard = Stereo::default();
    for step in -100..100 {
        rig.audio.set_emitter(1, at(step as f32 / 50.0));
        heard.append(rig.render(0.01));
    }
    let levels = [&heard.left, &heard.right]
        .map(|side| Vec::from_iter(side.chunks(480).map(|part| amplitude(part, 100.0) / TONE)));
    assert!(levels[0][20] < 1e-4 && levels[1][199] < 1e-4);
    assert!(
        levels[0][5..]
            .windows(2)
            .all(|pair| (pair[1] - pair[0]).abs() < 0.035)
    );
    assert!((5..200).all(|at| levels[0][at].hypot(levels[1][at]) > 0.09));
}

#[test]
fn the_camera_gives_the_direction_and_the_focus_distance_walls_and_zone() {
    let rules = format!("{RULES}\nbus.master.when.UNDERWATER.volume_db = -6.0206");
    let mut rig = cave(
        &rules,
        "zone.pool = { box = [[3, -1, -1], [5, 1, 1]], tags = 'UNDERWATER' }",
    )
    .rig();
    rig.audio.load_level("cave");
    wall(&rig.audio, "wall", "stone", 15.0);
    audio_event!(start ENGINE; at = [10.0, 0.0, 0.0], to = &rig);
    rig.audio.set_listener(at(20.0).focus([8.0, 0.0, 0.0]));
    assert_heard(&mut rig, [0.5, 0.0]);
    rig.audio.set_listener(at(30.0).focus([f32::NAN; 3]));
    assert_heard(&mut rig, [0.5, 0.0]);
    rig.audio
        .set_listeners(&[at(30.0).focus([5.0, 0.0, 0.0]), at(900.0)]);
    assert_heard(&mut rig, [0.1, 0.0]);
    rig.audio.set_listener(at(20.0).unfocused());
    assert_heard(&mut rig, [0.01, 0.0]);
}
