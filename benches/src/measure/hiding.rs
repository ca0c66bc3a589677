//! Finds places in a map that are behind a wall, with rays of its own and not the engine's.

use std::array::from_fn;

use crate::Result;
use crate::scenes::Position;

pub type Triangle = [Position; 3];

/// The middles of so many triangles from all over the map, none in sight of any viewpoint.
pub fn places(map: &[Triangle], viewpoints: &[Position], count: usize) -> Result<Vec<Position>> {
    let middle = |[a, b, c]: &Triangle| from_fn(|axis| (a[axis] + b[axis] + c[axis]) / 3.0);
    let is_hidden = |&place: &Position| {
        let mut last_wall = 0;
        viewpoints.iter().all(|&eye| {
            // The wall that hid it from the last viewpoint most likely does so again.
            let mut walls = std::iter::once(last_wall).chain(0..map.len());
            let wall = walls.find(|&wall| is_between(&map[wall], eye, place));
            wall.inspect(|&wall| last_wall = wall).is_some()
        })
    };
    let place = |index: usize| {
        let mut candidates = map[index * map.len() / count..].iter().map(middle);
        let found = candidates.find(is_hidden);
        found.ok_or_else(|| "the map has too few places behind a wall".into())
    };
    (0..count).map(place).collect()
}

/// The Möller–Trumbore test. What is near either end does not count.
fn is_between(&[a, b, c]: &Triangle, from: Position, to: Position) -> bool {
    let (ray, ab, ac, start) = (minus(to, from), minus(b, a), minus(c, a), minus(from, a));
    let (p, q) = (cross(ray, ac), cross(start, ab));
    let [u, v, along] = [dot(start, p), dot(ray, q), dot(ac, q)].map(|part| part / dot(ab, p));
    let margin = 0.1 / dot(ray, ray).sqrt();
    u > 0.0 && v > 0.0 && u + v < 1.0 && (margin..1.0 - margin).contains(&along)
}

fn minus(a: Position, b: Position) -> Position {
    from_fn(|axis| a[axis] - b[axis])
}

fn dot(a: Position, b: Position) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Position, b: Position) -> Position {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}
