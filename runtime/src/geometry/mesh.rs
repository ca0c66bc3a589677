//! Triangles that a ray can hit from either side.

use std::sync::OnceLock;

use super::Ray;
use super::bvh::{Bounds, Bvh};
use crate::units::vector::Vector;

pub(crate) struct Mesh {
    pub triangles: Vec<[Vector; 3]>,
    /// Built by the first worker that needs it.
    bvh: OnceLock<Bvh>,
}

impl Mesh {
    pub(super) fn of(triangles: Vec<[Vector; 3]>) -> Self {
        Self {
            triangles,
            bvh: OnceLock::new(),
        }
    }

    /// Leaves out each triangle that is broken, and says what is wrong with the first.
    pub fn new(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> (Self, Option<String>) {
        let corner = |index: u32| match vertices.get(index as usize) {
            None => Err(format!(
                "names vertex {index}, and there are {}",
                vertices.len()
            )),
            Some(vertex) if !vertex.iter().all(|x| x.abs() <= 1e12) => {
                Err(format!("has the vertex {index}, {vertex:?}"))
            }
            Some(&vertex) => Ok(Vector(vertex)),
        };
        let (mut good, mut first_fault) = (Vec::with_capacity(triangles.len()), None);
        for (index, &[a, b, c]) in triangles.iter().enumerate() {
            let triangle = corner(a).and_then(|a| Ok([a, corner(b)?, corner(c)?]));
            match triangle {
                Ok([a, b, c]) if (b - a).cross(c - a) != Vector::default() => good.push([a, b, c]),
                _ if first_fault.is_some() => {}
                _ => {
                    first_fault = Some(format!(
                        "triangle {index} {}",
                        triangle.err().unwrap_or("has no area".into())
                    ))
                }
            }
        }
        let fault = first_fault.map(|fault| {
            format!(
                "{fault}; {} of {} triangles are left out",
                triangles.len() - good.len(),
                triangles.len()
            )
        });
        (Self::of(good), fault)
    }

    fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| {
            Bvh::new(
                &self
                    .triangles
                    .iter()
                    .map(|&corners| Bounds::around(corners))
                    .collect::<Vec<_>>(),
            )
        })
    }

    /// Builds what the first ray would wait for.
    pub fn prepare(&self) {
        self.bvh();
    }

    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub(super) fn unprepared(&self) -> usize {
        self.bvh.get().map_or(self.triangles.len(), |_| 0)
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.bvh().bounds()
    }

    pub(super) fn is_hit(&self, ray: Ray) -> bool {
        let mut is_hit = false;
        self.bvh().visit(ray, |index, far| {
            is_hit = crossing(self.triangles[index], ray).is_some();
            (!is_hit).then_some(far)
        });
        is_hit
    }

    pub(super) fn first_hit(&self, ray: Ray) -> Option<(f32, [Vector; 3])> {
        let mut first = None;
        self.bvh().visit(ray, |index, far| {
            let t = crossing(self.triangles[index], Ray { far, ..ray });
            first = t.map(|t| (t, self.triangles[index])).or(first);
            t.or(Some(far))
        });
        first
    }
}

/// Möller and Trumbore's test. Triangles overlap a little, so that no ray slips between two.
fn crossing([a, b, c]: [Vector; 3], ray: Ray) -> Option<f32> {
    const OVERLAP: f32 = 1e-5;
    let (ab, ac, to_origin) = (b - a, c - a, ray.origin - a);
    let (p, q) = (ray.span.cross(ac), to_origin.cross(ab));
    let scale = ab.dot(p).recip();
    let (u, v, t) = (
        to_origin.dot(p) * scale,
        ray.span.dot(q) * scale,
        ac.dot(q) * scale,
    );
    (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP && t >= ray.near && t <= ray.far)
        .then_some(t)
}
