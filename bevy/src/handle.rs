//! The game's handle, which makes a frame's events wait for its poses. Runs on any thread.

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bevy_ecs::prelude::{Entity, Resource};
use tagtone::{Audio, EmitterId, Error, Event, IntoEmitter, Mode, Relay, Service};

use crate::entity;
use crate::newcomers::Newcomers;
use crate::waiting::{Call, Waiting};

/// The app's [`Audio`], as a resource. Clones are cheap.
///
/// As a service, it keeps an event `on` an entity until [`TagtoneSystems`](crate::TagtoneSystems)
/// have sent the frame's poses, so that an entity sounds from where it is drawn. That of an
/// [`audio_play!`](tagtone::audio_play) goes at once.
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
    /// Has no use for poses, so nothing waits on its way there.
    relay: Option<Relay>,
    newcomers: Mutex<Newcomers>,
    waiting: Waiting,
    /// Until the first frame ends, not even the listener has its place, so every event waits.
    has_begun: AtomicBool,
    /// A bus that is paused with time drops one-shots, but time may have resumed in this frame.
    is_paused: AtomicBool,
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
    pub(crate) fn new(
        audio: Result<Audio, Error>,
        is_installed: bool,
        relay: Option<Relay>,
    ) -> Self {
        let error = audio.as_ref().err().cloned();
        let audio = audio.unwrap_or_else(|_| Audio::silent());
        let shared = Arc::new(Shared {
            audio: audio.clone(),
            error,
            is_installed,
            relay,
            newcomers: Mutex::default(),
            waiting: Waiting::new(audio),
            has_begun: AtomicBool::new(false),
            is_paused: AtomicBool::new(false),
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

    /// As [`Audio::despawn`], after the emitter's events that wait, and on the plugin's relay too.
    /// An entity needs no such call.
    pub fn despawn<Via>(&self, emitter: impl IntoEmitter<Via>) {
        let emitter = emitter.into_emitter();
        self.0.relay.iter().for_each(|relay| relay.despawn(emitter));
        match self.must_wait(Some(emitter)) {
            true => self.0.waiting.keep(Call::Despawn(emitter)),
            false => self.0.audio.despawn(emitter),
        }
    }

    /// As [`Audio::finish`], after the events that wait.
    pub fn finish(&self) {
        self.release(|on| self.0.waiting.note(on));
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

    /// Plays the events that wait, and shows `see` each emitter that has got something lasting
    /// since the last call: a `start`, a `Sound` or params.
    pub(crate) fn release(&self, see: impl FnMut(EmitterId)) {
        self.0.waiting.release(see);
        self.0.has_begun.store(true, Ordering::Release);
    }

    /// Has the engine forget the entity when it goes, even if it is no `AudioEmitter`.
    pub(crate) fn end_with_entity(&self, entity: Entity) {
        self.0.waiting.note(entity.into_emitter());
    }

    pub(crate) fn newcomers(&self) -> MutexGuard<'_, Newcomers> {
        (self.0.newcomers.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// For an entity whose events have been released.
    pub(crate) fn despawn_now(&self, entity: Entity) {
        self.0.relay.iter().for_each(|relay| relay.despawn(entity));
        self.0.audio.despawn(entity);
    }

    /// Tells whether any bus is paused with time.
    pub(crate) fn note_pause(&self, is_paused: bool) {
        self.0.is_paused.store(is_paused, Ordering::Release);
    }

    /// `on` is part of a sound's key, so a `stop` never overtakes its `start`.
    fn must_wait(&self, on: Option<EmitterId>) -> bool {
        on.is_some_and(entity::may_be)
            || !self.0.has_begun.load(Ordering::Acquire)
            || self.0.waiting.has_others()
    }

    /// The engine makes a `Sound` only during its `audio_play!`, so that event cannot wait.
    fn play(&self, event: &Event) {
        self.0.waiting.make_way_for(event);
        if let Some(on) = event.on() {
            self.newcomers().play_on(on, self);
            // Also for a one-shot, which may be paused and so never end.
            self.0.waiting.note(on);
        }
        self.0.audio.fire(event);
    }
}

impl Service for Tagtone {
    fn fire(&self, event: &Event) {
        self.0.relay.iter().for_each(|relay| relay.fire(event));
        if event.wants_handle() {
            return self.play(event);
        }
        let may_be_dropped = event.mode() == Mode::Once && self.0.is_paused.load(Ordering::Acquire);
        match may_be_dropped || self.must_wait(event.on()) {
            true => self.0.waiting.keep(Call::Fire(event.clone())),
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
