//! A zone's recorded response. It takes a send in its first channel, and returns only what that gives.

use std::sync::Arc;

use super::{Param, Stage, surrounding};
use crate::dsp::{BLOCK, Convolver, Glide, Response, peak};
use crate::effect::Setup;
use crate::spatial::Speakers;
use crate::units::Seconds;

const RAMP: Seconds = Seconds(0.05);

pub(crate) struct SampledRoom {
    convolver: Convolver,
    /// Its one param.
    wet: Glide,
    /// How many more frames something may come out, if nothing more goes in.
    ringing_for: usize,
}

impl SampledRoom {
    pub fn new(response: Arc<Response>, setup: &Setup) -> Self {
        Self {
            convolver: Convolver::new(response, setup.channels()),
            wet: Glide::new(0.0, RAMP.frames(setup.rate) as usize),
            ringing_for: 0,
        }
    }
}

impl Stage for SampledRoom {
    fn set(&mut self, _: Param, wet: f32) {
        self.wet.set(wet);
    }

    fn settle(&mut self) {
        self.wet.finish();
    }

    fn is_active(&self) -> bool {
        !self.wet.is_at(0.0)
    }

    fn is_ringing(&self) -> bool {
        self.ringing_for > 0
    }

    fn process(&mut self, channels: &mut [&mut [f32]], at: usize) {
        // All channels together have the power of the send.
        let count = channels.len();
        let share = (surrounding(count) as f32).sqrt().recip();
        let [first, others @ ..] = channels else {
            return;
        };
        if peak(first) > 0.0 {
            self.ringing_for = self.convolver.reach() + BLOCK;
        }
        if at + first.len() == BLOCK {
            self.ringing_for = self.ringing_for.saturating_sub(BLOCK);
        }
        let gains = &mut [0.0; BLOCK][..first.len()];
        others
            .iter_mut()
            .for_each(|other| other.copy_from_slice(first));
        self.convolver.process(channels);
        self.wet.fill(gains);
        for (index, channel) in channels.iter_mut().enumerate() {
            let share = share * f32::from(!Speakers::is_lfe(index, count));
            (channel.iter_mut().zip(&*gains)).for_each(|(sample, gain)| *sample *= gain * share);
        }
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        channels.iter_mut().for_each(|channel| channel.fill(0.0));
    }
}
