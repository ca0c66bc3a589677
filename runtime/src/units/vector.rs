//! Points and directions in the game's space.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Vector(pub [f32; 3]);

impl Vector {
    pub const FORWARD: Self = Self([0.0, 0.0, -1.0]);
    pub const UP: Self = Self([0.0, 1.0, 0.0]);
    pub const RIGHT: Self = Self([1.0, 0.0, 0.0]);

    pub fn dot(self, other: Self) -> f32 {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        a * x + b * y + c * z
    }

    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The direction, unless the vector is too short to have one.
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 1e-9).then(|| self * length.recip())
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([a + x, b + y, c + z])
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([a - x, b - y, c - z])
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        let [x, y, z] = self.0;
        Self([x * factor, y * factor, z * factor])
    }
}

/// Beyond this, a coordinate's square would overflow.
pub(crate) const LARGEST: f32 = 1e15;

/// Takes out a vector that is not finite, and returns how many that was.
#[inline]
pub(crate) fn sanitise(vector: &mut Option<[f32; 3]>) -> u64 {
    if vector.iter().flatten().all(|x| x.abs() <= LARGEST) {
        return 0;
    }
    let is_bad = vector
        .take_if(|vector| !vector.iter().all(|x| x.is_finite()))
        .is_some();
    vector
        .iter_mut()
        .flatten()
        .for_each(|x| *x = x.clamp(-LARGEST, LARGEST));
    is_bad.into()
}
