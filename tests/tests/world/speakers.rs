//! Sounds that a level plays by itself.

use tagtone::prelude::*;
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use crate::{cave, clicks, wall_obj};

fn playing(catalog: &str, speaker: &str) -> Rig {
    let rig = cave(catalog, &format!("[speaker.drip]\n{speaker}")).rig();
    rig.audio.load_level("cave");
    rig
}

#[test]
fn a_speaker_plays_once_repeats_or_loops() {
    assert_eq!(
        clicks(&playing("", "play = 'click.wav'").render(1.0).left),
        [0]
    );
    assert_eq!(
        clicks(
            &playing("", "play = 'click.wav'\nevery = 0.3")
                .render(1.0)
                .left
        ),
        [0.0, 0.3, 0.6, 0.9].map(frames)
    );
    let looped = playing("", "play = \"200.wav\"\nloop = true")
        .render(2.0)
        .left;
    assert!(looped == sine(200.0, TONE, 1.0, RATE).repeat(2));
}

#[test]
fn a_random_wait_is_from_start_to_start_within_its_bounds() {
    let starts = clicks(
        &playing("", "play = 'click.wav'\nevery = [0.05, 0.15]")
            .render(10.0)
            .left,
    );
    let mut waits: Vec<_> = starts.windows(2).map(|pair| pair[1] - pair[0]).collect();
    waits.sort_unstable();
    assert!(
        (frames(0.05)..frames(0.06)).contains(&waits[0])
            && (frames(0.14)..=frames(0.15)).contains(waits.last().unwrap())
    );
}

#[test]
fn a_trigger_starts_a_speaker_and_the_next_stops_a_loop_or_a_repeat() {
    for (keys, expected) in [("", [1, 1, 1]), ("every = 0.11", [3, 0, 3])] {
        let mut rig = playing("", &format!("play = 'click.wav'\ntriggered = true\n{keys}"));
        assert!(rig.render(0.3).is_silent());
        let counts = [(); 3].map(|()| {
            rig.audio.trigger("drip");
            clicks(&rig.render(0.32).left).len()
        });
        assert_eq!(counts, expected);
    }
    let mut rig = playing("", "play = \"200.wav\"\ntriggered = true\nloop = true");
    for is_on in [true, false, true] {
        rig.audio.trigger("drip");
        assert_eq!(rig.settled().is_silent(), !is_on);
    }
    (0..2).for_each(|_| rig.audio.trigger("drep"));
    rig.render(0.01);
    assert_eq!(
        tagtone_tests::warnings::containing("`drep`, and there is none: did you mean `drip`").len(),
        1
    );
}

#[test]
fn a_speakers_keys_beat_the_rules_that_its_tags_match() {
    let mut rig = playing(
        r#"bus.world.volume_db = -6
        on.WATER = { play = "300.wav", volume_db = -6, distance = [1, 2], bus = "world", shake = 2 }"#,
        "tags = 'water'\nloop = true\nat = [4, 0, 0]\ndistance = [2, 100]\nvolume_db = -8\nspread = 360",
    );
    audio_event!(stop WATER; to = &rig);
    let sound = rig.settled();
    [&sound.left, &sound.right].into_iter().for_each(|side| {
        assert_level(
            amplitude(side, 300.0),
            TONE * 0.1 * 0.5 * 0.5_f64.sqrt(),
            0.01,
        )
    });
    assert_level(rig.audio.shake().into(), 2.0 * 0.2 * 0.5, 0.05);
}

#[test]
fn a_speaker_behind_the_levels_wall_is_never_heard_unless_it_is_exempt() {
    for (keys, is_heard) in [
        ("", false),
        ("occlusion = false", true),
        ("global = true", true),
    ] {
        let folder = cave(
            "material.stone.direct = 1",
            &format!(
                "geometry = 'cave.obj'\n[speaker.a]\nplay = \"200.wav\"\nloop = true\nat = [9, 0, 0]\n{keys}"
            ),
        );
        folder.write("levels/cave.obj", wall_obj("wall", "stone", 5.0));
        let mut rig = folder.rig();
        rig.audio.load_level("cave");
        assert_eq!(rig.render(0.2).is_silent(), !is_heard, "{keys}");
    }
}

#[test]
fn finishing_stops_the_speakers() {
    let mut rig = playing("", "play = 'click.wav'\nevery = 0.5");
    rig.render(0.2);
    assert!(!rig.renderer.is_silent());
    rig.audio.finish();
    assert!(rig.render(1.0).is_silent() && rig.renderer.is_silent());
}
