//! A map's brushes as geometry, and a real map.

use std::collections::BTreeMap;

use serde_json::json;

use super::maps::{
    Point, block, bounds, box_sides, brush, determinant, entity, import, pieces, side, toml,
    volume, world,
};
use crate::desk::Desk;

/// Each piece as `mesh material`, with its volume and bounds.
pub fn measured(desk: &Desk) -> Vec<(String, f64, [Point; 2])> {
    let pieces = pieces(&desk.read("audio/levels/keep.obj")).into_iter();
    let measure = |((mesh, material), triangles): (_, Vec<_>)| {
        let volume = (volume(&triangles) * 1e6).round() / 1e6;
        (
            format!("{mesh} {material}"),
            volume,
            bounds(triangles.as_flattened()),
        )
    };
    pieces.map(measure).collect()
}

#[test]
fn a_brush_is_turned_y_up_and_doom_3_counts_inches() {
    let map = world(&block([0., 100., 0.], [100., 300., 50.], "stone"));
    let (desk, _) = import(&map, "plain");
    assert_eq!(
        toml(&desk, "audio/levels/keep.toml")["geometry"],
        "keep.obj"
    );
    assert_eq!(
        measured(&desk),
        [(
            "worldspawn stone".into(),
            1e6,
            [[0., 0., -300.], [100., 50., -100.]]
        )]
    );
    // 2.54 × 5.08 × 1.27
    assert_eq!(
        measured(&import(&map, "doom3").0),
        [(
            "worldspawn stone".into(),
            16.387064,
            [[0., 0., -7.62], [2.54, 1.27, -2.54]]
        )]
    );
}

#[test]
fn the_world_has_one_piece_for_each_material() {
    let cube = |material| box_sides([0.; 3], [6.; 3], material);
    // A corner of the cube, with a side given twice and three that only touch it.
    let corner =
        cube("wood") + &side([2., 2., 2., -12.], "wood") + &side([0., 0., -1., 0.], "wood");
    // Its two small sides are visible, and differ; the large ones are hidden.
    let mixed = box_sides([10., 0., 0.], [20., 1., 2.], "textures/common/caulk")
        .replacen("textures/common/caulk", "stone", 2)
        .replacen("textures/common/caulk", "textures/common/nodraw", 1);
    let (desk, _) = import(
        &world(
            &[cube("stone"), corner, mixed]
                .map(|sides| brush(&sides))
                .concat(),
        ),
        "plain",
    );
    let expected = [
        (
            "worldspawn stone".into(),
            216. + 20.,
            [[0., 0., -6.], [20., 6., 0.]],
        ),
        (
            "worldspawn wood".into(),
            216. / 6.,
            [[0., 0., -6.], [6., 6., 0.]],
        ),
    ];
    assert_eq!(measured(&desk), expected);
}

#[test]
fn an_entity_is_a_mesh_of_its_name_at_its_origin_and_rotation() {
    let leaf = block([0.; 3], [4., 1., 8.], "wood");
    let map = [
        entity("name=a door; origin=10 20 30", &leaf),
        entity(
            "name=b; origin=10 20 30; rotation=0 1 0 -1 0 0 0 0 1",
            &leaf,
        ),
        entity("name=c; model=a door; rotation=-1 0 0 0 1 0 0 0 1", ""),
    ];
    let expected = [
        (
            "a door wood".into(),
            32.,
            [[10., 30., -21.], [14., 38., -20.]],
        ),
        ("b wood".into(), 32., [[9., 30., -24.], [10., 38., -20.]]),
        ("c wood".into(), 32., [[-4., 0., -1.], [0., 8., 0.]]),
    ];
    assert_eq!(measured(&import(&map.concat(), "plain").0), expected);
    let turned = entity(
        "name=d; angle=90",
        &block([0.; 3], [100., 50., 100.], "wood"),
    );
    assert_eq!(
        measured(&import(&turned, "doom3").0)[0].2,
        [[-1.27, 0., -2.54], [0., 2.54, 0.]]
    );
}

#[test]
fn triggers_clips_and_patches_are_left_out_and_listed() {
    let unit = |material| block([0.; 3], [1.; 3], material);
    let tools = [
        "textures/common/monster_clip",
        "textures/common/trigmulti",
        "textures/editor/visportal",
        "CLIP",
    ];
    let patch = "{ patchDef2 { \"stone\" ( 3 3 0 0 0 ) ( ( ( 0 0 0 0 0 ) ) ) } }\n";
    let old = "{\nbrushDef2 {\n( 0 0 1 0 ) {grate 0 0 0 1 1\n}\n}\n";
    let map = world(&(tools.map(unit).concat() + patch + old + &unit("textures/sky/eclipse")))
        + &entity("classname=trigger_once; name=t", &unit("stone"))
        + &entity("name=statue; model=statue.lwo", "");
    let (desk, ran) = import(&map, "plain");
    ran.says("5  brushes that are triggers, clips, portals or liquids; first at keep.map:5")
        .says("1  patches")
        .says("1  brushes in another format")
        .says("1  models");
    assert_eq!(
        measured(&desk),
        [(
            "worldspawn textures/sky/eclipse".into(),
            1.,
            [[0., 0., -1.], [1., 1., 0.]]
        )]
    );
}

