//! All the mixer's voices, each in its slot.

use std::sync::atomic::Ordering;

use rtrb::Producer;

use super::batch::Batch;
use super::start::{Placement, Slot, Start};
use super::{MixerVoice, Scratch};
use crate::dsp::BLOCK;
use crate::effect::Setup;
use crate::mixer::Gauges;
use crate::mixer::clock::Clock;
use crate::mixer::graph::{Graph, WINDOW};
use crate::mixer::source::Source;
use crate::units::Seconds;

/// Space for voices. Only the engine makes or frees one.
pub(crate) struct Slots(Vec<Option<MixerVoice>>);

impl Slots {
    pub fn new(count: usize) -> Self {
        Self(std::iter::repeat_with(|| None).take(count).collect())
    }
}

/// A voice that has ended, with the memory that the audio thread must not free.
pub(in crate::mixer) struct Ended(pub Slot, pub Box<dyn Source>);

pub(in crate::mixer) struct Pool {
    slots: Slots,
    playing: usize,
    scratch: Scratch,
}

impl Pool {
    pub fn new(setup: Setup) -> Self {
        Self {
            slots: Slots::new(0),
            playing: 0,
            scratch: Scratch::new(setup),
        }
    }

    pub fn playing(&self) -> usize {
        self.playing
    }

    /// Allocates, so not for the audio thread.
    #[cfg(feature = "device")]
    pub fn set_rate(&mut self, rate: crate::units::Rate) {
        let setup = self.scratch.setup;
        self.slots
            .0
            .iter_mut()
            .flatten()
            .for_each(|voice| voice.change_rate(setup.rate, rate));
        self.scratch = Scratch::new(Setup { rate, ..setup });
    }

    /// Moves the voices to more space, and returns the old.
    pub fn grow(&mut self, mut more: Slots) -> Slots {
        more.0
            .iter_mut()
            .zip(&mut self.slots.0)
            .for_each(|(new, old)| *new = old.take());
        std::mem::replace(&mut self.slots, more)
    }

    /// `ahead` frames are in the nodes' inputs, and have not been through the graph. The voice is
    /// added to those too, so it begins on its very frame. Returns how much its onset has slipped.
    pub fn start(
        &mut self,
        slot: Slot,
        start: Start,
        clock: &Clock,
        ahead: usize,
        graph: &mut Graph,
    ) -> Seconds {
        self.scratch.is_sending = graph.takes_sends();
        let (mut voice, late, slip) = MixerVoice::new(start, clock, ahead, &self.scratch);
        for from in (WINDOW - late..WINDOW).step_by(BLOCK) {
            voice.mix(&mut self.scratch, graph, from..WINDOW.min(from + BLOCK));
        }
        self.slots.0[slot.0 as usize] = Some(voice);
        self.playing += 1;
        clock.rate.time_of(slip)
    }

    /// None if a message has crossed the news that its voice has ended.
    pub fn get(&mut self, slot: Slot) -> Option<&mut MixerVoice> {
        self.slots.0[slot.0 as usize].as_mut()
    }

    pub fn place(&mut self, slot: Slot, placement: &Placement) {
        if let Some(voice) = &mut self.slots.0[slot.0 as usize] {
            voice.place(placement, &self.scratch);
        }
    }

    pub fn remove_all(&mut self) {
        self.slots
            .0
            .iter_mut()
            .flatten()
            .for_each(MixerVoice::remove);
    }

    /// Adds every voice's next block to its nodes.
    pub fn mix_block(
        &mut self,
        graph: &mut Graph,
        replies: &mut Producer<impl From<Ended>>,
        gauges: &Gauges,
    ) {
        let scratch = &mut self.scratch;
        scratch.is_sending = graph.takes_sends();
        let mut batch = Batch::new(scratch.simd);
        let playing = (0..)
            .zip(&mut self.slots.0)
            .filter(|(_, slot)| slot.is_some());
        let mut playing = playing.take(self.playing).peekable();
        while let Some((index, slot)) = playing.next() {
            if !slot
                .as_ref()
                .is_some_and(|voice| voice.has_fast_path(scratch))
            {
                let has_ended = mix_slowly(Slot(index), slot, scratch, graph, replies, gauges);
                self.playing -= usize::from(has_ended);
            } else if let Some(voice) = slot {
                let next = playing.peek().and_then(|(_, next)| next.as_ref());
                voice.mix_fast(next, scratch, graph, &mut batch);
            }
        }
        batch.flush(graph);
    }
}

/// The general path. Returns whether the voice has ended.
#[inline(never)]
fn mix_slowly(
    index: Slot,
    slot: &mut Option<MixerVoice>,
    scratch: &mut Scratch,
    graph: &mut Graph,
    replies: &mut Producer<impl From<Ended>>,
    gauges: &Gauges,
) -> bool {
    let Some(voice) = slot else { return false };
    let from = voice.wait.min(BLOCK);
    voice.wait -= from;
    if from < BLOCK && !voice.is_over() && voice.mix(scratch, graph, BLOCK + from..WINDOW) {
        gauges.dry_streams.fetch_add(1, Ordering::Relaxed);
    }
    // With no room to hand its memory back, the voice stays, silent, until there is.
    let Some(voice) = slot.take_if(|voice| voice.is_over() && !replies.is_full()) else {
        return false;
    };
    let _ = replies.push(Ended(index, voice.reader.into_source()).into());
    true
}
