//! One effect in a bus's chain, with all that any effect needs: its mix, its fades, and its tail.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{NodeId, WINDOW};
use crate::dsp::simd::Simd;
use crate::dsp::{BLOCK, Buffer, Glide, MAX_CHANNELS, tame};
use crate::effect::{Setup, Unit};
use crate::units::Seconds;

/// Of its coming and going, and of its mix.
const FADE: Seconds = Seconds(0.02);
/// −100 dB: a tail below this has ended.
const QUIET: f32 = 1e-5;

/// What an insert tells the engine, which also sees by the count whether it is still there.
#[derive(Default)]
pub(crate) struct InsertState {
    /// Whether it has faded out for good, and waits to be taken back.
    pub is_spent: AtomicBool,
    /// The bits of the most decibels that it has taken off since the last look, while a monitor lives.
    #[cfg(feature = "tools")]
    pub reduction: std::sync::atomic::AtomicU32,
}

pub(crate) struct Insert {
    pub(super) id: u32,
    /// Its place in the chain that is wanted. None if it is to go.
    pub(super) rank: Option<usize>,
    /// The node whose input is its sidechain.
    pub(super) key: Option<NodeId>,
    unit: Box<dyn Unit>,
    /// The first is `mix`, and the rest are the unit's.
    keys: Arc<[Arc<str>]>,
    mix: Glide,
    /// How far it is in the chain. Its input fades too, or a delay would repeat the step.
    presence: Glide,
    is_running: bool,
    rate: f32,
    /// Whether it has had sound in this block, and the frames from its last sound to that.
    has_sound: bool,
    quiet_for: usize,
    /// Stands in for the output of a unit that has failed, since a cut would click.
    last: [f32; MAX_CHANNELS],
    state: Arc<InsertState>,
}

impl Insert {
    pub fn new(
        id: u32,
        unit: Box<dyn Unit>,
        keys: Arc<[Arc<str>]>,
        key: Option<NodeId>,
        setup: &Setup,
    ) -> Box<Self> {
        let glide = Glide::new(0.0, FADE.frames(setup.rate) as usize);
        Box::new(Self {
            id,
            rank: None,
            key,
            unit,
            keys,
            mix: glide,
            presence: glide,
            is_running: false,
            rate: setup.rate() as f32,
            has_sound: false,
            quiet_for: usize::MAX,
            last: [0.0; MAX_CHANNELS],
            state: Arc::default(),
        })
    }

    pub fn state(&self) -> &Arc<InsertState> {
        &self.state
    }

    #[cfg(feature = "tools")]
    pub(super) fn meter(&self) {
        let reduction = self.unit.reduction_db() * f32::from(self.is_running);
        (self.state.reduction).fetch_max(reduction.abs().to_bits(), Relaxed);
    }

    /// `key` is an index into its keys.
    pub fn set(&mut self, key: usize, value: f32) {
        match self.keys.get(key) {
            Some(_) if key == 0 => self.mix.set(value),
            Some(name) => self.unit.set(name, value),
            None => {}
        }
    }

    pub fn settle(&mut self) {
        self.mix.finish();
        self.presence.finish();
        self.unit.settle();
    }

    pub(super) fn is_absent(&self) -> bool {
        self.presence.is_at(0.0)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.is_absent() && (self.rank.is_none() || self.unit.has_failed())
    }

    pub(super) fn is_fading(&self) -> bool {
        !self.presence.is_still()
    }

    pub(super) fn set_present(&mut self, is_present: bool) {
        self.presence
            .set((is_present && !self.unit.has_failed()).into());
        self.state.is_spent.store(self.is_spent(), Relaxed);
    }

    pub(super) fn is_ringing(&self) -> bool {
        let has_tail = || (self.quiet_for as f32) < self.unit.tail() * self.rate;
        !self.is_spent() && (self.has_sound || has_tail())
    }

