//! Sound that comes through the door.

use std::f64::consts::FRAC_PI_4;

use tagtone::prelude::*;
use tagtone::{Pose, Shape};
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use crate::cave;

const RULES: &str = r#"on.ENGINE = { play = "100.wav", distance = [1, 1000] }
on.ALARM = { play = "8000.wav", distance = [1, 1000] }
on.BEAM = { play = "100.wav", distance = [1, 1000], occlusion = false }
material = { stone.direct = 1.0, wood.direct = 0.75 }"#;

/// Three rooms in a row along X, with doorways at Z = 0, and one from the last to the outside.
const ZONES: &str = "zone.hall.box = [[-20, -5, -20], [0, 5, 20]]
zone.cellar.box = [[0, -5, -20], [20, 5, 20]]
zone.puddle.box = [[5, -1, -1], [15, 1, 1]]
zone.vault.box = [[20, -5, -20], [40, 5, 20]]
zone.sealed.box = [[50, -5, 10], [60, 5, 20]]
";
const PORTALS: &str = "portal.a = { between = ['hall', 'Cellar'], at = [0, 0, 0], piece = 'door' }
portal.b = { between = ['vault', 'cellar'], at = [20, 0, 0] }
portal.c = { between = 'vault', at = [40, 0, 0] }";

fn panel(rig: &Rig, name: &str, material: &str, x: f32, [from, to]: [f32; 2]) {
    let corners = [[x, -9.0, from], [x, 9.0, from], [x, 9.0, to], [x, -9.0, to]];
    rig.audio
        .geometry(name)
        .set_mesh(material, &corners, &[[0, 1, 2], [0, 2, 3]]);
}

fn house(portals: &str) -> Rig {
    let rig = cave(RULES, &(ZONES.to_owned() + portals)).rig();
    rig.audio.load_level("cave");
    for x in [0.0, 20.0, 40.0] {
        panel(&rig, &format!("left {x}"), "stone", x, [-50.0, -0.6]);
        panel(&rig, &format!("right {x}"), "stone", x, [0.6, 50.0]);
    }
    panel(&rig, "door", "wood", 0.0, [-0.6, 0.6]);
    rig.audio.geometry("door").set_open(1.0);
    rig
}

/// A tone's gain, and its side from −1 to 1.
fn measure(heard: &Stereo, hertz: f64) -> [f64; 2] {
    let [left, right] = [&heard.left, &heard.right].map(|side| amplitude(side, hertz) / TONE);
    [left.hypot(right), right.atan2(left) / FRAC_PI_4 - 1.0]
}

fn settled(rig: &mut Rig, hertz: f64) -> [f64; 2] {
    rig.render(0.5);
    measure(&rig.render(0.1), hertz)
}

#[test]
fn a_sound_comes_from_the_nearest_portal_at_the_whole_distance_and_each_right_angle_halves_it() {
    let root = 200_f64.sqrt();
    for (listener, sound, gain, side) in [
        (
            [-10.0, 0.0, 10.0],
            [10.0, 0.0, 10.0],
            0.5 / (2.0 * root),
            0.5_f64.sqrt(),
        ),
        (
            [-10.0, 0.0, 0.0],
            [10.0, 0.0, 10.0],
            0.5_f64.sqrt() / (10.0 + root),
            1.0,
        ),
        (
            [10.0, 0.0, 10.0],
            [-10.0, 0.0, 10.0],
            0.5 / (2.0 * root),
            -(0.5_f64.sqrt()),
        ),
        (
            [-10.0, 0.0, 10.0],
            [30.0, 0.0, 10.0],
            0.5 / (20.0 + 2.0 * root),
            0.5_f64.sqrt(),
        ),
        (
            [-10.0, 0.0, 0.0],
            [50.0, 0.0, -10.0],
            0.5_f64.sqrt() / (50.0 + root),
            1.0,
        ),
        (
            [-10.0, 0.0, 10.0],
            [10.0, 0.0, 0.0],
            0.5_f64.sqrt() / (10.0 + root),
            0.5_f64.sqrt(),
        ),
    ] {
        let mut rig = house(PORTALS);
        rig.audio.set_listener(Pose::at(listener));
        audio_event!(ENGINE; at = sound, to = &rig);
        // From its first samples on.
        let [found, found_side] = measure(&rig.render(0.03).between(0.01, 0.03), 100.0);
        assert_level(found, gain, 0.1);
        assert!((found_side - side).abs() < 0.01, "{sound:?}: {found_side}");
    }
}

#[test]
fn a_portal_passes_what_its_piece_does_and_a_corner_dulls() {
    let mut rig = house(PORTALS);
    rig.audio.set_listener(Pose::at([-10.0, 0.0, 10.0]));
    audio_event!(start ENGINE; at = [10.0, 0.0, 10.0], to = &rig);
    audio_event!(start ALARM; at = [10.0, 0.0, 10.0], to = &rig);
    let [open, _] = settled(&mut rig, 100.0);
    assert!((-5.0..-2.0).contains(&db(settled(&mut rig, 8_000.0)[0] / open)));
    for (share, passed) in [(0.0, 0.25), (0.5, 0.625)] {
        rig.audio.geometry("door").set_open(share);
        assert_level(settled(&mut rig, 100.0)[0], open * passed, 0.1);
    }
    rig.audio.geometry("door").remove();
    assert_level(settled(&mut rig, 100.0)[0], open, 0.01);
    let ways = rig
        .audio
        .debug_shapes()
        .into_iter()
        .filter_map(|shape| match shape {
            Shape::Path { points, .. } => Some(points),
            _ => None,
        });
    assert_eq!(
        Vec::from_iter(ways),
        [[[10.0, 0.0, 10.0], [0.0; 3], [-10.0, 0.0, 10.0]]; 2]
    );
}

