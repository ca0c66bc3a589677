//! Each key of a map's speaker, in both dialects.

use serde_json::{Value, json};

use super::maps::{entity, import, toml, world};
use crate::desk::Desk;

/// Each case: an entity's keys, a speaker's key, and its value in `plain` and in `doom3`.
#[track_caller]
fn both_dialects(cases: Value) {
    let cases = cases.as_array().unwrap();
    let speakers = cases.iter().enumerate().map(|(number, case)| {
        entity(
            &format!(
                "name=s{number}; s_shader=a.wav; {}",
                case[0].as_str().unwrap()
            ),
            "",
        )
    });
    let map = world("") + &speakers.collect::<String>();
    for (dialect, column) in [("plain", 2), ("doom3", 3)] {
        let (desk, _) = import(&map, dialect);
        let level = toml(&desk, "audio/levels/keep.toml");
        for (number, case) in cases.iter().enumerate() {
            let found = &level["speaker"][format!("s{number}")][case[1].as_str().unwrap()];
            assert_eq!(found, &case[column], "{dialect}: {case}");
        }
        desk.ok("explain GUI");
    }
}

#[test]
fn an_origin_is_turned_y_up_and_doom_3_counts_inches() {
    both_dialects(json!([
        [
            "origin=100 200 -50",
            "at",
            [100, -50, -200],
            [2.54, -1.27, -5.08]
        ],
        ["ORIGIN= 0  0 1e3 ", "at", [0, 1000, 0], [0, 25.4, 0]],
        ["", "at", [0, 0, 0], [0, 0, 0]]
    ]));
}

#[test]
fn distances_are_never_scaled_and_doom_3_has_defaults() {
    both_dialects(json!([
        [
            "s_mindistance=2.000; s_maxdistance=400",
            "distance",
            [2, 400],
            [2, 400]
        ],
        [
            "s_mindistance=0; s_maxdistance=30",
            "distance",
            [0, 30],
            [1, 30]
        ],
        ["s_mindistance=3", "distance", [3, 100], [3, 10]],
        [
            "s_mindistance=-3; s_maxdistance=5",
            "distance",
            [0, 5],
            [0, 5]
        ],
        [
            "s_mindistance=8; s_maxdistance=5",
            "distance",
            [5, 5],
            [5, 5]
        ],
        ["", "distance", null, [1, 10]],
        ["", "falloff", null, "quadratic"]
    ]));
}

#[test]
fn wait_and_random_give_the_bounds_of_every() {
    both_dialects(json!([
        ["wait=10; random=4", "every", [10, 14], [6, 14]],
        ["wait=2; random=5", "every", [2, 7], [0, 7]],
        ["wait=0.1; random=0.2", "every", [0.1, 0.3], [0, 0.3]],
        ["wait=3", "every", [3, 3], [3, 3]],
        ["wait=-1", "every", null, null],
        ["wait=0; random=5", "every", null, null],
        ["random=5", "every", null, null],
        ["wait=3; s_looping=1", "every", null, null],
        ["wait=3; s_looping=0", "every", [3, 3], [3, 3]]
    ]));
}

#[test]
fn s_occlusion_means_the_opposite_in_doom_3() {
    both_dialects(json!([
        ["s_occlusion=1", "occlusion", true, false],
        ["s_occlusion=0", "occlusion", false, true],
        ["", "occlusion", false, true]
    ]));
}

#[test]
fn the_spread_is_the_angle_or_in_doom_3_all_around() {
    both_dialects(json!([
        ["angle=90", "spread", 90, null],
        ["angle=400", "spread", 360, null],
        ["s_omni=1", "spread", null, 360],
        ["angle=90; s_omni=1", "spread", null, 360],
        ["angle=90; s_omni=0", "spread", 90, null]
    ]));
}

