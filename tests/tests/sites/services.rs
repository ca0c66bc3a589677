//! The services that come with the crate, and those chosen for a thread or an event.

use std::any::Any;
use std::panic::{catch_unwind, resume_unwind};
use std::sync::Arc;

use tagtone::prelude::*;
use tagtone::{Cue, Event, Fanout, Logging, Null, Recorder, Service, record, scoped};
use tagtone_tests::warnings;

use crate::fired;

#[test]
fn a_recording_answers_for_some_of_an_events_tags() {
    let events = record(|| {
        audio_event!(GUI, BUTTON, OK);
        audio_event!(FOOTSTEP; with = GRASS);
        audio_event!(FOOTSTEP; with = SAND);
    });
    assert!(events.contains(&[OK, GUI]) && events.contains(&[FOOTSTEP, GRASS]));
    assert!(!events.contains(&[GUI, FOOTSTEP]) && !events.contains(&[GRASS, SAND]));
    assert_eq!((events.count(&[FOOTSTEP]), events.count(&[])), (2, 3));
}

#[test]
fn clones_of_a_recorder_share_its_events_until_they_are_taken() {
    let recorder = Recorder::new();
    audio_event!(GUI; to = &recorder.clone());
    assert!(recorder.contains(&[GUI]));
    assert_eq!((recorder.take().len(), recorder.take().len()), (1, 0));
}

#[test]
fn logging_tells_the_event_its_id_and_its_place_and_hands_it_on() {
    warnings::collect();
    let recorder = Recorder::new();
    let logging = Logging::new(&recorder);
    let line = line!() + 1;
    audio_event!(remote stop OPEN, DOOR; on = 9, to = &logging);
    let id = recorder.take()[0].site().id().to_string();
    let file = file!().replace('\\', "/");
    let expected = format!("remote stop DOOR, OPEN; on = 9 [{id} at {file}:{line}]");
    assert_eq!(warnings::containing(&id), [expected]);
}

#[test]
fn to_passes_by_the_scoped_service_and_takes_any_pointer() {
    let mut recorder = Recorder::new();
    let shared: Arc<dyn Service> = Arc::new(recorder.clone());
    let boxed: Box<dyn Service> = Box::new(recorder.clone());
    let elsewhere = fired(|| {
        audio_event!(GUI; to = &recorder);
        audio_event!(GUI; to = &mut recorder);
        audio_event!(GUI; to = &shared);
        audio_event!(GUI; to = &*shared);
        audio_event!(GUI; to = &boxed);
    });
    assert_eq!((elsewhere.len(), recorder.take().len()), (0, 5));
}

#[test]
fn scopes_nest_and_return_the_bodys_value() {
    let inner = Recorder::new();
    let outer = fired(|| {
        audio_event!(OPEN);
        assert_eq!(scoped(&inner, || (audio_event!(HIT), 7).1), 7);
        audio_event!(CLOSE);
    });
    assert_eq!(outer, ["OPEN", "CLOSE"]);
    assert_eq!(inner.take().len(), 1);
}

#[test]
fn a_scope_ends_when_its_body_panics() {
    let outer = fired(|| {
        assert!(catch_unwind(|| scoped(&Null, || resume_unwind(Box::new(())))).is_err());
        audio_event!(CLOSE);
    });
    assert_eq!(outer, ["CLOSE"]);
}

/// Panics at each `HIT` with what its function gives, and records all else.
struct Faulty(Recorder, fn() -> Box<dyn Any + Send>);

impl Service for Faulty {
    fn fire(&self, event: &Event) {
        if event.has(&[HIT]) {
            resume_unwind(self.1());
        }
        self.0.fire(event);
    }
}

#[test]
fn a_service_that_panics_loses_that_event_alone_and_is_reported_once_for_each_site() {
    warnings::collect();
    let faulty = Faulty(Recorder::new(), || Box::new(String::from("no hitting")));
    let line = line!() + 2;
    for _ in 0..100 {
        audio_event!(HIT; to = &faulty);
        scoped(&faulty, || audio_event!(HIT, METAL));
        scoped(&faulty, || Cue::new(audio_site!(HIT, WOOD)).fire());
        audio_event!(OPEN; to = &faulty);
    }
    assert_eq!(faulty.0.take().len(), 100);
    let file = file!().replace('\\', "/");
    let expected = [("HIT", 0), ("HIT, METAL", 1), ("HIT, WOOD", 2)].map(|(event, below)| {
        format!(
            "a service panicked on `{event}` at {file}:{}: no hitting; the game goes on, and this is not said again for this site",
            line + below
        )
    });
    assert_eq!(warnings::containing("no hitting"), expected);
}

#[test]
fn a_member_of_a_fanout_that_panics_keeps_the_event_from_no_other() {
    struct Spiteful;
    impl Drop for Spiteful {
        fn drop(&mut self) {
            resume_unwind(Box::new(Self));
        }
    }
    let recorder = Recorder::new();
    let fanout = Fanout::new()
        .and(recorder.clone())
        .and(Faulty(Recorder::new(), || Box::new(Spiteful)))
        .and(recorder.clone());
    audio_event!(HIT; to = &fanout);
    assert_eq!(recorder.take().len(), 2);
}
