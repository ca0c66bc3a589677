//! The global service, which any thread may swap while others fire.
//!
//! Firing may not lock or allocate, and `install` may not wait for a slow service. So a service
//! sits in a counted slot, as in an `Arc`, but slots are reused and never freed: a thread may
//! always touch the count of the slot that it saw last. (`arc-swap` allocates on each thread's
//! first use.)
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr;

use super::{Service, guard};
use crate::fire::event::Event;
use crate::sys::lock::lock;
use crate::sys::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering};
use crate::sys::sync::{Mutex, UnsafeCell, statics};

statics! {
    static CURRENT: AtomicPtr<Slot> = AtomicPtr::new(ptr::null_mut());
    static SLOTS: Mutex<Vec<&'static Slot>> = Mutex::new(Vec::new());
}

#[derive(Default)]
struct Slot {
    /// One for being installed, and one for each thread that is firing. Only `install` raises it
    /// from zero.
    users: AtomicUsize,
    /// Set once the last user has taken the service out.
    vacant: AtomicBool,
    service: UnsafeCell<Option<Box<dyn Service>>>,
}

// SAFETY: `service` is read only by users, and written only when there are none, by the one thread
// that brought the count to zero or that claimed `vacant`.
unsafe impl Sync for Slot {}

thread_local! {
    static IS_RETIRING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is dropping a replaced service from inside an event, and so must not wait.
#[cfg(feature = "playback")]
pub(crate) fn is_retiring_while_firing() -> bool {
    IS_RETIRING.get()
}

/// One count of a slot's `users`, and whether it is that of an event.
struct Use(&'static Slot, bool);

impl Drop for Use {
    fn drop(&mut self) {
        if self.0.users.fetch_sub(1, Ordering::AcqRel) == 1 {
            // SAFETY: this was the last user, and the slot is not yet vacant.
            let service = self.0.service.with_mut(|held| unsafe { (*held).take() });
            self.0.vacant.store(true, Ordering::Release);
            let before = IS_RETIRING.replace(self.1 || IS_RETIRING.get());
            guard::retire(service);
            IS_RETIRING.set(before);
        }
    }
}

/// Makes `service` the one that events go to, from now on and on every thread.
///
/// This never waits for an event. The previous service is dropped here or, if threads are still firing into it,
/// by the last of them.
///
/// ```
/// use tagtone::prelude::*;
///
/// let recorder = tagtone::Recorder::new();
/// tagtone::install(recorder.clone());
/// audio_event!(GUI, OK);
/// tagtone::install(tagtone::Null);
/// assert!(recorder.contains(&[OK]));
/// ```
pub fn install(service: impl Service + 'static) {
    let slot = claim_slot();
    slot.service.with_mut(|held| {
        // SAFETY: a claimed slot has no users, and no other thread can claim it.
        unsafe { *held = Some(Box::new(service)) }
    });
    slot.users.store(1, Ordering::Release);
    let previous = CURRENT.swap(ptr::from_ref(slot).cast_mut(), Ordering::AcqRel);
    // SAFETY: `CURRENT` holds null or a leaked slot.
    drop(unsafe { previous.as_ref() }.map(|slot| Use(slot, false)));
}

fn claim_slot() -> &'static Slot {
    let mut slots = lock(&SLOTS);
    let vacant = slots
        .iter()
        .find(|slot| slot.vacant.swap(false, Ordering::Acquire));
    vacant.copied().unwrap_or_else(|| {
        let slot = Box::leak(Box::default());
        slots.push(slot);
        slot
    })
}

#[inline]
pub(super) fn is_set() -> bool {
    !CURRENT.load(Ordering::Relaxed).is_null()
}

#[inline]
pub(super) fn fire(event: &Event) {
    // SAFETY: `CURRENT` holds null or a leaked slot.
    while let Some(slot) = unsafe { CURRENT.load(Ordering::Acquire).as_ref() } {
        let join = |users: usize| (users > 0).then(|| users + 1);
        if slot
            .users
            .fetch_update(Ordering::Acquire, Ordering::Acquire, join)
            .is_err()
        {
            continue;
        }
        let _use = Use(slot, true);
        // The slot may have been reused for a service that is not yet installed.
        if ptr::eq(CURRENT.load(Ordering::Acquire), slot) {
            return slot.service.with(|held| {
                // SAFETY: nothing writes the service while `_use` counts.
                if let Some(service) = unsafe { &*held } {
                    guard::fire_into(&**service, event);
                }
            });
        }
    }
}