/// A brush's corners by another method than the importer's: where any three planes meet within it.
fn corners(planes: &[[f64; 4]]) -> Vec<Point> {
    let mut corners = Vec::new();
    for (i, a) in planes.iter().enumerate() {
        for (j, b) in planes[..i].iter().enumerate() {
            for c in &planes[..j] {
                let with = |columns: [usize; 3]| {
                    determinant([a, b, c].map(|plane| columns.map(|column| plane[column])))
                };
                let point = [[3, 1, 2], [0, 3, 2], [0, 1, 3]]
                    .map(|columns| -with(columns) / with([0, 1, 2]));
                let is_behind = |p: &[f64; 4]| {
                    p[0] * point[0] + p[1] * point[1] + p[2] * point[2] + p[3] < 1e-4
                };
                if with([0, 1, 2]).abs() > 1e-6 && planes.iter().all(is_behind) {
                    corners.push(point);
                }
            }
        }
    }
    corners
}

#[test]
#[ignore = "needs TAGTONE_TEST_DATA"]
fn with_outside_data_a_real_map_gives_its_twelve_speakers_and_its_geometry() {
    let data = tagtone_tests::outside_data("lt4");
    let desk = Desk::with_catalog("");
    let mut command = crate::desk::command(&desk.path(""), "import map --dialect doom3 --shaders");
    let ran = crate::desk::run(command.arg(&data).arg(data.join("lt4.map")))
        .exits(0)
        .prints("12 speakers");
    assert!(!ran.err.contains("skipped"), "{}", ran.err);
    desk.ok("explain GUI");

    let level = toml(&desk, "audio/levels/lt4.toml");
    let speakers = level["speaker"].as_object().unwrap();
    assert_eq!(speakers.len(), 12);
    assert_eq!(
        speakers
            .values()
            .filter(|speaker| speaker["play"] == json!([]))
            .count(),
        9
    );
    // At 1032 -528 -928.
    let pipe = json!({
        "at": [26.2128, -23.5712, 13.4112], "tags": ["WATER_THROUGH_PIPE01_LOOP"], "loop": true,
        "distance": [2, 4], "falloff": "quadratic", "occlusion": true
    });
    assert_eq!(speakers["speaker_1"], pipe);
    assert_eq!(speakers["speaker_2"]["every"], json!([5, 15]));

    let mut meshes = BTreeMap::<_, Vec<_>>::new();
    for ((mesh, _), triangles) in pieces(&desk.read("audio/levels/lt4.obj")) {
        meshes.entry(mesh).or_default().extend(triangles);
    }
    let map = String::from_utf8_lossy(&std::fs::read(data.join("lt4.map")).unwrap()).into_owned();
    let (mut walls, mut weighed) = (0, 0);
    for entity in map.split("// entity ").skip(1) {
        let key = |key| {
            Some(
                entity
                    .split_once(&format!("\n\"{key}\" \""))?
                    .1
                    .split_once('"')?
                    .0,
            )
        };
        let numbers = |text: &str| {
            text.split_whitespace()
                .map(|x| x.parse().unwrap())
                .collect::<Vec<f64>>()
        };
        let origin = numbers(key("origin").unwrap_or("0 0 0"));
        let (mut points, mut boxes, mut are_all_boxes) = (Vec::new(), 0.0, true);
        for brush in entity.split("brushDef3").skip(1) {
            let sides: Vec<_> = brush
                .split_once('}')
                .unwrap()
                .0
                .lines()
                .filter(|line| line.starts_with('('))
                .collect();
            if sides.iter().all(|side| {
                ["clip\"", "visportal\"", "nodraw\""]
                    .iter()
                    .any(|tool| side.contains(tool))
            }) {
                continue;
            }
            let plane = |side: &&str| {
                numbers(side[1..].split_once(')').unwrap().0)
                    .try_into()
                    .unwrap()
            };
            let planes: Vec<[f64; 4]> = sides.iter().map(plane).collect();
            let placed = |[x, y, z]: Point| {
                [x + origin[0], z + origin[2], -y - origin[1]].map(|inches| inches * 0.0254)
            };
            let corners: Vec<_> = corners(&planes).into_iter().map(placed).collect();
            let [low, high] = bounds(&corners);
            boxes += (0..3).map(|axis| high[axis] - low[axis]).product::<f64>();
            are_all_boxes &= planes
                .iter()
                .all(|plane| plane[..3].iter().any(|x| x.abs() == 1.0));
            points.extend(corners);
            walls += 1;
        }
        if points.is_empty() {
            continue;
        }
        let name = key("name").unwrap_or("worldspawn");
        let triangles = meshes.remove(name).unwrap();
        let (expected, found) = (bounds(&points), bounds(triangles.as_flattened()));
        let mut pairs = expected.as_flattened().iter().zip(found.as_flattened());
        assert!(
            pairs.all(|(a, b)| (a - b).abs() < 1e-3),
            "{name}: {expected:?} {found:?}"
        );
        let share = volume(&triangles) / boxes;
        assert!(
            share > if are_all_boxes { 0.99 } else { 0.0 } && share < 1.01,
            "{name}: {share}"
        );
        weighed += usize::from(are_all_boxes);
    }
    assert!(meshes.is_empty(), "{:?}", meshes.keys());
    assert!(walls > 3500 && weighed > 50, "{walls} {weighed}");
    ran.prints(&format!("{walls} brushes"));
}
