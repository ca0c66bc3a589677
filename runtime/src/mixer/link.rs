//! The engine's end of the mixer. All the allocating and freeing for the mixer happens here.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use rtrb::{Consumer, Producer, RingBuffer};

use super::fader::Fading;
use super::plan::{BusMix, BusSlot, Order, Placement, RoomMix, Slot, Slots, Spent, Start};

const RING: usize = 4096;

/// What the audio thread counts.
#[derive(Default)]
pub(crate) struct Gauges {
    pub blocks: AtomicU64,
    pub playing: AtomicUsize,
    /// Whether a reverb or an echo has yet to end.
    pub is_ringing: AtomicBool,
    /// Times that a stream ran dry.
    pub dry_streams: AtomicU64,
    /// Times that the device ran dry.
    pub underruns: AtomicU64,
    /// From the mixer to the speakers, as the device last told it; 0 with no device.
    pub latency_micros: AtomicU64,
    pub meters: super::Meters,
}

pub(crate) struct Link {
    orders: Producer<Order>,
    spent: Consumer<Spent>,
    gauges: Arc<Gauges>,
    /// Orders that are not yet handed over.
    plan: VecDeque<Order>,
    buses: Vec<(BusSlot, BusMix)>,
    free: Vec<Slot>,
    slots: usize,
    is_behind: bool,
}

impl Link {
    pub(super) fn new() -> (Self, Consumer<Order>, Producer<Spent>) {
        let ((orders, obeyed), (returned, spent)) = (RingBuffer::new(RING), RingBuffer::new(RING));
        let link = Self {
            orders,
            spent,
            gauges: Arc::default(),
            plan: VecDeque::new(),
            buses: Vec::new(),
            free: Vec::new(),
            slots: 0,
            is_behind: false,
        };
        (link, obeyed, returned)
    }

    pub fn gauges(&self) -> &Arc<Gauges> {
        &self.gauges
    }

    /// How many voices the mixer has, those that are fading out included.
    pub fn voices(&self) -> usize {
        self.slots - self.free.len()
    }

    pub fn start(&mut self, start: Start) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            let first = self.slots as u32;
            self.slots = (2 * self.slots).max(64);
            self.plan.push_back(Order::Grow(Slots::new(self.slots)));
            self.free
                .extend((first + 1..self.slots as u32).rev().map(Slot));
            Slot(first)
        });
        self.plan
            .push_back(Order::Start(slot, Box::new(Some(start))));
        slot
    }

    pub fn place(&mut self, slot: Slot, placement: Placement) {
        self.plan.push_back(Order::Place(slot, placement));
    }

    pub fn fade(&mut self, slot: Slot, fading: Fading) {
        self.plan.push_back(Order::Fade(slot, fading));
    }

    pub fn leave(&mut self, slot: Slot) {
        self.plan.push_back(Order::Leave(slot));
    }

    /// Goes before the plan's voices, which are mixed through their buses as they start.
    pub fn set_bus(&mut self, slot: BusSlot, mix: BusMix) {
        self.buses.retain(|&(earlier, _)| earlier != slot);
        self.buses.push((slot, mix));
    }

    /// Goes before the plan's voices too.
    pub fn set_room(&mut self, mix: RoomMix) {
        match self.plan.front_mut() {
            Some(Order::Room(unsent)) => *unsent = mix,
            _ => self.plan.push_front(Order::Room(mix)),
        }
    }

    /// Hands the plan over in one piece, so that its voices start on one frame. Returns whether
    /// there was anything to hand over.
    pub fn commit(&mut self) -> bool {
        let buses = self.buses.len().min(self.orders.slots());
        let others = self.plan.len().min(self.orders.slots() - buses);
        if let Ok(chunk) = self.orders.write_chunk_uninit(buses + others) {
            let buses = self
                .buses
                .drain(..buses)
                .map(|(slot, mix)| Order::Bus(slot, mix));
            chunk.fill_from_iter(buses.chain(self.plan.drain(..others)));
        }
        self.is_behind = !self.plan.is_empty() || !self.buses.is_empty();
        buses + others > 0
    }

    /// Whether the mixer had no room for all of the last plan.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Frees what the mixer is done with, up to the next voice that has ended.
    pub fn next_ended(&mut self) -> Option<Slot> {
        loop {
            match self.spent.pop().ok()? {
                Spent::Slots(room) => drop(room),
                Spent::Parcel(parcel) => drop(parcel),
                Spent::Voice(slot, samples) => {
                    drop(samples);
                    self.free.push(slot);
                    return Some(slot);
                }
            }
        }
    }
}
