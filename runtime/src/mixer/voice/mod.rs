//! One voice in the mixer: resampled, filtered, faded and panned.

mod batch;
mod envelope;
mod fast_path;
mod feed;
mod filter_bank;
mod pool;
mod reader;
mod resampler;
mod sends;
mod start;

use std::ops::Range;

use envelope::Envelope;
use feed::Feed;
use filter_bank::FilterBank;
pub(crate) use pool::Slots;
pub(super) use pool::{Ended, Pool};
use reader::{Channel, Reader};
use resampler::Resampler;
use sends::{Lane, Sends};
pub(crate) use start::{Entry, Inputs, Placement, SendGains, Slot, Start};

use super::clock::Clock;
use super::graph::Graph;
use super::source::Edge;
use crate::dsp::prefilter::{MAX_REACH, MAX_STEP, Prefilters};
use crate::dsp::simd::{FilterLanes, ONE, ReadHead, Simd};
use crate::dsp::{BLOCK, Buffer, Fading, MAX_CHANNELS, Ramp, VoiceFilter};
use crate::effect::Setup;
use crate::spatial::{Aim, Gains};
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
    samples: Box<Buffer>,
    lanes: Box<[FilterLanes; filter_bank::GROUPS]>,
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
            samples: Box::default(),
            lanes: Box::default(),
            is_sending: false,
        }
    }

    #[inline]
    fn gains(&self, placement: &Placement, is_stereo: bool) -> Gains {
        (placement.pan).gains(placement.gain, is_stereo, self.setup.speakers)
    }
}

