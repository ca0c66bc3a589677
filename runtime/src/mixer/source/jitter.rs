//! Watches how much of an input waits to be played, and says how to keep that small but above zero.
//! Times are in seconds, and pass as the input's frames are read.

use crate::units::{Frames, Rate};

/// Where the middle between the least and the most backlog is held. Pushes may then come up to twice
/// that far apart with no warning.
const MIDDLE: f64 = 0.048;
/// Where the least backlog is held, if the pushes are so large that this is more.
const LEAST: f64 = 0.016;
/// How long after its first frames an input begins, if it has enough by then; and in any case.
const WAIT: [f64; 2] = [0.03, 0.055];
/// A backlog that stays below this is left alone, so that a steady input is not resampled.
const HARMLESS: f64 = 0.072;
/// The share of the error that is made good in a second.
const GAIN: f64 = 0.2;
/// 9 cents, which is not heard.
const MOST_DRIFT: f64 = 0.005;
/// Playing faster would take too long over more than this.
const SKIP: f64 = 0.04;
const WINDOW: f64 = 1.0;

pub(super) enum Advice {
    GoOn,
    Skip(Frames),
}

/// The least and the most backlog of one window.
#[derive(Clone, Copy)]
struct Extremes(f64, f64);

impl Extremes {
    const NONE: Self = Self(f64::MAX, 0.0);

    fn with(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    /// Above zero, there is more in hand than is needed.
    fn excess(self) -> f64 {
        (self.0.midpoint(self.1) - MIDDLE).min(self.0 - LEAST)
    }
}

pub(super) struct Jitter {
    rate: Rate,
    /// The present window first.
    windows: [Extremes; 4],
    elapsed: f64,
    /// The input's count at the start of the present window.
    refusals: u64,
    /// The correction that it has, and that it glides to.
    correction: [f64; 2],
}

impl Jitter {
    pub fn new(rate: Rate) -> Self {
        Self {
            rate,
            windows: [Extremes::NONE; 4],
            elapsed: 0.0,
            refusals: 0,
            correction: [0.0; 2],
        }
    }

    pub fn target(&self) -> Frames {
        (MIDDLE * self.rate.per_second()) as Frames
    }

    pub fn may_begin(&self, backlog: Frames, waited: Frames) -> bool {
        let [backlog, waited] = [backlog, waited].map(|frames| self.rate.time_of(frames).0);
        waited >= WAIT[1] || waited >= WAIT[0] && backlog >= WAIT[1]
    }

    /// After a gap or a skip, the backlog so far says nothing.
    pub fn forget(&mut self, refusals: u64) {
        (self.windows, self.elapsed, self.refusals) = ([Extremes::NONE; 4], 0.0, refusals);
        self.correction[1] = 0.0;
    }

    /// So many frames are about to be read.
    pub fn observe(&mut self, frames: Frames, backlog: Frames, refusals: u64) -> Advice {
        let [time, backlog] = [frames, backlog].map(|frames| self.rate.time_of(frames).0);
        self.windows[0] = self.windows[0].with(Extremes(backlog - time, backlog));
        let [present, wanted] = self.correction;
        let next = present + (wanted - present) * (4.0 * time).min(1.0);
        self.correction[0] = if (next - wanted).abs() < 1e-6 {
            wanted
        } else {
            next
        };
        self.elapsed += time;
        if self.elapsed < WINDOW {
            return Advice::GoOn;
        }
        // A game that pushes until it is refused goes by our clock.
        if self.refusals != refusals {
            self.forget(refusals);
            return Advice::GoOn;
        }
        let lately = self.windows[0].excess();
        let all = self.windows.into_iter().reduce(Extremes::with);
        let error = all.map_or(0.0, |all| all.excess().min((all.1 - HARMLESS).max(0.0)));
        self.correction[1] = (GAIN * error).clamp(-MOST_DRIFT, MOST_DRIFT);
        self.windows.rotate_right(1);
        (self.windows[0], self.elapsed) = (Extremes::NONE, 0.0);
        match lately > SKIP {
            true => Advice::Skip((lately * self.rate.per_second()) as Frames),
            false => Advice::GoOn,
        }
    }

    /// A factor on the voice's speed.
    pub fn drift(&self) -> f64 {
        1.0 + self.correction[0]
    }
}
