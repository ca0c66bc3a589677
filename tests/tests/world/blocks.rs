//! Blocks that sound as a few loops.

use tagtone::prelude::*;
use tagtone::{Pose, Site};
use tagtone_tests::rig::{Rig, TONE};
use tagtone_tests::signal::*;

static REACTOR: &Site = audio_site!(SHIP, ENGINE);

fn ship(keys: &str) -> Rig {
    let rig = Rig::new(&format!("[on.ENGINE]\nplay = \"200.wav\"\n{keys}"));
    rig.audio.set_emitter(1, Pose::at([0.0; 3]));
    rig
}

/// Where the loops are, from left to right.
fn loops(rig: &mut Rig) -> Vec<[f32; 3]> {
    rig.render(0.2);
    let mut places: Vec<_> = rig
        .audio
        .voices()
        .iter()
        .map(|voice| voice.cause.position().unwrap())
        .collect();
    places.sort_by(|a, b| a[0].total_cmp(&b[0]));
    places
}

#[test]
fn a_hundred_thousand_blocks_make_three_loops_then_four_then_none() {
    let mut rig = ship("distance = [1, 1000]");
    let slab = |from: i32, to: i32| {
        (from..to).flat_map(|x| (0..1000).map(move |at| [x, at / 40, at % 40].map(|x| x as f32)))
    };
    let all = || slab(-60, -30).chain(slab(5, 35)).chain(slab(50, 90));
    assert_eq!(all().count(), 100_000);
    all().for_each(|block| rig.audio.blocks(1, REACTOR).add(block));
    assert_eq!(
        loops(&mut rig),
        [[-31.0, 0.0, 0.0], [5.0, 0.0, 0.0], [50.0, 0.0, 0.0]]
    );
    slab(60, 68).for_each(|block| rig.audio.blocks(1, REACTOR).remove(block));
    assert_eq!(
        loops(&mut rig).iter().map(|at| at[0]).collect::<Vec<_>>(),
        [-31.0, 5.0, 50.0, 68.0]
    );
    all().for_each(|block| rig.audio.blocks(1, REACTOR).remove(block));
    assert!(rig.settled().is_silent() && rig.renderer.is_silent());
    assert_eq!(
        (rig.audio.stats().started, rig.audio.stats().dropped),
        (4, 0)
    );
}

#[test]
fn count_reaches_the_curves_and_a_bridge_merges_two_loops_without_a_click() {
    let mut rig = ship("distance = [99, 99]\nby.count.volume_db = [[0, -20], [20, 0]]");
    let audio = rig.audio.clone();
    let blocks = audio.blocks(1, REACTOR);
    [0.0, 1.0, 1.0, 12.0]
        .into_iter()
        .for_each(|x| blocks.add([x, 0.0, 0.0]));
    let mut sound = rig.render(0.2013);
    let gains = |rig: &Rig| {
        rig.audio
            .voices()
            .iter()
            .map(|voice| db(voice.gain.into()).round())
            .collect::<Vec<_>>()
    };
    assert_eq!(gains(&rig), [-18.0, -19.0]);
    (2..12).for_each(|x| blocks.add([x as f32, 0.0, 0.0]));
    sound.append(rig.render(0.2013));
    assert_eq!(gains(&rig), [-7.0]);
    assert_level(
        sound.between(0.35, 0.4).amplitude(200.0),
        TONE * 10_f64.powf(-7.0 / 20.0),
        0.01,
    );
    (2..12).for_each(|x| blocks.remove([x as f32, 0.0, 0.0]));
    sound.append(rig.render(0.2));
    assert!(gains(&rig).len() == 2 && roughness(&sound.left[2..]) < TONE / 100.0);
}

#[test]
fn a_cluster_sounds_from_its_nearest_block_and_moves_and_turns_with_the_ship() {
    let mut rig = ship("");
    (0..=20).for_each(|z| rig.audio.blocks(1, REACTOR).add([2.0, 0.0, -z as f32]));
    rig.audio.set_listener(Pose::at([0.0, 0.0, -7.2]));
    assert_eq!(loops(&mut rig), [[2.0, 0.0, -7.0]]);
    rig.audio.set_listener(Pose::at([0.0; 3]));
    rig.audio
        .set_emitter(1, Pose::at([-50.0, 0.0, 0.0]).facing([1.0, 0.0, 0.0]));
    assert_eq!(loops(&mut rig), [[-30.0, 0.0, 2.0]]);
    rig.audio.set_emitter(
        1,
        Pose::at([0.0; 3])
            .facing([0.0, 0.0, -1.0])
            .up([0.0, -1.0, 0.0]),
    );
    assert_level(amplitude(&rig.settled().left, 200.0), TONE / 2.0, 0.01);
}

#[test]
fn kinds_and_ships_cluster_apart_and_go_with_their_ship() {
    let mut rig = ship("");
    rig.audio.set_emitter(2, Pose::at([1.0, 0.0, 0.0]));
    for (ship, site) in [
        (1, REACTOR),
        (2, REACTOR),
        (2, audio_site!(VEHICLE, ENGINE)),
    ] {
        rig.audio.blocks(ship, site).add([0.0; 3]);
        rig.audio.blocks(ship, site).add([f32::NAN; 3]);
    }
    audio_event!(stop SHIP, ENGINE; on = 1, to = &rig);
    assert_eq!(loops(&mut rig).len(), 3);
    rig.audio.despawn(2);
    rig.audio.set_emitter(2, Pose::at([1.0, 0.0, 0.0]));
    assert_eq!(loops(&mut rig), [[0.0; 3]]);
}

#[test]
fn a_key_and_the_units_set_the_scale() {
    for (world, count) in [
        ("", 2),
        ("cluster_distance = 10", 1),
        ("units_per_metre = 5", 1),
    ] {
        let mut rig = ship(&format!("[world]\n{world}"));
        [0.0, 10.0]
            .into_iter()
            .for_each(|x| rig.audio.blocks(1, REACTOR).add([x, 0.0, 0.0]));
        assert_eq!(loops(&mut rig).len(), count, "{world}");
    }
}

#[test]
fn a_cluster_that_lost_to_a_limit_sounds_once_there_is_room() {
    let mut rig = ship("limit = 1\nsteal = 'none'");
    [0.0, 20.0]
        .into_iter()
        .for_each(|x| rig.audio.blocks(1, REACTOR).add([x, 0.0, 0.0]));
    let heard = |rig: &mut Rig| {
        rig.render(0.2);
        let mixed = rig
            .audio
            .voices()
            .into_iter()
            .filter(|voice| !voice.is_virtual);
        Vec::from_iter(mixed.map(|voice| voice.cause.position().unwrap()))
    };
    assert_eq!(heard(&mut rig), [[0.0; 3]]);
    rig.audio.blocks(1, REACTOR).remove([0.0; 3]);
    assert_eq!(heard(&mut rig), [[20.0, 0.0, 0.0]]);
}
