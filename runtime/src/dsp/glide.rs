//! A value that moves to its target frame by frame, the same however the frames are split.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Glide {
    target: f32,
    step: f32,
    /// Frames until it is there, and those that a whole move takes.
    left: u32,
    length: u32,
}

impl Glide {
    pub fn new(value: f32, frames: usize) -> Self {
        Self {
            target: value,
            step: 0.0,
            left: 0,
            length: frames.max(1) as u32,
        }
    }

    pub fn set(&mut self, target: f32) {
        if target != self.target {
            let step = (target - self.value()) / self.length as f32;
            (self.target, self.step, self.left) = (target, step, self.length);
        }
    }

    pub fn target(&self) -> f32 {
        self.target
    }

    #[inline]
    pub fn value(&self) -> f32 {
        self.target - self.step * self.left as f32
    }

    pub fn is_still(&self) -> bool {
        self.left == 0
    }

    pub fn is_at(&self, value: f32) -> bool {
        self.is_still() && self.target == value
    }

    pub fn finish(&mut self) {
        self.left = 0;
    }

    /// Moves on, and returns the value after these frames.
    #[inline]
    pub fn advance(&mut self, frames: usize) -> f32 {
        self.left = self.left.saturating_sub(frames as u32);
        self.value()
    }

    /// Moves on, and gives the value at each frame.
    #[inline(always)]
    pub fn fill(&mut self, values: &mut [f32]) {
        let left = self.left as i32;
        for (passed, value) in (1..).zip(&mut *values) {
            *value = self.target - self.step * (left - passed).max(0) as f32;
        }
        self.advance(values.len());
    }
}
