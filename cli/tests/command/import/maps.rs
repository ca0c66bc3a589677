//! Writes small maps, imports them, and measures what comes out.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::desk::{Desk, Ran};

pub type Point = [f64; 3];

pub fn side([a, b, c, d]: [f64; 4], material: &str) -> String {
    format!("( {a} {b} {c} {d} ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"{material}\" 0 0 0\n")
}

pub fn brush(sides: &str) -> String {
    format!("{{\nbrushDef3\n{{\n{sides}}}\n}}\n")
}

/// The sides of a box: +X, -X, +Y, -Y, +Z, -Z.
pub fn box_sides(low: Point, high: Point, material: &str) -> String {
    let both = |axis: usize| {
        [(1.0, -high[axis]), (-1.0, low[axis])].map(|(direction, offset)| {
            let mut plane = [0.0, 0.0, 0.0, offset];
            plane[axis] = direction;
            side(plane, material)
        })
    };
    (0..3).flat_map(both).collect()
}

pub fn block(low: Point, high: Point, material: &str) -> String {
    brush(&box_sides(low, high, material))
}

/// `keys` is written `a=1; b=2 3`.
pub fn entity(keys: &str, brushes: &str) -> String {
    let pairs = keys
        .split(';')
        .filter_map(|pair| pair.trim().split_once('='));
    let lines: String = pairs
        .map(|(key, value)| format!("\"{key}\" \"{value}\"\n"))
        .collect();
    format!("{{\n{lines}{brushes}}}\n")
}

pub fn world(brushes: &str) -> String {
    format!("Version 2\n{}", entity("classname=worldspawn", brushes))
}

pub fn import(map: &str, dialect: &str) -> (Desk, Ran) {
    let desk = Desk::with_catalog("");
    desk.write("keep.map", map);
    let ran = desk.ok(&format!("import map keep.map --dialect {dialect}"));
    (desk, ran)
}

pub fn toml(desk: &Desk, path: &str) -> Value {
    serde_json::to_value(desk.read(path).parse::<toml::Table>().unwrap()).unwrap()
}

/// The triangles of an OBJ, by mesh and material.
pub fn pieces(obj: &str) -> BTreeMap<(String, String), Vec<[Point; 3]>> {
    let (mut vertices, mut key) = (Vec::new(), (String::new(), String::new()));
    let mut pieces = BTreeMap::<_, Vec<_>>::new();
    for (word, rest) in obj.lines().filter_map(|line| line.split_once(' ')) {
        let numbers = || -> Point {
            let numbers: Vec<_> = rest.split(' ').map(|x| x.parse().unwrap()).collect();
            numbers.try_into().unwrap()
        };
        match word {
            "o" => key.0 = rest.into(),
            "usemtl" => key.1 = rest.into(),
            "v" => vertices.push(numbers()),
            "f" => pieces
                .entry(key.clone())
                .or_default()
                .push(numbers().map(|n| vertices[n as usize - 1])),
            _ => assert_eq!(word, "#"),
        }
    }
    pieces
}

pub fn determinant([a, b, c]: [Point; 3]) -> f64 {
    a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0])
        + a[2] * (b[0] * c[1] - b[1] * c[0])
}

/// Right only for closed surfaces that face outwards.
pub fn volume(triangles: &[[Point; 3]]) -> f64 {
    triangles.iter().copied().map(determinant).sum::<f64>() / 6.0
}

pub fn bounds(points: &[Point]) -> [Point; 2] {
    [f64::min, f64::max].map(|pick| {
        [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap())
    })
}
