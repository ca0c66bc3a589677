//! `tagtone render --map`.

use tagtone_tests::signal::{RATE, write_wav};

use super::{desk, render};

/// The value of an attribute in each element of this kind.
fn values<'a>(svg: &'a str, element: &str, attribute: &str) -> Vec<&'a str> {
    let (start, key) = (format!("<{element} "), format!(" {attribute}=\""));
    let tags = svg
        .match_indices(&start)
        .map(|(at, _)| svg[at..].split('>').next().unwrap());
    tags.filter_map(|tag| tag.split_once(&key)?.1.split('"').next())
        .collect()
}

fn numbers(text: &str) -> Vec<f64> {
    let words = text.split(|c: char| !c.is_ascii_digit() && !".-".contains(c));
    words.filter_map(|word| word.parse().ok()).collect()
}

const LEVEL: &str = r#"
geometry = "cave.obj"
zone."<R&D>\u0001".box = [[-6, 0, -8], [1, 3, 2]]
"#;

const WALK: &str = r#"
    {"t": 0, "do": "level", "name": "cave"}
    {"t": 0.1, "do": "fire", "tags": "BEAM", "at": [4, 0, 1]}
    {"t": 0.3, "do": "fire", "tags": "BEAM", "at": [-3, 0, -7]}
    {"t": 0.3, "do": "fire", "tags": "BEAM"}
    {"t": 0.5, "do": "listener", "at": [-1, 0, -2]}
    {"t": 0.6, "do": "listener", "at": [-5, 0, -2]}
    {"t": 0.7, "do": "level", "name": ""}
    {"t": 1, "do": "end"}"#;

#[test]
fn the_map_has_all_that_was_there_at_any_time() {
    let desk = desk(LEVEL);
    render(&desk, WALK);
    let svg = desk.read("out.svg");
    assert_eq!(values(&svg, "circle", "cx"), ["4", "4", "-3", "-3"]);
    assert_eq!(values(&svg, "circle", "cy"), ["1", "1", "-7", "-7"]);
    assert_eq!(values(&svg, "circle", "r"), ["10", "20", "10", "20"]);
    assert_eq!(values(&svg, "g", "stroke"), ["#ff0000", "#00ff00"]);
    assert!(svg.contains("<title>tone.wav: 100% blocked</title>"));
    assert_eq!(values(&svg, "polyline", "points"), ["0,0 -1,-2 -5,-2"]);
    assert!(svg.contains(r#"<rect x="-6" y="-8" width="7" height="10""#));
    assert!(svg.contains(">&lt;R&amp;D&gt;\u{fffd}</text>"));

    // The wall's two triangles are one line.
    let grain = numbers(values(&svg, "path", "transform")[0])[0];
    let wall = numbers(values(&svg, "path", "d")[0]);
    let wall: Vec<_> = wall
        .iter()
        .map(|x| (x * grain * 10.0).round() / 10.0)
        .collect();
    assert_eq!(wall, [2.0, -2.0, 2.0, 2.0]);

    // The circles span 48 metres from top to bottom, which is 1,000 pixels, with 50 to spare.
    let view = numbers(values(&svg, "svg", "viewBox")[0]);
    assert_eq!(view, [-25.4, -29.4, 51.8, 52.8]);
    assert!(svg.contains("h104.2v") && svg.contains(">5 m</text>"));
}

#[test]
fn a_sound_of_one_sample_is_on_the_map_whenever_it_starts() {
    let desk = desk("");
    write_wav(desk.path("audio/tick.wav"), RATE, &[&[0.5]]);
    desk.write(
        "audio/more.toml",
        "on.GUI.play = 'tick.wav'\non.OK.delay = 0.0123\non.DOOR.distance = [0, 0.5]",
    );
    let fire = |index: usize| {
        let (t, tags) = (
            index as f64 * 0.0051,
            ["GUI", "GUI OK", "GUI DOOR"][index % 3],
        );
        format!("{{\"t\": {t}, \"do\": \"fire\", \"tags\": \"{tags}\", \"at\": [{index}, 0, 1]}}\n")
    };
    render(&desk, &(0..60).map(fire).collect::<String>());
    let expected: Vec<_> = (0..120).map(|circle| (circle / 2).to_string()).collect();
    assert_eq!(values(&desk.read("out.svg"), "circle", "cx"), expected);
}

#[test]
fn a_map_changes_no_sample_and_is_the_same_each_time() {
    let desk = desk(LEVEL);
    render(&desk, WALK);
    desk.ok("render run.jsonl -o plain.wav");
    desk.ok("render run.jsonl -o again.wav --map again.svg --workers 3");
    assert!(desk.bytes("plain.wav") == desk.bytes("out.wav"));
    assert_eq!(desk.read("again.svg"), desk.read("out.svg"));
}

#[test]
fn a_map_overwrites_no_input_and_no_other_output() {
    let desk = desk(LEVEL);
    render(&desk, "");
    let inputs = [
        "run.jsonl",
        "audio/tone.wav",
        "audio/levels/cave.toml",
        "audio/levels/cave.obj",
        "out.wav",
    ];
    let before = inputs.map(|file| desk.bytes(file));
    for map in inputs.into_iter().chain(["x --log ./x"]) {
        desk.fails(&format!("render run.jsonl -o out.wav --map {map}"))
            .says("will not write");
    }
    desk.write("run.jsonl", WALK);
    desk.fails("render run.jsonl -o out.wav --map no/map.svg")
        .says("cannot write");
    render(&desk, "");
    assert_eq!(inputs.map(|file| desk.bytes(file)), before);
}

#[test]
fn the_listeners_trail_starts_where_the_capture_first_puts_it() {
    let desk = desk(LEVEL);
    let capture = r#"{"t": 0, "do": "listener", "at": [500, 0, 500]}
        {"t": 0.1, "do": "listener", "at": [510, 0, 500]}"#;
    render(&desk, capture);
    let svg = desk.read("out.svg");
    assert_eq!(values(&svg, "polyline", "points"), ["500,500 510,500"]);
}
