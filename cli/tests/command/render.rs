//! `tagtone render`, and captures as people write them.

use serde_json::{Value, json};
use tagtone::Pose;
use tagtone::prelude::*;
use tagtone_tests::signal::{RATE, Stereo, amplitude, assert_level, frames, onset, write_wav};

use crate::desk::{Desk, command, run, utf16};

const FIRE: &str = r#"{"t": 0.01234, "do": "fire", "tags": ["GUI", "OK"]}"#;

fn desk() -> Desk {
    let desk = Desk::with_catalog("on.GUI.play = 'step.wav'\non.BEAM.play = 'tone.wav'\n");
    write_wav(desk.path("audio/step.wav"), RATE, &[&[0.5; 480]]);
    desk.tone("audio/tone.wav", 500.0);
    desk
}

#[track_caller]
fn render(desk: &Desk, capture: impl AsRef<[u8]>) -> Stereo {
    desk.write("run.jsonl", capture);
    desk.ok("render run.jsonl -o out.wav --log log.jsonl");
    Stereo::read(desk.path("out.wav"))
}

/// 1,001 frames after each step.
fn hear(steps: &[&dyn Fn()], renderer: &mut tagtone::Renderer) -> Stereo {
    let mut heard = vec![0.0; 2_002 * steps.len()];
    for (step, buffer) in steps.iter().zip(heard.chunks_mut(2_002)) {
        step();
        renderer.render(buffer);
    }
    Stereo::from_interleaved(&heard)
}

