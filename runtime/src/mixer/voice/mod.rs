//! One sound in the mixer: resampled, filtered, faded and panned.

mod cruise;

use super::bench::Bench;
use super::envelope::Envelope;
use super::fader::Fading;
use super::feed::Feed;
use super::lowpass::Lowpass;
use super::muffle::Muffle;
use super::plan::{BusSlot, Entry, Placement, Samples, Start};
use super::ramp::Ramp;
use super::simd::{ONE, Slope, Walk};
use super::sinc::{MAX_STEP, MAX_TAPS};
use super::{BLOCK, Feeds};
use crate::units::{Frames, Rate};

/// The frames of a stream that must be ready before it goes on after running dry.
const RECOVERY: Frames = 12_288;

pub(super) struct Voice {
    feed: Feed,
    /// Frames until it begins, counted from the first that is not yet mixed.
    pub wait: usize,
    pub has_begun: bool,
    is_stereo: bool,
    speed: Ramp<1>,
    /// Frames of the file for each frame of output, at a speed of 1.
    ratio: f64,
    /// From each channel to each side.
    gains: Ramp<4>,
    send: Ramp<1>,
    lowpass: Lowpass,
    muffle: Muffle,
    pub bus: BusSlot,
    /// The bus that it is to move to with the next block.
    pub next_bus: BusSlot,
    envelope: Envelope,
    is_starved: bool,
    /// Whether the room took its last frames' send.
    was_sending: Option<bool>,
    /// Whether nothing but its gains and its speed is at work: no fade, filter, or change of bus.
    is_plain: bool,
}

impl Voice {
    /// `mixed_ahead` frames are mixed but not yet output. A voice that enters in mid-sound joins
    /// after them; the caller sets `wait` for any other.
    pub fn new(start: Start, mixed_ahead: usize, rate: Rate) -> Self {
        let Start {
            samples,
            entry,
            placement,
            fader,
            is_beside_stream,
        } = start;
        let format = samples.format();
        let ratio = format.rate.per_second() / rate.per_second();
        let played = match entry {
            Entry::After(_) => 0.0,
            Entry::Midway(played) => {
                let step = step(placement.speed.0, ratio);
                let played = played + mixed_ahead as f64 * step as f64 / ONE as f64;
                // On a whole frame, a voice at the output's rate needs no resampling.
                if step == ONE { played.round() } else { played }
            }
        };
        Self {
            feed: Feed::new(samples, played, !is_beside_stream),
            wait: 0,
            has_begun: false,
            is_stereo: format.is_stereo,
            speed: Ramp::at([placement.speed.0]),
            ratio,
            gains: Ramp::at(gains(&placement)),
            send: Ramp::at([placement.send.0]),
            lowpass: Lowpass::new(placement.lowpass),
            muffle: Muffle::new(placement.muffle, rate),
            bus: placement.bus,
            next_bus: placement.bus,
            envelope: Envelope::new(fader, matches!(entry, Entry::Midway(_))),
            is_starved: false,
            was_sending: None,
            is_plain: false,
        }
    }

    #[cfg(feature = "device")]
    pub fn change_rate(&mut self, from: Rate, to: Rate) {
        self.wait = from.time_of(self.wait as Frames).frames(to) as usize;
        self.ratio = self.feed.samples.format().rate.per_second() / to.per_second();
    }

    pub fn place(&mut self, placement: &Placement, bench: &Bench) {
        let frames = bench.ramp_frames;
        self.speed.head_for([placement.speed.0], frames);
        self.gains.head_for(gains(placement), frames);
        self.send.head_for([placement.send.0], frames);
        self.lowpass.head_for(placement.lowpass, frames);
        self.muffle.head_for(placement.muffle, bench.rate, frames);
        self.next_bus = placement.bus;
        self.is_plain &= !self.is_filtered() && self.bus == self.next_bus;
        if !self.has_begun {
            self.speed.finish();
            self.gains.finish();
            self.send.finish();
            self.lowpass.settle();
            self.muffle.forget();
        }
    }

    pub fn fade(&mut self, fading: Fading) {
        self.is_plain = false;
        self.envelope.fader.turn(fading);
        self.envelope.is_leaving |= !self.has_begun && matches!(fading, Fading::Out(_));
    }

