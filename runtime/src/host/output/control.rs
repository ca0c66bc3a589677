//! What the game, the engine's thread and the output tell each other.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread::Thread;

use crate::mixer::{Gauges, Mixer};
use crate::spatial::{Layout, Speakers};
use crate::sys::lock::lock;
use crate::sys::time::Instant;
use crate::units::Seconds;

#[derive(Default)]
pub(crate) struct Control {
    is_closing: AtomicBool,
    /// Whether the mixer has panicked in the game's own callback.
    pub has_failed: AtomicBool,
    /// Whether the last frames matter more than closing quickly.
    pub(super) lingers: AtomicBool,
    pub(super) has_card: AtomicBool,
    /// The ID or the name of the device that the game chose.
    pub(super) choice: Mutex<Option<String>>,
    /// Those of the game's layout. None for the device's own.
    pub(super) speakers: Mutex<Option<Speakers>>,
    pub(super) thread: OnceLock<Thread>,
    /// Since when the output has slept, with nothing to play and nowhere to play it.
    asleep_since: Mutex<Option<Instant>>,
}

impl Control {
    pub fn choose(&self, device: Option<String>) {
        if cfg!(target_family = "wasm") && device.is_some() {
            crate::sys::log::warn(
                "a browser chooses the device itself, so the game's choice is ignored",
            );
        }
        *lock(&self.choice) = device;
        self.wake();
    }

    pub fn set_layout(&self, layout: Layout) {
        *lock(&self.speakers) = layout.speakers();
        self.wake();
    }

    fn wake(&self) {
        self.thread.get().inspect(|thread| thread.unpark());
    }

    /// The mixer has new messages.
    pub fn nudge(&self) {
        if !self.has_card.load(Ordering::Acquire) {
            self.wake();
        }
    }

    /// Makes closing wait for a device with a deep buffer, too.
    pub fn set_lingering(&self, lingers: bool) {
        self.lingers.store(lingers, Ordering::Release);
    }

    pub fn close(&self) {
        self.is_closing.store(true, Ordering::Release);
        self.wake();
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing.load(Ordering::Acquire)
    }

    /// The mixer's clock, with the time that it will make up on waking.
    pub fn now(&self, gauges: &Gauges) -> Seconds {
        let since = lock(&self.asleep_since);
        gauges.now() + Seconds(since.map_or(0.0, |since| since.elapsed().as_secs_f64()))
    }

    /// On a page, which hears of the mixer's clock only now and then: whether that goes on from here.
    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn run_on(&self, is_running: bool) {
        *lock(&self.asleep_since) = is_running.then(Instant::now);
    }

    /// Lets an idle mixer's clock run on during `sleep`, with nothing mixed.
    pub(super) fn coast(&self, mixer: &mut Mixer, sleep: impl FnOnce()) {
        let since = Instant::now();
        *lock(&self.asleep_since) = Some(since);
        sleep();
        let mut asleep_since = lock(&self.asleep_since);
        mixer.skip(Seconds(since.elapsed().as_secs_f64()));
        *asleep_since = None;
    }
}
