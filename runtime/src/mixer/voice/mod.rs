//! One voice in the mixer: resampled, filtered, faded and panned.

mod batch;
mod envelope;
mod fast_path;
mod pool;
mod reader;
mod resampler;
mod start;

use std::ops::Range;

use envelope::Envelope;
pub(crate) use pool::Slots;
pub(super) use pool::{Ended, Pool};
use reader::Reader;
use resampler::Resampler;
pub(crate) use start::{Entry, Inputs, Placement, Slot, Start};

use super::clock::Clock;
use super::graph::{Graph, NodeId};

use crate::dsp::simd::{ONE, ReadHead, Simd};
use crate::dsp::sinc::{MAX_STEP, MAX_TAPS};
use crate::dsp::{BLOCK, Buffer, Fading, Lowpass, MAX_CHANNELS, OnePole, Ramp, Slope};
use crate::effect::Setup;
use crate::units::{Frames, Rate, Seconds};

/// About a frame of a game, so that a value that is set each frame moves without stairs.
const RAMP: Seconds = Seconds(0.016);
/// The frames of a stream that must be ready before it is heard again after running dry.
const RECOVERY: Frames = 12_288;

/// The buffers and tools that all voices share.
struct Scratch {
    setup: Setup,
    ramp_frames: usize,
    simd: Simd,
    resampler: Resampler,
    channels: Box<[Buffer; 2]>,
    /// Whether anything would come of the voices' sends.
    is_sending: bool,
}

impl Scratch {
    fn new(setup: Setup) -> Self {
        let simd = Simd::detect();
        Self {
            setup,
            ramp_frames: RAMP.frames(setup.rate) as usize,
            simd,
            resampler: Resampler::new(simd),
            channels: Box::default(),
            is_sending: false,
        }
    }

    fn gains(&self, placement: &Placement, is_stereo: bool) -> [f32; 2 * MAX_CHANNELS] {
        let pan = self.setup.panner.gains(placement.direction, is_stereo);
        std::array::from_fn(|index| pan.as_flattened()[index] * placement.gain.0)
    }
}

pub(super) struct MixerVoice {
    reader: Reader,
    /// Frames until it begins, counted from the first that is not yet mixed.
    wait: usize,
    has_begun: bool,
    is_stereo: bool,
    speed: Ramp<1>,
    /// Frames of the source for each frame of output, at a speed of 1.
    ratio: f64,
    /// From each of its channels to each of the output's.
    gains: Ramp<{ 2 * MAX_CHANNELS }>,
    send: Ramp<1>,
    lowpass: Lowpass<2>,
    occlusion: OnePole,
    inputs: Inputs,
    /// Those that it crosses over to in its next block.
    next_inputs: Inputs,
    envelope: Envelope,
    is_starved: bool,
    /// Whether its last frames were sent.
    was_sending: Option<bool>,
    /// Whether nothing but its gains and its speed is at work, and its bus has two channels.
    is_plain: bool,
}