    /// As for a [`Stage`](crate::effect::stage::Stage). `dry` is room to work in.
    pub(super) fn process(
        &mut self,
        channels: &mut [&mut [f32]],
        at: usize,
        key: &[&[f32]],
        dry: &mut [Buffer<WINDOW>],
    ) {
        // It runs whole blocks, however they are split.
        if at == 0 {
            self.is_running = !self.is_absent();
        }
        if self.is_running {
            Simd::detect().widely(
                #[inline(always)]
                || self.run(channels, at, key, dry),
            );
        }
    }

    #[inline(always)]
    fn run(
        &mut self,
        channels: &mut [&mut [f32]],
        at: usize,
        key: &[&[f32]],
        dry: &mut [Buffer<WINDOW>],
    ) {
        let frames = channels.first().map_or(0, |channel| channel.len());
        let is_all_wet = self.presence.is_at(1.0) && self.mix.is_at(1.0);
        let (mut presence, mut shares) = ([0.0; BLOCK], [0.0; BLOCK]);
        let (presence, shares) = (&mut presence[..frames], &mut shares[..frames]);
        let is_fading = !self.presence.is_at(1.0);
        for (channel, dry) in channels.iter_mut().zip(&mut *dry) {
            self.has_sound |= tame(channel) > 0.0;
            dry.0[..frames].copy_from_slice(channel);
        }
        if is_fading {
            self.presence.fill(presence);
            ease(presence);
            for channel in channels.iter_mut() {
                (channel.iter_mut().zip(&*presence))
                    .for_each(|(sample, presence)| *sample *= presence);
            }
        }
        self.unit.listen(key, frames);
        self.unit.process(channels);

        let (has_failed, feeds_back) = (self.unit.has_failed(), self.unit.feeds_back());
        for (channel, last) in channels.iter_mut().zip(&mut self.last) {
            if has_failed {
                channel.fill(*last);
            }
            self.has_sound |= tame(channel) > QUIET && feeds_back;
            *last = channel.last().copied().unwrap_or(*last);
        }
        if has_failed && !is_fading {
            self.presence.set(0.0);
            self.presence.fill(presence);
            ease(presence);
        }
        if !is_all_wet || has_failed {
            self.mix.fill(shares);
            if is_fading || has_failed {
                (shares.iter_mut().zip(&*presence))
                    .for_each(|(share, presence)| *share *= presence);
            }
            blend(channels, dry, shares);
        }
        if at + frames == BLOCK {
            let has_sound = std::mem::take(&mut self.has_sound);
            self.quiet_for = if has_sound {
                0
            } else {
                self.quiet_for.saturating_add(BLOCK)
            };
            if has_failed {
                self.set_present(false);
            }
        }
    }

    /// About the most by which [`Self::preview`] raises a peak.
    pub(super) fn boost(&self) -> f32 {
        self.unit.boost().max(1.0)
    }

    pub(super) fn preview(&self, channels: &mut [&mut [f32]], dry: &mut [Buffer<WINDOW>]) {
        let share = self.presence.value() * self.mix.value();
        if share > 0.0 {
            for (channel, dry) in channels.iter_mut().zip(&mut *dry) {
                tame(channel);
                dry.0[..channel.len()].copy_from_slice(channel);
            }
            self.unit.preview(channels);
            channels.iter_mut().for_each(|channel| _ = tame(channel));
            blend(channels, dry, &[share; WINDOW]);
        }
    }
}

#[inline(always)]
fn blend(channels: &mut [&mut [f32]], dry: &[Buffer<WINDOW>], shares: &[f32]) {
    for (channel, dry) in channels.iter_mut().zip(dry) {
        for ((sample, dry), share) in channel.iter_mut().zip(&dry.0).zip(shares) {
            *sample = dry * (1.0 - share) + *sample * share;
        }
    }
}

/// A save may start many fades at once, and the corners of straight ones would add up.
#[inline(always)]
fn ease(fade: &mut [f32]) {
    fade.iter_mut()
        .for_each(|x| *x = x.powi(2) * (3.0 - 2.0 * *x));
}
