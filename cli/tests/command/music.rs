//! What the command tells a composer.

use serde_json::{Value, json};
use tagtone_tests::signal::{RATE, sine, write_wav};

use crate::desk::Desk;

/// A catalog with those of `1.wav` to `9.wav` that it names, each so many seconds long.
fn desk(rules: &str) -> Desk {
    let desk = Desk::with_catalog(rules);
    for seconds in (1..10).filter(|seconds| rules.contains(&format!("{seconds}.wav"))) {
        let tone = sine(440.0, 0.25, seconds.into(), RATE);
        write_wav(desk.path(&format!("audio/{seconds}.wav")), RATE, &[&tone]);
    }
    desk
}

fn log(desk: &Desk, capture: &str) -> Vec<Value> {
    desk.write("try.jsonl", capture);
    desk.ok("render try.jsonl -o try.wav --log log.jsonl");
    let parse = |line| serde_json::from_str(line).unwrap();
    desk.read("log.jsonl").lines().map(parse).collect()
}

#[test]
fn check_names_each_mistake_of_a_score_with_its_line() {
    for (last, message) in [
        (
            "layer.drums.play = '3.wav'",
            "the stem `3.wav` lasts 3.000 s, and `2.wav` 2.000 s",
        ),
        (
            "bpm = 120\nbars = 2",
            "`2.wav` ends at 2.000 s, and its `bars` at 4.000 s",
        ),
        (
            "bpm = 90\nbeats_per_bar = 3\nfirst_beat = 0.5\nbars = 1",
            "its `bars` at 2.500 s",
        ),
        (
            "bpm = 120\nintro = { play = '1.wav', bars = 1 }",
            "`1.wav` ends at 1.000 s",
        ),
        (
            "bpm = 120\noutro = '3.wav'\nfrom.default = { play = '1.wav', bars = 1 }",
            "`1.wav` ends at 1.000 s",
        ),
        ("first_beat = 4", "before its `first_beat`"),
        (
            "from.STEALTH.crossfade = 1",
            "`from.STEALTH` names no other playlist",
        ),
        ("from.COMBAT.crossfade = 1", "names no other playlist"),
        ("quantize = 'bar'", "no playlist has a `bpm`"),
        ("from.default.quantize = 2", "no playlist has a `bpm`"),
        ("[on.SUCCESS]\nquantize = 'beat'", "no playlist has a `bpm`"),
        ("bars = 1", "`bars` does nothing"),
        (
            "layer.drums = { play = '2.wav', limit = 1 }",
            "`limit` does nothing in a stem",
        ),
    ] {
        let rules = format!("music.default.play = []\n[music.COMBAT]\nplay = '2.wav'\n{last}");
        let desk = desk(&rules);
        let findings = desk.ok("check --json").json();
        let found = Vec::from_iter(
            (findings.as_array().unwrap().iter())
                .map(|finding| json!([finding["severity"], finding["code"], finding["line"]])),
        );
        let expected = json!(["warning", "music", rules.lines().count()]);
        assert_eq!(found, [expected], "{last}");
        desk.fails("check --strict").prints(message);
    }
}

#[test]
fn a_correct_score_passes_strictly() {
    for rules in [
        "music.default = { play = '2.wav', quantize = 'end' }",
        "music.default = { play = '2.wav', bpm = 120, bars = 1, layer.drums.play = '2.wav' }",
        "music.default = { play = ['1.wav', '2.wav'], layer.drums.play = ['1.wav', '2.wav'] }",
        "music.default = { play = '1.wav', layer.drums = { play = '2.wav', length = 1 } }",
        "music.default = { play = '1.wav', bpm = 60, outro = '2.wav' }
         music.COMBAT = { play = '3.wav', intro = '4.wav', quantize = 'bar', from.default.play = '5.wav' }",
    ] {
        desk(rules).ok("check --strict");
    }
}

