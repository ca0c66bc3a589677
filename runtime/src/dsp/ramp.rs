//! A value that moves to its target in a straight line.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ramp<const N: usize> {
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

    pub fn target(&self) -> &[f32; N] {
        &self.target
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

    pub fn set_target(&mut self, target: [f32; N], frames: usize) {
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

/// A gain that changes steadily over a run of frames.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slope {
    pub start: f32,
    pub step: f32,
}

impl Slope {
    pub fn between(from: f32, to: f32, frames: usize) -> Self {
        Self {
            start: from,
            step: (to - from) / frames as f32,
        }
    }

    /// Adds `source` to `sum`, as the frames from `first` on. Each sample comes out the same, however
    /// a run is split.
    #[inline]
    pub fn add(self, source: &[f32], first: usize, sum: &mut [f32]) {
        for (index, (sum, sample)) in (first as i32..).zip(sum.iter_mut().zip(source)) {
            *sum += sample * (self.start + self.step * index as f32);
        }
    }

    pub fn is_silent(&self) -> bool {
        self.start == 0.0 && self.step == 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_lands_exactly_on_its_target() {
        let mut ramp = Ramp::at([0.0]);
        ramp.set_target([1.0], 8);
        assert_eq!(ramp.advance(2), [[0.0], [0.25]]);
        ramp.set_target([1.0], 8);
        assert_eq!(ramp.advance(4), [[0.25], [0.75]]);
        assert_eq!(ramp.advance(4), [[0.75], [1.0]]);
        assert!(ramp.is_still());
    }
}
