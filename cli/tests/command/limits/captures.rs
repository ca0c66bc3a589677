//! Captures, and the output that they make.

use tagtone_tests::signal::Stereo;

use super::{LITTLE, MIB, numbered, sparse, within};
use crate::desk::Desk;

const RENDER: &str = "render run.jsonl -o run.wav --workers 0";

#[test]
fn a_capture_that_is_too_large_is_refused() {
    let desk = Desk::with_catalog("");
    sparse(&desk, "run.jsonl", "", 2048 * MIB + 1);
    within(LITTLE, &desk, RENDER)
        .exits(1)
        .says("larger than 2048 MiB");

    let vertices = "[0,0,0],".repeat(8 << 20);
    desk.write(
        "run.jsonl",
        format!("{{\"format\":1}}\n{{\"vertices\":[{vertices}0]}}\n"),
    );
    let ran = within(64 + LITTLE, &desk, RENDER).exits(1);
    ran.says("longer than 64 MiB").says("run.jsonl:2");
    assert!(!desk.path("run.wav").exists());
}

#[test]
fn a_line_past_a_limit_is_refused_before_anything_is_rendered() {
    let nested = |depth| {
        format!(
            r#""t":1,"do":"end","a":{}{}"#,
            "[".repeat(depth),
            "]".repeat(depth)
        )
    };
    let fire = |tags, params| {
        let (tags, params) = (numbered("T# ", tags), numbered(r#""p#":0,"#, params));
        format!(r#""t":1,"do":"fire","tags":"{tags}","params":{{{params}"last":0}}"#)
    };
    for (fields, cause) in [
        (r#""t":11185,"do":"end""#.into(), "past the 11184 s"),
        (r#""t":1e12,"do":"end""#.into(), "past the 11184 s"),
        (nested(126), "no field `a`"),
        (nested(127), "recursion limit"),
        (nested(1_000_000), "recursion limit"),
        (fire(1025, 0), "more than 1024 tags"),
        (fire(1, 64), "at most 64 params"),
    ] {
        let desk = Desk::with_catalog("");
        desk.write("run.jsonl", format!("{{\"format\":1}}\n{{{fields}}}"));
        within(LITTLE, &desk, RENDER)
            .exits(1)
            .says(cause)
            .says("run.jsonl:2");
        assert!(!desk.path("run.wav").exists());
    }
    let desk = Desk::with_catalog("");
    desk.write("run.jsonl", format!("{{{}}}", fire(1024, 63)));
    within(LITTLE, &desk, RENDER).exits(0);
    assert!(Stereo::read(desk.path("run.wav")).is_silent());
}

#[test]
fn a_sound_that_would_ring_out_for_a_day_gets_an_hour() {
    let desk = Desk::with_catalog("on.GUI = { play = 'builtin:click', delay = 86400 }");
    desk.write("run.jsonl", r#"{"t": 2, "do": "fire", "tags": "GUI"}"#);
    let ran = within(LITTLE, &desk, &format!("{RENDER} --rate 1000"));
    ran.exits(0)
        .prints("3602.00 s")
        .says("60 minutes after the last line");
}
