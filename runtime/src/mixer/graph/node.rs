//! A node: a sum of inputs, a chain of effects, fixed stages, and sends to other nodes.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;

use super::binaural::RINGING;
use super::chain::{Chain, ChainEdit};
use super::{Change, NodeId, WINDOW};
use crate::dsp::simd::Simd;
use crate::dsp::{BLOCK, Buffer, MAX_CHANNELS, Ramp, Slope, peak, tame};
use crate::effect::stage::Stage;
use crate::units::Gain;

/// Some frames of each channel. It has room for all, so it never allocates.
pub(in crate::mixer) type Channels<'a> = SmallVec<[&'a mut [f32]; MAX_CHANNELS]>;

pub(super) fn channels<'a>(
    buffers: &'a mut [Buffer<WINDOW>],
    frames: &Range<usize>,
) -> Channels<'a> {
    buffers
        .iter_mut()
        .map(|buffer| &mut buffer.0[frames.clone()])
        .collect()
}

/// What a node tells the engine.
#[derive(Default)]
pub(crate) struct Meter {
    /// Of its first two channels, after the gain of its first send. These are the bits of floats
    /// that are never negative, and so order as the floats do.
    peaks: [AtomicU32; 2],
    is_awake: AtomicBool,
    /// Set by the first tool that listens, and so never made on the audio thread.
    #[cfg(feature = "tools")]
    pub tap: std::sync::OnceLock<super::Tap>,
}

impl Meter {
    /// Since the last call. Peaks are measured only while a monitor lives.
    pub fn take_peaks(&self) -> [f32; 2] {
        self.peaks
            .each_ref()
            .map(|peak| f32::from_bits(peak.swap(0, Relaxed)))
    }

    pub fn is_awake(&self) -> bool {
        self.is_awake.load(Relaxed)
    }
}

/// Each channel goes to the same channel of another node.
pub(crate) struct Send {
    pub(super) to: NodeId,
    pub(super) gain: Ramp<1>,
    /// Over the present block.
    pub(super) slope: Slope,
}

impl Send {
    pub fn new(to: NodeId, gain: Gain) -> Self {
        Self {
            to,
            gain: Ramp::at([gain.0]),
            slope: Slope::default(),
        }
    }
}

/// New effects and sends for a node that may be sounding. The mixer hands it back with the old.
#[derive(Default)]
pub(crate) struct Rewiring {
    pub chain: Option<ChainEdit>,
    /// One to a node that it sends to already goes on as it is.
    pub sends: Option<Vec<Send>>,
}

pub(crate) struct Node {
    pub(super) input: Box<[Buffer<WINDOW>]>,
    /// Which of the window's two blocks hold anything. The node sleeps through one that does not.
    pub(super) has_input: [bool; 2],
    /// What the head's filters have given for the blocks after the window, and for how many.
    spill: Box<[[Buffer; 2]; RINGING - 1]>,
    pub(super) spilled: usize,
    /// Up to where in the window it has run.
    done: usize,
    /// Whether it has run in this block, and in this one or the last.
    has_run: bool,
    is_awake: bool,
    /// How many changes wait for their block.
    pub(super) deferred: usize,
    pub(super) chain: Chain,
    pub(super) stages: Vec<Box<dyn Stage>>,
    pub(super) sends: Vec<Send>,
    meter: Arc<Meter>,
    /// For the limiter: what its output is likely to be, whether that holds anything, and a bound on
    /// its peak.
    pub(super) forecast: Box<[Buffer<WINDOW>]>,
    pub(super) has_forecast: bool,
    pub(super) bound: f32,
}

impl Node {
    /// Its sends start at a gain of 1.
    pub fn new(channels: usize, stages: Vec<Box<dyn Stage>>, sends: &[NodeId]) -> Box<Self> {
        let buffers = || vec![Buffer::default(); channels.min(MAX_CHANNELS)].into();
        let send = |&to| Send::new(to, Gain(1.0));
        Box::new(Self {
            input: buffers(),
            has_input: [false; 2],
            spill: Box::default(),
            spilled: 0,
            done: 0,
            has_run: false,
            is_awake: false,
            deferred: 0,
            chain: Chain::default(),
            stages,
            sends: sends.iter().map(send).collect(),
            meter: Arc::default(),
            forecast: buffers(),
            has_forecast: false,
            bound: 0.0,
        })
    }

    pub fn meter(&self) -> &Arc<Meter> {
        &self.meter
    }

    pub(super) fn is_asleep(&self) -> bool {
        !self.is_awake && self.has_input == [false; 2]
    }

    pub(super) fn is_ringing(&self) -> bool {
        self.is_awake
            && (self.chain.is_ringing() || self.stages.iter().any(|stage| stage.is_ringing()))
    }

    /// Makes one of the window's blocks ready to be added to.
    #[inline]
    pub(super) fn input_block(&mut self, block: usize) -> &mut [Buffer<WINDOW>] {
        if !std::mem::replace(&mut self.has_input[block], true) {
            self.input
                .iter_mut()
                .for_each(|buffer| buffer.0[block * BLOCK..][..BLOCK].fill(0.0));
        }
        &mut self.input
    }

    /// Adds to the front pair, from the start of one of the window's blocks, and on past its end.
    pub(super) fn hear(&mut self, first: usize, ears: [&[f32]; 2]) {
        for (side, ear) in ears.into_iter().enumerate() {
            for (block, samples) in (first..).zip(ear.chunks(BLOCK)) {
                let sums = match block.checked_sub(2) {
                    None => &mut self.input_block(block)[side].0[block * BLOCK..],
                    Some(later) => {
                        self.spilled = self.spilled.max(later + 1);
                        &mut self.spill[later][side].0[..]
                    }
                };
                (sums.iter_mut().zip(samples)).for_each(|(sum, sample)| *sum += sample);
            }
        }
    }

