//! A bounded queue from many threads to one, as two buffers: senders fill one while the other is
//! read. A sender never waits or retries, and the few slots that a frame needs stay in the cache,
//! where a ring would go round megabytes. With crossbeam's `ArrayQueue` in its place, the `firing`
//! benchmark takes 1.4 times as long.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ops::Range;
use std::time::Duration;

use crate::sys::lock::lock;
use crate::sys::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use crate::sys::sync::{Mutex, MutexGuard, UnsafeCell, thread};

/// How many slots ahead a sender asks for memory.
const AHEAD: usize = 6;
/// How often the reader yields to a sender, before it sleeps for [`NAP`] at a time.
const YIELDS: u32 = 16;
const NAP: Duration = Duration::from_micros(50);

/// Senders write this all the time, so it shares its cache line with nothing.
#[repr(align(128))]
struct Claims(AtomicU64);

pub(super) struct Batches<T> {
    /// The lowest bit is the open buffer. The rest counts its claims, refused ones too.
    claims: Claims,
    capacity: usize,
    slots: Box<[UnsafeCell<MaybeUninit<T>>]>,
    is_written: Box<[AtomicBool]>,
    /// The open buffer, as the reader knows it.
    reader: Mutex<usize>,
}

// SAFETY: a slot belongs to the one sender that claimed it until `is_written` is set, and then to
// the one reader, who opens its buffer again only after reading all of it.
unsafe impl<T: Send> Sync for Batches<T> {}

impl<T> Batches<T> {
    pub fn new(capacity: usize) -> Self {
        let slots = std::iter::repeat_with(|| UnsafeCell::new(MaybeUninit::uninit()));
        Self {
            claims: Claims(AtomicU64::new(0)),
            capacity,
            slots: slots.take(2 * capacity).collect(),
            is_written: (0..2 * capacity).map(|_| AtomicBool::new(false)).collect(),
            reader: Mutex::new(0),
        }
    }

    /// Makes the value in its slot, or gives `make` back if the open buffer is full. The claim is
    /// sequentially consistent. The reader waits for `make`, which must neither block nor panic.
    #[inline(always)]
    pub fn push<F: FnOnce() -> T>(&self, make: F) -> Result<(), F> {
        let claims = self.claims.0.fetch_add(2, Ordering::SeqCst);
        if claims / 2 >= self.capacity as u64 {
            return Err(make);
        }
        let index = (claims % 2) as usize * self.capacity + (claims / 2) as usize;
        let (slot, is_written) = (&self.slots[index], &self.is_written[index]);
        claim_lines(std::ptr::from_ref(slot).wrapping_add(AHEAD));
        // SAFETY: no other thread got this count, and the reader waits for `is_written`.
        slot.with_mut(
            #[inline(always)]
            |slot| unsafe { slot.cast::<T>().write(make()) },
        );
        is_written.store(true, Ordering::Release);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.claims.0.load(Ordering::SeqCst) < 2
    }

    /// All that has been pushed, in the order of the claims.
    pub fn take(&self) -> Batch<'_, T> {
        let mut open = lock(&self.reader);
        let first = *open * self.capacity;
        let mut count = 0;
        if !self.is_empty() {
            *open ^= 1;
            count = self.claims.0.swap(*open as u64, Ordering::SeqCst) / 2;
        }
        Batch {
            batches: self,
            unread: first..first + count.min(self.capacity as u64) as usize,
            _reader: open,
        }
    }
}

/// The reader's core had a slot last. Taking it from there is most of the cost of a push, unless
/// that was begun some pushes before.
#[inline(always)]
fn claim_lines<T>(slot: *const T) {
    for offset in (0..size_of::<T>()).step_by(64) {
        let _line = slot.wrapping_byte_add(offset);
        // SAFETY: a prefetch of any address has no effect but on speed.
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        unsafe {
            std::arch::asm!("prefetchw [{}]", in(reg) _line, options(readonly, nostack, preserves_flags));
        }
    }
}

impl<T> Drop for Batches<T> {
    fn drop(&mut self) {
        drop(self.take());
    }
}

pub(super) struct Batch<'a, T> {
    batches: &'a Batches<T>,
    unread: Range<usize>,
    _reader: MutexGuard<'a, usize>,
}

impl<T> Iterator for Batch<'_, T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let index = self.unread.next()?;
        let is_written = &self.batches.is_written[index];
        if !is_written.load(Ordering::Acquire) {
            wait_for(is_written);
        }
        is_written.store(false, Ordering::Relaxed);
        // SAFETY: the slot is written, and is read once: its buffer is closed while this lives.
        Some(self.batches.slots[index].with(|slot| unsafe { slot.cast::<T>().read() }))
    }
}

/// Only a sender that lost the processor just after its claim keeps the reader waiting. Yielding
/// alone would never let one of a lower priority run again on this core.
#[cold]
fn wait_for(is_written: &AtomicBool) {
    let mut yields = 0..YIELDS;
    while !is_written.load(Ordering::Acquire) {
        match yields.next() {
            Some(_) => thread::yield_now(),
            None => thread::sleep(NAP),
        }
    }
}

impl<T> Drop for Batch<'_, T> {
    fn drop(&mut self) {
        self.for_each(drop);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn a_full_buffer_refuses_until_it_is_taken() {
        let batches = Batches::new(2);
        for round in 0..3 {
            let pushed = [1, 2, 3].map(|n| batches.push(move || n + round).map_err(|make| make()));
            assert_eq!(pushed, [Ok(()), Ok(()), Err(3 + round)]);
            assert!(batches.take().eq([1 + round, 2 + round]));
            assert!(batches.is_empty() && batches.take().next().is_none());
        }
    }

    #[test]
    #[cfg(all(target_os = "linux", not(miri)))]
    fn the_reader_sleeps_while_a_sender_is_held_up_after_its_claim() {
        let (batches, is_reading) = (Batches::new(2), AtomicBool::new(false));
        let reader = std::path::Path::new("/proc/thread-self/stat");
        let reader = reader.canonicalize().unwrap();
        let is_asleep = || std::fs::read_to_string(&reader).unwrap().contains(") S ");
        let ever_sleeps = || {
            (0..60_000).any(|_| {
                thread::sleep(Duration::from_millis(1));
                is_reading.load(Ordering::SeqCst) && is_asleep()
            })
        };
        thread::scope(|scope| {
            scope.spawn(|| batches.push(ever_sleeps).is_ok());
            while batches.is_empty() {
                thread::yield_now();
            }
            is_reading.store(true, Ordering::SeqCst);
            assert!(batches.take().eq([true]));
        });
    }

    #[test]
    fn what_is_not_read_is_dropped_once() {
        let (batches, value) = (Batches::new(4), Arc::new(()));
        let push = || assert!(batches.push(|| value.clone()).is_ok());
        (0..3).for_each(|_| push());
        let mut batch = batches.take();
        batch.next();
        push();
        drop(batch);
        assert_eq!(Arc::strong_count(&value), 2);
        drop(batches);
        assert_eq!(Arc::strong_count(&value), 1);
    }
}
