//! Suspension: the output fades out, and then the clock stands.

use crate::dsp::BLOCK;
use crate::units::{Rate, Seconds};

const FADE: Seconds = Seconds(0.01);
/// Silent frames after the fade, in which the paused voices leave and their nodes fall asleep.
const SETTLING: usize = 4 * BLOCK;

pub(super) struct Gate {
    level: f32,
    /// While it is suspended: the frames until the clock stands.
    left: Option<usize>,
}

impl Gate {
    pub const OPEN: Self = Self {
        level: 1.0,
        left: None,
    };

    /// With nothing sounding, there is nothing to fade.
    pub fn set_suspended(&mut self, is_suspended: bool, is_sounding: bool, rate: Rate) {
        let frames = usize::from(is_sounding) * (FADE.frames(rate) as usize + SETTLING);
        self.left = is_suspended.then(|| self.left.unwrap_or(frames));
        if !is_sounding {
            self.level = (!is_suspended).into();
        }
    }

    /// How many more frames the clock may count.
    pub fn room(&self) -> usize {
        self.left.unwrap_or(usize::MAX)
    }

    pub fn process(&mut self, channels: &mut [&mut [f32]], rate: Rate) {
        if self.left.is_none() && self.level == 1.0 {
            return;
        }
        let frames = channels.first().map_or(0, |channel| channel.len());
        let step = self.left.map_or(1.0, |_| -1.0) / FADE.frames(rate) as f32;
        for frame in 0..frames {
            self.level = (self.level + step).clamp(0.0, 1.0);
            (channels.iter_mut()).for_each(|channel| channel[frame] *= self.level);
        }
        self.left = self.left.map(|left| left.saturating_sub(frames));
    }
}
