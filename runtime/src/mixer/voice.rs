//! One sound in the mixer: resampled, filtered, faded and panned.

use super::feed::Feed;
use super::lowpass::Lowpass;
use super::muffle::Muffle;
use super::plan::{BusSlot, Entry, Fade, Placement, Samples, Start};
use super::ramp::Ramp;
use super::simd::{ONE, Simd, Slope, Walk};
use super::sinc::{Filters, MAX_STEP, MAX_TAPS};
use super::{BLOCK, Feeds, Planar};
use crate::units::{Frames, Rate, Seconds};

/// About a frame of a game, so that a value that is set each frame moves without stairs.
const RAMP: Seconds = Seconds(0.016);
/// The frames of a stream that must be ready before it goes on after running dry.
const RECOVERY: Frames = 12_288;

/// What every voice needs while it is mixed.
pub(super) struct Bench {
    pub rate: Rate,
    pub simd: Simd,
    filters: &'static Filters,
    window: Box<[f32]>,
    channels: Box<Planar<2>>,
    /// Whether the room takes sends.
    pub is_sending: bool,
}

impl Bench {
    pub fn new(rate: Rate) -> Self {
        Self {
            rate,
            simd: Simd::detect(),
            filters: Filters::get(),
            window: vec![0.0; BLOCK * MAX_STEP as usize + MAX_TAPS + 2].into(),
            channels: Box::default(),
            is_sending: false,
        }
    }
}

pub(super) struct Voice {
    feed: Feed,
    /// Frames until it begins, counted from the first that is not yet mixed.
    pub wait: usize,
    pub has_begun: bool,
    speed: Ramp<1>,
    /// From each channel to each side, and then the send.
    gains: Ramp<5>,
    lowpass: Lowpass,
    muffle: Muffle,
    pub bus: BusSlot,
    /// The bus that it is to move to with the next block.
    pub next_bus: BusSlot,
    rise: Fade,
    fall: Option<Fade>,
    /// 1 in the mix, 0 out of it: for entering and leaving in mid-sound.
    presence: Ramp<1>,
    is_leaving: bool,
    is_starved: bool,
    /// Whether the room took its last frames' send.
    is_sending: Option<bool>,
}

impl Voice {
    /// `mixed_ahead` frames are mixed but not yet output. A voice that enters in mid-sound joins
    /// after them; the caller sets `wait` for any other.
    pub fn new(start: Start, mixed_ahead: usize, rate: Rate) -> Self {
        let Start {
            samples,
            entry,
            placement,
            rise,
            fall,
        } = start;
        let played = match entry {
            Entry::After(_) => 0.0,
            Entry::Midway(played) => {
                let step = step(placement.speed.0, &samples, rate);
                let played = played + mixed_ahead as f64 * step;
                // On a whole frame, a voice at the output's rate needs no resampling.
                if step == 1.0 { played.round() } else { played }
            }
        };
        let is_midway = matches!(entry, Entry::Midway(_));
        Self {
            feed: Feed::new(samples, played),
            wait: 0,
            has_begun: false,
            speed: Ramp::at([placement.speed.0]),
            gains: Ramp::at(gains(&placement)),
            lowpass: Lowpass::new(placement.lowpass),
            muffle: Muffle::new(placement.muffle, rate),
            bus: placement.bus,
            next_bus: placement.bus,
            rise,
            fall,
            presence: Ramp::at([if is_midway { 0.0 } else { 1.0 }]),
            is_leaving: false,
            is_starved: false,
            is_sending: None,
        }
    }

    pub fn place(&mut self, placement: Placement, rate: Rate) {
        let frames = RAMP.frames(rate) as usize;
        self.speed.head_for([placement.speed.0], frames);
        self.gains.head_for(gains(&placement), frames);
        self.lowpass.head_for(placement.lowpass, frames);
        self.muffle.head_for(placement.muffle, rate, frames);
        self.next_bus = placement.bus;
        if !self.has_begun {
            self.speed.finish();
            self.gains.finish();
            self.lowpass.settle();
            self.muffle.forget();
        }
    }

    pub fn stop(&mut self, fall: Fade) {
        self.fall = self.fall.or(Some(fall));
        self.is_leaving |= !self.has_begun;
    }

    pub fn leave(&mut self) {
        self.is_leaving = true;
    }

    pub fn is_over(&self) -> bool {
        let has_left = self.is_leaving && (!self.has_begun || self.presence.value() == [0.0]);
        has_left
            || self.fall.is_some_and(|fall| fall.is_over())
            || self.feed.is_over() && !self.lowpass.is_ringing()
    }

    pub fn into_samples(self) -> Samples {
        self.feed.samples
    }

    fn level(&self) -> f32 {
        self.rise.rising() * self.fall.map_or(1.0, |fall| fall.falling()) * self.presence.value()[0]
    }