/// What has become of a voice in a block.
struct Mixed {
    has_run_dry: bool,
    /// It is, unless its filter rings on.
    may_be_over: bool,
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
    /// What its source has last asked for.
    drift: f64,
    /// What the three come to now.
    step: u64,
    /// From each of its channels to each of the output's.
    gains: [Ramp<MAX_CHANNELS>; 2],
    /// Of each of its channels, through the head; and whether either is anything.
    aims: [Ramp<4>; 2],
    is_aimed: bool,
    /// To the zone's reverb.
    send: Ramp<1>,
    /// How many other buses it sends to.
    sends: u8,
    filter: VoiceFilter,
    inputs: Inputs,
    /// Those that it crosses over to in its next block.
    next_inputs: Inputs,
    envelope: Envelope,
    is_starved: bool,
    /// Whether it is a piece of music.
    is_track: bool,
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
            sends: _,
            mut fader,
            may_use_stored_knots,
        } = start;
        let (format, is_track) = (source.format(), source.played(0).is_some());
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
            Entry::Onset { at, .. } if is_track && fader.level() > 0.0 => {
                let (early, played) = join(at, delay as usize, step, format.rate, clock);
                fader = fader.after(Seconds(-(early as f64) / clock.rate.per_second()));
                (delay as usize - early, played)
            }
            Entry::Onset { .. } | Entry::Midway { .. } => (delay as usize, 0.0),
        };
        let aims = placement.pan.aims(placement.gain, format.is_stereo);
        let voice = Self {
            reader: Reader::new(source, played, may_use_stored_knots),
            wait: delay.saturating_sub(ahead),
            has_begun: false,
            is_stereo: format.is_stereo,
            speed: Ramp::at([placement.speed.0]),
            ratio,
            drift: 1.0,
            step,
            gains: scratch.gains(&placement, format.is_stereo).map(Ramp::at),
            aims: aims.unwrap_or_default().map(Ramp::at),
            is_aimed: aims.is_some(),
            send: Ramp::at([placement.send.0]),
            sends: 0,
            filter: VoiceFilter::new(placement.cutoffs(), clock.rate),
            inputs: placement.inputs,
            next_inputs: placement.inputs,
            envelope: Envelope::new(fader, placement.pace, is_midway),
            is_starved: false,
            is_track,
            was_sending: None,
            is_plain: false,
        };
        (voice, ahead.saturating_sub(delay), slip as Frames)
    }

    #[cfg(feature = "card")]
    fn change_rate(&mut self, from: Rate, to: Rate) {
        self.wait = from.time_of(self.wait as Frames).frames(to) as usize;
        self.ratio = self.reader.rate.per_second() / to.per_second();
        self.step = step(self.speed.value()[0], self.ratio);
        self.filter.change_rate(to);
    }

    fn place(&mut self, placement: &Placement, scratch: &Scratch) {
        let (frames, rate): (_, Rate) = (scratch.ramp_frames, scratch.setup.rate);
        self.speed.set_target([placement.speed.0], frames);
        let [first, second] = &scratch.gains(placement, self.is_stereo);
        self.gains[0].set_target(*first, frames);
        if self.is_stereo {
            self.gains[1].set_target(*second, frames);
        }
        let aims = placement.pan.aims(placement.gain, self.is_stereo);
        if aims.is_some() || self.is_aimed {
            self.aim(aims, frames);
        }
        self.send.set_target([placement.send.0], frames);
        self.filter.set_target(placement.cutoffs(), rate, frames);
        (self.next_inputs, self.envelope.pace) = (placement.inputs, placement.pace);
        self.is_plain &= !self.filter.is_on() && self.inputs == self.next_inputs;
        if !self.has_begun {
            self.inputs = placement.inputs;
            self.speed.finish();
            self.step = step(placement.speed.0, self.ratio);
            self.gains.iter_mut().for_each(Ramp::finish);
            self.send.finish();
            self.filter.forget();
        }
    }

    fn aim(&mut self, aims: Option<[Aim; 2]>, frames: usize) {
        for (ramp, aim) in self.aims.iter_mut().zip(aims.unwrap_or_default()) {
            ramp.set_target(aim, frames);
            if !self.has_begun {
                ramp.finish();
            }
        }
        (self.is_aimed, self.is_plain) = (true, false);
    }

    fn send(&mut self, sends: &mut Sends, gains: &SendGains, scratch: &Scratch) {
        sends.set(gains, self.has_begun.then_some(scratch.ramp_frames));
        self.sends = sends.count();
    }

    #[inline(always)]
    fn advance_sends<'a>(&mut self, sends: &'a mut Sends, frames: usize) -> &'a [Lane] {
        let lanes = if self.sends > 0 {
            sends.advance(frames)
        } else {
            &[]
        };
        self.sends = lanes.len() as u8;
        lanes
    }

    pub fn fade(&mut self, fading: Fading) {
        self.is_plain = false;
        self.envelope.fader.turn(fading);
        self.envelope.is_leaving |= !self.has_begun && matches!(fading, Fading::Out(_));
    }

    /// `ahead` frames are mixed, and it cannot begin before their end.
    pub fn move_onset(&mut self, at: Seconds, clock: &Clock, ahead: usize) {
        if !self.has_begun {
            self.wait = (clock.frames_until(at) - ahead as i64).max(0) as usize;
            if self.is_track && self.envelope.fader.level() > 0.0 {
                let (early, played) = join(at, self.wait, self.step, self.reader.rate, clock);
                self.wait -= early;
                self.reader.begin_at(played);
            }
        }
    }

    pub fn cut(&mut self, fall: Option<Edge>) {
        self.reader.source.cut(fall);
    }

    pub fn set(&mut self, param: &str, value: f32) {
        self.reader.source.set(param, value);
    }

    pub fn remove(&mut self) {
        (self.is_plain, self.envelope.is_leaving) = (false, true);
    }

    fn is_over(&self) -> bool {
        self.envelope.is_leaving && !self.has_begun
            || self.envelope.is_over()
            || self.reader.is_over(self.step) && !self.filter.is_ringing()
    }

    /// [`Self::mix`] for its first frames, which may be less than a block.
    #[inline(never)]
    fn mix_first<'a>(
        &'a mut self,
        sends: &'a mut Sends,
        scratch: &mut Scratch,
        graph: &mut Graph,
        bank: &mut FilterBank<'a>,
        span: Range<usize>,
    ) -> Mixed {
        self.mix(sends, scratch, graph, bank, span)
    }

    /// Adds its next frames to these of its nodes' inputs, which end where a block does. A filtered
    /// voice is added when the bank is flushed. Inlined, so that a whole block's length is a constant.
    #[inline(always)]
    fn mix<'a>(
        &'a mut self,
        sends: &'a mut Sends,
        scratch: &mut Scratch,
        graph: &mut Graph,
        bank: &mut FilterBank<'a>,
        span: Range<usize>,
    ) -> Mixed {
        let (frames, rate) = (span.len(), scratch.setup.rate);
        let drift = self.reader.drift();
        let (has_begun, head) = (
            std::mem::replace(&mut self.has_begun, true),
            self.read_head(frames, drift),
        );
        let last = self.reader.tune(head, frames).filter(|_| has_begun);
        let has_run_dry = self.check_supply(head.fastest(frames));
        let levels = match self.envelope.is_open() && !self.is_starved {
            true => [1.0; 2],
            false => self.envelope.advance(frames, rate, self.is_starved),
        };
        // A reverb that wakes in mid-sound must not get a step.
        let was_sending = self.was_sending.replace(scratch.is_sending);
        let [[from], [to]] = self.send.advance(frames);
        let send = [
            from * levels[0] * f32::from(was_sending.unwrap_or(scratch.is_sending)),
            to * levels[1] * f32::from(scratch.is_sending),
        ];
        let inputs = [
            std::mem::replace(&mut self.inputs, self.next_inputs),
            self.inputs,
        ];
        self.is_aimed = self.is_aimed && !self.aims.iter().all(|aim| aim.is_at([0.0; 4]));
        let has_no_gain = !self.is_aimed
            && self
                .gains
                .iter()
                .all(|gains| gains.is_at([0.0; MAX_CHANNELS]));
        let is_silent = levels == [0.0; 2] || send == [0.0; 2] && has_no_gain;
        let (channels, share) = self.channels();
        self.filter.set_merged(channels == [Channel::Mean]);
        if is_silent {
            self.filter.forget();
        }
        let tunings = self
            .filter
            .is_on()
            .then(|| self.filter.advance(frames, rate));
        self.is_plain = self.envelope.is_open()
            && !self.filter.is_on()
            && !self.is_aimed
            && scratch.setup.channels() == 2;

        let sends = self.advance_sends(sends, frames);
        let parts = self
            .gains
            .iter_mut()
            .zip(&mut self.aims)
            .zip(&mut self.filter.states);
        for (&channel, ((gains, aim), state)) in channels.iter().zip(parts) {
            let feed = Feed {
                span: span.clone(),
                gains: gains.advance(frames),
                aims: self.is_aimed.then(|| aim.advance(frames)),
                levels: levels.map(|level| level * share),
                send: send.map(|send| send * share),
                inputs,
                sends,
            };
            if is_silent {
                continue;
            }
            let samples = match tunings.as_ref().map(|tunings| bank.free_lane(tunings)) {
                Some((group, lane)) => &mut scratch.lanes[group].samples[lane].0,
                None => &mut scratch.samples.0,
            };
            let out = (&mut *samples, BLOCK - frames);
            scratch
                .resampler
                .fill(&mut self.reader, channel, (head, last), out);
            match &tunings {
                Some(tunings) => bank.push((tunings, state), feed, scratch, graph),
                None => feed.add(scratch.simd, [samples, samples], graph),
            }
        }
        if channels == [Channel::Mean] {
            (self.gains[1], self.aims[1]) = (self.gains[0], self.aims[0]);
        }
        self.reader.advance(head, frames);
        Mixed {
            has_run_dry,
            may_be_over: self.envelope.is_over() || self.reader.is_over(self.step),
        }
    }

    /// What it reads, and how many of its channels each of those stands for. A stereo sound that is
    /// heard from one point, as most positioned ones are, costs no more than a mono one.
    #[inline]
    fn channels(&self) -> (&'static [Channel], f32) {
        match self.is_stereo {
            false => (&[Channel::Own(0)], 1.0),
            true if self.gains[0] == self.gains[1]
                && (!self.is_aimed || self.aims[0] == self.aims[1]) =>
            {
                (&[Channel::Mean], 2.0)
            }
            true => (&[Channel::Own(0), Channel::Own(1)], 1.0),
        }
    }

    /// A source that is about to run dry fades out while it can, and the voice keeps time. Returns
    /// whether that begins now.
    fn check_supply(&mut self, step: u64) -> bool {
        let needed = 2 * BLOCK as Frames * step / ONE + MAX_REACH as Frames;
        let was_starved = self.is_starved;
        self.is_starved = self.reader.lacks(match was_starved {
            true => needed.max(RECOVERY),
            false => needed,
        });
        self.is_starved && !was_starved
    }

    #[inline(always)]
    fn read_head(&mut self, frames: usize, drift: f64) -> ReadHead {
        let mut head = ReadHead {
            position: self.reader.position,
            step: self.step,
            acceleration: 0,
        };
        if !self.speed.is_still() || drift != self.drift {
            let [_, [speed]] = self.speed.advance(frames);
            (self.step, self.drift) = (step(speed, self.ratio * drift), drift);
            // The kernels go on to a whole eight, and must stay between the two steps.
            head.acceleration =
                (self.step as i64 - head.step as i64) / frames.next_multiple_of(8) as i64;
        }
        head
    }
}

/// The resampler rings on past the end of the piece before. For the sum to have no seam, it must ring as
/// long before this one's start, which may lie between two frames. Returns how many frames early it
/// begins, of the `room` that there is, and where in its source.
fn join(at: Seconds, room: usize, step: u64, file: Rate, clock: &Clock) -> (usize, f64) {
    if step == ONE || room == 0 {
        return (0, 0.0);
    }
    let per_frame = step as f64 / ONE as f64;
    let reach = Prefilters::get().for_step(per_frame, file).reach();
    let early = (reach as f64 / per_frame).ceil().min(room as f64);
    (early as usize, (clock.rounding(at) - early) * per_frame)
}

/// How far a position moves through the source with each frame of output.
fn step(speed: f32, ratio: f64) -> u64 {
    ((f64::from(speed) * ratio).min(MAX_STEP) * ONE as f64 + 0.5) as i64 as u64
}