    /// The parts of these frames that hold anything.
    pub(super) fn filled(
        &self,
        frames: &Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        let parts = [
            frames.start..frames.end.min(BLOCK),
            frames.start.max(BLOCK)..frames.end,
        ];
        let parts = parts.into_iter().zip(self.has_input);
        parts.filter_map(|(part, has_input)| (has_input && !part.is_empty()).then_some(part))
    }

    pub(super) fn input_peak(&self, frames: &Range<usize>) -> f32 {
        let simd = Simd::detect();
        let peaks = self.filled(frames).flat_map(|part| {
            self.input
                .iter()
                .map(move |buffer| simd.peak(&buffer.0[part.clone()]))
        });
        peaks.fold(0.0, f32::max)
    }

    /// The newer block becomes the older. What lies before `cursor` has been output.
    pub(super) fn slide(&mut self, cursor: usize) {
        if self.has_input[1] {
            self.input
                .iter_mut()
                .for_each(|buffer| buffer.0.copy_within(cursor.., cursor - BLOCK));
        }
        self.has_input = [self.has_input[1], false];
        self.done = self.done.saturating_sub(BLOCK);
        if self.spilled > 0 {
            let [left, right] = std::mem::take(&mut self.spill[0]);
            self.spill.rotate_left(1);
            self.spilled -= 1;
            self.hear(1, [&left.0, &right.0]);
        }
    }

    /// Before any node runs in a block: falls asleep, or stays awake for a tail.
    pub(super) fn begin_block(&mut self, block: usize) {
        if self.is_ringing() {
            self.input_block(block);
        }
        if !std::mem::take(&mut self.has_run) && std::mem::take(&mut self.is_awake) {
            self.meter.is_awake.store(false, Relaxed);
            self.settle();
        }
    }

    pub(super) fn rewire(&mut self, rewiring: &mut Rewiring) {
        if let Some(sends) = &mut rewiring.sends {
            for send in sends.iter_mut() {
                if let Some(old) = self.sends.iter().find(|old| old.to == send.to) {
                    (send.gain, send.slope) = (old.gain, old.slope);
                }
            }
            std::mem::swap(&mut self.sends, sends);
        }
        if let Some(edit) = &mut rewiring.chain {
            self.chain.edit(edit);
        }
        if self.is_asleep() {
            self.settle();
        }
    }

    pub(super) fn apply(&mut self, change: Change, ramp_frames: usize) {
        match change {
            Change::Gain { to, gain } => {
                if let Some(send) = self.sends.iter_mut().find(|send| send.to == to) {
                    send.gain.set_target([gain.0], ramp_frames);
                }
            }
            Change::Stage { param, value } => self
                .stages
                .iter_mut()
                .for_each(|stage| stage.set(param, value)),
            Change::Insert { id, key, value } => {
                if let Some(insert) = self.chain.get(id) {
                    insert.set(key.into(), value);
                }
            }
        }
        if self.is_asleep() {
            self.settle();
        }
    }

    fn settle(&mut self) {
        self.sends.iter_mut().for_each(|send| send.gain.finish());
        self.stages.iter_mut().for_each(|stage| stage.settle());
        self.chain.settle();
    }

    /// Runs it up to `end`, and returns the frames that it has done. One that wakes within a block does
    /// all of that, so effects always get whole blocks. `key` gives the input of another node, if that has any.
    pub(super) fn run<'a>(
        &mut self,
        (block, end): (usize, usize),
        key: impl Fn(NodeId) -> &'a [Buffer<WINDOW>],
        is_metered: bool,
    ) -> Range<usize> {
        let frames = std::mem::replace(&mut self.done, end).max(block * BLOCK)..end;
        let at = frames.start - block * BLOCK;
        if at == 0 {
            (self.has_run, self.is_awake) = (true, true);
            self.meter.is_awake.store(true, Relaxed);
            self.chain.arrange();
            for send in &mut self.sends {
                let [[from], [to]] = send.gain.advance(BLOCK);
                send.slope = Slope::between(from, to, BLOCK);
            }
        }
        let mut channels = channels(&mut self.input, &frames);
        for insert in &mut self.chain.inserts {
            let key = insert.key.map_or(&[][..], &key).iter();
            let key: SmallVec<[_; MAX_CHANNELS]> =
                key.map(|buffer| &buffer.0[frames.clone()]).collect();
            insert.process(&mut channels, at, &key, &mut self.chain.dry);
        }
        // Sends may add gain from bus to bus without end.
        if self.sends.len() > 1 {
            channels.iter_mut().for_each(|channel| _ = tame(channel));
        }
        (self.stages.iter_mut()).for_each(|stage| stage.process(&mut channels, at));
        if let Some(send) = self.sends.first().filter(|_| is_metered) {
            let gain = send.slope.start.max(send.gain.value()[0]);
            for (meter, channel) in self.meter.peaks.iter().zip(&channels) {
                meter.fetch_max((peak(channel) * gain).abs().to_bits(), Relaxed);
            }
            #[cfg(feature = "tools")]
            {
                self.chain.inserts.iter().for_each(|insert| insert.meter());
                (self.meter.tap.get()).inspect(|tap| tap.write(&channels, send.slope, at));
            }
        }
        frames
    }
}
