//! Where a mesh stands. Rays are moved into the mesh's own space, so moving it rebuilds nothing.

use super::Ray;
use crate::units::vector::Vector;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    axes: [Vector; 3],
    origin: Vector,
    /// The rows of the axes' inverse.
    inverse: [Vector; 3],
}

impl Transform {
    pub const IDENTITY: Self = {
        let axes = [
            Vector([1.0, 0.0, 0.0]),
            Vector([0.0, 1.0, 0.0]),
            Vector([0.0, 0.0, 1.0]),
        ];
        Self {
            axes,
            origin: Vector([0.0; 3]),
            inverse: axes,
        }
    };

    /// From a column-major matrix. None if it flattens the mesh, which then blocks nothing.
    pub fn new(matrix: &[f32; 16]) -> Option<Self> {
        let [x, y, z, origin] =
            [0, 4, 8, 12].map(|at| Vector([matrix[at], matrix[at + 1], matrix[at + 2]]));
        let scale = x.dot(y.cross(z)).recip();
        let inverse = [y.cross(z), z.cross(x), x.cross(y)].map(|row| row * scale);
        let is_usable = scale != 0.0
            && inverse
                .iter()
                .all(|row| row.0.iter().all(|x| x.is_finite()));
        is_usable.then_some(Self {
            axes: [x, y, z],
            origin,
            inverse,
        })
    }

    pub fn place(&self, Vector([x, y, z]): Vector) -> Vector {
        self.origin + self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }

    pub(super) fn localise(&self, ray: Ray) -> Ray {
        let turn = |vector: Vector| Vector(self.inverse.map(|row| row.dot(vector)));
        Ray {
            origin: turn(ray.origin - self.origin),
            span: turn(ray.span),
            ..ray
        }
    }
}
