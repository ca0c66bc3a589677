//! What the audio thread publishes, for any thread to read.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use crate::spatial::Speakers;
use crate::sys::time::Instant;
use crate::units::{Rate, Seconds};

#[derive(Default)]
pub(crate) struct Gauges {
    /// The clock, as the bits of its time, and its rate.
    time: AtomicU64,
    rate: AtomicU32,
    /// Of the mix.
    channels: AtomicUsize,
    /// Whether a voice, a tail or what is mixed ahead has yet to be output.
    pub is_sounding: AtomicBool,
    /// Times that a stream ran dry.
    pub dry_streams: AtomicU64,
    /// Times that the device ran dry.
    pub underruns: AtomicU64,
    /// From the mixer to the speakers, as the output last told it; 0 with no device.
    latency_micros: AtomicU64,
    /// Whether it is suspended, and has faded out.
    pub is_standing: AtomicBool,
    /// Set if the output keeps real time.
    live_since: OnceLock<Instant>,
    /// The bits of the clock's time that is heard, less the time since then.
    heard_offset: AtomicU64,
    /// How many monitors there are. With none, nothing is measured.
    pub monitors: AtomicUsize,
    /// The time that mixing has taken while there was one.
    pub busy_nanoseconds: AtomicU64,
}

impl Gauges {
    pub fn set_clock(&self, now: Seconds, rate: Rate) {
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

    pub(super) fn set_speakers(&self, speakers: Speakers) {
        self.channels.store(speakers.channels(), Ordering::Relaxed);
    }

    pub fn speakers(&self) -> Speakers {
        Speakers::within(self.channels.load(Ordering::Relaxed))
    }

    pub fn latency(&self) -> Duration {
        Duration::from_micros(self.latency_micros.load(Ordering::Relaxed))
    }

    pub fn set_latency(&self, latency: Duration) {
        self.latency_micros
            .store(latency.as_micros() as u64, Ordering::Relaxed);
    }

    pub fn go_live(&self) {
        self.live_since.get_or_init(Instant::now);
    }

    /// The next frame that is output will be heard after this long.
    pub fn note_delay(&self, delay: Duration) {
        /// A larger difference is a dropout or another device, and not a callback's jitter.
        const JUMP: f64 = 0.02;
        // While the clock stands, what was output before is still being heard.
        let is_running = !self.is_standing.load(Ordering::Relaxed);
        let Some(since) = self.live_since.get().filter(|_| is_running) else {
            return;
        };
        let found = self.now().0 - (since.elapsed() + delay).as_secs_f64();
        let before = f64::from_bits(self.heard_offset.load(Ordering::Relaxed));
        let share = if (found - before).abs() < JUMP {
            // A deep buffer has few callbacks, and each must count for more.
            (5.0 * delay.as_secs_f64()).clamp(0.1, 1.0)
        } else {
            1.0
        };
        let offset = before + (found - before) * share;
        self.heard_offset.store(offset.to_bits(), Ordering::Relaxed);
    }

    /// The time of the frame that is being heard. `now` is that of the next that is output.
    pub fn heard(&self, now: Seconds) -> Seconds {
        let offset = f64::from_bits(self.heard_offset.load(Ordering::Relaxed));
        let live = self.live_since.get();
        live.map_or(now, |since| {
            Seconds(offset + since.elapsed().as_secs_f64()).min(now)
        })
    }

    pub fn busy(&self) -> Duration {
        Duration::from_nanos(self.busy_nanoseconds.load(Ordering::Relaxed))
    }

    pub fn is_monitored(&self) -> bool {
        self.monitors.load(Ordering::Relaxed) > 0
    }
}
