//! Maps of Quake and its heirs: three points for each plane, and comments after `;`.

use serde_json::json;

use super::brushes::measured;
use super::maps::{entity, import, toml};
use crate::desk::Desk;

/// From the origin to `64 32 16`.
const BOX: [&str; 6] = [
    "( 0 0 0 ) ( 0 0 16 ) ( 64 0 0 )",
    "( 64 0 0 ) ( 64 0 16 ) ( 64 32 0 )",
    "( 64 32 0 ) ( 64 32 16 ) ( 0 32 0 )",
    "( 0 32 0 ) ( 0 32 16 ) ( 0 0 0 )",
    "( 0 0 0 ) ( 64 0 0 ) ( 64 32 0 )",
    "(64 32 16) (64.0 0 16) (0 -0 1.6e1)",
];
const VOLUME: f64 = 64. * 32. * 16.;
const BOUNDS: [[f64; 3]; 2] = [[0., 0., -32.], [64., 16., 0.]];

fn brush(planes: &[&str], rest: &str) -> String {
    let sides = planes.iter().map(|plane| format!("{plane} {rest}\n"));
    format!("{{\n{}}}\n", sides.collect::<String>())
}

fn world(brushes: &str) -> String {
    entity("classname=worldspawn", brushes)
}

#[test]
fn each_games_form_of_a_side_gives_the_same_box() {
    let primitive = brush(&BOX, "( ( 0.5 0 0 ) ( 0 0.5 0 ) ) base/wall 0 0 0");
    let forms = [
        ("brick 0 0 0 1 1", "brick"),
        ("brick 0 0 0 1 1 //TX1", "brick"),
        ("04*tile 0 0 0 1 1 -1 ; a (pool)", "04*tile"),
        ("e1u1/floor(2) 0 -8 90 0.5 0.5 0 1 300", "e1u1/floor(2)"),
        ("{grate [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1", "{grate"),
        ("+0~b [1 0 0 -nan(ind)] [0 -1 0 0] 0 1 1 0 0 0", "+0~b"),
        ("\"old brick\" 0 0 0 1 1", "old brick"),
    ];
    let brushes = forms.map(|(rest, material)| (brush(&BOX, rest), material));
    let primitive = (format!("{{\nbrushDef\n{primitive}}}\n"), "base/wall");
    for (brush, material) in brushes.into_iter().chain([primitive]) {
        let (desk, ran) = import(&world(&brush), "plain");
        assert_eq!(ran.err, "");
        let name = format!("worldspawn {material}");
        assert_eq!(measured(&desk), [(name, VOLUME, BOUNDS)]);
    }
}

#[test]
fn a_slanted_side_cuts_the_box() {
    let planes = [&BOX[..], &["( 0 0 16 ) ( 0 32 16 ) ( 64 0 0 )"]].concat();
    let (desk, _) = import(&world(&brush(&planes, "ramp 0 0 0 1 1")), "plain");
    let ramp = ("worldspawn ramp".into(), VOLUME / 2., BOUNDS);
    assert_eq!(measured(&desk), [ramp]);
}

#[test]
fn an_entitys_brushes_stay_where_they_are_drawn_and_tools_are_left_out() {
    let of = |material: &str| brush(&BOX, &format!("{material} 0 0 0 1 1"));
    let tools = ["AAATRIGGER", "e1u1/hint", "e1u1/origin", "common/nodrop"];
    let door = "classname=func_door; targetname=gate; origin=32 16 8; angle=90";
    let map = world(&tools.map(of).concat())
        + &entity(door, &of("wood"))
        + &entity("classname=func_detail", &of("stone"));
    let (desk, ran) = import(&map, "plain");
    ran.says("4  brushes that are triggers");
    let expected = ["gate wood", "worldspawn stone"].map(|name| (name.into(), VOLUME, BOUNDS));
    assert_eq!(measured(&desk), expected);
}

#[test]
fn a_semicolon_starts_a_comment_outside_quotes() {
    let map = ";A \"map {\n\n{ ; Entity 0\n\"name\" \"a;b\" ;}\n\"origin\" \"10 20 30\"\n\
               \"s_shader\" \"hum.wav\"\n}\n;end";
    let level = toml(&import(map, "plain").0, "audio/levels/keep.toml");
    assert_eq!(level["speaker"]["a;b"]["at"], json!([10, 30, -20]));
}

#[test]
fn a_broken_brush_is_told_with_its_line() {
    let (desk, call) = (
        Desk::with_catalog(""),
        "import map keep.map --dialect plain",
    );
    let map = world(&brush(&BOX, "brick 0 0 0 1 1"));
    for (from, to, cause) in [
        ("( 0 0 16 ) ( 64 0 0 )", "( 0 0 16 )", "expected `(`"),
        ("( 0 0 16 ) ( 64", "( 0 0 1,6 ) ( 64", "takes a point"),
        ("( 64 0 0 ) brick 0 0 0 1 1", "( 64 0 0 )", "a material"),
    ] {
        desk.write("keep.map", map.replacen(from, to, 1));
        desk.fails(call).says(cause).says("keep.map:4");
    }
    for end in (1..map.len() - 1).step_by(11) {
        desk.write("keep.map", &map[..end]);
        desk.fails(call).says("keep.map:");
    }
    desk.write("keep.map", map.replacen("( 0 0 16 )", "( 8 0 0 )", 1));
    desk.ok(call).says("a side with no direction");
}

#[test]
fn a_code_page_is_refused_only_in_what_is_carried_over() {
    let (desk, call) = (
        Desk::with_catalog(""),
        "import map keep.map --dialect plain",
    );
    let speaker = "name=hum; s_shader=a.wav; soundgroup=wind; message=café";
    let map = format!(
        "; café\n{}",
        entity(speaker, &brush(&BOX, "brick 0 0 0 1 1"))
    );
    let latin_1 = |text: &str| Vec::from_iter(text.chars().map(|c| c as u8));
    for (word, line) in [("hum", 3), ("a.wav", 4), ("wind", 5), ("brick", 8)] {
        desk.write("keep.map", latin_1(&map.replace(word, &format!("é{word}"))));
        let ran = desk.fails(call).says("save the file as UTF-8");
        ran.says(&format!("keep.map:{line}"));
    }
    desk.write("keep.map", latin_1(&map));
    desk.ok(call).prints("1 speaker");
}

#[test]
fn what_a_player_can_pass_through_is_no_wall() {
    let of = |material: &str| brush(&BOX, &format!("{material} 0 0 0 1 1"));
    let map = world(&["*water1", "!lava", "trigon"].map(of).concat())
        + &entity("classname=func_illusionary", &of("wood"))
        + &entity("classname=func_areaportal", &of("stone"));
    let (desk, _) = import(&map, "plain");
    assert_eq!(
        measured(&desk),
        [("worldspawn trigon".into(), VOLUME, BOUNDS)]
    );
}
