//! The calls that wait for the frame's end, in their order. Runs on any thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crossbeam_queue::{ArrayQueue, SegQueue};
use tagtone::{Audio, EmitterId, Event, Mode, Service};

use crate::entity;

/// Past this many in one frame, the oldest event does not wait.
const WAITING_EVENTS: usize = 4096;

#[allow(clippy::large_enum_variant, reason = "firing must not allocate")]
pub(crate) enum Call {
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

    fn is_on_entity(&self) -> bool {
        self.on().is_some_and(entity::may_be)
    }

    fn has_key_of(&self, other: &Event) -> bool {
        let key = |event: &Event| (event.on(), event.sub(), event.tags());
        matches!(self, Self::Fire(event) if key(event) == key(other))
    }
}

pub(crate) struct Waiting {
    audio: Audio,
    calls: ArrayQueue<Call>,
    /// Calls that an `audio_play!` has overtaken. They still wait, and are older than `calls`.
    overtaken: Mutex<Vec<Call>>,
    /// How many of the calls are on no entity.
    others: AtomicUsize,
    /// Emitters that have got something lasting before the frame's end. Only a flood makes
    /// `audio_event!` allocate here.
    known_early: SegQueue<EmitterId>,
}

impl Waiting {
    pub fn new(audio: Audio) -> Self {
        Self {
            audio,
            calls: ArrayQueue::new(WAITING_EVENTS),
            overtaken: Mutex::default(),
            others: AtomicUsize::new(0),
            known_early: SegQueue::new(),
        }
    }

    /// Whether a call on no entity waits. Later such calls must not overtake it.
    pub fn has_others(&self) -> bool {
        self.others.load(Ordering::Acquire) > 0
    }

    pub fn keep(&self, call: Call) {
        if !call.is_on_entity() {
            self.others.fetch_add(1, Ordering::AcqRel);
        }
        if let Some(oldest) = self.calls.force_push(call) {
            // `audio_event!` must not wait for a lock. Whoever holds it is making calls too.
            let overtaken = self
                .overtaken
                .try_lock()
                .map(|mut all| std::mem::take(&mut *all));
            self.make_early(overtaken.into_iter().flatten().chain([oldest]));
        }
    }

    /// Has the next [`release`](Self::release) show this emitter.
    pub fn note(&self, emitter: EmitterId) {
        self.known_early.push(emitter);
    }

    /// For an event that cannot wait: makes the calls that would end or change its sound if they
    /// came after it.
    pub fn make_way_for(&self, event: &Event) {
        let mut overtaken = self.overtaken();
        overtaken.extend(self.take());
        let is_despawn = |call: &Call| matches!(call, Call::Despawn(on) if Some(*on) == event.on());
        let is_despawned = overtaken.iter().any(is_despawn);
        self.make_early(overtaken.extract_if(.., |call| match is_despawned {
            true => call.on() == event.on(),
            false => call.has_key_of(event),
        }));
    }

    /// Makes all calls, and shows `see` each emitter that has been noted or has had a `start` since
    /// the last release.
    pub fn release(&self, mut see: impl FnMut(EmitterId)) {
        let early = std::iter::from_fn(|| self.known_early.pop()).take(self.known_early.len());
        early.for_each(&mut see);
        let mut overtaken = self.overtaken();
        let calls = overtaken.drain(..).chain(self.take());
        calls.filter_map(|call| self.make(&call)).for_each(see);
    }

    fn overtaken(&self) -> MutexGuard<'_, Vec<Call>> {
        (self.overtaken.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// Not those that other threads add meanwhile, which might never end.
    fn take(&self) -> impl Iterator<Item = Call> {
        std::iter::from_fn(|| self.calls.pop()).take(self.calls.len())
    }

    fn make_early(&self, calls: impl Iterator<Item = Call>) {
        let started = calls.filter_map(|call| self.make(&call));
        started.for_each(|on| self.note(on));
    }

    /// Returns the call's emitter if it is a `start`.
    fn make(&self, call: &Call) -> Option<EmitterId> {
        match call {
            Call::Fire(event) => self.audio.fire(event),
            Call::Despawn(emitter) => self.audio.despawn(*emitter),
        }
        if !call.is_on_entity() {
            self.others.fetch_sub(1, Ordering::AcqRel);
        }
        let is_start = matches!(call, Call::Fire(event) if event.mode() == Mode::Start);
        call.on().filter(|_| is_start)
    }
}
