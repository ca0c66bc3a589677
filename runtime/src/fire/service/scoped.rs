//! A service for one thread, for the length of one call.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;

use super::{Service, fire_into};
use crate::fire::event::Event;

type Erased = Option<NonNull<dyn Service>>;

thread_local! {
    // Constant and without a destructor, so that a thread's first event allocates nothing.
    static SCOPED: Cell<Erased> = const { Cell::new(None) };
}

/// Sends this thread's events to `service` while `body` runs, whatever is installed. Other threads
/// are not affected, so tests that use this run in parallel.
///
/// ```
/// use tagtone::prelude::*;
///
/// let recorder = tagtone::Recorder::new();
/// tagtone::scoped(&recorder, || audio_event!(GUI, OK));
/// audio_event!(GUI, CANCEL);
/// assert_eq!(recorder.take().len(), 1);
/// ```
pub fn scoped<T>(service: &(impl Service + ?Sized), body: impl FnOnce() -> T) -> T {
    struct Restore(Erased);

    impl Drop for Restore {
        fn drop(&mut self) {
            SCOPED.set(self.0);
        }
    }

    let borrowed: NonNull<dyn Service + '_> = NonNull::from(&service);
    // SAFETY: only the lifetime changes, and `Restore` withdraws the pointer before `service` ends,
    // on a panic too.
    let erased = unsafe {
        std::mem::transmute::<NonNull<dyn Service + '_>, NonNull<dyn Service + 'static>>(borrowed)
    };
    let _restore = Restore(SCOPED.replace(Some(erased)));
    body()
}

#[inline]
pub(super) fn is_set() -> bool {
    SCOPED.get().is_some()
}

/// Returns whether this thread has a scoped service.
#[inline]
pub(super) fn fire(event: &Event) -> bool {
    let Some(service) = SCOPED.get() else {
        return false;
    };
    // SAFETY: the pointer is set only while `scoped`, further up this thread's stack, borrows it.
    fire_into(unsafe { service.as_ref() }, event);
    true
}
