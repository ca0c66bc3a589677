//! The buses in the mixer: each sums what plays on it, filters it and adds it to its parent.

use super::lowpass::Lowpass;
use super::plan::{BusMix, BusSlot};
use super::ramp::Ramp;
use super::simd::{Simd, Slope};
use super::{BLOCK, Stereo};
use crate::limits;
use crate::units::{Hertz, Rate, Seconds};

const RAMP: Seconds = Seconds(0.01);

struct Bus {
    input: Stereo,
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
}

impl Buses {
    /// Two trees: after a reload, voices cross from the old to the new.
    pub const SLOTS: usize = 2 * limits::BUSES;

    pub fn new() -> Self {
        let bus = |_| Bus {
            input: Stereo::default(),
            is_fed: false,
            is_sounding: false,
            parent: None,
            gain: Ramp::at([1.0]),
            lowpass: Lowpass::new(Hertz::OPEN),
        };
        Self {
            slots: (0..Self::SLOTS).map(bus).collect(),
            used: 1,
        }
    }

    pub fn set(&mut self, slot: BusSlot, mix: BusMix, rate: Rate) {
        self.used = self.used.max(usize::from(slot.0) + 1);
        let (bus, frames) = (
            &mut self.slots[usize::from(slot.0)],
            RAMP.frames(rate) as usize,
        );
        bus.parent = mix.parent;
        bus.gain.head_for([mix.gain.0], frames);
        bus.lowpass.head_for(mix.lowpass, frames);
        if !bus.is_sounding {
            bus.settle();
        }
    }

    /// Where to add to a bus's next block.
    pub fn input(&mut self, slot: BusSlot) -> &mut Stereo {
        self.slots[usize::from(slot.0)].feed()
    }

    /// Adds the block to `out`, and leaves the inputs empty.
    pub fn mix_down(&mut self, simd: Simd, rate: Rate, mut out: [&mut [f32]; 2]) {
        for index in (0..self.used).rev() {
            let (below, rest) = self.slots.split_at_mut(index);
            let bus = &mut rest[0];
            bus.is_sounding = bus.is_fed || bus.lowpass.is_ringing();
            if !bus.is_sounding {
                bus.settle();
                continue;
            }
            bus.feed();
            bus.is_fed = false;
            let mut input = bus.input.sides(0..BLOCK);
            bus.lowpass.process(&mut input, rate);
            let [[from], [to]] = bus.gain.advance(BLOCK);
            let sum = match bus
                .parent
                .and_then(|parent| below.get_mut(usize::from(parent.0)))
            {
                Some(parent) => parent.feed().sides(0..BLOCK),
                None => out.each_mut().map(|side| &mut **side),
            };
            for (input, sum) in input.into_iter().zip(sum) {
                simd.add(input, Slope::between(from, to, BLOCK), sum);
            }
        }
    }

    /// Takes frames that are added to a bus late, after it was mixed down up to their end, through
    /// it and the buses above it. Returns the gain that is still to be applied.
    pub fn pass_late(&mut self, slot: BusSlot, rate: Rate, mut frames: [&mut [f32]; 2]) -> f32 {
        let (mut next, mut gain) = (Some(slot), 1.0);
        while let Some(slot) = next {
            let bus = &mut self.slots[usize::from(slot.0)];
            let mut lowpass = bus.lowpass.blank();
            lowpass.process(&mut frames, rate);
            bus.lowpass.absorb(&lowpass, gain);
            bus.is_sounding = true;
            gain *= bus.gain.value()[0];
            next = bus.parent.filter(|parent| parent.0 < slot.0);
        }
        gain
    }
}

impl Bus {
    fn feed(&mut self) -> &mut Stereo {
        if !std::mem::replace(&mut self.is_fed, true) {
            self.input = Stereo::default();
        }
        &mut self.input
    }

    fn settle(&mut self) {
        self.gain.finish();
        self.lowpass.settle();
    }
}
