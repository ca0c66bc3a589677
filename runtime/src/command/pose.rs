//! Where a listener or an emitter is, and how it moves.

/// A place, a direction and a velocity, in the game's own units. Space is right-handed with +Y up.
///
/// What a pose leaves out keeps its last value. At first, everything is at rest and faces −Z.
///
/// ```
/// # use tagtone::Pose;
/// let camera = Pose::at([0.0, 1.7, 4.0]).facing([1.0, 0.0, 0.0]).velocity([2.0, 0.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Pose {
    pub(crate) at: Option<[f32; 3]>,
    pub(crate) facing: Option<[f32; 3]>,
    pub(crate) up: Option<[f32; 3]>,
    pub(crate) velocity: Option<[f32; 3]>,
}

impl Pose {
    /// A pose at this place.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self {
            at: Some(position.into()),
            ..Self::default()
        }
    }

    /// The direction ahead, of any length.
    pub fn facing(mut self, forward: impl Into<[f32; 3]>) -> Self {
        self.facing = Some(forward.into());
        self
    }

    /// The direction above, of any length. An emitter's matters only to its blocks.
    pub fn up(mut self, up: impl Into<[f32; 3]>) -> Self {
        self.up = Some(up.into());
        self
    }

    /// Units a second, for the Doppler effect and for curves over `speed`.
    pub fn velocity(mut self, velocity: impl Into<[f32; 3]>) -> Self {
        self.velocity = Some(velocity.into());
        self
    }

    /// With what it leaves out taken from `older`.
    pub(super) fn or(self, older: Self) -> Self {
        Self {
            at: self.at.or(older.at),
            facing: self.facing.or(older.facing),
            up: self.up.or(older.up),
            velocity: self.velocity.or(older.velocity),
        }
    }

    pub(super) fn sanitise(&mut self) -> u64 {
        [
            &mut self.at,
            &mut self.facing,
            &mut self.up,
            &mut self.velocity,
        ]
        .into_iter()
        .map(crate::units::vector::sanitise)
        .sum()
    }
}
