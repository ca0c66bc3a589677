//! What walls let through.

use tagtone::prelude::*;
use tagtone::{Pose, Shape};
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

use crate::wall;

const CATALOG: &str = r#"
    material.glass.direct = 0.3
    material.stone = { direct = 1, reverb = 1 }
    defaults.distance = [10, 100]
    on.ENGINE.layer = { low.play = "200.wav", high.play = "6000.wav" }
    on.ALARM = { play = "200.wav", occlusion = false }
    on.HIT.play = "200.wav"
"#;

fn behind_walls() -> Rig {
    let rig = Rig::new(CATALOG);
    audio_event!(start ENGINE; at = [10.0, 0.0, 0.0], to = &rig);
    rig
}

/// The shares of the low tone and of the high one, once all has settled.
fn shares(rig: &mut Rig) -> [f64; 2] {
    rig.render(0.2);
    let sound = rig.settled();
    [200.0, 6000.0].map(|hertz| sound.amplitude(hertz) / TONE)
}

#[test]
fn each_material_lets_its_share_through_and_less_of_the_highs() {
    for (material, open, share) in [
        ("glass", 0.0, 0.7),
        ("Glass", 0.0, 0.7),
        ("unlisted", 0.0, 0.5),
        ("stone", 0.5, 0.5),
    ] {
        let mut rig = behind_walls();
        wall(&rig.audio, "wall", material, 5.0);
        rig.audio.geometry("wall").set_open(open);
        let [low, high] = shares(&mut rig);
        assert_level(low, share, 0.1);
        assert!(db(high / low) < -2.0, "{material}: {low} {high}");
    }
    let mut rig = behind_walls();
    wall(&rig.audio, "wall", "stone", 5.0);
    assert!(rig.render(0.3).is_silent());
    rig.audio.geometry("wall").set_open(1.0);
    shares(&mut rig)
        .into_iter()
        .for_each(|share| assert_level(share, 1.0, 0.001));
}

#[test]
fn pieces_multiply_and_each_counts_once_however_thick() {
    let mut rig = behind_walls();
    let faces: Vec<_> = [2.0, 3.0]
        .into_iter()
        .flat_map(|x| [[x, -9.0, -9.0], [x, 9.0, -9.0], [x, 0.0, 9.0]])
        .collect();
    rig.audio
        .geometry("thick")
        .set_mesh("glass", &faces, &[[0, 1, 2], [5, 4, 3]]);
    assert_level(shares(&mut rig)[0], 0.7, 0.1);
    wall(&rig.audio, "second", "unlisted", 7.0);
    wall(&rig.audio, "beyond", "stone", 11.0);
    wall(&rig.audio, "behind", "stone", -1.0);
    assert_level(shares(&mut rig)[0], 0.35, 0.2);
    rig.audio.geometry("thick").remove();
    assert_level(shares(&mut rig)[0], 0.5, 0.1);
}

#[test]
fn a_piece_moves_turns_and_scales_with_its_transform() {
    let mut rig = behind_walls();
    let flat = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    rig.audio
        .geometry("door")
        .set_mesh("unlisted", &flat, &[[0, 1, 2]]);
    for (size, z, share) in [
        (1.0, 0.0, 0.5),
        (1.0, 2.0, 1.0),
        (8.0, 2.0, 0.5),
        (0.0, 0.0, 1.0),
    ] {
        // A quarter turn about Y.
        rig.audio.geometry("door").set_transform([
            0.0, 0.0, -size, 0.0, 0.0, size, 0.0, 0.0, size, 0.0, 0.0, 0.0, 5.0, 0.0, z, 1.0,
        ]);
        assert_level(shares(&mut rig)[0], share, 0.1);
    }
}

#[test]
fn a_sound_behind_a_wall_is_muffled_from_its_first_sample() {
    let mut rig = Rig::new(CATALOG);
    wall(&rig.audio, "wall", "unlisted", 5.0);
    rig.render(0.0123);
    audio_event!(HIT; at = [10.0, 0.0, 0.0], to = &rig);
    let sound = rig.render(0.01).right;
    assert!(sound[1] > 1e-4);
    assert_level(peak(&sound[..frames(0.0025)]), TONE / 2.0, 0.1);
}

#[test]
fn a_sound_that_comes_into_earshot_behind_stone_is_never_heard() {
    let mut rig = behind_walls();
    wall(&rig.audio, "wall", "stone", 5.0);
    rig.audio.set_listener(Pose::at([500.0, 0.0, 0.0]));
    rig.render(0.1);
    rig.audio.set_listener(Pose::at([0.0; 3]));
    assert!(rig.render(0.2).is_silent());
}

#[test]
fn walls_come_and_go_smoothly() {
    let mut rig = Rig::new(CATALOG);
    audio_event!(start HIT; at = [10.0, 0.0, 0.0], to = &rig);
    let mut sound = rig.render(0.1013);
    for material in ["unlisted", "stone", "glass"] {
        wall(&rig.audio, "wall", material, 5.0);
        let closing = rig.render(0.3013);
        assert!(
            peak(&closing.between(0.01, 0.015).right) > 0.7 * TONE
                && peak(&closing.between(0.2, 0.3).right) < 0.71 * TONE
        );
        rig.audio.geometry("wall").remove();
        sound.append(closing);
        sound.append(rig.render(0.3007));
    }
    assert!(
        roughness(&sound.right) < TONE / 100.0,
        "{}",
        roughness(&sound.right)
    );
}

