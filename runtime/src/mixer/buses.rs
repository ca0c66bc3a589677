//! The buses in the mixer: each sums what plays on it, filters it and adds it to its parent.

use std::sync::Arc;

use super::lowpass::Lowpass;
use super::plan::{BusMix, BusSlot};
use super::ramp::Ramp;
use super::room::Room;
use super::simd::{Simd, Slope};
use super::{BLOCK, Feeds, Gauges, Meters, Planar};
use crate::limits;
use crate::units::{Hertz, Rate, Seconds};

const RAMP: Seconds = Seconds(0.01);

struct Bus {
    slot: usize,
    input: Planar<3>,
    /// Whether `input` holds anything.
    is_fed: bool,
    /// Whether anything went through in the frames mixed last.
    is_sounding: bool,
    parent: Option<BusSlot>,
    gain: Ramp<1>,
    lowpass: Lowpass,
}

pub(super) struct Buses {
    slots: Box<[Bus]>,
    /// One past the highest slot in use.
    used: usize,
    /// The master of the newer tree, which the room plays into.
    master: usize,
    gauges: Arc<Gauges>,
}

impl Buses {
    /// Two trees: after a reload, voices cross from the old to the new.
    pub const SLOTS: usize = 2 * limits::BUSES;

    pub fn new(gauges: Arc<Gauges>) -> Self {
        let bus = |slot| Bus {
            slot,
            input: Planar::default(),
            is_fed: false,
            is_sounding: false,
            parent: None,
            gain: Ramp::at([1.0]),
            lowpass: Lowpass::new(Hertz::OPEN),
        };
        Self {
            slots: (0..Self::SLOTS).map(bus).collect(),
            used: 1,
            master: 0,
            gauges,
        }
    }

    pub fn set(&mut self, slot: BusSlot, mix: BusMix, rate: Rate) {
        self.used = self.used.max(usize::from(slot.0) + 1);
        let (bus, frames) = (
            &mut self.slots[usize::from(slot.0)],
            RAMP.frames(rate) as usize,
        );
        bus.parent = mix.parent;
        if mix.parent.is_none() {
            self.master = slot.0.into();
        }
        bus.gain.head_for([mix.gain.0], frames);
        bus.lowpass.head_for(mix.lowpass, frames);
        if !bus.is_sounding {
            bus.settle();
        }
    }

    /// Where to add to a bus's next block.
    #[inline]
    pub fn input(&mut self, slot: BusSlot) -> &mut Planar<3> {
        self.slots[usize::from(slot.0)].feed()
    }

    /// Adds the block to `out`, and leaves the inputs empty. Sends follow every bus but the master,
    /// and what the room gives back follows only that.
    pub fn mix_down(&mut self, simd: Simd, rate: Rate, room: &mut Room, mut out: [&mut [f32]; 2]) {
        let (mut send, meters) = ([0.0; BLOCK], &self.gauges.meters);
        for index in (0..self.used).rev() {
            let (below, [bus, ..]) = self.slots.split_at_mut(index) else {
                continue;
            };
            match bus
                .parent
                .and_then(|parent| below.get_mut(usize::from(parent.0)))
            {
                Some(parent) if bus.wakes() => {
                    bus.pass_on(simd, rate, meters, &mut parent.feed().sides(0..BLOCK))
                }
                None if bus.is_fed && room.is_listening() => {
                    simd.add(&bus.input.0[2], Slope::UNITY, &mut send)
                }
                _ => {}
            }
        }
        if let Some(wet) = room.process(simd, &send) {
            for (wet, sum) in wet.0.iter().zip(&mut self.slots[self.master].feed().0) {
                simd.add(wet, Slope::UNITY, sum);
            }
        }
        for bus in self.slots[..self.used]
            .iter_mut()
            .filter(|bus| bus.parent.is_none())
        {
            if bus.wakes() {
                bus.pass_on(simd, rate, meters, &mut out);
            }
        }
    }

    /// Takes frames that are added to a bus late, after it was mixed down up to their end, through
    /// it and the buses above it. Returns the gain that the left and the right still need.
    pub fn pass_late(
        &mut self,
        mut slot: BusSlot,
        rate: Rate,
        mut frames: Feeds,
        room: &mut Room,
    ) -> f32 {
        let mut gain = 1.0;
        loop {
            let bus = &mut self.slots[usize::from(slot.0)];
            let parent = bus.parent.filter(|parent| parent.0 < slot.0);
            if parent.is_none() {
                room.send_late(frames[2], gain);
            }
            let mut lowpass = bus.lowpass.blank();
            lowpass.process(&mut frames[..if parent.is_some() { 3 } else { 2 }], rate);
            bus.lowpass.absorb(&lowpass, gain);
            bus.is_sounding = true;
            gain *= bus.gain.value()[0];
            self.gauges.meters.measure(bus.slot, &frames, gain);
            match parent {
                Some(parent) => slot = parent,
                None => return gain,
            }
        }
    }
}

impl Bus {
    fn feed(&mut self) -> &mut Planar<3> {
        if !std::mem::replace(&mut self.is_fed, true) {
            self.input = Planar::default();
        }
        &mut self.input
    }

    /// Whether it has anything to pass on in this block.
    fn wakes(&mut self) -> bool {
        self.is_sounding = self.is_fed || self.lowpass.is_ringing();
        if !self.is_sounding {
            self.settle();
        }
        self.is_sounding
    }

    fn pass_on(&mut self, simd: Simd, rate: Rate, meters: &Meters, sums: &mut [&mut [f32]]) {
        self.feed();
        self.is_fed = false;
        let input = &mut self.input.sides(0..BLOCK)[..sums.len()];
        self.lowpass.process(input, rate);
        let [[from], [to]] = self.gain.advance(BLOCK);
        meters.measure(self.slot, input, from.max(to));
        for (input, sum) in input.iter().zip(sums) {
            simd.add(input, Slope::between(from, to, BLOCK), sum);
        }
    }

    fn settle(&mut self) {
        self.gain.finish();
        self.lowpass.settle();
    }
}
