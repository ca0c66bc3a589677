//! The world's verbs in captures.

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::signal::{Stereo, amplitude, assert_level};

use super::{desk, render};

/// The tone in the centre, at equal power.
const CLEAR: f64 = 0.25 * std::f64::consts::FRAC_1_SQRT_2;

/// Asserts the share of the tone that is heard at the end of each second.
#[track_caller]
fn assert_shares(sound: &Stereo, shares: &[f64]) {
    for (second, &share) in shares.iter().enumerate() {
        let part = sound.between(second as f64 + 0.8, second as f64 + 1.0);
        let found = amplitude(&part.left, 200.0) / CLEAR;
        assert!(
            (found - share).abs() < 0.02,
            "second {second}: {found}, not {share}"
        );
    }
}

#[test]
fn geometry_blocks_opens_moves_and_goes() {
    let capture = r#"
        {"t": 0, "do": "geometry", "name": "pane", "material": "glass", "vertices": [[2, -2, -2], [2, -2, 4], [2, 4, -2]], "triangles": [[0.0, 1.0, 2.0]]}
        {"t": 0, "do": "start", "tags": "BEAM", "at": [4, 0, 0]}
        {"t": 1, "do": "geometry", "name": "pane", "material": "stone"}
        {"t": 2, "do": "geometry", "name": "pane", "open": 0.5}
        {"t": 3, "do": "geometry", "name": "pane", "transform": [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1]}
        {"t": 4, "do": "geometry", "name": "pane", "transform": [1,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1]}
        {"t": 5, "do": "geometry", "name": "pane", "remove": true}
        {"t": 6, "do": "end"}"#;
    assert_shares(&render(&desk(""), capture), &[0.7, 0.0, 0.5, 1.0, 0.5, 1.0]);
}

const SIREN: &str = "
geometry = 'cave.obj'
speaker.siren = { at = [4, 0, 0], tags = ['BEAM'], loop = true, triggered = true }
";

#[test]
fn a_level_brings_its_walls_and_a_trigger_starts_and_stops_its_speaker() {
    let capture = r#"
        {"t": 0, "do": "level", "name": "cave"}
        {"t": 0, "do": "geometry", "name": "door", "open": 0.5}
        {"t": 1, "do": "trigger", "name": "siren"}
        {"t": 2, "do": "trigger", "name": "siren"}
        {"t": 3, "do": "trigger", "name": "siren"}
        {"t": 4, "do": "level", "name": ""}
        {"t": 5, "do": "start", "tags": "BEAM", "at": [4, 0, 0]}
        {"t": 6, "do": "end"}"#;
    assert_shares(
        &render(&desk(SIREN), capture),
        &[0.0, 0.5, 0.0, 0.5, 0.0, 1.0],
    );
}

#[test]
fn a_level_or_speaker_that_is_not_there_is_pointed_out() {
    let desk = desk(SIREN);
    let capture = r#"{"t": 0, "do": "level", "name": "cove"}
                     {"t": 1, "do": "level", "name": "cave"}
                     {"t": 1, "do": "trigger", "name": "sirem"}"#;
    desk.write("run.jsonl", capture);
    desk.ok("render run.jsonl -o out.wav")
        .says("did you mean `cave`?")
        .says("did you mean `siren`?");
}

#[test]
fn blocks_sound_as_one_loop_by_their_count_and_roll_with_their_ship() {
    let desk = desk("");
    let rule = "play = 'tone.wav'\ndistance = [2, 100]\nfalloff = 'linear'\nby.count.volume_db = [[1, -12], [3, 0]]";
    desk.write("audio/ship.toml", format!("[on.ENGINE]\n{rule}"));
    let capture = r#"
        {"t": 0, "do": "emitter", "on": 7, "at": [0, 0, 0]}
        {"t": 0, "do": "blocks", "on": 7, "tags": "ENGINE", "add": [[51, 0, 0], [52, 0, 0], [53, 0, 0]]}
        {"t": 1, "do": "blocks", "on": 7, "tags": "ENGINE", "remove": [[53, 0, 0]]}
        {"t": 2, "do": "emitter", "on": 7, "up": [0, -1, 0]}
        {"t": 3, "do": "blocks", "on": 7, "tags": "ENGINE", "remove": [[51, 0, 0], [52, 0, 0]]}
        {"t": 4, "do": "end"}"#;
    let sound = render(&desk, capture);
    let at = |end: f64| sound.between(end - 0.2, end);
    // The nearest block is halfway from min to max, and two blocks are 6 dB down.
    let two = 0.125 * 10_f64.powf(-6.0 / 20.0);
    assert_level(amplitude(&at(1.0).right, 200.0), 0.125, 0.1);
    assert_level(amplitude(&at(2.0).right, 200.0), two, 0.1);
    assert_level(amplitude(&at(3.0).left, 200.0), two, 0.1);
    assert!(amplitude(&at(3.0).right, 200.0) < 0.001 && at(4.0).is_silent());
}

