//! A value that moves to its target in a straight line.

#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp<const N: usize> {
    value: [f32; N],
    target: [f32; N],
    frames_left: usize,
}

impl<const N: usize> Ramp<N> {
    pub fn at(value: [f32; N]) -> Self {
        Self {
            value,
            target: value,
            frames_left: 0,
        }
    }

    pub fn value(&self) -> [f32; N] {
        self.value
    }

    pub fn is_still(&self) -> bool {
        self.frames_left == 0
    }

    pub fn is_at(&self, value: [f32; N]) -> bool {
        self.is_still() && self.value == value
    }

    pub fn head_for(&mut self, target: [f32; N], frames: usize) {
        if target != self.target {
            (self.target, self.frames_left) = (target, frames.max(1));
        }
    }

    pub fn finish(&mut self) {
        *self = Self::at(self.target);
    }

    /// Moves on, and returns the values before and after. A ramp that would end within these
    /// frames is stretched to their end.
    #[inline]
    pub fn advance(&mut self, frames: usize) -> [[f32; N]; 2] {
        let before = self.value;
        if self.is_still() {
            return [before; 2];
        } else if frames >= self.frames_left {
            self.finish();
        } else {
            let share = frames as f32 / self.frames_left as f32;
            for (value, target) in self.value.iter_mut().zip(self.target) {
                *value += (target - *value) * share;
            }
            self.frames_left -= frames;
        }
        [before, self.value]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_lands_exactly_on_its_target() {
        let mut ramp = Ramp::at([0.0]);
        ramp.head_for([1.0], 8);
        assert_eq!(ramp.advance(2), [[0.0], [0.25]]);
        ramp.head_for([1.0], 8);
        assert_eq!(ramp.advance(4), [[0.25], [0.75]]);
        assert_eq!(ramp.advance(4), [[0.75], [1.0]]);
        assert!(ramp.is_still());
    }
}
