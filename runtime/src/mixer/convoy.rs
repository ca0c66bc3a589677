//! Voices that need only a gain for each side wait here, and are added to their bus four at a time:
//! most of the cost of adding one is in reading and writing the bus.

use super::BLOCK;
use super::buses::Buses;
use super::plan::BusSlot;
use super::simd::{Passenger, SEATS, Simd};

const NOBODY: Passenger = (&[0.0; BLOCK], [0.0; 2]);

pub(super) struct Convoy<'a> {
    simd: Simd,
    bus: BusSlot,
    seats: [Passenger<'a>; SEATS],
    taken: usize,
}

impl<'a> Convoy<'a> {
    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            bus: BusSlot::default(),
            seats: [NOBODY; SEATS],
            taken: 0,
        }
    }

    #[inline]
    pub fn join(&mut self, passenger: Passenger<'a>, bus: BusSlot, buses: &mut Buses) {
        if self.taken == SEATS || bus != self.bus {
            self.depart(buses);
        }
        (self.bus, self.seats[self.taken]) = (bus, passenger);
        self.taken += 1;
    }

    pub fn depart(&mut self, buses: &mut Buses) {
        if self.taken > 0 {
            self.seats[std::mem::take(&mut self.taken)..].fill(NOBODY);
            let [left, right, _] = &mut buses.input(self.bus).0;
            self.simd.add_together(&self.seats, [left, right]);
        }
    }
}
