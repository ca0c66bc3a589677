//! Maps, shaders and RON.

use super::{LITTLE, MIB, numbered, sparse, within};
use crate::desk::Desk;

const MAP: &str = "import map keep.map --dialect plain --shaders sound --catalog new";
const RON: &str = "import veloren sfx.ron --catalog new";

/// With a map that has one speaker, and its shader.
fn desk() -> Desk {
    let desk = Desk::with_catalog("");
    desk.write("keep.map", r#"{ "s_shader" "hum" }"#);
    desk.write("sound/a.sndshd", "hum { a.ogg }");
    desk
}

#[track_caller]
fn assert_refused(mebibytes: u64, desk: &Desk, words: &str, cause: &str) {
    within(mebibytes, desk, words).exits(1).says(cause);
    assert!(!desk.path("new").exists());
}

fn brush(planes: &[&str], material: &str) -> String {
    let side = |plane| format!("( {plane} ) ( ( 0 0 0 ) ( 0 0 0 ) ) {material}\n");
    format!(
        "{{ brushDef3 {{ {} }} }}",
        planes.iter().map(side).collect::<String>()
    )
}

const PYRAMID: [&str; 4] = ["-1 0 0 0", "0 -1 0 0", "0 0 -1 0", "1 1 1 -8"];

#[test]
fn a_file_that_is_too_large_is_refused_unread() {
    for (words, path, most) in [
        (MAP, "keep.map", 256),
        (MAP, "sound/a.sndshd", 16),
        (RON, "sfx.ron", 4),
    ] {
        let desk = desk();
        sparse(&desk, path, "", most * MIB + 1);
        assert_refused(
            LITTLE,
            &desk,
            words,
            &format!("`{path}` is larger than {most} MiB"),
        );
    }
    let endless = "import veloren /dev/zero --catalog new";
    assert_refused(LITTLE, &desk(), endless, "larger than 4 MiB");
}

#[test]
fn a_map_past_a_limit_is_refused() {
    let long = "a".repeat(1025);
    let model = format!(r#"{{ "name" "a" {} }}"#, brush(&[PYRAMID[0]; 1024], "a"));
    for (map, cause) in [
        (
            format!("{{ {} }}", brush(&[PYRAMID[0]; 1025], "a")),
            "more than 1024 sides",
        ),
        (
            model + &r#"{ "model" "a" }"#.repeat(95),
            "more than 100000000 cuts",
        ),
        (
            format!("{{ {} }}", brush(&PYRAMID, &long)),
            "longer than 1024 bytes",
        ),
        (
            format!(r#"{{ "name" "{long}" {} }}"#, brush(&PYRAMID, "a")),
            "longer than 1024 bytes",
        ),
        (
            r#"{ "s_shader" "hum" }"#.repeat(10_001),
            "at most 10000 speakers",
        ),
        (
            r#"{ "s_shader" "hum" "origin" "0 0 1.1e9" }"#.into(),
            "within ±1e9",
        ),
    ] {
        let desk = desk();
        desk.write("keep.map", map);
        assert_refused(LITTLE, &desk, MAP, cause);
    }
}

#[test]
fn a_shader_past_a_limit_is_refused() {
    let desk = desk();
    desk.write(
        "sound/a.sndshd",
        format!("hum {{ {} }}", "a.ogg ".repeat(1025)),
    );
    assert_refused(LITTLE, &desk, MAP, "more than 1024 files");

    let file = "a".repeat(1000) + ".ogg ";
    desk.write("sound/a.sndshd", format!("hum {{ {} }}", file.repeat(1024)));
    desk.write("keep.map", r#"{ "s_shader" "hum" }"#.repeat(10_000));
    assert_refused(
        128,
        &desk,
        MAP,
        "larger than the 16 MiB that a catalog loads",
    );
}

#[test]
fn ron_past_a_limit_is_refused() {
    let nested = |depth: usize| {
        let (open, close) = ("[".repeat(depth - 1), "]".repeat(depth - 1));
        format!("{{ A: (files: [], deep: {open}{close}) }}")
    };
    let desk = desk();
    desk.write(
        "sfx.ron",
        format!("{{ {} }}", numbered("A#: (files: []),", 10_001)),
    );
    assert_refused(LITTLE, &desk, RON, "more than 10000 events");
    desk.write("sfx.ron", nested(65));
    assert_refused(LITTLE, &desk, RON, "more than 64 deep");
    desk.write("sfx.ron", nested(64));
    desk.ok(RON);
}

#[test]
#[ignore = "slow"]
fn a_long_input_is_read_only_so_far() {
    let desk = desk();
    let comment = "//".to_owned() + &" ".repeat(9 << 20);
    (0..2).for_each(|n| desk.write(&format!("sound/{n}.sndshd"), &comment));
    assert_refused(128, &desk, MAP, "together larger than 16 MiB");

    let desk = self::desk();
    let model = format!(
        r#"{{ "name" "a" {} }}"#,
        numbered(&brush(&PYRAMID, "m#"), 1_000)
    );
    desk.write("keep.map", model + &r#"{ "model" "a" }"#.repeat(200));
    assert_refused(256, &desk, MAP, "more than 200000 pairs");
    desk.write("keep.map", "{}".repeat(5_000_001));
    assert_refused(1024, &desk, MAP, "more than 5000000 entities");
}
