//! Layouts, listeners and portals, through the command.

use std::process::Command;

use tagtone::prelude::*;
use tagtone::{Layout, Pose};
use tagtone_tests::signal::*;

use crate::desk::Desk;

const LEVEL: &str = "geometry = 'walls.obj'
zone.hall.box = [[-20, -5, -20], [0, 5, 20]]
zone.cellar.box = [[0, -5, -20], [20, 5, 20]]
[portal.'a<b']
between = ['hall', 'cellar']
at = [0, 0, 0]
piece = 'door'";

fn desk() -> Desk {
    let desk = Desk::with_catalog(
        "on.ENGINE.play = 'hum.wav'\nmaterial = { stone.direct = 1, wood.direct = 0.1 }",
    );
    desk.tone("audio/hum.wav", 500.0);
    desk.write("audio/levels/house.toml", LEVEL);
    let panel = |name, material, [a, b]: [i32; 2]| {
        format!(
            "o {name}\nusemtl {material}\nv 0 -9 {a}\nv 0 9 {a}\nv 0 9 {b}\nv 0 -9 {b}\nf -4 -3 -2 -1\n"
        )
    };
    desk.write(
        "audio/levels/walls.obj",
        panel("wall", "stone", [1, 20]) + &panel("door", "wood", [-1, 1]),
    );
    desk
}

#[test]
fn check_finds_a_portal_that_names_no_zone_or_piece_or_lies_far_from_its_zones() {
    desk().ok("check --strict");
    for (from, to, told) in [
        ("'cellar']", "'celar']", "did you mean `cellar`?"),
        ("'door'", "'dor'", "did you mean `door`?"),
        ("at = [0,", "at = [7,", "lies 7.0 m from its zone `hall`"),
    ] {
        let desk = desk();
        desk.replace("audio/levels/house.toml", from, to);
        desk.fails("check --strict").prints(told);
    }
}

#[test]
fn a_capture_keeps_listeners_and_layouts_and_the_map_draws_the_way() {
    let desk = desk();
    let (audio, mut renderer) = desk.record("run.jsonl");
    let mut heard = vec![0.0; 2 * 48_000];
    let (first, second) = heard.split_at_mut(48_000);
    audio.load_level("house");
    audio.set_layout(Layout::Headphones);
    audio.set_listeners(&[
        Pose::at([-15.0, 0.0, 15.0]),
        Pose::at([-9.0, 0.0, 0.0]).focus([-5.0, 0.0, 5.0]),
    ]);
    audio_event!(start ENGINE; at = [5.0, 0.0, 5.0], to = &audio);
    renderer.render(first);
    audio.set_listeners(&[Pose::default().unfocused()]);
    renderer.render(second);
    drop((audio, renderer));
    desk.ok("render run.jsonl -o run.wav --map run.svg");
    assert!(
        Stereo::read(desk.path("run.wav")) == Stereo::from_interleaved(&heard)
            && peak(&heard) > 0.001
    );
    let map = desk.read("run.svg");
    assert!(
        map.contains(r#"points="5,5 0,0 -15,15" fill="none" class="way""#)
            && map.contains("a&lt;b"),
        "{map}"
    );
    assert_eq!(map.matches(r#"class="listener""#).count(), 2);

    for (line, told) in [
        (r#""do": "layout", "name": "9.1""#, "the layouts are"),
        (
            r#""do": "listener", "index": 4"#,
            "the listeners are 0 to 3",
        ),
        (
            r#""do": "listener", "remove": true"#,
            "the first listener cannot be removed",
        ),
        (
            r#""do": "listener", "focus": true"#,
            "`focus` cannot be `true`",
        ),
    ] {
        desk.write("bad.jsonl", format!(r#"{{"t": 0, {line}}}"#));
        desk.fails("render bad.jsonl -o run.wav").says(told);
    }
}

#[test]
fn a_render_has_its_layouts_speakers_and_ffmpegs_loudness() {
    let desk = desk();
    desk.write(
        "run.jsonl",
        r#"{"t": 0, "do": "start", "tags": "ENGINE", "at": [1, 0, 0.6]}
        {"t": 2, "do": "end"}"#,
    );
    for (layout, named) in [
        ("mono", "mono"),
        ("headphones", "stereo"),
        ("quad", "quad"),
        ("5.1", "5.1"),
        ("7.1", "7.1"),
    ] {
        let told = desk
            .ok(&format!("render run.jsonl -o run.wav --layout {layout}"))
            .err;
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .arg("-i")
            .arg(desk.path("run.wav"))
            .args(["-af", "ebur128", "-f", "null", "-"]);
        let theirs = tagtone_tests::succeed(&mut ffmpeg).1;
        assert!(theirs.contains(&format!("48000 Hz, {named},")), "{theirs}");
        let number = |text: &str, after| {
            text.rsplit(after)
                .next()
                .unwrap()
                .split_whitespace()
                .next()
                .unwrap()
                .parse::<f64>()
                .unwrap()
        };
        assert!(
            (number(&told, "loudness") - number(&theirs, " I:")).abs() < 0.11,
            "{layout}: {told}"
        );
    }
    desk.ok("render run.jsonl -o run.wav --layout headphones --hrtf audio/hum.wav")
        .says("the built-in HRTF plays");
}
