//! The buses' peaks and the time that mixing takes. The audio thread measures them only while
//! something watches.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::buses::Buses;
use super::plan::BusSlot;

pub(crate) struct Meters {
    pub watchers: AtomicUsize,
    /// The bits of floats that are never negative, and so order as the floats do.
    peaks: [[AtomicU32; 2]; Buses::SLOTS],
    busy_nanoseconds: AtomicU64,
}

impl Default for Meters {
    fn default() -> Self {
        Self {
            watchers: AtomicUsize::new(0),
            peaks: std::array::from_fn(|_| Default::default()),
            busy_nanoseconds: AtomicU64::new(0),
        }
    }
}

impl Meters {
    fn is_watched(&self) -> bool {
        self.watchers.load(Relaxed) > 0
    }

    /// `sides` are about to leave the bus in this slot, times `gain`.
    pub(super) fn measure(&self, slot: usize, sides: &[&mut [f32]], gain: f32) {
        if self.is_watched() {
            for (peak, side) in self.peaks[slot].iter().zip(sides) {
                peak.fetch_max(
                    (crate::assets::media::peak(side) * gain).abs().to_bits(),
                    Relaxed,
                );
            }
        }
    }

    /// The left and the right peak since the last call.
    pub fn take_peak(&self, slot: BusSlot) -> [f32; 2] {
        let sides = self.peaks[usize::from(slot.0)].each_ref();
        sides.map(|peak| f32::from_bits(peak.swap(0, Relaxed)))
    }

    pub(super) fn begin_work(&self) -> Option<Instant> {
        self.is_watched().then(Instant::now)
    }

    pub(super) fn end_work(&self, began: Option<Instant>) {
        if let Some(began) = began {
            let took = began.elapsed().as_nanos() as u64;
            self.busy_nanoseconds.fetch_add(took, Relaxed);
        }
    }

    /// All the time that has been measured.
    pub fn busy(&self) -> Duration {
        Duration::from_nanos(self.busy_nanoseconds.load(Relaxed))
    }
}
