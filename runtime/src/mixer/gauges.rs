//! What the audio thread publishes, for any thread to read.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering};

use crate::units::{Rate, Seconds};

#[derive(Default)]
pub(crate) struct Gauges {
    /// The clock, as the bits of its time, and its rate.
    time: AtomicU64,
    rate: AtomicU32,

    /// Whether a voice, a tail or what is mixed ahead has yet to be output.
    pub is_sounding: AtomicBool,
    /// Times that a stream ran dry.
    pub dry_streams: AtomicU64,
    /// Times that the device ran dry.
    pub underruns: AtomicU64,
    /// From the mixer to the speakers, as the output last told it; 0 with no device.
    pub latency_micros: AtomicU64,
    /// How many monitors there are. With none, nothing is measured.
    pub monitors: AtomicUsize,
    /// The time that mixing has taken while there was one.
    pub busy_nanoseconds: AtomicU64,
}

impl Gauges {
    pub(super) fn set_clock(&self, now: Seconds, rate: Rate) {
        self.rate.store(rate.get(), Ordering::Relaxed);
        self.time.store(now.0.to_bits(), Ordering::Release);
    }

    /// The time of the next frame that is output.
    pub fn now(&self) -> Seconds {
        Seconds(f64::from_bits(self.time.load(Ordering::Acquire)))
    }

    pub fn rate(&self) -> Rate {
        Rate::new(self.rate.load(Ordering::Relaxed)).unwrap_or(Rate::STANDARD)
    }

    pub fn busy(&self) -> std::time::Duration {
        std::time::Duration::from_nanos(self.busy_nanoseconds.load(Ordering::Relaxed))
    }

    pub fn is_monitored(&self) -> bool {
        self.monitors.load(Ordering::Relaxed) > 0
    }
}