    /// Adds the next frames, a block at most, to `out`. Returns whether its stream has just run dry.
    pub fn mix(&mut self, bench: &mut Bench, out: Feeds) -> bool {
        let (frames, rate) = (out[0].len(), bench.rate);
        self.has_begun = true;
        let steps = self
            .speed
            .advance(frames)
            .map(|[speed]| step(speed, &self.feed.samples, rate));
        let fastest = steps[0].max(steps[1]);

        // A stream that is about to run dry fades out while it can, and waits where it is.
        let needed = (2.0 * BLOCK as f64 * fastest) as Frames + MAX_TAPS as Frames;
        let was_starved = self.is_starved;
        self.is_starved = self.feed.lacks(if was_starved {
            needed.max(RECOVERY)
        } else {
            needed
        });
        let edge = if self.is_starved {
            frames
        } else {
            Fade::SHORTEST.frames(rate) as usize
        };
        self.presence
            .head_for([(!self.is_leaving && !self.is_starved).into()], edge);

        let before = self.level();
        let time = rate.time_of(frames as Frames);
        for fade in [Some(&mut self.rise), self.fall.as_mut()]
            .into_iter()
            .flatten()
        {
            fade.elapsed = fade.elapsed + time;
        }
        self.presence.advance(frames);
        let after = self.level();
        let [from, to] = self.gains.advance(frames);
        if was_starved && self.is_starved {
            return false;
        }

        let [step, last_step] = steps.map(|step| (step * ONE as f64).round() as i64);
        let walk = Walk {
            position: self.feed.position,
            step: step as u64,
            acceleration: (last_step - step) / frames as i64,
        };
        let mut slopes =
            [0, 1, 2, 3, 4].map(|at| Slope::between(from[at] * before, to[at] * after, frames));
        // A room that wakes in mid-sound must not get a step.
        let was_sending = self
            .is_sending
            .replace(bench.is_sending)
            .unwrap_or(bench.is_sending);
        let open = |is_sending: bool| f32::from(is_sending);
        slopes[4] = Slope::between(
            from[4] * before * open(was_sending),
            to[4] * after * open(bench.is_sending),
            frames,
        );
        if slopes.iter().all(Slope::is_silent) {
            self.lowpass.forget();
            self.muffle.forget();
        } else {
            self.render(bench, walk, fastest, slopes, out);
        }
        self.feed.move_to(walk.after(frames));
        self.is_starved && !was_starved
    }

    fn render(
        &mut self,
        bench: &mut Bench,
        walk: Walk,
        fastest: f64,
        slopes: [Slope; 5],
        out: Feeds,
    ) {
        let Bench {
            simd,
            window,
            channels,
            ..
        } = bench;
        let ([left, right, send], frame) = (out, self.feed.frame() as i64);
        let (frames, count) = (
            left.len(),
            if self.feed.samples.format().is_stereo {
                2
            } else {
                1
            },
        );
        let mut pan = |channel: usize, samples: &[f32]| {
            simd.add(samples, slopes[2 * channel], left);
            simd.add(samples, slopes[2 * channel + 1], right);
        };
        let is_plain =
            walk.step == ONE && walk.acceleration == 0 && walk.position.is_multiple_of(ONE);
        if is_plain && !self.lowpass.is_on() && !self.muffle.is_on() && slopes[4].is_silent() {
            return (0..count).for_each(|channel| {
                pan(
                    channel,
                    self.feed.window(channel, frame, &mut window[..frames]),
                )
            });
        }

        let mut channels = channels.0.each_mut().map(|channel| &mut channel[..frames]);
        for (channel, samples) in channels[..count].iter_mut().enumerate() {
            if is_plain {
                samples.copy_from_slice(self.feed.window(channel, frame, &mut window[..frames]));
            } else {
                let filter = bench.filters.for_step(fastest);
                let walk = Walk {
                    position: walk.position % ONE,
                    ..walk
                };
                let spare = &mut window[..(walk.after(frames - 1) / ONE) as usize + filter.taps()];
                simd.resample(
                    filter,
                    self.feed
                        .window(channel, frame - filter.history() as i64, spare),
                    walk,
                    samples,
                );
            }
        }
        self.lowpass.process(&mut channels[..count], bench.rate);
        channels[..count]
            .iter()
            .for_each(|samples| simd.add(samples, slopes[4], send));
        self.muffle.process(&mut channels[..count]);
        channels[..count]
            .iter()
            .enumerate()
            .for_each(|(channel, samples)| pan(channel, samples));
    }
}

fn gains(placement: &Placement) -> [f32; 5] {
    let [[a, b], [c, d]] = placement.gains;
    [a, b, c, d, placement.send.0]
}

/// Frames of the file for each frame of output.
fn step(speed: f32, samples: &Samples, rate: Rate) -> f64 {
    (f64::from(speed) * samples.format().rate.per_second() / rate.per_second()).min(MAX_STEP)
}
