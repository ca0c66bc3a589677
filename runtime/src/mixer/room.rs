//! What the listener's surroundings give back of the voices' sends: reverb, and echoes.

use super::line::Line;
use super::plan::{Echoes, RoomMix};
use super::ramp::Ramp;
use super::reverb::Reverb;
use super::simd::{Simd, Slope};
use super::{BLOCK, Planar};
use crate::assets::media::peak;
use crate::units::{Rate, Seconds};

const RAMP: Seconds = Seconds(0.05);
const LONGEST_ECHO: Seconds = Seconds(2.0);
/// Nothing reads the sends sooner than this, so a new voice can still be added to frames that are
/// mixed but not yet output.
const PRE_DELAY: usize = 2 * BLOCK;
/// −100 dB: a tail below this has ended.
const QUIET: f32 = 1e-5;

pub(super) struct Room {
    rate: Rate,
    mix: RoomMix,
    sends: Line,
    reverb: Reverb,
    /// The reverb's level, decay and damping.
    tuning: Ramp<3>,
    /// The echoes that fade out, and those that fade in.
    echoes: [Echoes; 2],
    crossfade: Ramp<1>,
    /// How many more frames something may come out, if nothing more goes in.
    ringing_for: usize,
    wet: Planar<2>,
}

impl Room {
    /// Allocates, so not for the audio thread.
    pub fn new(rate: Rate, mix: RoomMix) -> Self {
        let mut room = Self {
            rate,
            mix,
            sends: Line::new(LONGEST_ECHO.frames(rate) as usize + PRE_DELAY + BLOCK),
            reverb: Reverb::new(rate),
            tuning: Ramp::at([0.0; 3]),
            echoes: Default::default(),
            crossfade: Ramp::at([1.0]),
            ringing_for: 0,
            wet: Planar::default(),
        };
        room.set(mix);
        room
    }

    #[cfg(feature = "device")]
    pub fn mix(&self) -> RoomMix {
        self.mix
    }

    pub fn set(&mut self, mix: RoomMix) {
        self.mix = mix;
        // A reverb that fades out keeps its character.
        let [_, decay, damping] = if mix.wet.0 > 0.0 {
            [0.0, mix.decay.0 as f32, mix.damping]
        } else {
            self.tuning.value()
        };
        self.tuning.head_for(
            [mix.wet.0, decay.clamp(0.05, 60.0), damping],
            RAMP.frames(self.rate) as usize,
        );
        if !self.is_ringing() {
            self.tuning.finish();
            self.crossfade.finish();
            self.echoes[1] = mix.echoes;
            let [_, decay, damping] = self.tuning.value();
            self.reverb.tune(decay, damping);
            self.reverb.settle();
        }
    }

    /// Whether voices need to send anything.
    pub fn is_listening(&self) -> bool {
        self.mix.wet.0 > 0.0 || self.mix.echoes != Echoes::default() || self.is_ringing()
    }

    pub fn is_ringing(&self) -> bool {
        self.ringing_for > 0
    }

    fn delay(&self, time: Seconds) -> usize {
        (time.frames(self.rate) as usize).clamp(PRE_DELAY, self.sends.len() - BLOCK)
    }

    fn keep_ringing(&mut self, send: &[f32]) {
        if self.mix != RoomMix::default() && peak(send) > 0.0 {
            let has_echoes = self.mix.echoes != Echoes::default();
            let echoes = if has_echoes { self.sends.len() } else { 0 };
            self.ringing_for = self
                .ringing_for
                .max(echoes)
                .max(PRE_DELAY + BLOCK + self.reverb.latency());
        }
    }

    /// The send of a new voice, for the frames that were mixed last.
    pub fn send_late(&mut self, send: &[f32], gain: f32) {
        self.keep_ringing(send);
        if self.is_ringing() {
            self.sends.add_to_latest(send, gain);
        }
    }

    /// Takes a block of sends. Returns what comes back, unless that is silence.
    pub fn process(&mut self, simd: Simd, send: &[f32; BLOCK]) -> Option<&Planar<2>> {
        self.keep_ringing(send);
        if !self.is_ringing() {
            // Time goes on in the line, so that an old sound does not come back with the next.
            self.sends.write(&[0.0; BLOCK]);
            return None;
        }
        self.ringing_for = self.ringing_for.saturating_sub(BLOCK);
        self.sends.write(send);
        self.wet = Planar::default();
        self.add_reverb(simd);
        self.add_echoes(simd);
        Some(&self.wet)
    }

    fn add_reverb(&mut self, simd: Simd) {
        let [before, after] = self.tuning.advance(BLOCK);
        if after[0] == 0.0 {
            self.reverb.run_down();
        } else if before != after {
            self.reverb.tune(after[1], after[2]);
        }
        let (mut input, mut tail) = ([0.0; BLOCK], Planar::default());
        self.sends.read(PRE_DELAY + BLOCK, &mut input);
        self.reverb.process(&mut input, &mut tail);
        for (tail, wet) in tail.0.iter().zip(&mut self.wet.0) {
            simd.add(tail, Slope::between(before[0], after[0], BLOCK), wet);
            if peak(tail) > QUIET {
                self.ringing_for = self.ringing_for.max(self.reverb.latency());
            }
        }
    }

    fn add_echoes(&mut self, simd: Simd) {
        if self.crossfade.is_still() && self.echoes[1] != self.mix.echoes {
            (self.echoes, self.crossfade) = ([self.echoes[1], self.mix.echoes], Ramp::at([0.0]));
            self.crossfade
                .head_for([1.0], RAMP.frames(self.rate) as usize);
        }
        let [[before], [after]] = self.crossfade.advance(BLOCK);
        let mut delayed = [0.0; BLOCK];
        for (echoes, [from, to]) in self
            .echoes
            .iter()
            .zip([[1.0 - before, 1.0 - after], [before, after]])
        {
            for echo in echoes
                .iter()
                .filter(|echo| echo.gains != [0.0; 2] && from + to > 0.0)
            {
                self.sends
                    .read(self.delay(Seconds(echo.delay.into())) + BLOCK, &mut delayed);
                for (gain, wet) in echo.gains.iter().zip(&mut self.wet.0) {
                    simd.add(&delayed, Slope::between(from * gain, to * gain, BLOCK), wet);
                }
            }
        }
    }
}
