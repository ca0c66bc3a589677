//! Cuts polygons, concave ones too, into triangles.

use crate::assets::model::builder::{Point, normal};
use crate::limits;

type Flat = [f64; 2];

#[derive(Default)]
pub(super) struct Cutter {
    tests: usize,
}

impl Cutter {
    /// Gives `emit` triangles that cover a polygon of three corners or more. Some may have no area.
    pub fn cut(
        &mut self,
        corners: &[Point],
        mut emit: impl FnMut([Point; 3]),
    ) -> Result<(), String> {
        if let [a, b, c] = *corners {
            emit([a, b, c]);
            return Ok(());
        }
        let mut ring: Vec<_> = flatten(corners).zip(corners.iter().copied()).collect();
        ring.dedup_by_key(|corner| corner.1);
        if ring.len() > 1 && corners.first() == corners.last() {
            ring.pop();
        }
        let around = |ring: &[(Flat, Point)], at: usize| {
            [at + ring.len() - 1, at, at + 1].map(|at| ring[at % ring.len()])
        };
        let is_convex = (0..ring.len()).all(|at| turn(around(&ring, at).map(|c| c.0)) >= 0.0);
        let (mut at, mut misses) = (0, 0);
        // A polygon that crosses itself runs out of ears; a fan covers the rest.
        while !is_convex && ring.len() > 3 && misses < ring.len() {
            self.tests += ring.len();
            if self.tests > limits::EAR_TESTS {
                return Err(format!(
                    "this concave face of {} corners takes too long to cut into triangles; \
                     export the mesh triangulated",
                    corners.len()
                ));
            }
            at %= ring.len();
            let ear = around(&ring, at);
            let flat = ear.map(|corner| corner.0);
            let is_empty = || !ring.iter().any(|other| covers(flat, other.0));
            if turn(flat) == 0.0 || (turn(flat) > 0.0 && is_empty()) {
                emit(ear.map(|corner| corner.1));
                ring.remove(at);
                misses = 0;
            } else {
                (at, misses) = (at + 1, misses + 1);
            }
        }
        for pair in ring[1..].windows(2) {
            emit([ring[0].1, pair[0].1, pair[1].1]);
        }
        Ok(())
    }
}

/// The corners as seen along the axis that the polygon faces most, counter-clockwise.
fn flatten(corners: &[Point]) -> impl Iterator<Item = Flat> {
    let facing = corners.windows(2).fold([0.0; 3], |sum, pair| {
        let part = normal([corners[0], pair[0], pair[1]]);
        [0, 1, 2].map(|axis| sum[axis] + part[axis])
    });
    let larger = |a: usize, b: usize| {
        if facing[b].abs() > facing[a].abs() {
            b
        } else {
            a
        }
    };
    let axis = larger(larger(0, 1), 2);
    let steps = if facing[axis] < 0.0 { [2, 1] } else { [1, 2] };
    corners
        .iter()
        .map(move |corner| steps.map(|step| f64::from(corner[(axis + step) % 3])))
}

/// Positive for a turn to the left.
fn turn([a, b, c]: [Flat; 3]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// Whether a point that is none of the triangle's corners lies in it or on its edge.
fn covers([a, b, c]: [Flat; 3], point: Flat) -> bool {
    ![a, b, c].contains(&point)
        && [[a, b, point], [b, c, point], [c, a, point]]
            .into_iter()
            .all(|edge| turn(edge) >= 0.0)
}
