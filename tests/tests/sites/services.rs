//! The services that come with the crate, and those chosen for a thread or an event.

use std::panic::catch_unwind;
use std::sync::Arc;

use tagtone::prelude::*;
use tagtone::{Event, Logging, Recorder, Service, record, scoped};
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
fn a_scope_ends_when_its_service_panics() {
    struct Faulty;
    impl Service for Faulty {
        fn fire(&self, _: &Event) {
            std::panic::resume_unwind(Box::new(()));
        }
    }
    let outer = fired(|| {
        assert!(catch_unwind(|| scoped(&Faulty, || audio_event!(HIT))).is_err());
        audio_event!(CLOSE);
    });
    assert_eq!(outer, ["CLOSE"]);
}