impl MixerVoice {
    /// `ahead` frames are mixed but not yet output. Also returns how many of those the voice has a
    /// part in, and by how many frames its onset has slipped.
    fn new(start: Start, clock: &Clock, ahead: usize, scratch: &Scratch) -> (Self, usize, Frames) {
        let Start {
            source,
            entry,
            placement,
            mut fader,
            is_beside_stream,
        } = start;
        let format = source.format();
        let ratio = format.rate.per_second() / clock.rate.per_second();
        let (delay, slip, played) = match entry {
            Entry::Onset { at, leader, .. } => {
                let slip = leader.map_or(0, |leader| -clock.frames_until(leader).min(0));
                (clock.frames_until(at) + slip, slip, None)
            }
            Entry::Midway { at, played } => (clock.frames_until(at), 0, Some(played)),
        };
        let step = step(placement.speed.0, ratio);
        let per_frame = step as f64 / ONE as f64;
        let is_midway = played.is_some() || delay < 0;
        let (delay, played) = match entry {
            // A voice in mid-sound joins after the frames that are mixed, where it would be by then.
            _ if is_midway => {
                let played = played.unwrap_or(0.0) + (ahead as i64 - delay) as f64 * per_frame;
                // On a whole frame, a voice at the output's rate needs no resampling.
                (
                    ahead,
                    (if step == ONE { played.round() } else { played }).max(0.0),
                )
            }
            // The resampler rings on past the other voice's end. For the sum to have no seam, it
            // must ring as long before this one's start.
            Entry::Onset {
                at, is_join: true, ..
            } if step != ONE && delay > 0 && fader.level() > 0.0 => {
                let early = (scratch.resampler.reach(per_frame) as f64 / per_frame)
                    .ceil()
                    .min(delay as f64);
                fader = fader.after(Seconds(-early / clock.rate.per_second()));
                (
                    delay as usize - early as usize,
                    (clock.rounding(at) - early) * per_frame,
                )
            }
            Entry::Onset { .. } | Entry::Midway { .. } => (delay as usize, 0.0),
        };
        let voice = Self {
            reader: Reader::new(source, played, !is_beside_stream),
            wait: delay.saturating_sub(ahead),
            has_begun: false,
            is_stereo: format.is_stereo,
            speed: Ramp::at([placement.speed.0]),
            ratio,
            gains: Ramp::at(scratch.gains(&placement, format.is_stereo)),
            send: Ramp::at([placement.send.0]),
            lowpass: Lowpass::new(placement.lowpass),
            occlusion: OnePole::new(placement.occlusion, clock.rate),
            inputs: placement.inputs,
            next_inputs: placement.inputs,
            envelope: Envelope::new(fader, is_midway),
            is_starved: false,
            was_sending: None,
            is_plain: false,
        };
        (voice, ahead.saturating_sub(delay), slip as Frames)
    }

    #[cfg(feature = "device")]
    fn change_rate(&mut self, from: Rate, to: Rate) {
        self.wait = from.time_of(self.wait as Frames).frames(to) as usize;
        self.ratio = self.reader.source.format().rate.per_second() / to.per_second();
    }

    fn place(&mut self, placement: &Placement, scratch: &Scratch) {
        let (frames, rate): (_, Rate) = (scratch.ramp_frames, scratch.setup.rate);
        self.speed.set_target([placement.speed.0], frames);
        self.gains
            .set_target(scratch.gains(placement, self.is_stereo), frames);
        self.send.set_target([placement.send.0], frames);
        self.lowpass.set_target(placement.lowpass, frames);
        self.occlusion.set_target(placement.occlusion, rate, frames);
        self.next_inputs = placement.inputs;
        self.is_plain &= !self.is_filtered() && self.inputs == self.next_inputs;
        if !self.has_begun {
            self.inputs = placement.inputs;
            self.speed.finish();
            self.gains.finish();
            self.send.finish();
            self.lowpass.settle();
            self.occlusion.forget();
        }
    }

    pub fn fade(&mut self, fading: Fading) {
        self.is_plain = false;
        self.envelope.fader.turn(fading);
        self.envelope.is_leaving |= !self.has_begun && matches!(fading, Fading::Out(_));
    }

    pub fn remove(&mut self) {
        (self.is_plain, self.envelope.is_leaving) = (false, true);
    }

    fn is_over(&self) -> bool {
        self.envelope.is_leaving && !self.has_begun
            || self.envelope.is_over()
            || self.reader.is_over() && !self.lowpass.is_ringing()
    }

    fn is_filtered(&self) -> bool {
        self.lowpass.is_on() || self.occlusion.is_on()
    }

