//! The game's handle, which makes a frame's events wait for its poses. Runs on any thread.

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use bevy_ecs::prelude::{Entity, Resource};
use crossbeam_queue::{ArrayQueue, SegQueue};
use tagtone::{Audio, EmitterId, Error, Event, IntoEmitter, Mode, Relay, Service};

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
    /// Has no use for poses, so nothing waits on its way there.
    relay: Option<Relay>,
    waiting: ArrayQueue<Call>,
    /// How many of the calls that wait are on no entity. Later such calls must not overtake them.
    others_waiting: AtomicUsize,
    /// The emitters of `start`s that could not wait for the frame's end. Only a flood makes firing
    /// allocate here.
    started_early: SegQueue<EmitterId>,
    /// Until the first frame ends, not even the listener has its place, so every event waits.
    has_begun: AtomicBool,
    /// A bus that is paused with time drops one-shots, but time may have resumed in this frame.
    is_paused: AtomicBool,
}

#[allow(clippy::large_enum_variant, reason = "firing must not allocate")]
enum Call {
    Fire(Event),
    Despawn(EmitterId),
}

impl Call {
    fn on(&self) -> Option<EmitterId> {
        match self {
            Self::Fire(event) => event.on(),
            Self::Despawn(emitter) => Some(*emitter),
        }
    }
}

fn may_be_entity(on: Option<EmitterId>) -> bool {
    on.is_some_and(entity::may_be)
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
        let shared = Arc::new(Shared {
            audio: audio.unwrap_or_else(|_| Audio::silent()),
            error,
            is_installed,
            relay,
            waiting: ArrayQueue::new(WAITING_EVENTS),
            others_waiting: AtomicUsize::new(0),
            started_early: SegQueue::new(),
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
            true => self.keep(Call::Despawn(emitter)),
            false => self.0.audio.despawn(emitter),
        }
    }

    /// As [`Audio::finish`], after the events that wait.
    pub fn finish(&self) {
        self.release(|on| self.0.started_early.push(on));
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

    /// Plays the events that wait, and shows `see` the emitter of each `start` that has waited since
    /// the last call.
    pub(crate) fn release(&self, mut see: impl FnMut(EmitterId)) {
        let (early, waiting) = (&self.0.started_early, &self.0.waiting);
        let early = std::iter::from_fn(|| early.pop()).take(early.len());
        early.for_each(&mut see);
        let calls = std::iter::from_fn(|| waiting.pop()).take(waiting.len());
        calls.filter_map(|call| self.make(&call)).for_each(see);
        self.0.has_begun.store(true, Ordering::Release);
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
        may_be_entity(on)
            || !self.0.has_begun.load(Ordering::Acquire)
            || self.0.others_waiting.load(Ordering::Acquire) > 0
    }

    fn keep(&self, call: Call) {
        if !may_be_entity(call.on()) {
            self.0.others_waiting.fetch_add(1, Ordering::AcqRel);
        }
        if let Some(oldest) = self.0.waiting.force_push(call)
            && let Some(on) = self.make(&oldest)
        {
            self.0.started_early.push(on);
        }
    }

    /// Makes a call that has waited. Returns its emitter if it is a `start`.
    fn make(&self, call: &Call) -> Option<EmitterId> {
        match call {
            Call::Fire(event) => self.0.audio.fire(event),
            Call::Despawn(emitter) => self.0.audio.despawn(*emitter),
        }
        if !may_be_entity(call.on()) {
            self.0.others_waiting.fetch_sub(1, Ordering::AcqRel);
        }
        let is_start = matches!(call, Call::Fire(event) if event.mode() == Mode::Start);
        call.on().filter(|_| is_start)
    }
}

impl Service for Tagtone {
    fn fire(&self, event: &Event) {
        self.0.relay.iter().for_each(|relay| relay.fire(event));
        let may_be_dropped = event.mode() == Mode::Once && self.0.is_paused.load(Ordering::Acquire);
        match may_be_dropped || self.must_wait(event.on()) {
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
