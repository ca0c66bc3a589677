//! The mixer. It runs on the audio thread, where nothing allocates, frees, locks, logs or panics,
//! and knows voices and buses, not tags or files.
//!
//! It mixes whole blocks, so its output does not depend on the sizes in which it is read. Up to a
//! block and the limiter's look-ahead are therefore mixed but not yet output. A new voice is added
//! into those frames too, so it starts on exactly the next frame; every other change takes effect
//! after them.

mod bench;
mod buses;
mod convoy;
mod envelope;
mod fader;
mod feed;
mod limiter;
mod line;
mod link;
mod lowpass;
mod meters;
mod muffle;
mod orders;
mod plan;
mod ramp;
mod resampler;
mod reverb;
mod room;
mod simd;
mod sinc;
mod voice;
mod weights;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bench::Bench;
use buses::Buses;
use convoy::Convoy;
pub(crate) use fader::{Fade, Fader, Fading};
use limiter::Limiter;
pub(crate) use link::{Gauges, Link};
pub(crate) use meters::Meters;
pub(crate) use plan::{BusMix, BusSlot, Echo, Entry, Placement, RoomMix, Samples, Slot, Start};
use plan::{Order, Slots, Spent};
use room::Room;
use rtrb::{Consumer, Producer};
use simd::Slope;
use voice::Voice;

use crate::assets::media::peak;
use crate::units::Rate;

/// Frames that are mixed at a time.
pub(crate) const BLOCK: usize = 256;

/// Frames, with each channel in one piece.
#[repr(align(64))]
struct Planar<const CHANNELS: usize, const FRAMES: usize = BLOCK>([[f32; FRAMES]; CHANNELS]);

/// What voices add to and buses carry: left, right, and the send to the room.
type Feeds<'a> = [&'a mut [f32]; 3];

impl<const CHANNELS: usize, const FRAMES: usize> Default for Planar<CHANNELS, FRAMES> {
    fn default() -> Self {
        Self([[0.0; FRAMES]; CHANNELS])
    }
}

impl<const CHANNELS: usize, const FRAMES: usize> Planar<CHANNELS, FRAMES> {
    fn sides(&mut self, frames: Range<usize>) -> [&mut [f32]; CHANNELS] {
        self.0.each_mut().map(|side| &mut side[frames.clone()])
    }
}

pub(crate) struct Mixer {
    orders: Consumer<Order>,
    spent: Producer<Spent>,
    gauges: Arc<Gauges>,
    voices: Slots,
    playing: usize,
    buses: Buses,
    room: Room,
    bench: Bench,
    limiter: Limiter,
    /// `waiting` is the range of it that is mixed but not yet output.
    master: Planar<2, { 2 * BLOCK }>,
    waiting: Range<usize>,
    spare: Planar<3, { 2 * BLOCK }>,
}

impl Mixer {
    /// The mixer, and the engine's end of it.
    pub fn new(rate: Rate) -> (Box<Self>, Link) {
        let (link, orders, spent) = Link::new();
        let mixer = Self {
            orders,
            spent,
            gauges: link.gauges().clone(),
            voices: Slots::new(0),
            playing: 0,
            buses: Buses::new(link.gauges().clone()),
            room: Room::new(rate, RoomMix::default()),
            bench: Bench::new(rate),
            limiter: Limiter::new(rate),
            master: Planar::default(),
            waiting: 0..0,
            spare: Planar::default(),
        };
        (Box::new(mixer), link)
    }

    pub fn rate(&self) -> Rate {
        self.bench.rate
    }

    #[cfg(feature = "device")]
    pub fn gauges(&self) -> &Arc<Gauges> {
        &self.gauges
    }

    /// For a change of device.
    #[cfg(feature = "device")]
    pub fn set_rate(&mut self, rate: Rate) {
        for voice in self.voices.0.iter_mut().flatten() {
            voice.change_rate(self.bench.rate, rate);
        }
        self.room = Room::new(rate, self.room.mix());
        self.bench = Bench::new(rate);
        self.bench.is_sending = self.room.is_listening();
        (self.limiter, self.waiting) = (Limiter::new(rate), 0..0);
    }

    /// Whether nothing plays, and no order waits.
    pub fn is_idle(&self) -> bool {
        self.playing == 0 && self.orders.is_empty() && !self.room.is_ringing()
    }

    /// Fills `out`, with no new orders taken.
    pub fn fill(&mut self, mut out: &mut [[f32; 2]]) {
        while !out.is_empty() {
            if self.needs_block() {
                self.mix_block();
            }
            let count = self.read(out);
            out = &mut out[count..];
        }
    }