#[test]
fn the_other_keys_mean_the_same_in_both_dialects() {
    both_dialects(json!([
        ["s_volume=-6.5", "volume_db", -6.5, -6.5],
        ["s_looping=1", "loop", true, true],
        ["s_looping=0", "loop", null, null],
        ["s_waitfortrigger=1", "triggered", true, true],
        ["s_global=1", "global", true, true],
        ["s_shakes=0.25", "shake", 0.25, 0.25],
        [
            "soundgroup=big machines",
            "bus",
            "big machines",
            "big machines"
        ],
        ["soundgroup=", "bus", null, null],
        [
            "s_shader=sound\\a b.OGG",
            "play",
            "sound/a b.OGG",
            "sound/a b.OGG"
        ],
        ["s_shader=silence", "play", [], []],
        ["s_shader=NoSound", "play", [], []]
    ]));
}

#[test]
fn a_shader_that_is_not_supplied_becomes_a_declared_unbound_tag() {
    let (desk, ran) = import(
        &entity("name=lamp 1; s_shader=lights/flicker-4", ""),
        "doom3",
    );
    ran.says("`lights/flicker-4` was not supplied")
        .says("keep.map:3");
    let speaker = &toml(&desk, "audio/levels/keep.toml")["speaker"]["lamp 1"];
    assert_eq!(
        (&speaker["tags"], &speaker["play"]),
        (&json!(["LIGHTS_FLICKER_4"]), &Value::Null)
    );
    assert!(toml(&desk, "audio/level-keep.toml")["tags"]["LIGHTS_FLICKER_4"].is_u64());
    assert_eq!(
        desk.run("explain LIGHTS_FLICKER_4 --json").json()["bound"],
        false
    );
}

#[test]
fn a_shader_gives_what_its_speaker_leaves_out() {
    let desk = Desk::with_catalog("");
    desk.tone("audio/sound/b.ogg", 440.0);
    desk.write(
        "shaders/deep/a.SNDSHD",
        "sound Pump { description \"a.wav\" minDistance 3 maxDistance 30 /* far */ volume -4 shakes\n\
         looping global omnidirectional no_occlusion leadin sound/start.wav soundClass 1\n\
         sound\\a.wav// the first\n sound/b.wav }drip{no_dups shakes 0.5 a.ogg b.ogg}",
    );
    let speakers = [
        "name=bare; s_shader=pump; wait=3; s_mindistance=0; s_volume=0",
        "name=own; s_shader=pump; s_maxdistance=12; s_volume=-9; s_diversity=1; snd_open=creak",
        "name=drip; s_shader=drip",
    ];
    desk.write("keep.map", speakers.map(|keys| entity(keys, "")).concat());
    desk.ok("import map keep.map --dialect doom3 --shaders shaders")
        .says("`leadin` in a speaker's shader")
        .says("`soundclass` in a speaker's shader")
        .says("`s_diversity` of a speaker")
        .says("`wait` of a speaker that loops")
        .says("`snd_open`");
    let speakers = &toml(&desk, "audio/levels/keep.toml")["speaker"];
    let mut pump = json!({
        "at": [0, 0, 0], "play": ["sound/a.wav", "sound/b.ogg"], "pick": "random", "loop": true,
        "distance": [3, 30], "falloff": "quadratic", "spread": 360, "volume_db": -4, "shake": 1,
        "occlusion": false, "global": true
    });
    assert_eq!(speakers["bare"], pump);
    (pump["distance"], pump["volume_db"]) = (json!([3, 12]), json!(-9));
    assert_eq!(speakers["own"], pump);
    let drip = json!({
        "at": [0, 0, 0], "play": ["a.ogg", "b.ogg"], "distance": [1, 10], "falloff": "quadratic",
        "shake": 0.5, "occlusion": true
    });
    assert_eq!(speakers["drip"], drip);
}

#[test]
fn speakers_without_a_name_of_their_own_are_all_kept() {
    let keys = [
        "name=a; s_shader=a.wav",
        "name=a; s_shader=b.wav",
        "classname=light; s_shader=c.wav",
    ];
    let (desk, ran) = import(&keys.map(|keys| entity(keys, "")).concat(), "plain");
    ran.says("this one is `a-2`");
    let speakers = &toml(&desk, "audio/levels/keep.toml")["speaker"];
    assert_eq!(
        ["a", "a-2", "light_2"].map(|name| &speakers[name]["play"]),
        ["a.wav", "b.wav", "c.wav"]
    );
}
