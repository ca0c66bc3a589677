//! Sound geometry: meshes that block and reflect. A [`Scene`] never changes, so workers cast rays
//! through it while the engine makes the next.

mod bvh;
mod echoes;
mod layers;
mod mesh;
mod transform;

use std::sync::Arc;

pub(crate) use echoes::Reflection;
use layers::Layer;
pub(crate) use layers::{Added, SceneBuilder};
pub(crate) use mesh::Mesh;
pub(crate) use transform::Transform;

use crate::units::vector::Vector;

/// What lies this many metres from either end of a ray does not block it: a footstep is on the
/// floor, and a door's creak in the door.
const SKIN: f32 = 0.02;

/// Shares of a sound's amplitude, on its direct path and to the reverb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shares {
    pub direct: f32,
    pub reverb: f32,
}

impl Shares {
    pub const ALL: Self = Self {
        direct: 1.0,
        reverb: 1.0,
    };
}

impl std::ops::Mul for Shares {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            direct: self.direct * other.direct,
            reverb: self.reverb * other.reverb,
        }
    }
}

/// A mesh in its place.
#[derive(Clone)]
pub(crate) struct Piece {
    pub mesh: Arc<Mesh>,
    pub transform: Transform,
    /// What it stops, with how far it is open taken into account.
    pub blocks: Shares,
}

/// Where a line passes through a piece.
#[cfg(feature = "tools")]
pub(crate) struct Crossing {
    pub piece: Piece,
    pub at: Vector,
    pub corners: [Vector; 3],
}

/// The stretch from `origin + near × span` to `origin + far × span`.
#[derive(Clone, Copy)]
struct Ray {
    origin: Vector,
    span: Vector,
    near: f32,
    far: f32,
}

pub(crate) struct Scene {
    layers: Vec<Arc<Layer>>,
    number: u64,
    units_per_metre: f32,
}

impl Scene {
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        (self.layers.iter()).flat_map(|layer| layer.pieces(self.number))
    }

    /// Builds what the first ray would wait for.
    pub fn prepare(&self) {
        for layer in &self.layers {
            layer.bvh();
        }
    }

    /// How many pieces and triangles [`Self::prepare`] has yet to sort.
    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn unprepared(&self) -> usize {
        self.layers.iter().map(|layer| layer.unprepared()).sum()
    }

    /// Calls `visit` with each piece that the ray may cross, and with the ray's far end. It returns
    /// the far end to go on with.
    fn visit<'a>(&'a self, mut ray: Ray, mut visit: impl FnMut(&'a Piece, f32) -> f32) {
        for layer in &self.layers {
            layer.bvh().visit(ray, |index, far| {
                ray.far = (layer.piece(index, self.number)).map_or(far, |piece| visit(piece, far));
                Some(ray.far)
            });
        }
    }

    /// None if they are too close for anything to lie between them.
    fn ray(&self, from: Vector, to: Vector) -> Option<Ray> {
        let span = to - from;
        let skin = SKIN * self.units_per_metre / span.length();
        (skin < 0.5).then_some(Ray {
            origin: from,
            span,
            near: skin,
            far: 1.0 - skin,
        })
    }

    /// What gets through from one point to another. Each piece counts once, however thick.
    pub fn passing(&self, from: Vector, to: Vector) -> Shares {
        let mut passing = Shares::ALL;
        if let Some(ray) = self.ray(from, to) {
            self.visit(ray, |piece, far| {
                if piece.mesh.is_hit(piece.transform.localise(ray)) {
                    passing.direct *= 1.0 - piece.blocks.direct;
                    passing.reverb *= 1.0 - piece.blocks.reverb;
                }
                far
            });
        }
        passing
    }

    /// The pieces that [`Self::passing`] counts, in their order.
    #[cfg(feature = "tools")]
    pub fn crossings(&self, from: Vector, to: Vector) -> Vec<Crossing> {
        let mut hits = Vec::new();
        if let Some(ray) = self.ray(from, to) {
            self.visit(ray, |piece, far| {
                let hit = piece.mesh.first_hit(piece.transform.localise(ray));
                hits.extend(hit.map(|hit| (hit, piece)));
                far
            });
        }
        hits.sort_by(|((a, _), _), ((b, _), _)| a.total_cmp(b));
        let crossings = hits.into_iter().map(|((share, corners), piece)| Crossing {
            piece: piece.clone(),
            at: from + (to - from) * share,
            corners: corners.map(|corner| piece.transform.place(corner)),
        });
        crossings.collect()
    }

    /// How far along the ray the first surface is, with its normal and its piece.
    fn first_hit(&self, ray: Ray) -> Option<(f32, Vector, &Piece)> {
        let mut first = None;
        self.visit(ray, |piece, far| {
            let Some((t, corners)) = piece
                .mesh
                .first_hit(piece.transform.localise(Ray { far, ..ray }))
            else {
                return far;
            };
            let [a, b, c] = corners.map(|corner| piece.transform.place(corner));
            first = (b - a)
                .cross(c - a)
                .unit()
                .map(|normal| (t, normal, piece))
                .or(first);
            t
        });
        first
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trees_find_what_testing_every_triangle_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = |size: f32| Vector([(); 3].map(|()| (random.f32() - 0.5) * size));
        let soups: Vec<Vec<[Vector; 3]>> = (0..12)
            .map(|_| {
                let centre = point(30.0);
                (0..60)
                    .map(|_| centre + point(15.0))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .map(|at| [(); 3].map(|()| at + point(4.0)))
                    .collect()
            })
            .collect();
        let piece = |triangles: &[[Vector; 3]]| Piece {
            mesh: Arc::new(Mesh::of(triangles.to_vec())),
            transform: Transform::IDENTITY,
            blocks: Shares {
                direct: 0.5,
                reverb: 0.25,
            },
        };
        let mut builder = SceneBuilder::default();
        builder.add(soups.iter().map(|soup| piece(soup)));
        let scene = builder.build(1e-6).unwrap();
        let mut hits = 0;
        for _ in 0..2000 {
            let (from, to) = (point(50.0), point(50.0));
            // A segment crosses a triangle if its ends are on two sides of it, and it passes all edges one way round.
            let volume =
                |a: Vector, b: Vector, c: Vector, d: Vector| (b - a).cross(c - a).dot(d - a) > 0.0;
            let crosses = |&[a, b, c]: &[Vector; 3]| {
                volume(a, b, c, from) != volume(a, b, c, to)
                    && volume(from, to, a, b) == volume(from, to, b, c)
                    && volume(from, to, b, c) == volume(from, to, c, a)
            };
            let count = soups.iter().filter(|soup| soup.iter().any(crosses)).count() as i32;
            assert_eq!(
                scene.passing(from, to),
                Shares {
                    direct: 0.5_f32.powi(count),
                    reverb: 0.75_f32.powi(count)
                }
            );
            hits += count;
        }
        assert!(hits > 300, "{hits}");
    }
}