    /// Whether the room has rung out, and the frames that are mixed but not yet output are silent.
    pub fn is_drained(&self) -> bool {
        !self.room.is_ringing()
            && self
                .master
                .0
                .iter()
                .all(|side| peak(&side[self.waiting.clone()]) == 0.0)
    }

    /// Whether no frame can be read before the next block is mixed.
    pub fn needs_block(&self) -> bool {
        self.waiting.len() <= self.limiter.look_ahead()
    }

    /// Only when [`Self::needs_block`].
    pub fn mix_block(&mut self) {
        let began = self.gauges.meters.begin_work();
        self.mix_voices();
        let kept = self.waiting.len();
        for side in &mut self.master.0 {
            side.copy_within(self.waiting.clone(), 0);
            side[kept..kept + BLOCK].fill(0.0);
        }
        self.waiting = 0..kept + BLOCK;
        self.buses.mix_down(
            self.bench.simd,
            self.bench.rate,
            &mut self.room,
            self.master.sides(kept..kept + BLOCK),
        );
        self.inspect();
        self.bench.is_sending = self.room.is_listening();
        self.gauges
            .is_ringing
            .store(self.room.is_ringing(), Ordering::Relaxed);
        self.gauges.blocks.fetch_add(1, Ordering::Relaxed);
        self.gauges.playing.store(self.playing, Ordering::Relaxed);
        self.gauges.meters.end_work(began);
    }

    fn mix_voices(&mut self) {
        let mut voices = std::mem::take(&mut self.voices.0);
        let mut convoy = Convoy::new(self.bench.simd);
        let playing = (0..).zip(&mut voices).filter(|(_, slot)| slot.is_some());
        let mut playing = playing.take(self.playing).peekable();
        while let Some((index, slot)) = playing.next() {
            let can_cruise = |voice: &Voice| voice.can_cruise(&self.bench);
            if !slot.as_ref().is_some_and(can_cruise) {
                self.mix_voice(Slot(index), slot);
            } else if let Some(voice) = slot {
                let next = playing.peek().and_then(|(_, next)| next.as_ref());
                voice.cruise(next, &mut self.bench, &mut self.buses, &mut convoy);
            }
        }
        convoy.depart(&mut self.buses);
        self.voices.0 = voices;
    }

    #[inline(never)]
    fn mix_voice(&mut self, index: Slot, slot: &mut Option<Voice>) {
        let Some(voice) = slot else {
            return;
        };
        let from = voice.wait.min(BLOCK);
        voice.wait -= from;
        if from < BLOCK && !voice.is_over() {
            let ran_dry = if voice.bus == voice.next_bus || !voice.has_begun {
                voice.mix(
                    &mut self.bench,
                    self.buses.input(voice.next_bus).sides(from..BLOCK),
                )
            } else {
                self.spare = Planar::default();
                let ran_dry = voice.mix(&mut self.bench, self.spare.sides(0..BLOCK));
                for (bus, from, to) in [(voice.bus, 1.0, 0.0), (voice.next_bus, 0.0, 1.0)] {
                    for (frames, sum) in self
                        .spare
                        .0
                        .iter()
                        .zip(self.buses.input(bus).sides(0..BLOCK))
                    {
                        self.bench
                            .simd
                            .add(frames, Slope::between(from, to, BLOCK), sum);
                    }
                }
                ran_dry
            };
            voice.bus = voice.next_bus;
            if ran_dry {
                self.gauges.dry_streams.fetch_add(1, Ordering::Relaxed);
            }
        }
        // With no room to hand its memory back, the voice stays, silent, until there is.
        if let Some(voice) = slot.take_if(|voice| voice.is_over() && !self.spent.is_full()) {
            let _ = self.spent.push(Spent::Voice(index, voice.into_samples()));
            self.playing -= 1;
        }
    }

    fn inspect(&mut self) {
        let sides = self
            .master
            .0
            .each_ref()
            .map(|side| &side[..self.waiting.end]);
        self.limiter
            .inspect(sides, peak(sides[0]).max(peak(sides[1])));
    }

    /// Outputs as many frames as are ready and fit, and returns how many.
    pub fn read(&mut self, out: &mut [[f32; 2]]) -> usize {
        let count = self
            .waiting
            .len()
            .saturating_sub(self.limiter.look_ahead())
            .min(out.len());
        self.limiter.output(
            self.master.0.each_ref().map(|side| &side[..]),
            self.waiting.start,
            &mut out[..count],
        );
        self.waiting.start += count;
        count
    }
}
