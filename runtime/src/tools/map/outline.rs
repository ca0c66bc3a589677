//! Reduces triangles to the lines of a floor plan.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::spot;
use crate::units::vector::Vector;

/// What lies along one edge.
#[derive(Default)]
struct Sides {
    triangles: u32,
    /// Seen from above: those on its left, less those on its right.
    all: i32,
    /// The same without the walls.
    floors: i32,
}

/// The data of an SVG path, in units of `grain`: the edges where a surface ends, folds under, or
/// meets a wall. Edges that lie on each other from above are one line.
pub(super) fn path(triangles: &BTreeSet<[[u32; 3]; 3]>, grain: f64) -> String {
    let point = |bits: [u32; 3]| bits.map(f32::from_bits);
    let mut edges = BTreeMap::<_, Sides>::new();
    for &[a, b, c] in triangles {
        let [first, second, third] = [a, b, c].map(|bits| Vector(point(bits)));
        let normal = (second - first).cross(third - first);
        let rise = normal.0[1];
        let side = i32::from(rise > 0.0) - i32::from(rise < 0.0);
        let is_floor = rise.abs() > 0.5 * normal.length();
        // The corners are sorted, so the last edge runs against the other two.
        for (edge, side) in [([a, b], side), ([b, c], side), ([a, c], -side)] {
            let sides = edges.entry(edge).or_default();
            sides.triangles += 1;
            sides.all += side;
            sides.floors += if is_floor { side } else { 0 };
        }
    }
    let lines = edges
        .into_iter()
        .filter(|(_, sides)| sides.triangles % 2 == 1 || sides.all != 0 || sides.floors != 0)
        .map(|(ends, _)| ends.map(|end| spot(point(end)).map(|x| (x / grain).round() as i64)))
        .filter(|[from, to]| from != to)
        .map(|[from, to]| [from.min(to), from.max(to)]);
    let mut path = String::new();
    for [[x, y], [to_x, to_y]] in lines.collect::<BTreeSet<_>>() {
        let _ = write!(path, "M{x} {y}L{to_x} {to_y}");
    }
    path
}
