//! Reflections from the geometry. It takes a send in its first channel, and returns only the echoes.

use super::{PRE_DELAY, Param, Stage, exchange};
use crate::dsp::simd::Simd;
use crate::dsp::{BLOCK, Buffer, DelayLine, MAX_CHANNELS, Ramp, Slope, peak};
use crate::effect::Setup;
use crate::spatial::{Direction, Layout, Pan};
use crate::units::vector::Vector;
use crate::units::{Gain, Seconds};

pub(crate) const TAPS: usize = 6;

const CROSSFADE: Seconds = Seconds(0.05);
const LONGEST: Seconds = Seconds(2.0);

/// A tap's delay in seconds, its gain, and the three parts of its direction. Tap by tap, these are
/// the params.
pub(crate) type Tap = [f32; 5];

pub(crate) fn tap(delay: Seconds, gain: Gain, Vector([x, y, z]): Vector) -> Tap {
    [delay.0 as f32, gain.0, x, y, z]
}

pub(crate) struct Echoes {
    setup: Setup,
    simd: Simd,
    wanted: [Tap; TAPS],
    /// The taps that fade out, and those that fade in. To move a tap would bend its pitch.
    playing: [[Tap; TAPS]; 2],
    crossfade: Ramp<1>,
    input: DelayLine,
    /// How many more frames something may come out, if nothing more goes in.
    ringing_for: usize,
    /// Whether `input` holds sound, which must not come back with later echoes.
    has_recorded: bool,
    /// The present block's output.
    wet: Box<[Buffer]>,
}

impl Echoes {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: *setup,
            simd: Simd::detect(),
            wanted: Default::default(),
            playing: Default::default(),
            crossfade: Ramp::at([1.0]),
            input: DelayLine::new(LONGEST.frames(setup.rate) as usize + PRE_DELAY + BLOCK),
            ringing_for: 0,
            has_recorded: false,
            wet: vec![Buffer::default(); setup.channels()].into(),
        }
    }

    fn is_on(&self) -> bool {
        self.wanted != [Tap::default(); TAPS]
    }

    fn begin_block(&mut self) {
        self.wet.fill(Buffer::default());
        if !self.is_ringing() {
            return self.settle();
        }
        if self.crossfade.is_still() && self.playing[1] != self.wanted {
            (self.playing, self.crossfade) = ([self.playing[1], self.wanted], Ramp::at([0.0]));
            self.crossfade
                .set_target([1.0], CROSSFADE.frames(self.setup.rate) as usize);
        }
        let [[before], [after]] = self.crossfade.advance(BLOCK);
        let shares = [[1.0 - before, 1.0 - after], [before, after]];
        let mut delayed = [0.0; BLOCK];
        for (taps, [from, to]) in self.playing.iter().zip(shares) {
            for tap in taps.iter().filter(|tap| tap[1] * (from + to) > 0.0) {
                self.read(tap, &mut delayed);
                for (pan, wet) in self.pan(tap).iter().zip(&mut self.wet) {
                    let gain = Slope::between(from * pan * tap[1], to * pan * tap[1], BLOCK);
                    self.simd.add(&delayed, gain, &mut wet.0);
                }
            }
        }
    }

    /// A tap's next frames, before its gain: [`PRE_DELAY`] at most.
    fn read(&self, &[delay, ..]: &Tap, out: &mut [f32]) {
        let delay = Seconds(delay.into()).frames(self.setup.rate) as usize;
        self.input
            .read(delay.clamp(PRE_DELAY, self.input.len() - BLOCK), out);
    }

    fn pan(&self, &[_, _, x, y, z]: &Tap) -> [f32; MAX_CHANNELS] {
        let direction = Direction {
            towards: Vector([x, y, z]),
            spread: 0.0,
        };
        let pan = Pan {
            layout: Layout::of(self.setup.speakers),
            direction: Some(direction),
            ..Pan::default()
        };
        pan.gains(Gain(1.0), false, self.setup.speakers)[0]
    }

    /// Visits each tap that sounds, with its gain now and its next frames.
    fn look_ahead(&self, frames: usize, mut visit: impl FnMut(&Tap, f32, &[f32])) {
        if !self.is_ringing() {
            return;
        }
        let (delayed, [share]) = (&mut [0.0; PRE_DELAY][..frames], self.crossfade.value());
        for (taps, share) in self.playing.iter().zip([1.0 - share, share]) {
            for tap in taps.iter().filter(|tap| tap[1] * share > 0.0) {
                self.read(tap, delayed);
                visit(tap, tap[1] * share, delayed);
            }
        }
    }
}

impl Stage for Echoes {
    fn set(&mut self, param: Param, value: f32) {
        if let Some(wanted) = self.wanted.as_flattened_mut().get_mut(usize::from(param.0)) {
            *wanted = value;
        }
    }

    fn settle(&mut self) {
        self.crossfade.finish();
        self.playing[1] = self.wanted;
        if std::mem::take(&mut self.has_recorded) {
            self.input.clear();
        }
    }

    fn is_active(&self) -> bool {
        self.is_on() || self.is_ringing()
    }

    fn is_ringing(&self) -> bool {
        self.ringing_for > 0
    }

    fn process(&mut self, channels: &mut [&mut [f32]], at: usize) {
        if at == 0 {
            self.begin_block();
        }
        let (is_on, is_active) = (self.is_on(), self.is_active());
        exchange(channels, &self.wet, at, |input| {
            if is_active {
                self.input.write(input);
            }
            if is_on && peak(input) > 0.0 {
                (self.ringing_for, self.has_recorded) = (self.input.len(), true);
            }
            if at + input.len() == BLOCK {
                self.ringing_for = self.ringing_for.saturating_sub(BLOCK);
            }
        });
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        channels.iter_mut().for_each(|channel| channel.fill(0.0));
        let frames = channels.first().map_or(0, |channel| channel.len());
        self.look_ahead(frames, |tap, gain, delayed| {
            for (pan, channel) in self.pan(tap).iter().zip(channels.iter_mut()) {
                self.simd.add(
                    delayed,
                    Slope::between(pan * gain, pan * gain, frames),
                    channel,
                );
            }
        });
    }

    fn tail_peak(&self, frames: usize) -> f32 {
        let mut sum = 0.0;
        self.look_ahead(frames, |_, gain, delayed| sum += gain * peak(delayed));
        sum
    }
}