    pub fn leave(&mut self) {
        (self.is_plain, self.envelope.is_leaving) = (false, true);
    }

    pub fn is_over(&self) -> bool {
        self.envelope.is_leaving && !self.has_begun
            || self.envelope.is_over()
            || self.feed.is_over() && !self.lowpass.is_ringing()
    }

    pub fn into_samples(self) -> Samples {
        self.feed.samples
    }

    fn is_filtered(&self) -> bool {
        self.lowpass.is_on() || self.muffle.is_on()
    }

    /// Adds the next frames, a block at most, to `out`. Returns whether its stream has just run dry.
    pub fn mix(&mut self, bench: &mut Bench, out: Feeds) -> bool {
        let frames = out[0].len();
        self.has_begun = true;
        let walk = self.walk(frames);

        // A stream that is about to run dry fades out while it can, and waits where it is.
        let needed = 2 * BLOCK as Frames * walk.fastest(frames) / ONE + MAX_TAPS as Frames;
        let was_starved = self.is_starved;
        self.is_starved = self.feed.lacks(match was_starved {
            true => needed.max(RECOVERY),
            false => needed,
        });
        let [before, after] = match self.envelope.is_open() && !self.is_starved {
            true => [1.0; 2],
            false => self.envelope.advance(frames, bench.rate, self.is_starved),
        };
        let ([from, to], [[send_from], [send_to]]) =
            (self.gains.advance(frames), self.send.advance(frames));
        if was_starved && self.is_starved {
            return false;
        }

        let per_frame = 1.0 / frames as f32;
        let slope = |from: f32, to: f32| Slope {
            start: from * before,
            step: (to * after - from * before) * per_frame,
        };
        let pans = [
            [slope(from[0], to[0]), slope(from[1], to[1])],
            [slope(from[2], to[2]), slope(from[3], to[3])],
        ];
        // A room that wakes in mid-sound must not get a step.
        let was_sending = self.was_sending.replace(bench.is_sending);
        let send = slope(
            send_from * f32::from(was_sending.unwrap_or(bench.is_sending)),
            send_to * f32::from(bench.is_sending),
        );
        if send.is_silent() && pans.as_flattened().iter().all(Slope::is_silent) {
            self.lowpass.forget();
            self.muffle.forget();
        } else {
            self.render(bench, walk, &pans, send, out);
        }
        self.feed.move_to(walk.after(frames));
        self.is_plain = self.envelope.is_open() && !self.is_filtered();
        self.is_starved && !was_starved
    }

    #[inline]
    fn walk(&mut self, frames: usize) -> Walk {
        let [[from], [to]] = self.speed.advance(frames);
        let first = step(from, self.ratio);
        Walk {
            position: self.feed.position,
            step: first,
            acceleration: match from == to {
                true => 0,
                false => (step(to, self.ratio) as i64 - first as i64) / frames as i64,
            },
        }
    }

    fn render(
        &mut self,
        bench: &mut Bench,
        walk: Walk,
        pans: &[[Slope; 2]; 2],
        send_gain: Slope,
        [left, right, send]: Feeds,
    ) {
        let (simd, frames, count) = (bench.simd, left.len(), 1 + usize::from(self.is_stereo));
        let [first, second] = &mut bench.channels.0;
        let channels = &mut [&mut first[..frames], &mut second[..frames]][..count];
        for (channel, samples) in channels.iter_mut().enumerate() {
            bench.resampler.fill(&mut self.feed, channel, walk, samples);
        }
        self.lowpass.process(channels, bench.rate);
        for samples in &*channels {
            simd.add(samples, send_gain, send);
        }
        self.muffle.process(simd, channels);
        for (samples, &gains) in channels.iter().zip(pans) {
            simd.pan(samples, gains, [left, right]);
        }
    }
}

fn gains(placement: &Placement) -> [f32; 4] {
    let [[a, b], [c, d]] = placement.gains;
    [a, b, c, d]
}

/// How far a position moves through the file with each frame of output.
fn step(speed: f32, ratio: f64) -> u64 {
    ((f64::from(speed) * ratio).min(MAX_STEP) * ONE as f64 + 0.5) as i64 as u64
}
