//! What the mixer does at each of the engine's orders. Runs on the audio thread.

use super::plan::{Entry, Order, Slot, Spent, Start};
use super::simd::Slope;
use super::voice::Voice;
use super::{BLOCK, Mixer, Planar};

impl Mixer {
    /// Obeys the orders that have arrived, and returns whether it could obey all.
    pub fn receive(&mut self) -> bool {
        let mut has_late_frames = false;
        for _ in 0..self.orders.slots() {
            // Any order may have memory to hand back.
            let Some(Ok(order)) = (!self.spent.is_full()).then(|| self.orders.pop()) else {
                break;
            };
            has_late_frames |= matches!(order, Order::Start(..));
            self.obey(order);
        }
        if has_late_frames {
            self.inspect();
        }
        self.orders.is_empty()
    }

    fn obey(&mut self, order: Order) {
        let rate = self.rate();
        match order {
            Order::Start(slot, mut parcel) => {
                let began = self.gauges.meters.begin_work();
                if let Some(start) = parcel.take() {
                    self.start(slot, start);
                }
                let _ = self.spent.push(Spent::Parcel(parcel));
                self.gauges.meters.end_work(began);
            }
            Order::Place(slot, placement) => {
                if let Some(voice) = &mut self.voices.0[slot.0 as usize] {
                    voice.place(&placement, &self.bench);
                }
            }
            Order::Fade(slot, fading) => self.with_voice(slot, |voice| voice.fade(fading)),
            Order::Leave(slot) => self.with_voice(slot, Voice::leave),
            Order::Bus(slot, mix) => self.buses.set(slot, mix, rate),
            Order::Room(mix) => {
                self.room.set(mix);
                self.bench.is_sending = self.room.is_listening();
            }
            Order::Grow(mut room) => {
                room.0
                    .iter_mut()
                    .zip(&mut self.voices.0)
                    .for_each(|(new, old)| *new = old.take());
                let _ = self
                    .spent
                    .push(Spent::Slots(std::mem::replace(&mut self.voices, room)));
            }
        }
    }

    /// An order may cross the news that its voice has ended.
    fn with_voice(&mut self, slot: Slot, change: impl FnOnce(&mut Voice)) {
        if let Some(voice) = &mut self.voices.0[slot.0 as usize] {
            change(voice);
        }
    }

    fn start(&mut self, slot: Slot, start: Start) {
        let (ahead, rate) = (self.waiting.len(), self.rate());
        let delay = match start.entry {
            Entry::After(delay) => delay.frames(rate) as usize,
            Entry::Midway(_) => ahead,
        };
        let mut voice = Voice::new(start, ahead, rate);
        voice.wait = delay.saturating_sub(ahead);

        let late = ahead.saturating_sub(delay);
        if late > 0 {
            self.spare = Planar::default();
            for from in (0..late).step_by(BLOCK) {
                voice.mix(
                    &mut self.bench,
                    self.spare.sides(from..late.min(from + BLOCK)),
                );
            }
            let gain =
                self.buses
                    .pass_late(voice.bus, rate, self.spare.sides(0..late), &mut self.room);
            let sums = self.master.sides(self.waiting.end - late..self.waiting.end);
            for (frames, sum) in self.spare.sides(0..late).into_iter().zip(sums) {
                self.bench.simd.add(
                    frames,
                    Slope {
                        start: gain,
                        step: 0.0,
                    },
                    sum,
                );
            }
        }
        self.voices.0[slot.0 as usize] = Some(voice);
        self.playing += 1;
    }
}