    /// Adds its next frames, a block at most, to these of its nodes' inputs. Returns whether its
    /// source has just run dry.
    fn mix(&mut self, scratch: &mut Scratch, graph: &mut Graph, span: Range<usize>) -> bool {
        let frames = span.len();
        self.has_begun = true;
        let head = self.read_head(frames);
        // A source that is about to run dry fades out while it can. The voice keeps time.
        let needed = 2 * BLOCK as Frames * head.fastest(frames) / ONE + MAX_TAPS as Frames;
        let was_starved = self.is_starved;
        self.is_starved = self.reader.lacks(match was_starved {
            true => needed.max(RECOVERY),
            false => needed,
        });
        let [before, after] = match self.envelope.is_open() && !self.is_starved {
            true => [1.0; 2],
            false => self
                .envelope
                .advance(frames, scratch.setup.rate, self.is_starved),
        };
        let per_frame = 1.0 / frames as f32;
        let slope = |from: f32, to: f32| Slope {
            start: from * before,
            step: (to * after - from * before) * per_frame,
        };
        let [from, to] = self.gains.advance(frames);
        let gains: [_; 2 * MAX_CHANNELS] = std::array::from_fn(|at| slope(from[at], to[at]));
        // A reverb that wakes in mid-sound must not get a step.
        let was_sending = self.was_sending.replace(scratch.is_sending);
        let [[from], [to]] = self.send.advance(frames);
        let send = slope(
            from * f32::from(was_sending.unwrap_or(scratch.is_sending)),
            to * f32::from(scratch.is_sending),
        );

        if send.is_silent() && gains.iter().all(Slope::is_silent) {
            self.lowpass.forget();
            self.occlusion.forget();
        } else {
            let [first, second] = &mut *scratch.channels;
            let channels = &mut [&mut first.0[..frames], &mut second.0[..frames]]
                [..1 + usize::from(self.is_stereo)];
            for (channel, samples) in channels.iter_mut().enumerate() {
                scratch
                    .resampler
                    .fill(&mut self.reader, channel, head, samples);
            }
            self.lowpass
                .process(channels, scratch.setup.rate, 0, frames);
            let (simd, [old, new]) = (scratch.simd, [self.inputs, self.next_inputs]);
            for samples in channels.iter().filter(|_| !send.is_silent()) {
                add(simd, samples, &[send], graph, [old.send, new.send], &span);
            }
            self.occlusion.process(simd, channels);
            for (samples, gains) in channels.iter().zip(gains.chunks(MAX_CHANNELS)) {
                add(simd, samples, gains, graph, [old.bus, new.bus], &span);
            }
        }
        self.inputs = self.next_inputs;
        self.reader.move_to(head.after(frames));
        self.is_plain =
            self.envelope.is_open() && !self.is_filtered() && scratch.setup.channels() == 2;
        self.is_starved && !was_starved
    }

    #[inline]
    fn read_head(&mut self, frames: usize) -> ReadHead {
        let [[from], [to]] = self.speed.advance(frames);
        let first = step(from, self.ratio);
        ReadHead {
            position: self.reader.position,
            step: first,
            acceleration: match from == to {
                true => 0,
                false => (step(to, self.ratio) as i64 - first as i64) / frames as i64,
            },
        }
    }
}

/// Adds samples to each channel of a node, times its gain. If the nodes differ, they cross over from
/// the first to the second.
fn add(
    simd: Simd,
    samples: &[f32],
    gains: &[Slope],
    graph: &mut Graph,
    [old, new]: [NodeId; 2],
    span: &Range<usize>,
) {
    if old != new {
        for (node, from, to) in [(old, 1.0, 0.0), (new, 0.0, 1.0)] {
            let share = &mut [0.0; BLOCK][..samples.len()];
            simd.add(samples, Slope::between(from, to, samples.len()), share);
            add(simd, share, gains, graph, [node; 2], span);
        }
        return;
    }
    for (pair, gains) in graph.input(new, span).chunks_mut(2).zip(gains.chunks(2)) {
        match (pair, gains) {
            ([left, right], &[a, b]) => simd.pan(
                samples,
                [a, b],
                [&mut left.0[span.clone()], &mut right.0[span.clone()]],
            ),
            ([only, ..], &[gain, ..]) => simd.add(samples, gain, &mut only.0[span.clone()]),
            _ => {}
        }
    }
}

/// How far a position moves through the source with each frame of output.
fn step(speed: f32, ratio: f64) -> u64 {
    ((f64::from(speed) * ratio).min(MAX_STEP) * ONE as f64 + 0.5) as i64 as u64
}
