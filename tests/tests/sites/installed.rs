//! The global service. No other test of this program fires into it.

use std::sync::{Arc, Barrier, Mutex, MutexGuard, PoisonError};
use std::thread;

use tagtone::prelude::*;
use tagtone::{Event, Null, Recorder, Service, install};
use tagtone_tests::warnings;

use crate::fired;

/// Gives one test the global service, which starts as `Null`.
pub fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    install(Null);
    turn
}

struct Calls<F>(F);

impl<F: Fn() + Send + Sync> Service for Calls<F> {
    fn fire(&self, _: &Event) {
        self.0();
    }
}

/// Installs a service that calls `body`, and returns whether it is still alive.
fn install_watched(body: impl Fn() + Send + Sync + 'static) -> impl Fn() -> bool {
    let service = Arc::new(Calls(body));
    let weak = Arc::downgrade(&service);
    install(service);
    move || weak.strong_count() > 0
}

#[test]
fn events_of_all_threads_go_to_the_service_installed_last() {
    let _alone = alone();
    let (first, second) = (Recorder::new(), Recorder::new());
    install(first.clone());
    audio_event!(OPEN);
    install(second.clone());
    thread::spawn(|| audio_event!(CLOSE)).join().unwrap();
    let shown = [first, second].map(|recorder| format!("{:?}", &*recorder.take()));
    assert_eq!(shown, ["[Event(OPEN)]", "[Event(CLOSE)]"]);
}

#[test]
fn a_scope_and_to_hide_the_installed_service_from_their_own_events_alone() {
    let _alone = alone();
    let global = Recorder::new();
    install(global.clone());
    audio_event!(HIT; to = &Null);
    let own = fired(|| {
        audio_event!(OPEN);
        thread::spawn(|| audio_event!(CLOSE)).join().unwrap();
    });
    assert_eq!(own, ["OPEN"]);
    assert_eq!(format!("{:?}", &*global.take()), "[Event(CLOSE)]");
}

#[test]
fn a_replaced_service_lives_until_the_last_thread_has_left_it() {
    let _alone = alone();
    let gate = Arc::new(Barrier::new(2));
    let inside = gate.clone();
    let is_alive = install_watched(move || {
        inside.wait();
        inside.wait();
    });
    let firing = thread::spawn(|| audio_event!(HIT));
    gate.wait();

    // The second would take the first one's slot, were that free.
    install(Null);
    let next = Recorder::new();
    install(next.clone());
    audio_event!(OPEN);
    let was_alive = is_alive();
    gate.wait();
    firing.join().unwrap();
    assert_eq!((was_alive, is_alive(), next.take().len()), (true, false, 1));
}

#[test]
fn a_service_may_install_its_successor_and_fire_into_it() {
    let _alone = alone();
    let next = Recorder::new();
    let successor = next.clone();
    let is_alive = install_watched(move || {
        install(successor.clone());
        // Through the capture, which must still be there.
        audio_event!(OPEN; to = &successor);
        audio_event!(CLOSE);
    });
    audio_event!(HIT);
    assert!(!is_alive());
    assert_eq!(
        format!("{:?}", &*next.take()),
        "[Event(OPEN), Event(CLOSE)]"
    );
}

#[test]
fn a_service_may_fire_and_install_as_it_is_dropped() {
    struct Parting(Recorder);
    impl Service for Parting {
        fn fire(&self, _: &Event) {}
    }
    impl Drop for Parting {
        fn drop(&mut self) {
            install(self.0.clone());
            audio_event!(CLOSE);
        }
    }
    let _alone = alone();
    let heir = Recorder::new();
    install(Parting(heir.clone()));
    install(Null);
    assert!(heir.contains(&[CLOSE]));
}

#[test]
fn a_service_that_panicked_is_still_dropped_when_replaced() {
    let _alone = alone();
    let is_alive = install_watched(|| std::panic::resume_unwind(Box::new(())));
    audio_event!(HIT);
    assert!(is_alive());
    install(Null);
    assert!(!is_alive());
}

#[test]
fn a_service_that_panics_as_it_is_dropped_unwinds_into_neither_install_nor_an_event() {
    struct Last(Recorder);
    impl Service for Last {
        fn fire(&self, _: &Event) {
            install(self.0.clone());
        }
    }
    impl Drop for Last {
        fn drop(&mut self) {
            std::panic::resume_unwind(Box::new("last words"));
        }
    }
    warnings::collect();
    let _alone = alone();
    let heir = Recorder::new();
    install(Last(heir.clone()));
    install(Last(heir.clone()));
    audio_event!(HIT);
    audio_event!(CLOSE);
    assert_eq!(format!("{:?}", &*heir.take()), "[Event(CLOSE)]");
    assert_eq!(
        warnings::containing("last words"),
        ["a replaced service panicked as it was dropped: last words"; 2]
    );
}
