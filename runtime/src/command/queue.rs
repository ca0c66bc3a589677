//! The way from game threads to the engine, and the engine's sleep.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::time::Duration;

use super::Command;
use super::batches::Batches;
use super::overflow::Overflow;
use crate::sys::lock::lock;
use crate::sys::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering, fence};
use crate::sys::sync::thread::{self, Thread};
use crate::sys::sync::{Mutex, OnceLock};

/// The commands of one call of `Audio::together`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Group(NonZeroU32);

type Sent = (Command, Option<Group>);

thread_local! {
    /// The group that this thread is sending in, with the address of its queue.
    static GROUP: Cell<Option<(usize, Group)>> = const { Cell::new(None) };
}

pub(crate) struct Queue {
    batches: Batches<Sent>,
    overflow: Mutex<Overflow>,
    /// While set, nothing goes into the batches: it would overtake the overflow.
    is_spilling: AtomicBool,
    is_closed: AtomicBool,
    is_asleep: AtomicBool,
    /// Whether a worker has finished since the engine last looked.
    has_news: AtomicBool,
    engine: OnceLock<Thread>,
    /// On a page, what stands in for the engine's thread.
    #[cfg(target_family = "wasm")]
    waker: OnceLock<fn()>,
    dropped: AtomicU64,
    groups: AtomicU32,
}

impl Queue {
    pub fn new(capacity: usize) -> Self {
        Self {
            batches: Batches::new(capacity),
            overflow: Mutex::default(),
            is_spilling: AtomicBool::new(false),
            is_closed: AtomicBool::new(false),
            is_asleep: AtomicBool::new(false),
            has_news: AtomicBool::new(false),
            engine: OnceLock::new(),
            #[cfg(target_family = "wasm")]
            waker: OnceLock::new(),
            dropped: AtomicU64::new(0),
            groups: AtomicU32::new(0),
        }
    }

    #[inline(always)]
    pub fn send(&self, command: Command) {
        self.send_made(move || command);
    }

    /// `make` only puts fields together. That then happens in the queue's slot, with no copy.
    #[inline(always)]
    pub fn send_made(&self, make: impl FnOnce() -> Command) {
        if self.is_closed() {
            return self.discard(make());
        }
        let group = self.open_group();
        let make = move || (make(), group);
        let refused = match self.is_spilling.load(Ordering::Acquire) {
            true => Err(make),
            false => self.batches.push(make),
        };
        if let Err(make) = refused {
            self.spill(make());
        }
        self.wake();
    }

    #[cold]
    fn spill(&self, sent: Sent) {
        if sent.0.is_expendable() {
            return self.discard(sent.0);
        }
        let mut overflow = lock(&self.overflow);
        self.is_spilling.store(true, Ordering::SeqCst);
        if overflow.push(sent.0, sent.1) {
            self.dropped.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Counts a command that will never be applied.
    pub fn discard(&self, command: Command) {
        if command.give_up() {
            self.dropped.fetch_add(1, Ordering::Relaxed);
        }
    }

    #[inline]
    fn open_group(&self) -> Option<Group> {
        GROUP
            .get()
            .filter(|&(queue, _)| queue == std::ptr::from_ref(self).addr())
            .map(|(_, group)| group)
    }

    /// Puts what this thread sends during `body` in one group, and then releases it.
    pub fn together<T>(&self, body: impl FnOnce() -> T) -> T {
        struct Release<'a>(&'a Queue, Group, Option<(usize, Group)>);

        impl Drop for Release<'_> {
            fn drop(&mut self) {
                GROUP.set(self.2);
                self.0.send(Command::Release(self.1));
            }
        }

        if self.open_group().is_some() {
            return body();
        }
        let group =
            Group(NonZeroU32::MIN.saturating_add(self.groups.fetch_add(1, Ordering::Relaxed)));
        let _release = Release(
            self,
            group,
            GROUP.replace(Some((std::ptr::from_ref(self).addr(), group))),
        );
        body()
    }

    /// Sends a last command, outside any group. All that is sent later is dropped.
    pub fn close_with(&self, last: Command) {
        if !self.is_closed.swap(true, Ordering::SeqCst) {
            self.spill((last, None));
            self.wake();
        }
    }

