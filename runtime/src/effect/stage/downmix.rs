//! Keeps the output to the layout's speakers, if the mix has more. Voices are panned for the layout
//! already, but a reverb fills every channel.

use super::{Param, Stage};
use crate::dsp::{Glide, MAX_CHANNELS};
use crate::effect::Setup;
use crate::spatial::{Layout, Speakers};
use crate::units::Seconds;

/// A layout's number.
pub(crate) const LAYOUT: Param = Param(0);

const FADE: Seconds = Seconds(0.02);

/// From each channel to each.
type Matrix = [[f32; MAX_CHANNELS]; MAX_CHANNELS];

#[derive(Clone, Copy)]
pub(crate) struct Downmix {
    mix: Speakers,
    /// That which fades out, and that which fades in.
    matrices: [Matrix; 2],
    fade: Glide,
    is_idle: bool,
}

impl Downmix {
    pub fn new(setup: &Setup) -> Self {
        Self {
            mix: setup.speakers,
            matrices: [Layout::Device.downmix(setup.speakers); 2],
            fade: Glide::new(1.0, FADE.frames(setup.rate) as usize),
            is_idle: true,
        }
    }

    fn matrix(&self, share: f32) -> Matrix {
        let [old, new] = &self.matrices;
        std::array::from_fn(|from| {
            std::array::from_fn(|to| {
                new[from][to] + (old[from][to] - new[from][to]) * (1.0 - share)
            })
        })
    }
}

impl Stage for Downmix {
    fn set(&mut self, _: Param, number: f32) {
        let layout = Layout::ALL
            .get(number as usize)
            .map_or(Layout::Device, |known| known.0);
        let wanted = layout.downmix(self.mix);
        if wanted != self.matrices[1] {
            self.matrices = [self.matrix(self.fade.value()), wanted];
            self.is_idle = wanted == Layout::Device.downmix(self.mix);
            self.fade.set(0.0);
            self.fade.finish();
            self.fade.set(1.0);
        }
    }

    fn settle(&mut self) {
        self.fade.finish();
    }

    fn is_active(&self) -> bool {
        !self.is_idle || !self.fade.is_still()
    }

    fn is_ringing(&self) -> bool {
        false
    }

    fn process(&mut self, channels: &mut [&mut [f32]], _: usize) {
        if !self.is_active() {
            return;
        }
        let mut matrix = self.matrices[1];
        for at in 0..channels.first().map_or(0, |channel| channel.len()) {
            if !self.fade.is_still() {
                let share = self.fade.advance(1);
                matrix = self.matrix(share);
            }
            let mut frame = [0.0; MAX_CHANNELS];
            for (channel, gains) in channels.iter().zip(&matrix) {
                (frame.iter_mut().zip(gains)).for_each(|(sum, gain)| *sum += channel[at] * gain);
            }
            (channels.iter_mut().zip(frame)).for_each(|(channel, sample)| channel[at] = sample);
        }
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        { *self }.process(channels, 0);
    }
}