fn log(desk: &Desk) -> Vec<Value> {
    desk.read("log.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_sound_starts_on_its_frame_and_the_output_ends_at_end() {
    let desk = desk();
    let rest = r#"{"t": 0.05, "do": "fire", "tags": ["DOOR"]}
                  {"t": 0.1, "do": "end"}"#;
    let sound = render(&desk, format!("{{\"format\": 1}}\n{FIRE}\n{rest}"));
    let mut expected = vec![0.0; 4800];
    expected[592..592 + 480].fill(0.5);
    assert_eq!(sound.left, expected);
    let played = json!({"t": 0.012333, "what": "play", "tags": ["GUI", "OK"], "file": "step.wav"});
    assert_eq!(
        log(&desk),
        [
            played,
            json!({"t": 0.05, "what": "unbound", "tags": ["DOOR"], "file": null})
        ]
    );

    // The game's own variables mean nothing here.
    let mut render = command(desk.0.path(), "render run.jsonl -o out.wav --rate 8000");
    run(render.env("TAGTONE_CAPTURE", "run.jsonl")).exits(0);
    assert_eq!(Stereo::read(desk.path("out.wav")).left.len(), 800);
    assert!(desk.read("run.jsonl").contains(rest));
}

#[test]
fn without_end_loops_stop_at_the_last_line_and_the_rest_rings_out() {
    let capture = r#"{"t": 0, "do": "start", "tags": "beam"}
                     {"t": 0.5, "do": "fire", "tags": "gui", "params": {"x": 1}}"#;
    let desk = desk();
    desk.write(
        "audio/late.toml",
        "defaults.fade_out = 0.01\non.'GUI OK'.delay = 0.25",
    );
    let sound = render(&desk, capture.replace("gui", "gui ok"));
    assert_level(amplitude(&sound.between(0.3, 0.5).left, 500.0), 0.25, 0.1);
    assert!(sound.between(0.55, 0.75).is_silent());
    assert_eq!(sound.left[frames(0.75)..frames(0.76)], [0.5; 480]);
    assert!(sound.left.len() < frames(0.8));
}

#[test]
fn a_recorded_game_renders_as_it_sounded() {
    let desk = desk();
    desk.tone("retro/tone.wav", 700.0);
    desk.write("audio/more.toml", "on.METAL.pitch_semitones = [1, 5]\non.COMBAT.volume_db = -3\ndefaults.by.param.x.fade = [[0, 1], [1, 0]]");
    let (audio, mut renderer) = desk.record("game.jsonl");
    let steps: [&dyn Fn(); 10] = [
        &|| audio.set_emitter(-7, Pose::at([3.0, 0.0, -1.1]).velocity([9.0, 0.0, 0.0])),
        &|| audio.set_emitter_tags(-7, &[METAL]),
        &|| audio_event!(start BEAM; on = -7, sub = 2, to = &audio),
        &|| audio.set_listener(Pose::at([0.1, 0.0, 0.0]).facing([1.0, 0.0, 0.0])),
        &|| audio_event!(update BEAM; on = -7, sub = 2, params(x = 0.3), to = &audio),
        &|| audio.set_context(&[COMBAT]),
        &|| audio.bus("master").set_volume_db(-2.5),
        &|| audio.set_packs([desk.path("retro")]),
        &|| audio_event!(WEAPON; with = BEAM, at = [-2.0, 0.0, 0.0], to = &audio),
        &|| audio.despawn(-7),
    ];
    let heard = hear(&steps, &mut renderer);
    drop((audio, renderer));
    assert!(!heard.is_silent() && render(&desk, desk.bytes("game.jsonl")) == heard);
}

#[test]
fn a_game_that_uses_its_controls_renders_as_it_sounded() {
    let desk = desk();
    let more = "param.x.smooth = 0.03\non.COMBAT.volume_db = -3\ndefaults.by.param.x.fade = [[0, 1], [1, 0]]";
    desk.write("audio/more.toml", more);
    let (audio, mut renderer) = desk.record("game.jsonl");
    let beam = tagtone::audio_play!(start BEAM; on = 7, to = &audio);
    let steps: [&dyn Fn(); 15] = [
        &|| audio.set_param("x", 0.2),
        &|| audio.set_emitter_param(7, "x", 0.4),
        &|| beam.set_param("x", 0.6),
        &|| audio.set_context_tag(COMBAT, true),
        &|| audio.bus("master").set_speed(0.7),
        &|| beam.seek(0.123),
        &|| beam.set_paused(true),
        &|| beam.set_paused(false),
        &|| audio.set_context_tag(COMBAT, false),
        &|| audio.set_suspended(true),
        &|| audio.set_suspended(false),
        &|| beam.stop(),
        &|| audio_event!(start BEAM; to = &audio),
        &|| audio.bus("master").set_slider(0.5),
        &|| audio.bus("master").stop(),
    ];
    let heard = hear(&steps, &mut renderer);
    drop((audio, renderer));
    assert!(!heard.is_silent() && render(&desk, desk.bytes("game.jsonl")) == heard);
}

#[test]
fn a_render_is_silent_while_its_capture_is_suspended() {
    let capture = r#"{"t": 0, "do": "start", "tags": "beam", "handle": 1.0}
                     {"t": 0.2, "do": "suspend", "suspended": true}
                     {"t": 0.6, "do": "suspend", "suspended": false}
                     {"t": 0.8, "do": "sound", "handle": 1, "stop": true}
                     {"t": 0.9, "do": "sound", "handle": 5, "seek": 1}
                     {"t": 1.5, "do": "end"}"#;
    let sound = render(&desk(), capture);
    let parts = [(0.1, 0.2), (0.22, 0.6), (0.7, 0.8), (1.4, 1.5)];
    assert_eq!(
        parts.map(|(from, to)| sound.between(from, to).is_silent()),
        [false, true, false, true]
    );
}

#[test]
fn a_capture_gives_the_same_sound_however_it_is_saved() {
    let desk = desk();
    let id = tagtone::SiteId::named("menu.ok");
    let site = "tags = ['GUI']\nmode = 'once'\nitem = 'a'\nfile = 'a.rs'\nline = 1";
    desk.write("audio/events.toml", format!("[site.{id}]\n{site}"));
    let clean = render(&desk, FIRE);
    assert_eq!(onset(&clean.left), Some(592));
    for capture in [
        format!("\u{feff}\r\n  {FIRE} \r\n\r\n").into_bytes(),
        utf16(&format!("{{\"format\":1}}\n{FIRE}\n")),
        FIRE.to_lowercase().replace("fire", "Fire").into(),
        r#"{"do": "fire", "tags": "gui+ok", "at": null, "on": 7.0, "t": 1.234e-2}"#.into(),
        r#"{"t": 0.01234, "do": "fire", "id": "menu.ok"}"#.into(),
        format!(r#"{{"t": 0.01234, "do": "fire", "id": "{id}"}}"#).into(),
    ] {
        assert!(
            render(&desk, &capture) == clean,
            "{}",
            String::from_utf8_lossy(&capture)
        );
    }
}

#[test]
fn a_capture_that_is_cut_anywhere_renders_up_to_its_last_whole_line() {
    let desk = desk();
    let clean = render(&desk, FIRE);
    let last = r#"{"t":1.5e0,"do":"bus","name":"é\n","muted":true,"volume_db":-1}"#.as_bytes();
    for tail in (1..last.len()).map(|cut| &last[..cut]).chain([&[0; 9][..]]) {
        desk.write("run.jsonl", [FIRE.as_bytes(), b"\n", tail].concat());
        desk.ok("render run.jsonl -o out.wav")
            .says("cut off")
            .says("run.jsonl:2");
        assert!(Stereo::read(desk.path("out.wav")) == clean);
    }
}

#[test]
fn a_wrong_line_is_named_and_the_old_output_stays() {
    let desk = desk();
    desk.write("out.wav", "old");
    for (line, cause) in [
        (r#"{"t": 1, "do": "fier"}"#, "did you mean `fire`?"),
        (
            r#"{"t": 1, "do": "fire", "tag": ["GUI"]}"#,
            "did you mean `tags`?",
        ),
        (
            r#"{"t": 1, "do": "fire", "tags": "GUI", "at": [1, 2]}"#,
            "three numbers",
        ),
        (r#"{"t": 1, "do": "fire", "tags": ["9MM"]}"#, "is not a tag"),
        (r#"{"t": 1, "do": "fire"}"#, "needs `tags`"),
        (
            r#"{"t": 1, "do": "fire", "id": "gone"}"#,
            "not in events.toml",
        ),
        (r#"{"t": 1, "do": "despawn"}"#, "`on` is missing"),
        (r#"{"t": 1, "do": "end", "at": 1}"#, "has no field `at`"),
        (r#"{"t": 0, "do": "end"}"#, "goes back"),
        (r#"{"t": -1, "do": "end"}"#, "`t` cannot be -1"),
        (r#"{"t": "1", "do": "end"}"#, "without quotes"),
        (r#"{"t": 1e30, "do": "end"}"#, "that a WAV file holds"),
        (r#"{"t": 1,5, "do": "end"}"#, "decimal comma"),
        (r#"{"t": 1, "do": "end""#, "one whole line"),
        (r#"{"do": "end"}"#, "`t` is missing"),
        (r#"{"t": NaN, "do": "end"}"#, "no NaN"),
        ("// a note", "no comments"),
    ] {
        desk.write("run.jsonl", format!("{FIRE}\n\n{line}\n"));
        desk.fails("render run.jsonl -o out.wav")
            .says("run.jsonl:3")
            .says(cause);
    }
    desk.write("run.jsonl", "{\"format\": 2}\n");
    desk.fails("render run.jsonl -o out.wav").says("format 2");
    desk.write("run.jsonl", FIRE);
    desk.fails("render run.jsonl -o out.wav --log no/log")
        .says("cannot write `no/log`");
    assert_eq!(desk.read("out.wav"), "old");
    let mut names = desk
        .path("")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    assert!(!names.any(|name| name.to_string_lossy().ends_with(".tmp")));
}

#[test]
fn no_input_is_ever_overwritten() {
    let desk = desk();
    desk.write("run.jsonl", FIRE);
    let inputs =
        || ["run.jsonl", "audio/step.wav", "audio/catalog.toml"].map(|file| desk.bytes(file));
    let before = inputs();
    for outputs in [
        "./run.jsonl",
        "a.wav --log audio/../run.jsonl",
        "audio/step.wav",
        "audio/catalog.toml",
        "a.wav --log a.wav",
        "a.ogg",
    ] {
        desk.fails(&format!("render run.jsonl -o {outputs}"))
            .says("will not write");
    }
    assert_eq!(inputs(), before);
}

#[test]
fn no_command_is_dropped_however_many_come_at_once() {
    let desk = desk();
    let moves = "{\"t\": 0, \"do\": \"listener\", \"at\": [-5, 0, 0]}\n".repeat(20_000);
    let rest = r#"{"t": 0, "do": "listener", "at": [5, 0, 0]}
                  {"t": 0, "do": "fire", "tags": "GUI", "at": [0, 0, 0]}"#;
    let sound = render(&desk, moves + rest);
    assert!(sound.left[100] > 4.0 * sound.right[100].abs());
}