    #[inline]
    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }

    pub fn dropped(&self) -> u64 {
        self.dropped.load(Ordering::Relaxed)
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty() && !self.is_spilling.load(Ordering::SeqCst)
    }

    /// Hands over what has been sent so far, in the order in which each thread sent it.
    #[inline]
    pub fn drain(&self, mut take: impl FnMut(Command, Option<Group>)) {
        let (batch, spilled) = if self.is_spilling.load(Ordering::SeqCst) {
            let mut overflow = lock(&self.overflow);
            let taken = (
                self.batches.take(),
                std::mem::take(&mut *overflow).into_commands(),
            );
            self.is_spilling.store(false, Ordering::SeqCst);
            taken
        } else {
            (self.batches.take(), Vec::new())
        };
        // Chained, each command would be copied twice more.
        for (command, group) in batch {
            take(command, group);
        }
        (spilled.into_iter()).for_each(|(command, group)| take(command, group));
    }

    /// Tells the engine that a worker has finished.
    pub fn nudge(&self) {
        self.has_news.store(true, Ordering::SeqCst);
        self.wake();
    }

    /// Every write that `sleep` looks for is sequentially consistent (a batch's claim too), and so is
    /// this load: either the engine sees the write, or the writer sees that the engine sleeps.
    #[inline]
    fn wake(&self) {
        if self.is_asleep.load(Ordering::SeqCst) && self.is_asleep.swap(false, Ordering::SeqCst) {
            self.engine.get().inspect(|engine| engine.unpark());
            #[cfg(target_family = "wasm")]
            self.waker.get().inspect(|wake| wake());
        }
    }

    /// As [`Self::sleep`], for a thread that cannot block: has the next command or news call `wake`.
    #[cfg(target_family = "wasm")]
    #[cfg_attr(not(feature = "card"), expect(dead_code))]
    pub fn wake_with(&self, wake: fn()) {
        self.waker.get_or_init(|| wake);
        self.is_asleep.store(true, Ordering::SeqCst);
    }

    /// Blocks the engine's thread until there is a command or news, or for `at_most`.
    pub fn sleep(&self, at_most: Option<Duration>) {
        self.engine.get_or_init(thread::current);
        self.is_asleep.store(true, Ordering::SeqCst);
        fence(Ordering::SeqCst);
        if self.is_empty() && !self.has_news.swap(false, Ordering::SeqCst) {
            at_most.map_or_else(thread::park, thread::park_timeout);
        }
        self.is_asleep.store(false, Ordering::SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{EmitterId, Pose};

    fn despawned(queue: &Queue) -> Vec<u64> {
        let mut ids = Vec::new();
        queue.drain(|command, _| {
            if let Command::Despawn(emitter) = command {
                ids.push(emitter.as_u64());
            }
        });
        ids
    }

    #[test]
    fn a_full_queue_keeps_one_pose_a_body_and_keeps_the_rest_in_order() {
        let queue = Queue::new(2);
        for id in 0..5 {
            queue.send(Command::Despawn(EmitterId::new(id)));
            queue.send(Command::Listener(0, Pose::default()));
        }
        assert_eq!(
            (despawned(&queue), queue.dropped()),
            (vec![0, 1, 2, 3, 4], 3)
        );
        queue.send(Command::Listener(0, Pose::default()));
        assert_eq!(queue.dropped(), 3);
    }

    #[test]
    fn each_threads_order_survives_overflow_and_sleep() {
        const EACH: u64 = 20_000;
        let queue = Queue::new(4);
        thread::scope(|scope| {
            for sender in 0..4 {
                let queue = &queue;
                scope.spawn(move || {
                    (0..EACH).for_each(|n| queue.send(Command::Despawn((sender * EACH + n).into())))
                });
            }
            let mut next = [0; 4];
            while next != [EACH; 4] {
                queue.sleep(None);
                for id in despawned(&queue) {
                    let next = &mut next[(id / EACH) as usize];
                    assert_eq!(id % EACH, std::mem::replace(next, *next + 1));
                }
            }
        });
    }
}