#[test]
fn neither_the_floor_under_a_step_nor_any_wall_stops_what_is_exempt() {
    let mut rig = Rig::new(CATALOG);
    wall(&rig.audio, "under", "stone", 10.0);
    audio_event!(HIT; at = [10.0, 0.0, 0.0], to = &rig);
    assert_level(rig.settled().amplitude(200.0), TONE, 0.001);
    rig.render(1.0);
    wall(&rig.audio, "wall", "stone", 5.0);
    audio_event!(ALARM; at = [10.0, 0.0, 0.0], to = &rig);
    assert_level(rig.settled().amplitude(200.0), TONE, 0.001);
}

#[test]
fn rays_are_cast_within_a_budget_for_the_loudest_first_and_only_after_a_change() {
    let mut rig = Rig::new(&format!("{CATALOG}\nworld.voices = 1"));
    wall(&rig.audio, "wall", "unlisted", 5.0);
    (0..2000)
        .for_each(|index| audio_event!(start HIT; at = [60.0, 0.0, 0.0], sub = index, to = &rig));
    audio_event!(start ENGINE; at = [10.0, 0.0, 0.0], to = &rig);
    rig.render(0.5);
    assert_eq!(rig.audio.stats().rays, 2001);
    rig.audio.geometry("wall").set_open(0.9);
    rig.render(0.02);
    assert!(rig.audio.stats().rays <= 2001 + 2 * 48);
    assert!(rig.audio.voices().last().unwrap().gain > 0.6);
    rig.render(1.0);
    assert_eq!(rig.audio.stats().rays, 2 * 2001);
}

#[test]
fn broken_triangles_are_named_and_the_rest_blocks() {
    let corners = [
        [5.0, -9.0, -9.0],
        [5.0, 9.0, -9.0],
        [5.0, 0.0, 9.0],
        [f32::NAN, 0.0, 0.0],
    ];
    for (name, bad, cause) in [
        ("a-wall", [0, 1, 9], "triangle 1 names vertex 9"),
        ("b-wall", [0, 1, 3], "triangle 1 has the vertex 3"),
        ("c-wall", [0, 1, 1], "triangle 1 has no area"),
    ] {
        let mut rig = behind_walls();
        rig.audio
            .geometry(name)
            .set_mesh("unlisted", &corners, &[[0, 1, 2], bad]);
        rig.audio.geometry(name).set_open(f32::NAN);
        rig.audio.geometry(name).set_transform([f32::INFINITY; 16]);
        assert_level(shares(&mut rig)[0], 0.5, 0.1);
        let warnings = tagtone_tests::warnings::containing(name);
        assert!(
            warnings.len() == 1 && warnings[0].contains(cause),
            "{warnings:?}"
        );
    }
}

#[test]
fn debug_shapes_give_each_voices_circles_from_green_to_red() {
    let mut rig = Rig::new(CATALOG);
    wall(&rig.audio, "near", "unlisted", 5.0);
    wall(&rig.audio, "far", "stone", 15.0);
    [1.0, 10.0, 20.0]
        .into_iter()
        .for_each(|x| audio_event!(HIT; at = [x, 0.0, 0.0], to = &rig));
    audio_event!(HIT; to = &rig);
    rig.render(0.1);
    let voices = rig
        .audio
        .debug_shapes()
        .into_iter()
        .filter_map(|shape| match shape {
            Shape::Voice {
                at,
                min,
                max,
                colour,
                ..
            } => Some((at[0], min, max, colour)),
            _ => None,
        });
    let expected = [
        (1.0, 10.0, 100.0, [0.0, 1.0, 0.0]),
        (10.0, 10.0, 100.0, [1.0, 1.0, 0.0]),
        (20.0, 10.0, 100.0, [1.0, 0.0, 0.0]),
    ];
    assert_eq!(voices.collect::<Vec<_>>(), expected);
    assert_eq!(rig.audio.debug_geometry().len(), 4);
}

#[test]
fn a_wall_stops_the_shake_also_for_a_player_who_has_muted_the_game() {
    let mut rig = Rig::new(&format!("{CATALOG}\non.HIT.shake = 1"));
    wall(&rig.audio, "wall", "unlisted", 5.0);
    rig.audio.bus("master").set_muted(true);
    audio_event!(HIT; at = [10.0, 0.0, 0.0], to = &rig);
    rig.render(0.1);
    assert_level(rig.audio.shake().into(), 0.5, 0.01);
}

#[test]
fn a_material_that_no_table_lists_is_told_once() {
    let mut rig = tagtone_tests::rig::Rig::new("material.basalt.direct = 1");
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    for (name, material) in [("a", "Basalt"), ("b", "bassalt"), ("c", "bassalt")] {
        rig.audio
            .geometry(name)
            .set_mesh(material, &corners, &[[0, 1, 2]]);
        rig.render(0.01);
    }
    let told = tagtone_tests::warnings::containing("asalt`");
    assert!(
        told.len() == 1 && told[0].contains("did you mean `basalt`?"),
        "{told:?}"
    );
}
