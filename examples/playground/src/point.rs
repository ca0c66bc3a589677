//! Places on the floor.

use std::ops::{Add, Mul, Sub};

/// A place or a step, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// To the right on the plan.
    pub x: f32,
    /// Down the plan.
    pub z: f32,
}

impl Point {
    /// From its two coordinates.
    pub const fn new(x: f32, z: f32) -> Self {
        Self { x, z }
    }

    /// Its distance from the origin.
    pub fn length(self) -> f32 {
        self.x.hypot(self.z)
    }

    /// The same direction, and no longer than `most`.
    pub fn limited(self, most: f32) -> Self {
        let length = self.length();
        if length > most {
            self * (most / length)
        } else {
            self
        }
    }

    /// The nearest point of the box with these corners.
    pub(crate) fn clamp(self, low: Self, high: Self) -> Self {
        Self::new(self.x.clamp(low.x, high.x), self.z.clamp(low.z, high.z))
    }

    /// In the engine's space.
    pub(crate) fn at_height(self, y: f32) -> [f32; 3] {
        [self.x, y, self.z]
    }
}

impl From<[f32; 3]> for Point {
    fn from([x, _, z]: [f32; 3]) -> Self {
        Self::new(x, z)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}
