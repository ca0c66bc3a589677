//! Sorts a file's triangles into parts, within the limits of a model.

use foldhash::HashMap;

use super::Part;
use crate::limits::{MODEL_NAME_BYTES, MODEL_PARTS, MODEL_TRIANGLES};

pub(super) type Point = [f32; 3];

#[derive(Clone, Copy)]
pub(super) struct PartId(usize);

/// Each error is a cause, to which the caller adds the place.
#[derive(Default)]
pub(super) struct Builder {
    parts: Vec<Part>,
    ids: HashMap<(String, String), PartId>,
    /// For each part, the index of each of its vertices by its bits.
    welded: Vec<HashMap<[u32; 3], u32>>,
    counted: usize,
}

impl Builder {
    pub fn part(&mut self, name: &str, material: Option<&str>) -> Result<PartId, String> {
        let material = material.filter(|name| !name.is_empty()).unwrap_or("none");
        if name.len().max(material.len()) > MODEL_NAME_BYTES {
            return Err(format!(
                "the name of a mesh or material is longer than {MODEL_NAME_BYTES} bytes"
            ));
        }
        let next = PartId(self.parts.len());
        let id = *self
            .ids
            .entry((name.into(), material.into()))
            .or_insert(next);
        if id.0 == next.0 {
            if id.0 == MODEL_PARTS {
                return Err(format!(
                    "there are more than {MODEL_PARTS} pairs of mesh and material"
                ));
            }
            self.welded.push(HashMap::default());
            self.parts.push(Part {
                name: name.into(),
                material: material.into(),
                vertices: Vec::new(),
                triangles: Vec::new(),
            });
        }
        Ok(id)
    }

    /// Counts triangles before they are read, kept or not, so that the limit bounds the work too.
    pub fn count(&mut self, triangles: usize) -> Result<(), String> {
        self.counted = self.counted.saturating_add(triangles);
        if self.counted > MODEL_TRIANGLES {
            return Err(format!(
                "the geometry has more than {} million triangles",
                MODEL_TRIANGLES / 1_000_000
            ));
        }
        Ok(())
    }

    /// Adds a triangle with finite corners, and says so, unless it has no area.
    pub fn add(&mut self, id: PartId, corners: [Point; 3]) -> bool {
        if !has_area(corners) {
            return false;
        }
        let (part, welded) = (&mut self.parts[id.0], &mut self.welded[id.0]);
        let triangle = corners.map(|corner| {
            *welded.entry(corner.map(f32::to_bits)).or_insert_with(|| {
                part.vertices.push(corner);
                part.vertices.len() as u32 - 1
            })
        });
        part.triangles.push(triangle);
        true
    }

    pub fn finish(mut self) -> Vec<Part> {
        self.parts.retain(|part| !part.triangles.is_empty());
        self.parts
    }
}

/// A normal of the triangle, twice its area long.
pub(super) fn normal([a, b, c]: [Point; 3]) -> [f64; 3] {
    let (u, v) = (edge(a, b), edge(a, c));
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i])
}

fn edge(from: Point, to: Point) -> [f64; 3] {
    [0, 1, 2].map(|axis| f64::from(to[axis]) - f64::from(from[axis]))
}

/// Whether the triangle is wider than rounding makes a straight line of its length.
fn has_area([a, b, c]: [Point; 3]) -> bool {
    let squared = |vector: [f64; 3]| vector.iter().map(|x| x * x).sum::<f64>();
    let longest = [edge(a, b), edge(b, c), edge(c, a)]
        .map(squared)
        .into_iter()
        .fold(0.0, f64::max);
    squared(normal([a, b, c])).sqrt() > longest * f64::from(f32::EPSILON)
}

/// How a warning about the first of `count` skipped faces ends.
pub(super) fn skipped(count: usize) -> String {
    match count {
        1 => "has no area, and is skipped".into(),
        _ => format!("has no area, and is the first of {count} that are skipped"),
    }
}
