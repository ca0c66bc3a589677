//! The game's handle on one sound. Runs on game threads.
#![cfg_attr(
    not(feature = "playback"),
    allow(dead_code, reason = "only an engine plays a sound")
)]

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

/// What the game does to one sound.
#[derive(Clone, Debug)]
pub(crate) enum SoundChange {
    Seek(f64),
    Paused(bool),
    Param(Arc<str>, f32),
    Stop,
}

/// An engine's side of a [`Sound`]. No method waits for it.
pub(crate) trait Playing: Send + Sync {
    fn is_done(&self) -> bool;
    fn time(&self) -> Option<f64>;
    fn duration(&self) -> Option<f64>;
    fn change(&self, change: SoundChange);
}

thread_local! {
    /// Some while this thread is in an `audio_play!`: its sound, once an engine has taken the event.
    /// An event has a fixed size and may pass through any service, so it cannot carry that back.
    static AWAITED: Cell<Option<Sound>> = const { Cell::new(None) };
}

/// One sound, from [`audio_play!`](crate::audio_play). Clones are of the same sound, and dropping
/// them leaves it alone. No call waits for the engine, and none does anything once it is done.
///
/// With a service that plays nothing, it is done at once. Of several engines behind one service,
/// it is the first's.
#[derive(Clone)]
pub struct Sound(Option<Arc<dyn Playing>>);

impl Sound {
    /// The one that an engine makes during `fire`.
    pub(crate) fn of(fire: impl FnOnce()) -> Self {
        let Ok(outer) = AWAITED.try_with(|awaited| awaited.replace(Some(Self(None)))) else {
            fire();
            return Self(None);
        };
        fire();
        AWAITED.replace(outer).unwrap_or(Self(None))
    }

    /// Calls `make` if this thread awaits a sound that no engine has made. Returns whether it did.
    pub(crate) fn offer(make: impl FnOnce() -> Arc<dyn Playing>) -> bool {
        let offer = |awaited: &Cell<Option<Self>>| {
            let before = awaited.take();
            let is_wanted = matches!(before, Some(Self(None)));
            awaited.set(if is_wanted {
                Some(Self(Some(make())))
            } else {
                before
            });
            is_wanted
        };
        AWAITED.try_with(offer).unwrap_or(false)
    }

    /// False from the call on, until the sound has ended, was refused, or proved to be unbound.
    pub fn is_done(&self) -> bool {
        self.0.as_ref().is_none_or(|sound| sound.is_done())
    }

    /// The seconds into its file, as heard now. It never goes back, but at a seek or a loop. None
    /// before the sound is heard, and once it is done. Of layers, the one with the longest file counts.
    pub fn time(&self) -> Option<f64> {
        self.0.as_ref()?.time()
    }

    /// The length of that file in seconds, once it is known.
    pub fn duration(&self) -> Option<f64> {
        self.0.as_ref()?.duration()
    }

    /// Goes on from so many seconds into its file. Past the end, the sound ends, and a loop wraps.
    pub fn seek(&self, seconds: f64) {
        self.change(SoundChange::Seek(seconds));
    }

    /// Freezes this sound alone.
    pub fn set_paused(&self, paused: bool) {
        self.change(SoundChange::Paused(paused));
    }

    /// Sets a param of its event.
    pub fn set_param(&self, name: &str, value: f32) {
        self.change(SoundChange::Param(name.into(), value));
    }

    /// Fades it out. One that was started plays its `play_on_stop`.
    pub fn stop(&self) {
        self.change(SoundChange::Stop);
    }

    fn change(&self, change: SoundChange) {
        if let Some(sound) = self.0.as_ref().filter(|sound| !sound.is_done()) {
            sound.change(change);
        }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound")
            .field("is_done", &self.is_done())
            .field("time", &self.time())
            .finish()
    }
}
