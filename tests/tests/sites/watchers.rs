//! Events derived from state.

use tagtone::prelude::*;
use tagtone::watch::{Every, OnChange, While};

use crate::fired;

#[test]
fn a_change_fires_on_its_own_emitter_and_a_first_value_does_not() {
    let mut health = OnChange::new(audio_site!(HURT));
    let events = fired(|| {
        for (one, two) in [(9, 5), (9, 5), (9, 4), (8, 4)] {
            health.watch(1, &one);
            health.watch(2, &two);
        }
    });
    assert_eq!(events, ["HURT; on = 2", "HURT; on = 1"]);
}

#[test]
fn a_change_is_told_the_old_and_the_new_and_may_fire_several() {
    let mut bags = OnChange::new(audio_site!(DROP));
    let events = fired(|| {
        for bag in [vec![WOOD, STONE, SAND], vec![STONE], vec![STONE, GLASS]] {
            bags.watch_with(1, &bag, |old, new, cue| {
                let gone = old.iter().filter(|item| !new.contains(item));
                gone.map(|item| cue.clone().with(item)).collect::<Vec<_>>()
            });
        }
    });
    assert_eq!(
        events,
        ["DROP; on = 1, with = [WOOD]", "DROP; on = 1, with = [SAND]"]
    );
}

#[test]
fn a_value_that_stays_nan_fires_once() {
    let mut health = OnChange::new(audio_site!(HURT));
    let events = fired(|| [1.0, f32::NAN, f32::NAN].map(|value| health.watch(1, &value)));
    assert_eq!(events.len(), 1);
}

#[test]
fn a_number_that_is_reused_starts_afresh() {
    let mut health = OnChange::new(audio_site!(HURT));
    let mut steps = Every::new(1.0, audio_site!(FOOTSTEP));
    let mut frame = |present: &[(u32, f32)]| {
        fired(|| {
            for (emitter, value) in present {
                health.watch(*emitter, value);
                steps.watch(*emitter, [*value, 0.0, 0.0]);
            }
            health.sweep();
            steps.sweep();
        })
    };
    frame(&[(1, 0.0), (2, 0.0)]);
    frame(&[(2, 0.0)]);
    assert_eq!(
        frame(&[(1, 5.0), (2, 5.0)]),
        ["HURT; on = 2", "FOOTSTEP; on = 2"]
    );

    health.forget(2);
    steps.forget(2);
    assert!(fired(|| (health.watch(2, &9.0), steps.watch(2, [9.0; 3]))).is_empty());
}

#[test]
fn a_loop_starts_follows_and_stops_with_its_condition() {
    let mut sliding = While::new(audio_site!(VEHICLE; params(speed)));
    let frames = [
        (0, SNOW),
        (2, SNOW),
        (2, SNOW),
        (3, SNOW),
        (3, SAND),
        (0, SAND),
        (0, SAND),
    ];
    let events = fired(|| {
        for (speed, ground) in frames {
            sliding.watch_with(1, speed > 0, |cue| {
                cue.with(ground).param("speed", speed as f32)
            });
            sliding.sweep();
        }
    });
    assert_eq!(
        events,
        [
            "start VEHICLE; on = 1, with = [SNOW], params(speed = 2)",
            "update VEHICLE; on = 1, with = [SNOW], params(speed = 3)",
            "start VEHICLE; on = 1, with = [SAND], params(speed = 3)",
            "stop VEHICLE; on = 1, with = [SAND], params(speed = 3)",
        ]
    );
}

#[test]
fn no_loop_outlives_its_emitter_or_its_watcher() {
    let mut alarms = While::new(audio_site!(ALARM));
    assert_eq!(
        fired(|| [1, 2, 3].map(|on| alarms.watch(on, true))).len(),
        3
    );
    assert!(fired(|| alarms.sweep()).is_empty());
    assert_eq!(fired(|| alarms.forget(1)), ["stop ALARM; on = 1"]);
    assert!(fired(|| alarms.watch(3, true)).is_empty());
    assert_eq!(fired(|| alarms.sweep()), ["stop ALARM; on = 2"]);
    assert_eq!(fired(|| drop(alarms)), ["stop ALARM; on = 3"]);
}

fn steps(distance: f32, path: impl IntoIterator<Item = [f32; 3]>) -> usize {
    let mut steps = Every::new(distance, audio_site!(FOOTSTEP));
    fired(|| path.into_iter().for_each(|at| steps.watch(1, at))).len()
}

#[test]
fn the_number_of_steps_follows_the_path_and_not_the_frame_rate() {
    for frames in [20, 77, 5000] {
        // Once around a circle of 10.5 units, back to the start.
        let circle = (0..=frames).map(|frame| {
            let turn = std::f32::consts::TAU;
            let (sine, cosine) = (turn * frame as f32 / frames as f32).sin_cos();
            [0.6 * sine, 0.8 * sine, cosine].map(|part| part * 10.5 / turn)
        });
        assert_eq!(steps(1.0, circle), 10, "{frames} frames");
    }
}

#[test]
fn a_teleport_is_one_step_and_bad_numbers_are_none() {
    let along = |path: &[f32]| path.iter().map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>();
    assert_eq!(steps(1.0, along(&[0.0, 500.0, 500.0, 500.5])), 1);
    assert_eq!(steps(1.0, along(&[f32::NAN, 0.0, f32::INFINITY, 0.5])), 0);
    assert_eq!(steps(1.0, along(&[0.0, f32::NAN, 0.5, 1.0])), 1);
    for distance in [0.0, -1.0, f32::NAN] {
        assert_eq!(steps(distance, along(&[0.0, 0.0, 0.5, 0.5, 0.7])), 2);
    }
}
