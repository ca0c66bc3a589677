//! The ring behind an input: the game writes it as samples come, and any number of voices read it.
//! Neither side waits for the other.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use super::Format;
use crate::units::{Frames, Rate, Seconds};

/// The most that may wait to be played.
const BACKLOG: Seconds = Seconds(0.25);
/// What is kept of the latest frames while no voice reads, for one that is about to begin.
const KEPT: Seconds = Seconds(0.05);
/// With no voice and no push for this long, all that waits is out of date.
const STALE: Seconds = Seconds(0.5);

pub(crate) struct InputRing {
    pub format: Format,
    /// The bits of each frame's two samples. There is room for twice the backlog, and a power of two.
    frames: Box<[AtomicU64]>,
    written: AtomicU64,
    /// How far the foremost voice has come or, while there is none, the clock.
    played: AtomicU64,
    readers: AtomicUsize,
    /// The bits of the clock's time at the last push.
    pushed_at: AtomicU64,
    /// Pushes that were not taken whole.
    refusals: AtomicU64,
    is_closed: AtomicBool,
}

impl InputRing {
    pub fn new(rate: Rate, is_stereo: bool) -> Self {
        let size = (2 * BACKLOG.frames(rate)).next_power_of_two();
        Self {
            format: Format::endless(rate, is_stereo),
            frames: (0..size).map(|_| AtomicU64::new(0)).collect(),
            written: AtomicU64::new(0),
            played: AtomicU64::new(0),
            readers: AtomicUsize::new(0),
            pushed_at: AtomicU64::new(0),
            refusals: AtomicU64::new(0),
            is_closed: AtomicBool::new(false),
        }
    }

    fn place(&self, frame: Frames) -> &AtomicU64 {
        &self.frames[frame as usize & (self.frames.len() - 1)]
    }

    /// Nothing more is written.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Release);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Acquire)
    }

    pub fn written(&self) -> Frames {
        self.written.load(Ordering::Acquire)
    }

    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn played(&self) -> Frames {
        self.played.load(Ordering::Relaxed)
    }

    pub fn has_reader(&self) -> bool {
        self.readers.load(Ordering::Relaxed) > 0
    }

    fn since_push(&self, now: Seconds) -> Seconds {
        now - Seconds(f64::from_bits(self.pushed_at.load(Ordering::Relaxed)))
    }

    /// The frame at which a voice would begin.
    pub fn present(&self, now: Seconds) -> Frames {
        match !self.has_reader() && self.since_push(now) > STALE {
            true => self.written(),
            false => self.played.load(Ordering::Relaxed),
        }
    }

    /// Whether a voice that began now would never have a frame.
    pub fn is_spent(&self, now: Seconds) -> bool {
        self.is_closed() && self.present(now) >= self.written()
    }
}

/// The writer's half.
impl InputRing {
    /// How many frames may be written. With no voice to read them they pass at the pace of the clock,
    /// so a film neither stalls nor races while it is muted.
    pub fn room(&self, now: Seconds) -> Frames {
        let (written, rate) = (self.written(), self.format.rate);
        if !self.has_reader() {
            let by_clock = self.played.load(Ordering::Relaxed) + self.since_push(now).frames(rate);
            let passed = by_clock.min(written.saturating_sub(KEPT.frames(rate)));
            self.note_played(passed.max(self.present(now)));
        }
        self.pushed_at.store(now.0.to_bits(), Ordering::Relaxed);
        let end = self.played.load(Ordering::Relaxed) + BACKLOG.frames(rate);
        end.saturating_sub(written) * Frames::from(!self.is_closed())
    }

    pub fn write(&self, [left, right]: [f32; 2]) {
        let frame = self.written.load(Ordering::Relaxed);
        let bits = u64::from(left.to_bits()) | u64::from(right.to_bits()) << 32;
        self.place(frame).store(bits, Ordering::Relaxed);
        self.written.store(frame + 1, Ordering::Release);
    }

    pub fn note_refusal(&self) {
        self.refusals.fetch_add(1, Ordering::Relaxed);
    }
}

/// A reader's half.
impl InputRing {
    pub fn add_reader(&self) {
        self.readers.fetch_add(1, Ordering::Relaxed);
    }

    pub fn remove_reader(&self) {
        self.readers.fetch_sub(1, Ordering::Relaxed);
    }

    /// How far a reader may lag before its frames may be overwritten.
    pub fn longest_lag(&self) -> Frames {
        BACKLOG.frames(self.format.rate) * 3 / 2
    }

    pub fn read(&self, frame: Frames) -> [f32; 2] {
        let bits = self.place(frame).load(Ordering::Relaxed);
        [bits as u32, (bits >> 32) as u32].map(f32::from_bits)
    }

    pub fn note_played(&self, frame: Frames) {
        self.played.fetch_max(frame, Ordering::Relaxed);
    }

    pub fn refusals(&self) -> u64 {
        self.refusals.load(Ordering::Relaxed)
    }
}