#[test]
fn a_recorded_game_with_a_world_renders_as_it_sounded() {
    let more = "speaker.drip = { at = [-3, 0, 1], play = 'tone.wav', every = [0.05, 0.2] }
                zone.hall = { box = [[-5, -5, -5], [5, 5, 5]], decay = 0.5 }";
    let desk = desk(&format!("{SIREN}{more}"));
    let (audio, mut renderer) = desk.record("game.jsonl");
    let (pane, beams) = (audio.geometry("pane"), audio.blocks(7, audio_site!(BEAM)));
    let corners = [
        [-1.1, -9.0, -9.0],
        [-1.1, -9.0, 20.0],
        [-1.1, 20.0, -9.0],
        [f32::NAN; 3],
    ];
    let shifted = std::array::from_fn(|at| f32::from(at % 5 == 0) + 2.3 * f32::from(at == 12));
    let steps: [&dyn Fn(); 14] = [
        &|| drop(audio.load_level("cave")),
        &|| audio.trigger("siren"),
        &|| audio.geometry("door").set_open(0.3),
        &|| pane.set_mesh("glass", &corners, &[[0, 1, 2], [0, 1, 3], [0, 1, 9]]),
        &|| audio.set_emitter(7, Pose::at([0.0, 0.0, -1.0])),
        &|| (3..6).for_each(|x| beams.add([x as f32 + 0.1, 0.0, 0.0])),
        &|| audio.set_emitter(7, Pose::at([0.0, 0.0, -1.0]).up([0.1, -1.0, 0.0])),
        &|| pane.set_transform(shifted),
        &|| pane.set_transform([f32::NAN; 16]),
        &|| beams.remove([3.1, 0.0, 0.0]),
        &|| beams.add([f32::INFINITY, 0.0, 0.0]),
        &|| pane.remove(),
        &|| audio.unload_level(),
        &|| audio.despawn(7),
    ];
    let mut heard = vec![0.0; 14 * 9_002];
    for (step, buffer) in steps.iter().zip(heard.chunks_mut(9_002)) {
        step();
        renderer.render(buffer);
    }
    drop((pane, audio, renderer));
    let heard = Stereo::from_interleaved(&heard);
    assert!(!heard.is_silent() && render(&desk, &desk.read("game.jsonl")) == heard);
}

#[test]
fn a_wrong_field_is_named_with_what_it_takes() {
    let desk = desk("");
    let long = format!(
        r#""geometry", "vertices": [{}[1, 2]]"#,
        "[0, 0, 0], ".repeat(500)
    );
    for (fields, cause, mend) in [
        (
            &*long,
            "`vertices[500]` cannot be [1,2]",
            "a list of positions",
        ),
        (
            r#""geometry", "triangles": [[0, 1, 2], [0, 1, -1]]"#,
            "`triangles[1]`",
            "three indices",
        ),
        (
            r#""geometry", "triangles": [0, 1, 2]"#,
            "`triangles` cannot",
            "`[[0, 1, 2]]`",
        ),
        (
            r#""geometry", "transform": [[1, 0], [0, 1]]"#,
            "`transform` cannot",
            "16 numbers",
        ),
        (
            r#""geometry", "open": true"#,
            "`open` cannot be true",
            "from 0, closed, to 1",
        ),
        (
            r#""geometry", "remove": [[0, 0, 0]]"#,
            "`remove` cannot",
            "`true` or `false`",
        ),
        (
            r#""geometry", "material": 3"#,
            "`material` cannot be 3",
            "a string",
        ),
        (r#""geometry", "open": 1"#, "`name` is missing", ""),
        (r#""level""#, "`name` is missing", "no level loaded"),
        (r#""trigger", "name": 3"#, "`name` cannot be 3", "a string"),
        (r#""blocks", "tags": "BEAM""#, "`on` is missing", ""),
        (r#""blocks", "on": 1"#, "needs `tags`", ""),
        (
            r#""blocks", "add": [1, 2, 3]"#,
            "`add` cannot be [1,2,3]",
            "`[[x, y, z], ..]`",
        ),
        (
            r#""blocks", "remove": true"#,
            "`remove` cannot be true",
            "a list of positions",
        ),
        (r#""emitter", "up": 1"#, "`up` cannot be 1", "three numbers"),
    ] {
        desk.write("run.jsonl", format!("{{\"t\": 0, \"do\": {fields}}}\n"));
        let ran = desk.fails("render run.jsonl -o out.wav");
        ran.says("run.jsonl:1").says(cause).says(mend);
    }
}
