//! Broken maps, shaders and RON: each gets a message with its place, and nothing is written.

use super::maps::{block, box_sides, brush, entity, import, pieces, side, world};
use super::veloren::EVENTS;
use crate::desk::{Desk, Ran};

const MAP: &str = "import map keep.map --dialect doom3 --catalog new";
const RON: &str = "import veloren sfx.ron --catalog new";

#[track_caller]
fn refused(desk: &Desk, call: &str, file: &str, text: &str) -> Ran {
    desk.write(file, text);
    let ran = desk.run(call);
    assert_eq!(ran.status, 1, "{text}\n{ran:?}");
    assert!(!desk.path("new").exists());
    ran.says(&format!(" --> {file}:"))
}

#[test]
fn a_file_that_is_cut_off_is_refused_with_a_line() {
    let desk = Desk::with_catalog("");
    let brushes =
        block([0.; 3], [1.; 3], "stone") + "/* a patch */ { patchDef3 { \"a\" ( 3 3 ) } }\n";
    let map = format!("Version 2\n{}", entity("name=a; s_shader=b", &brushes));
    let shader = "hum\n{\n description \"a hum\"\n volume -3\n shakes\n a.ogg\n}";
    let with_shaders = format!("{MAP} --shaders .");
    for (call, file, text) in [
        (RON, "sfx.ron", EVENTS),
        (MAP, "keep.map", map.trim()),
        (&with_shaders, "./a.sndshd", shader),
    ] {
        for end in (1..text.len()).step_by(3) {
            refused(&desk, call, file, &text[..end]);
        }
        desk.write(file, text);
    }
    refused(&desk, RON, "sfx.ron", "").says("cut off");
    refused(&desk, MAP, "keep.map", "").says("cut off");
}

#[test]
fn a_bad_value_in_a_map_is_refused_on_its_line() {
    let desk = Desk::with_catalog("");
    let cube = block([0.; 3], [1.; 3], "stone");
    for (key, cause) in [
        ("origin=1 nan 2", "`nan` is not a finite number"),
        ("origin=1 2", "must be 3 numbers"),
        ("origin=1 2 1e300", "must be 3 numbers within"),
        ("s_volume=inf", "not a finite number"),
        ("wait=1,5", "a decimal takes a point"),
        ("s_looping=perhaps", "not a finite number"),
        ("s_shader=a{1}.wav", "cannot be a catalog's path"),
        ("rotation=0 0 0 0 0 0 0 0 0", "flattens"),
    ] {
        refused(
            &desk,
            MAP,
            "keep.map",
            &entity(&format!("s_shader=a.wav; {key}"), &cube),
        )
        .says(cause)
        .says("keep.map:3");
    }
    let nan = world(&brush(&side([f64::NAN, 0., 0., 1.], "stone")));
    refused(&desk, MAP, "keep.map", &nan)
        .says("`NaN`")
        .says("keep.map:7");
    refused(&desk, MAP, "keep.map", "{\n\"wait\"\n\"a\" \"b\"\n}")
        .says("needs a value")
        .says("keep.map:2");
}

#[test]
fn a_bad_number_in_a_shader_is_refused_on_its_line() {
    let desk = Desk::with_catalog("");
    desk.write("keep.map", entity("s_shader=hum", ""));
    for key in ["minDistance", "maxDistance", "volume", "shakes"] {
        let shader = format!("hum {{\n{key} 0,5\n}}");
        refused(&desk, &format!("{MAP} --shaders ."), "./a.sndshd", &shader)
            .says("a decimal takes a point")
            .says("a.sndshd:2");
    }
}

#[test]
fn a_bad_value_in_ron_is_refused_on_its_line() {
    let desk = Desk::with_catalog("");
    for (event, cause) in [
        ("A: (files: [], threshold: NaN)", "finite number"),
        ("A: (files: [], threshold: -inf)", "finite number"),
        ("A: (files: [], threshold: 1,5)", "expected a field"),
        ("A: (files: [], files: [])", "twice"),
        ("A: (files: [3])", "in quotes"),
        ("A: (files: [\"\"])", "not an asset's name"),
        ("A: (files: [\"a\" \"b\"])", "expected `,` or `]`"),
        ("A: (threshold: 1)", "no `files`"),
        ("Default: (files: [])", "cannot be a tag"),
        ("A(B, C, D, E, F, G, H, I): (files: [])", "more than 8 tags"),
        (&"A(".repeat(100_000), "nest"),
    ] {
        refused(&desk, RON, "sfx.ron", &format!("{{\n{event}\n}}"))
            .says(cause)
            .says("sfx.ron:2");
    }
}

#[test]
fn a_degenerate_brush_is_skipped_with_its_line() {
    let cube = box_sides([0.; 3], [1.; 3], "bad");
    for (sides, cause) in [
        (box_sides([0.; 3], [1., 1., 0.], "bad"), "has no volume"),
        (box_sides([1.; 3], [0.; 3], "bad"), "has no volume"),
        (String::new(), "has no volume"),
        (cube.split_once('\n').unwrap().1.into(), "is not closed"),
        (
            cube.clone() + &side([0.; 4], "bad"),
            "has a side with no direction",
        ),
    ] {
        let (desk, ran) = import(
            &world(&(brush(&sides) + &block([0.; 3], [1.; 3], "good"))),
            "plain",
        );
        ran.says(&format!(
            "this brush {cause}, and is skipped\n --> keep.map:5"
        ));
        let pieces = pieces(&desk.read("audio/levels/keep.obj"));
        assert_eq!(
            pieces
                .iter()
                .map(|(key, triangles)| (&*key.1, triangles.len()))
                .collect::<Vec<_>>(),
            [("good", 12)]
        );
    }
}
