//! A zone's reverb. It takes a send in its first channel, and returns only the tail.

use super::{PRE_DELAY, Param, Stage, exchange, surrounding};
use crate::dsp::{BLOCK, Buffer, DelayLine, Fdn, Ramp, Slope, peak};
use crate::effect::Setup;
use crate::units::Seconds;

/// The tail's gain.
pub(crate) const WET: Param = Param(0);
/// Seconds to fall by 60 dB.
pub(crate) const DECAY: Param = Param(1);
/// From 0 to 1: how much sooner the highs die.
pub(crate) const DAMPING: Param = Param(2);

const RAMP: Seconds = Seconds(0.05);
/// −100 dB: a tail below this has ended.
const QUIET: f32 = 1e-5;

pub(crate) struct Reverb {
    ramp_frames: usize,
    /// By param: as they were set, and as they glide.
    wanted: [f32; 3],
    tuning: Ramp<3>,
    input: DelayLine,
    network: Fdn,
    /// How many more frames something may come out, if nothing more goes in.
    ringing_for: usize,
    /// The present block's output.
    wet: Box<[Buffer]>,
}

impl Reverb {
    pub fn new(setup: &Setup) -> Self {
        Self {
            ramp_frames: RAMP.frames(setup.rate) as usize,
            wanted: [0.0; 3],
            tuning: Ramp::at([0.0; 3]),
            input: DelayLine::new(PRE_DELAY + BLOCK),
            network: Fdn::new(setup.rate),
            ringing_for: 0,
            wet: vec![Buffer::default(); surrounding(setup.channels())].into(),
        }
    }

    fn begin_block(&mut self) {
        if !self.is_ringing() {
            return self.wet.fill(Buffer::default());
        }
        let [before, after] = self.tuning.advance(BLOCK);
        if after[0] == 0.0 {
            self.network.run_down();
        } else if before != after {
            self.network.tune(after[1], after[2]);
        }
        let mut input = [0.0; BLOCK];
        self.input.read(PRE_DELAY, &mut input);
        self.network.process(&mut input, &mut self.wet);
        let gain = Slope::between(before[0], after[0], BLOCK);
        for wet in &mut self.wet {
            let tail = std::mem::take(wet);
            gain.add(&tail.0, 0, &mut wet.0);
            if peak(&tail.0) > QUIET {
                self.ringing_for = self.ringing_for.max(self.network.latency());
            }
        }
    }
}

impl Stage for Reverb {
    fn set(&mut self, param: Param, value: f32) {
        if let Some(wanted) = self.wanted.get_mut(usize::from(param.0)) {
            *wanted = value;
        }
        // A reverb that fades out keeps its character.
        let wet = self.wanted[0];
        let [_, decay, damping] = if wet > 0.0 {
            self.wanted
        } else {
            self.tuning.value()
        };
        self.tuning
            .set_target([wet, decay.clamp(0.05, 60.0), damping], self.ramp_frames);
        if !self.is_ringing() {
            self.settle();
        }
    }

    fn settle(&mut self) {
        self.tuning.finish();
        let [_, decay, damping] = self.tuning.value();
        self.network.tune(decay.max(0.05), damping);
        self.network.settle();
    }

    fn is_active(&self) -> bool {
        self.wanted[0] > 0.0 || self.is_ringing()
    }

    fn is_ringing(&self) -> bool {
        self.ringing_for > 0
    }

    fn process(&mut self, channels: &mut [&mut [f32]], at: usize) {
        if at == 0 {
            self.begin_block();
        }
        exchange(channels, &self.wet, at, |input| {
            self.input.write(input);
            if self.wanted[0] > 0.0 && peak(input) > 0.0 {
                self.ringing_for = PRE_DELAY + BLOCK + self.network.latency();
            }
            if at + input.len() == BLOCK {
                self.ringing_for = self.ringing_for.saturating_sub(BLOCK);
            }
        });
    }

    /// The tail is smooth, and a small part of any peak.
    fn preview(&self, channels: &mut [&mut [f32]]) {
        channels.iter_mut().for_each(|channel| channel.fill(0.0));
    }
}
