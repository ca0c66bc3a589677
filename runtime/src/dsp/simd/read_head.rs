//! A position that moves through a file at a speed that changes steadily.

/// Positions and steps are frames with this many bits of fraction.
pub(crate) const FRACTION_BITS: u32 = 32;
pub(crate) const ONE: u64 = 1 << FRACTION_BITS;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReadHead {
    pub position: u64,
    pub step: u64,
    /// Added to the step after each frame. The step never falls below zero.
    pub acceleration: i64,
}

impl ReadHead {
    /// The position after `frames` frames.
    pub fn after(&self, frames: usize) -> u64 {
        let frames = frames as u64;
        let gained = self.acceleration * (frames * frames.saturating_sub(1) / 2) as i64;
        (self.position + self.step * frames).wrapping_add_signed(gained)
    }

    /// The step after `frames` frames.
    pub fn last_step(&self, frames: usize) -> u64 {
        self.step
            .wrapping_add_signed(self.acceleration * frames as i64)
    }

    pub fn fastest(&self, frames: usize) -> u64 {
        self.step.max(self.last_step(frames))
    }

    /// The same, counted in frames whose rate is halved so many times.
    #[inline]
    pub fn halved(self, times: u32) -> Self {
        Self {
            position: self.position >> times,
            step: self.step >> times,
            acceleration: self.acceleration >> times,
        }
    }

    /// The same, counted in three knots for two frames.
    #[inline]
    pub fn denser(self) -> Self {
        Self {
            position: self.position + self.position / 2,
            step: self.step + self.step / 2,
            acceleration: self.acceleration + self.acceleration / 2,
        }
    }

    /// Whether it lands on every frame of the file in turn.
    pub fn is_plain(&self) -> bool {
        self.step == ONE && self.acceleration == 0 && self.position.is_multiple_of(ONE)
    }
}
