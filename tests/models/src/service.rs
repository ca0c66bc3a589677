//! The swap of the installed service.

#[path = "../../../runtime/src/fire/service/installed.rs"]
mod installed;

use std::sync::{Arc, Mutex};

use installed::install;
use loom::thread;

use crate::Model;
use crate::event::Event;
use crate::sync::UnsafeCell;

pub trait Service: Send + Sync {
    fn fire(&self, event: &Event);
}

/// Unlike the runtime's, it lets a failed assertion through.
mod guard {
    use super::{Event, Service};

    pub fn fire_into(service: &dyn Service, event: &Event) {
        service.fire(event);
    }

    pub fn retire(service: Option<Box<dyn Service>>) {
        drop(service);
    }
}

pub const MODELS: &[Model] = &[
    ("swap into a reused slot", 4, swap_into_a_reused_slot),
    ("swap under two firing threads", 2, swap_under_two),
    ("swap from two threads", 4, swap_from_two),
];

/// Which services have got an event, and which were dropped. `loom` does not see this lock, so it
/// orders nothing.
#[derive(Clone, Default)]
struct Journal(Arc<Mutex<(Vec<u8>, Vec<u8>)>>);

impl Journal {
    fn service(&self, number: u8) -> Numbered {
        Numbered(UnsafeCell::new(number), self.clone())
    }

    /// Replaces the last of so many services. Checks that each was dropped once, and returns those
    /// that got an event.
    fn close(&self, count: u8) -> Vec<u8> {
        struct Null;
        impl Service for Null {
            fn fire(&self, _: &Event) {}
        }
        install(Null);
        let (fired, mut dropped) = self.0.lock().unwrap().clone();
        dropped.sort_unstable();
        assert_eq!(dropped, Vec::from_iter(0..count));
        fired
    }
}

/// `loom` reports an event that is not ordered after its making and before its drop.
struct Numbered(UnsafeCell<u8>, Journal);

// SAFETY: only `drop` writes the cell.
unsafe impl Sync for Numbered {}

impl Service for Numbered {
    fn fire(&self, _: &Event) {
        // SAFETY: as above.
        let number = self.0.with(|number| unsafe { *number });
        self.1.0.lock().unwrap().0.push(number);
        assert!(!installed::is_retiring_while_firing());
    }
}

impl Drop for Numbered {
    fn drop(&mut self) {
        // SAFETY: this is the only reference.
        let number = self.0.with_mut(|number| unsafe { *number });
        self.1.0.lock().unwrap().1.push(number);
    }
}

fn fire() {
    assert!(installed::is_set());
    installed::fire(&());
}

fn swap_into_a_reused_slot() {
    let journal = Journal::default();
    install(journal.service(0));
    let firing = thread::spawn(|| (fire(), fire()));
    (1..3).for_each(|number| install(journal.service(number)));
    firing.join().unwrap();
    let fired = journal.close(3);
    assert!(fired.len() == 2 && fired.is_sorted(), "{fired:?}");
}

fn swap_under_two() {
    let journal = Journal::default();
    install(journal.service(0));
    let firing = [(); 2].map(|()| thread::spawn(fire));
    (1..3).for_each(|number| install(journal.service(number)));
    firing.into_iter().for_each(|firing| firing.join().unwrap());
    assert_eq!(journal.close(3).len(), 2);
}

fn swap_from_two() {
    let journal = Journal::default();
    install(journal.service(0));
    let other = journal.clone();
    let swapping = [
        thread::spawn(move || {
            install(other.service(1));
            fire();
        }),
        thread::spawn({
            let other = journal.clone();
            move || install(other.service(2))
        }),
    ];
    swapping.into_iter().for_each(|other| other.join().unwrap());
    let fired = journal.close(3);
    assert!(fired == [1] || fired == [2], "{fired:?}");
}