#[test]
fn the_louder_of_the_ways_is_heard() {
    let mut rig = house(&format!(
        "{PORTALS}\nportal.d = {{ between = ['hall', 'cellar'], at = [0, 0, 19] }}"
    ));
    rig.audio
        .set_listener(Pose::at([-10.0, 0.0, 9.0]).facing([1.0, 0.0, 0.0]));
    audio_event!(start ENGINE; at = [10.0, 0.0, 9.0], to = &rig);
    assert!(settled(&mut rig, 100.0)[1] < -0.6);
    rig.audio.geometry("door").set_open(0.0);
    assert!(settled(&mut rig, 100.0)[1] > 0.6);
    rig.audio.geometry("right 0").set_open(0.5);
    let [gain, side] = settled(&mut rig, 100.0);
    assert!(side.abs() < 0.01);
    assert_level(gain, 0.5 / 20.0, 0.1);
}

#[test]
fn what_is_in_sight_exempt_or_sealed_sounds_as_with_no_portals() {
    let [with, without] = [PORTALS, ""].map(|portals| {
        let mut rig = house(portals);
        rig.audio.set_listener(Pose::at([-10.0, 0.0, 0.0]));
        audio_event!(ENGINE; at = [30.0, 0.0, 0.3], to = &rig);
        audio_event!(BEAM; at = [10.0, 0.0, 10.0], to = &rig);
        audio_event!(ALARM; at = [55.0, 0.0, 15.0], to = &rig);
        rig.render(0.3)
    });
    assert!(with == without && !with.is_silent());
}

/// The level and the side of each hundredth of a second, while `act` gets each frame of a game.
fn assert_smooth(rig: &mut Rig, frames: usize, act: impl Fn(&Rig, f32)) {
    act(rig, 0.0);
    let (_, mut heard) = (rig.render(0.5), Stereo::default());
    for frame in 0..frames {
        act(rig, frame as f32 / 60.0);
        heard.append(rig.render(1.0 / 60.0));
    }
    let parts = (0..frames * 100 / 60 - 1).map(|at| {
        measure(
            &heard.between(at as f64 / 100.0, (at + 1) as f64 / 100.0),
            100.0,
        )
    });
    for (at, pair) in Vec::from_iter(parts).windows(2).enumerate() {
        assert!(
            db(pair[1][0] / pair[0][0]).abs() < 1.5 && (pair[1][1] - pair[0][1]).abs() < 0.15,
            "at {at}: {pair:?}"
        );
    }
    assert!(roughness(&heard.left) < 0.002 * peak(&heard.left));
}

#[test]
fn walking_through_a_door_or_its_swinging_shut_is_smooth() {
    for (sound, beside) in [
        ([10.0, 0.0, 10.0], 0.0),
        ([30.0, 0.0, 10.0], 0.5),
        ([3.0, 0.0, -12.0], -0.4),
    ] {
        let mut rig = house(PORTALS);
        audio_event!(start ENGINE; at = sound, to = &rig);
        for way in [1.0, -1.0] {
            assert_smooth(&mut rig, 240, |rig, seconds| {
                let at = [way * (3.0 * seconds - 6.0), 0.0, beside];
                rig.audio.set_listener(Pose::at(at).facing([1.0, 0.0, 0.0]));
            });
        }
        assert_smooth(&mut rig, 60, |rig, seconds| {
            rig.audio
                .geometry("door")
                .set_open((1.0 - 2.0 * seconds).max(0.0))
        });
    }
}

#[test]
fn a_portal_that_cannot_work_is_refused_with_its_line() {
    for (keys, cause) in [
        (
            "between = ['hall', 'celar'], at = [0, 0, 0]",
            "did you mean `cellar`?",
        ),
        (
            "between = ['hall', 'hall'], at = [0, 0, 0]",
            "names one zone twice",
        ),
        (
            "between = ['hall', 'cellar', 'vault'], at = [0, 0, 0]",
            "one zone, or two",
        ),
        ("between = 'hall'", "has no `at`"),
        ("at = [0, 0, 0]", "has no `between`"),
    ] {
        let error = cave("", &format!("{ZONES}portal.a = {{ {keys} }}"))
            .builder()
            .offline(RATE)
            .unwrap_err();
        assert!(
            error.to_string().contains(cause) && error.diagnostics()[0].line() == Some(6),
            "{error}"
        );
    }
}

#[test]
fn zones_may_end_at_the_faces_of_a_wall_and_a_sound_lie_in_the_floor() {
    let mut rig = house(PORTALS);
    let apart = ZONES
        .replace("[0, 5, 20]]", "[-0.3, 5, 20]]")
        .replace("[[0, -5, -20]", "[[0.3, -5, -20]");
    rig.folder.write("pack/levels/cave.toml", apart);
    rig.audio.set_packs([rig.folder.join("pack")]);
    audio_event!(start ENGINE; at = [30.0, -5.05, 10.0], to = &rig);
    assert_smooth(&mut rig, 240, |rig, seconds| {
        rig.audio
            .set_listener(Pose::at([seconds - 2.0, 0.0, 0.3]).facing([1.0, 0.0, 0.0]));
    });
    assert!(settled(&mut rig, 100.0)[0] > 0.015);
}
