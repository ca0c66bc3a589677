//! `check`, `pack` and `init` on levels.

use serde_json::json;
use tagtone_tests::signal::{Stereo, amplitude, assert_level};

use super::WALL;
use crate::desk::Desk;

const LEVEL: &str = "audio/levels/cave.toml";

/// Only the level reaches the rules for `EXPLOSION`, `DOOR` and `WEAPON`. The one site is for blocks.
fn game() -> Desk {
    let desk = super::desk(
        "preload = ['DOOR']
        geometry = 'cave.obj'
        speaker.drip = { at = [1, 0, 0], play = 'drip.wav', every = 2 }
        speaker.boom = { tags = ['EXPLOSION'] }
        zone.hall = { box = [[0, 0, 0], [1, 1, 1]], tags = ['WEAPON'] }",
    );
    desk.tone("audio/drip.wav", 900.0);
    desk.write(
        "audio/more.toml",
        "on.EXPLOSION.play = 'tone.wav'\non.DOOR.play = 'tone.wav'\non.WEAPON.volume_db = -3",
    );
    desk.replace(
        "audio/catalog.toml",
        "spread",
        "by.count.volume_db = [[1, -9], [9, 0]]\nspread",
    );
    let site = "tags = ['BEAM']\nmode = 'held'\nitem = 'a'\nfile = 'a.rs'\nline = 1";
    desk.write(
        "audio/events.toml",
        format!("[site.0123456789abcdef]\n{site}"),
    );
    desk
}

#[test]
fn a_correct_game_with_a_level_passes_strictly() {
    game().ok("check --strict").prints("1 of 1 sites");
}

#[test]
fn each_mistake_in_a_level_has_its_finding() {
    let curve = "by.param.x.volume_db = [[0, -9], [1, 0]]";
    let (own_curve, rule_curve) = (
        format!("every = 2, {curve}"),
        format!("on.EXPLOSION.{curve}\non.DOOR"),
    );
    let cases: [(_, _, &str, &[&str]); 13] = [
        (LEVEL, "['DOOR']", "[]", &["unused-rule"]),
        (LEVEL, "['WEAPON']", "[]", &["unused-rule"]),
        (LEVEL, "['EXPLOSION']", "['BEAM']", &["unused-rule"]),
        (LEVEL, "'drip.wav'", "'tone.wav'", &["unused-file"]),
        (LEVEL, "'DOOR'", "'DOOR', 'DOORR'", &["unknown-tag"]),
        (LEVEL, "'WEAPON'", "'WEAPON', 'HAL'", &["unknown-tag"]),
        (
            LEVEL,
            "'EXPLOSION'",
            "'EXPLOSION', 'BIGG'",
            &["unknown-tag"],
        ),
        (
            LEVEL,
            "play = 'drip.wav'",
            "tags = ['GUI']",
            &["unbound", "unused-file"],
        ),
        (LEVEL, "every = 2", "offset = 5", &["bad-file"]),
        (LEVEL, "every = 2", &own_curve, &["unknown-param"]),
        (
            "audio/more.toml",
            "on.DOOR",
            &rule_curve,
            &["unknown-param"],
        ),
        (LEVEL, "cave.obj", "gone.obj", &["missing-file"]),
        ("audio/levels/cave.obj", "f 1 2 3 4", "", &["bad-file"]),
    ];
    for (file, from, to, codes) in cases {
        let desk = game();
        desk.replace(file, from, to);
        assert_eq!(desk.codes(), codes, "{from} as {to}");
    }
}

#[test]
fn speakers_and_geometry_are_checked_without_a_list_of_sites() {
    let desk = super::desk("geometry = 'cave.obj'\n[speaker.mute]\ntags = ['GUI']");
    desk.write("audio/levels/cave.obj", format!("{WALL}f 1 1 2\n"));
    desk.ok("check")
        .prints("GUI has no sound, in the speaker `mute`")
        .prints("cave.toml:2")
        .prints("cave.obj:8")
        .prints("0 errors, 2 warnings");
}

