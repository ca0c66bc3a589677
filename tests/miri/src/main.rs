//! Every value here owns memory on the heap, so that Miri sees one that is used after its end,
//! dropped twice, or never.

#[path = "../../../runtime/src/command/batches.rs"]
mod batches;
#[path = "../../../runtime/src/sys/lock.rs"]
mod lock;
#[path = "../../../runtime/src/sys/sync.rs"]
#[expect(unused, reason = "the queue needs only a part of it")]
mod sync;
/// Where the queue looks for these two.
mod sys {
    pub(crate) use crate::{lock, sync};
}

use std::panic::{catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use batches::Batches;
use tagtone::prelude::*;
use tagtone::{Event, Null, Service, install, scoped};

struct Calls<F>(Box<F>);

impl<F: Fn() + Send + Sync> Service for Calls<F> {
    fn fire(&self, _: &Event) {
        self.0();
    }
}

fn counting(count: &Arc<AtomicUsize>) -> impl Service + use<> {
    let count = count.clone();
    Calls(Box::new(move || _ = count.fetch_add(1, Relaxed)))
}

fn no_event_is_lost_while_threads_swap_the_service() {
    let count = Arc::default();
    install(counting(&count));
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| (0..10).for_each(|_| audio_event!(HIT)));
            scope.spawn(|| (0..5).for_each(|_| install(counting(&count))));
        }
    });
    install(Null);
    assert_eq!((count.load(Relaxed), Arc::strong_count(&count)), (20, 1));
}

fn a_service_outlives_its_own_replacement() {
    let count = Arc::default();
    let own = Arc::clone(&count);
    install(Calls(Box::new(move || {
        install(counting(&own));
        audio_event!(HIT);
        own.fetch_add(10, Relaxed);
    })));
    audio_event!(HIT);
    install(Null);
    assert_eq!((count.load(Relaxed), Arc::strong_count(&count)), (11, 1));
}

fn a_scope_that_unwinds_leaves_no_pointer_behind() {
    let (outer, inner) = (Arc::default(), Arc::default());
    scoped(&counting(&outer), || {
        let body = || {
            audio_event!(HIT);
            resume_unwind(Box::new(()))
        };
        catch_unwind(|| scoped(&counting(&inner), body)).unwrap_err();
        audio_event!(HIT);
    });
    audio_event!(HIT);
    assert_eq!([outer.load(Relaxed), inner.load(Relaxed)], [1, 1]);
}

fn a_queue_that_overflows_keeps_each_senders_order() {
    let (queue, mut next) = (Batches::new(4), [0, 0]);
    thread::scope(|scope| {
        for sender in 0..2 {
            let queue = &queue;
            scope.spawn(move || {
                for number in 0..12 {
                    while queue.push(|| Box::new((sender, number))).is_err() {
                        thread::yield_now();
                    }
                }
            });
        }
        while next != [12, 12] {
            for (sender, number) in queue.take().map(|value| *value) {
                assert_eq!(number, next[sender]);
                next[sender] += 1;
            }
            thread::yield_now();
        }
    });
    assert!(queue.is_empty());
}

fn what_nobody_reads_from_a_queue_is_dropped() {
    let (queue, value) = (Batches::new(4), Arc::new(()));
    let fill = || (0..6).filter(|_| queue.push(|| value.clone()).is_ok());
    assert_eq!(fill().count(), 4);
    queue.take().next().unwrap();
    assert_eq!(fill().count(), 4);
    drop(queue);
    assert_eq!(Arc::strong_count(&value), 1);
}

fn main() {
    no_event_is_lost_while_threads_swap_the_service();
    a_service_outlives_its_own_replacement();
    a_scope_that_unwinds_leaves_no_pointer_behind();
    a_queue_that_overflows_keeps_each_senders_order();
    what_nobody_reads_from_a_queue_is_dropped();
}
