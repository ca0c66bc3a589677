//! The world as plain shapes, for any renderer to draw.

/// Something to draw, in the game's own space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Where a listener is, and which way it looks.
    #[non_exhaustive]
    Listener {
        /// From 0. Only a split screen has more than one.
        index: usize,
        /// Its place.
        at: [f32; 3],
        /// Of length 1.
        facing: [f32; 3],
    },
    /// A positioned voice: two circles, or spheres, around one point.
    #[non_exhaustive]
    Voice {
        /// The [`serial`](crate::Cause::serial) of its event.
        serial: u64,
        /// The file that plays.
        file: String,
        /// The centre of both circles.
        at: [f32; 3],
        /// The radius up to which it is at full volume.
        min: f32,
        /// The radius from which it is silent.
        max: f32,
        /// The share that the geometry blocks, from 0 to 1.
        occlusion: f32,
        /// That share as red, green and blue from 0 to 1: green when clear, red when blocked.
        colour: [f32; 3],
    },
    /// A zone's box, along the axes.
    #[non_exhaustive]
    Zone {
        /// Its name in the level.
        name: String,
        /// Its lowest corner.
        low: [f32; 3],
        /// Its highest corner.
        high: [f32; 3],
    },
    /// A triangle of the geometry.
    #[non_exhaustive]
    Triangle {
        /// Its corners.
        corners: [[f32; 3]; 3],
        /// The share of a sound that its piece blocks, as far as that is closed.
        occlusion: f32,
    },
    /// An opening between zones.
    #[non_exhaustive]
    Portal {
        /// Its name in the level.
        name: String,
        /// Its middle.
        at: [f32; 3],
        /// The share of a sound that its piece blocks, as far as that is closed.
        occlusion: f32,
    },
    /// The line along which a sound is heard, if that goes through portals.
    #[non_exhaustive]
    Path {
        /// The [`serial`](crate::Cause::serial) of its event.
        serial: u64,
        /// The sound's place, each portal's, and the listener's.
        points: Vec<[f32; 3]>,
    },
}
