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
    /// With none inside, it is cleared.
    pub(crate) focus: Option<Option<[f32; 3]>>,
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

    /// For a listener that is a camera: the place from which distance, walls and zones are heard, such as
    /// the hero's. Direction is still the camera's. An emitter has no use for it.
    pub fn focus(mut self, position: impl Into<[f32; 3]>) -> Self {
        self.focus = Some(Some(position.into()));
        self
    }

    /// Clears the [`focus`](Self::focus).
    pub fn unfocused(mut self) -> Self {
        self.focus = Some(None);
        self
    }

    /// With what it leaves out taken from `older`.
    pub(super) fn or(self, older: Self) -> Self {
        Self {
            at: self.at.or(older.at),
            facing: self.facing.or(older.facing),
            up: self.up.or(older.up),
            velocity: self.velocity.or(older.velocity),
            focus: self.focus.or(older.focus),
        }
    }

    pub(super) fn sanitise(&mut self) -> u64 {
        let is_bad = |focus: &mut _| crate::units::vector::sanitise(focus) > 0;
        let bad_focus = u64::from(self.focus.take_if(is_bad).is_some());
        [
            &mut self.at,
            &mut self.facing,
            &mut self.up,
            &mut self.velocity,
        ]
        .into_iter()
        .map(crate::units::vector::sanitise)
        .sum::<u64>()
            + bad_focus
    }
}
