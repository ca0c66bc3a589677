//! The game's handle, which makes a frame's events wait for its poses. Runs on any thread.

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use bevy_ecs::prelude::Resource;
use crossbeam_queue::ArrayQueue;
use tagtone::{Audio, EmitterId, Error, Event, IntoEmitter, Service};

use crate::entity;

/// Past this many in one frame, the oldest event does not wait.
const WAITING_EVENTS: usize = 4096;

/// The app's [`Audio`], as a resource. Clones are cheap.
///
/// As a service, it keeps an event `on` an entity until [`TagtoneSystems`](crate::TagtoneSystems)
/// have sent the frame's poses, so that an entity sounds from where it is drawn.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// fn turn_down(audio: Res<tagtone_bevy::Tagtone>) {
///     audio.bus("master").set_volume_db(-6.0);
/// }
/// # bevy_ecs::system::assert_is_system(turn_down);
/// ```
#[derive(Resource, Clone)]
pub struct Tagtone(Arc<Shared>);

struct Shared {
    audio: Audio,
    error: Option<Error>,
    is_installed: bool,
    waiting: ArrayQueue<Call>,
    /// Until the first frame ends, not even the listener has its place, so every event waits.
    has_begun: AtomicBool,
}

#[allow(clippy::large_enum_variant, reason = "firing must not allocate")]
enum Call {
    Fire(Event),
    Despawn(EmitterId),
}

/// Does not keep the engine open: that closes with the app, which ends its WAV and its capture.
struct Installed(Weak<Shared>);

impl Service for Installed {
    fn fire(&self, event: &Event) {
        if let Some(shared) = self.0.upgrade() {
            Tagtone(shared).fire(event);
        }
    }
}

impl Tagtone {
    pub(crate) fn new(audio: Result<Audio, Error>, is_installed: bool) -> Self {
        let error = audio.as_ref().err().cloned();
        let shared = Arc::new(Shared {
            audio: audio.unwrap_or_else(|_| Audio::silent()),
            error,
            is_installed,
            waiting: ArrayQueue::new(WAITING_EVENTS),
            has_begun: AtomicBool::new(false),
        });
        if is_installed {
            tagtone::install(Installed(Arc::downgrade(&shared)));
        }
        Self(shared)
    }

    /// Why the game runs silent, if the catalog did not load. It has been logged already.
    pub fn error(&self) -> Option<&Error> {
        self.0.error.as_ref()
    }

    /// As [`Audio::despawn`], after the emitter's events that wait. An entity needs no such call.
    pub fn despawn<Via>(&self, emitter: impl IntoEmitter<Via>) {
        let emitter = emitter.into_emitter();
        match self.must_wait(Some(emitter)) {
            true => self.keep(Call::Despawn(emitter)),
            false => self.0.audio.despawn(emitter),
        }
    }

    /// As [`Audio::finish`], after the events that wait.
    pub fn finish(&self) {
        self.release(|_| {});
        self.0.audio.finish();
    }

    /// Has the plugin's own events go where the game's do, through any service that the game has
    /// installed around this one.
    pub(crate) fn fire_within(&self, body: impl FnOnce()) {
        match self.0.is_installed {
            true => body(),
            false => tagtone::scoped(self, body),
        }
    }

    /// Plays the events that wait, and shows each to `see`.
    pub(crate) fn release(&self, mut see: impl FnMut(&Event)) {
        let waiting = &self.0.waiting;
        for call in std::iter::from_fn(|| waiting.pop()).take(waiting.len()) {
            self.make(&call);
            if let Call::Fire(event) = &call {
                see(event);
            }
        }
        self.0.has_begun.store(true, Ordering::Release);
    }

    /// `on` is part of a sound's key, so a `stop` never overtakes its `start`.
    fn must_wait(&self, on: Option<EmitterId>) -> bool {
        on.is_some_and(entity::may_be) || !self.0.has_begun.load(Ordering::Acquire)
    }

    fn keep(&self, call: Call) {
        if let Some(oldest) = self.0.waiting.force_push(call) {
            self.make(&oldest);
        }
    }

    fn make(&self, call: &Call) {
        match call {
            Call::Fire(event) => self.0.audio.fire(event),
            Call::Despawn(emitter) => self.0.audio.despawn(*emitter),
        }
    }
}

impl Service for Tagtone {
    fn fire(&self, event: &Event) {
        match self.must_wait(event.on()) {
            true => self.keep(Call::Fire(event.clone())),
            false => self.0.audio.fire(event),
        }
    }
}

impl Deref for Tagtone {
    type Target = Audio;

    fn deref(&self) -> &Audio {
        &self.0.audio
    }
}

impl fmt::Debug for Tagtone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tagtone").finish_non_exhaustive()
    }
}
