//! Finds the surfaces that throw a sound at the listener straight back.

use super::{Ray, Scene};
use crate::units::vector::Vector;

/// In metres. A nearer surface would only colour the sound, and is the reverb's business.
const NEAREST: f32 = 4.0;
/// Just under two seconds, there and back.
const FARTHEST: f32 = 340.0;
/// Rays spread evenly over the sphere, about 13° apart.
const PROBES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reflection {
    /// Of length 1.
    pub direction: Vector,
    pub metres: f32,
    pub gain: f32,
}

fn probes() -> impl Iterator<Item = Vector> {
    let golden_angle = std::f32::consts::PI * (3.0 - 5_f32.sqrt());
    let spiral = (0..PROBES).map(move |index| {
        let y = 1.0 - (2 * index + 1) as f32 / PROBES as f32;
        let ((sin, cos), radius) = (
            (golden_angle * index as f32).sin_cos(),
            (1.0 - y * y).sqrt(),
        );
        Vector([radius * cos, y, radius * sin])
    });
    // Levels are built along the axes, and most cliffs stand on the horizon.
    let horizon = (0..48)
        .map(|index| (index as f32 * std::f32::consts::TAU / 48.0).sin_cos())
        .map(|(sin, cos)| Vector([cos, 0.0, sin]));
    horizon.chain([Vector::UP, Vector::UP * -1.0]).chain(spiral)
}

impl Scene {
    /// The strongest first, and no two from much the same direction.
    pub fn reflections(&self, listener: Vector) -> Vec<Reflection> {
        let metre = self.units_per_metre;
        let cast = |direction: Vector| {
            self.first_hit(Ray {
                origin: listener,
                span: direction * metre,
                near: super::SKIN,
                far: FARTHEST,
            })
        };
        let found = probes().filter_map(|probe| {
            // A surface echoes from where it faces the listener squarely, if it reaches that far.
            let (_, normal, _) = cast(probe)?;
            let direction = normal * normal.dot(probe).signum();
            let (metres, normal, piece) = cast(direction)?;
            // A surface is wide, so its echo falls off more slowly than a point's sound.
            let gain = piece.blocks.direct * 0.5 * (NEAREST / metres).sqrt();
            (metres >= NEAREST && normal.dot(direction).abs() > 0.9 && gain > 0.0).then_some(
                Reflection {
                    direction,
                    metres,
                    gain,
                },
            )
        });
        let mut found: Vec<_> = found.collect();
        found.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let mut distinct = Vec::<Reflection>::new();
        for reflection in found {
            if distinct
                .iter()
                .all(|other| other.direction.dot(reflection.direction) < 0.85)
            {
                distinct.push(reflection);
            }
        }
        distinct
    }
}