/// One triangle across the X axis, at X = 2, as a glTF file and its buffer.
fn write_gltf(desk: &Desk, folder: &str) {
    let corners = [2.0_f32, -2.0, -2.0, 2.0, -2.0, 4.0, 2.0, 4.0, -2.0];
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [2, -2, -2], "max": [2, 4, 4]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "cave.bin", "byteLength": 36}],
    });
    desk.write(&format!("{folder}/levels/cave.gltf"), document.to_string());
    desk.write(
        &format!("{folder}/levels/cave.bin"),
        corners.map(f32::to_le_bytes).concat(),
    );
}

#[test]
fn a_gltf_file_is_checked_with_its_buffer() {
    let desk = game();
    write_gltf(&desk, "audio");
    desk.replace(LEVEL, "cave.obj", "cave.gltf");
    desk.ok("check --strict");
    desk.write("mod/levels/cave.bin", "short");
    desk.fails("pack mod -o mod.zip").says("cut off");
    desk.write("audio/levels/cave.bin", "short");
    assert_eq!(desk.codes(), ["bad-file"]);
}

#[test]
fn a_pack_carries_its_levels_and_meshes() {
    let desk = super::desk("speaker.hum = { at = [4, 0, 0], tags = ['BEAM'], loop = true }");
    write_gltf(&desk, "mod");
    desk.write("mod/levels/cave.toml", "geometry = 'cave.gltf'");
    assert_eq!(desk.ok("pack mod -o mod.zip").prints("3 files").err, "");
    let capture = r#"{"t": 0, "do": "level", "name": "cave"}
                     {"t": 0.5, "do": "end"}"#;
    desk.write("run.jsonl", capture);
    desk.ok("render run.jsonl -o out.wav --pack mod.zip");
    let sound = Stereo::read(desk.path("out.wav")).between(0.3, 0.5);
    // A material that is not listed lets half through.
    assert_level(amplitude(&sound.left, 200.0), 0.125 * 0.5_f64.sqrt(), 0.2);

    desk.write("mod/levels/spare.obj", WALL);
    desk.ok("pack mod -o mod.zip")
        .says("no level uses `levels/spare.obj`");
    desk.fails("pack mod -o mod/levels/spare.obj")
        .says("no name for a zip");
    desk.write("mod/levels/cave.gltf", "{");
    desk.fails("pack mod -o mod.zip")
        .says("bad-file")
        .says("cave.gltf");
}

#[test]
fn levels_have_a_schema_of_their_own() {
    let desk = Desk::with_catalog("");
    desk.ok("init");
    let ran = desk.ok("schema --level");
    assert_eq!(desk.read("audio/level.schema.json"), ran.out);
    let speaker = &ran.json()["properties"]["speaker"]["additionalProperties"]["properties"];
    assert_eq!(speaker["at"]["maxItems"], 3);
    assert_eq!(speaker["loop"]["type"], "boolean");
}

#[test]
fn a_material_that_no_table_lists_is_told_and_fails_nothing() {
    let desk = game();
    let walls = ["STONE", "glass.001", "(null)", "ston", "ston"];
    let walls = walls.map(|material| WALL.replace("stone", material));
    desk.write("audio/levels/cave.obj", walls.concat());
    let told = desk.ok("check --strict").err;
    assert_eq!(told.lines().count(), 1, "{told}");
    for words in ["cave.obj", "the material `ston`", "did you mean `stone`?"] {
        assert!(told.contains(words), "{told}");
    }
}

#[test]
fn a_name_in_a_code_page_is_told_and_its_wall_still_blocks() {
    let desk = super::desk(
        "geometry = 'cave.obj'\nspeaker.hum = { at = [4, 0, 0], tags = ['BEAM'], loop = true }",
    );
    let wall = format!("# créé\n{}", WALL.replace("door", "tür"));
    let latin_1 = Vec::from_iter(wall.chars().map(|c| c as u8));
    desk.write("audio/levels/cave.obj", latin_1);
    let capture = r#"{"t": 0, "do": "level", "name": "cave"}
                     {"t": 0.5, "do": "end"}"#;
    desk.write("run.jsonl", capture);
    let ran = desk.ok("render run.jsonl -o out.wav");
    let sound = Stereo::read(desk.path("out.wav")).between(0.3, 0.5);
    assert!(amplitude(&sound.left, 200.0) < 1e-4, "{ran:?}");
    ran.says("cave.obj:2").says("is not UTF-8");
    let ran = desk.fails("check --strict");
    ran.prints("the name `t\u{fffd}r` is not UTF-8");
}
