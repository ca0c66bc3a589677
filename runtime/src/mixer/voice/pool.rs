//! All the mixer's voices, each in its slot.

use std::sync::atomic::Ordering;

use rtrb::Producer;

use super::batch::Batch;
use super::filter_bank::FilterBank;
use super::sends::Sends;
use super::start::{Placement, SendGains, Slot, Start};
use super::{MixerVoice, Scratch};
use crate::dsp::BLOCK;
use crate::effect::Setup;
use crate::mixer::Gauges;
use crate::mixer::clock::Clock;
use crate::mixer::graph::{Graph, WINDOW};
use crate::mixer::source::Source;
use crate::sys::prefetch::prefetch;
use crate::units::Seconds;

/// Space for voices. Only the engine makes or frees one.
pub(crate) struct Slots {
    voices: Vec<Option<MixerVoice>>,
    sends: Vec<Sends>,
    /// Those that may have ended in this block. It has room for all.
    ending: Vec<Slot>,
    /// The pieces of music whose speed is changing. It has room for all.
    moving: Vec<Slot>,
}

impl Slots {
    pub fn new(count: usize) -> Self {
        Self {
            voices: std::iter::repeat_with(|| None).take(count).collect(),
            sends: vec![Sends::none(); count],
            ending: Vec::with_capacity(count),
            moving: Vec::with_capacity(count),
        }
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
    #[cfg(feature = "card")]
    pub fn set_output(&mut self, setup: Setup) {
        let before = self.scratch.setup.rate;
        self.slots
            .voices
            .iter_mut()
            .flatten()
            .for_each(|voice| voice.change_rate(before, setup.rate));
        self.scratch = Scratch::new(setup);
    }

    /// Moves the voices to more space, and returns the old.
    pub fn grow(&mut self, mut more: Slots) -> Slots {
        more.voices
            .iter_mut()
            .zip(&mut self.slots.voices)
            .for_each(|(new, old)| *new = old.take());
        more.sends[..self.slots.sends.len()].clone_from_slice(&self.slots.sends);
        more.moving.append(&mut self.slots.moving);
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
        let (sends, gains) = (&mut self.slots.sends[slot.0 as usize], start.sends);
        let (mut voice, late, slip) = MixerVoice::new(start, clock, ahead, &self.scratch);
        voice.send(sends, &gains, &self.scratch);
        let mut from = WINDOW - late;
        while from < WINDOW {
            let (mut bank, end) = (FilterBank::default(), (from + 1).next_multiple_of(BLOCK));
            voice.mix_first(sends, &mut self.scratch, graph, &mut bank, from..end);
            bank.flush(&mut self.scratch, graph);
            from = end;
        }
        self.slots.voices[slot.0 as usize] = Some(voice);
        self.playing += 1;
        clock.rate.time_of(slip)
    }

    /// None if a message has crossed the news that its voice has ended.
    pub fn get(&mut self, slot: Slot) -> Option<&mut MixerVoice> {
        self.slots.voices[slot.0 as usize].as_mut()
    }

    pub fn place(&mut self, slot: Slot, placement: &Placement) {
        if let Some(voice) = &mut self.slots.voices[slot.0 as usize] {
            voice.place(placement, &self.scratch);
            if voice.is_track && !voice.speed.is_still() && !self.slots.moving.contains(&slot) {
                self.slots.moving.push(slot);
            }
        }
    }

    pub fn send(&mut self, slot: Slot, gains: &SendGains) {
        if let Some(voice) = &mut self.slots.voices[slot.0 as usize] {
            voice.send(&mut self.slots.sends[slot.0 as usize], gains, &self.scratch);
        }
    }

    /// Tells how far each piece of music has come, until its speed has settled and `tell` has had room.
    pub fn locate(&mut self, mut tell: impl FnMut(Slot, f64) -> bool) {
        let Slots { voices, moving, .. } = &mut self.slots;
        moving.retain(|&slot| {
            let voice = voices[slot.0 as usize].as_ref();
            let found = voice.and_then(|voice| Some((voice, voice.reader.played()?)));
            found.is_some_and(|(voice, played)| !tell(slot, played) || !voice.speed.is_still())
        });
    }

    pub fn remove_all(&mut self) {
        self.slots
            .voices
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
        let (
            scratch,
            Slots {
                voices,
                sends,
                ending,
                ..
            },
        ) = (&mut self.scratch, &mut self.slots);
        scratch.is_sending = graph.takes_sends();
        let mut batches = (Batch::new(scratch.simd), Batch::new(scratch.simd));
        let mut bank = FilterBank::default();
        let (mut rest, mut left) = (voices.iter_mut(), self.playing);
        for (slot, sends) in (0..).map(Slot).zip(sends) {
            let Some(place) = rest.next().filter(|_| left > 0) else {
                break;
            };
            let Some(voice) = place else { continue };
            left -= 1;
            let mut later = rest.as_slice().iter().flatten().take(left);
            scratch.resampler.upcoming =
                (later.next()).and_then(|next| next.reader.upcoming(next.step));

            if voice.has_fast_path(scratch) {
                voice.mix_fast(sends, scratch, graph, &mut batches);
                continue;
            }
            later.next().inspect(|&next| prefetch(next));
            if mix_generally(voice, sends, scratch, graph, &mut bank, gauges) {
                ending.push(slot);
            }
        }
        batches.0.flush(graph);
        batches.1.flush(graph);
        bank.flush(scratch, graph);

        for slot in ending.drain(..) {
            // With no room to hand its memory back, a voice stays, silent, until there is.
            let has_ended = |voice: &mut MixerVoice| voice.is_over() && !replies.is_full();
            if let Some(voice) = voices[slot.0 as usize].take_if(has_ended) {
                let _ = replies.push(Ended(slot, voice.reader.into_source()).into());
                self.playing -= 1;
            }
        }
    }
}

/// Returns whether the voice may have ended.
#[inline(never)]
fn mix_generally<'a>(
    voice: &'a mut MixerVoice,
    sends: &'a mut Sends,
    scratch: &mut Scratch,
    graph: &mut Graph,
    bank: &mut FilterBank<'a>,
    gauges: &Gauges,
) -> bool {
    let (from, is_over) = (voice.wait.min(BLOCK), voice.is_over());
    voice.wait -= from;
    if is_over || from == BLOCK {
        return is_over;
    }
    let mixed = match from {
        0 => voice.mix(sends, scratch, graph, bank, BLOCK..WINDOW),
        _ => voice.mix_first(sends, scratch, graph, bank, BLOCK + from..WINDOW),
    };
    if mixed.has_run_dry {
        gauges.dry_streams.fetch_add(1, Ordering::Relaxed);
    }
    mixed.may_be_over
}