#[test]
fn the_log_has_each_change_of_music_with_its_bar_and_beat() {
    let desk = desk(
        "music.MENU = { play = '9.wav', bpm = 120, beats_per_bar = 3 }
        music.COMBAT = { play = '5.wav', bpm = 60, bars = 1, quantize = 'bar' }
        music.ALARM = { play = '8.wav', bpm = 100, quantize = 'end' }
        music.UNDERWATER = { play = '7.wav', quantize = 0.5 }",
    );
    let contexts = [
        (0.0, "MENU"),
        (1.6, "COMBAT"),
        (3.5, "UNDERWATER"),
        (3.6, "ALARM"),
        (7.7, "UNDERWATER"),
    ];
    let lines =
        contexts.map(|(t, tags)| json!({"t": t, "do": "context", "tags": tags}).to_string());
    let rest = r#"{"t": 9, "do": "context", "tags": []}
                  {"t": 10, "do": "end"}"#;
    let mut changes = log(&desk, &format!("{}\n{rest}", lines.join("\n")));
    changes.retain(|line| line["what"] == "music");
    let expected = [
        json!({"t": 0.0, "what": "music", "tags": ["MUSIC", "MENU"], "file": null}),
        json!({"t": 3.0, "what": "music", "tags": ["MUSIC", "COMBAT"], "file": null, "bar": 3, "beat": 1}),
        json!({"t": 7.0, "what": "music", "tags": ["MUSIC", "ALARM"], "file": null, "bar": 2, "beat": 1}),
        json!({"t": 7.9, "what": "music", "tags": ["MUSIC", "UNDERWATER"], "file": null, "bar": 1, "beat": 2.5}),
        json!({"t": 9.0, "what": "music", "tags": [], "file": null}),
    ];
    assert_eq!(changes, expected);
}

#[test]
fn a_change_is_logged_in_the_order_of_time_and_only_if_the_render_reaches_it() {
    let desk = desk(
        "music.default = { play = '9.wav', bpm = 120 }
        music.COMBAT = { play = '5.wav', quantize = 'bar' }",
    );
    let capture = |end: f64| {
        format!(
            r#"{{"t": 1, "do": "context", "tags": "COMBAT"}}
               {{"t": 1.998, "do": "fire", "tags": "DOOR"}}
               {{"t": {end}, "do": "end"}}"#
        )
    };
    let kinds = |end| {
        Value::from_iter(
            log(&desk, &capture(end))
                .iter()
                .map(|line| line["what"].clone()),
        )
    };
    assert_eq!(
        kinds(3.0),
        json!(["music", "play", "unbound", "music", "play"])
    );
    assert_eq!(kinds(1.999), json!(["music", "play", "unbound"]));
}

#[test]
fn the_manuals_first_score_does_what_its_page_says() {
    let page = std::fs::read_to_string(tagtone_tests::root().join("docs/music.md")).unwrap();
    let block = |kind: &str, index: usize| {
        let mut blocks = page
            .split("```")
            .filter_map(|block| block.strip_prefix(kind));
        blocks.nth(index).unwrap()
    };
    let desk = Desk::with_catalog(&block("toml", 0).replace(".ogg", ".wav"));
    for (name, seconds) in [
        ("calm", 8.0),
        ("fight", 14.0),
        ("drums", 14.0),
        ("fight_in", 2.0),
        ("fanfare", 1.0),
    ] {
        let tone = sine(440.0, 0.1, seconds, RATE);
        write_wav(desk.path(&format!("audio/{name}.wav")), RATE, &[&tone]);
    }
    desk.ok("check --strict");
    let change = serde_json::from_str(block("json", 1)).unwrap();
    assert!(log(&desk, block("json", 0)).contains(&change));
}

#[test]
fn a_composers_slips_are_named() {
    for (slip, mend) in [
        ("loop_region = [11025, 44100]", "seconds, not samples"),
        ("quantize = '2 bars'", "that is `8`"),
        ("tempo = 120", "did you mean `bpm`?"),
        ("time_signature = 3", "did you mean `beats_per_bar`?"),
        ("loop_start = 1", "did you mean `loop_region`?"),
    ] {
        desk(&format!("[music.COMBAT]\nplay = '2.wav'\n{slip}"))
            .fails("check")
            .prints(mend);
    }
    desk("music.COMBAT.play = '2.wav'")
        .fails("play COMBAT")
        .says("that is a playlist");
}
