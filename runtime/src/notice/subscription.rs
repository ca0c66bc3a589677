//! One subscriber's bounded queue of notices.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crossbeam_queue::ArrayQueue;
use tagtone_registry::Tag;

use super::Notice;
use crate::limits;

pub(crate) struct Inbox {
    pub tags: Box<[Tag]>,
    notices: ArrayQueue<Notice>,
    dropped: AtomicU64,
}

impl Inbox {
    /// Makes the notice only if there is room for it.
    pub fn offer(&self, notice: impl FnOnce() -> Notice) {
        if self.notices.is_full() || self.notices.push(notice()).is_err() {
            self.note_dropped(1);
        }
    }

    pub fn note_dropped(&self, count: u64) {
        self.dropped.fetch_add(count, Ordering::Relaxed);
    }
}

/// The notices of events with certain tags, from [`Audio::subscribe`](crate::Audio::subscribe).
/// Dropping it unsubscribes.
pub struct Subscription(pub(crate) Arc<Inbox>);

impl Subscription {
    pub(crate) fn new(tags: &[Tag]) -> Self {
        Self(Arc::new(Inbox {
            tags: tags.into(),
            notices: ArrayQueue::new(limits::QUEUED_NOTICES),
            dropped: AtomicU64::new(0),
        }))
    }

    /// Takes the notices that are waiting, oldest first. Never blocks.
    pub fn drain(&self) -> impl Iterator<Item = Notice> + '_ {
        std::iter::from_fn(|| self.0.notices.pop()).take(self.0.notices.len())
    }

    /// How many notices were not kept, because 4,096 were waiting.
    pub fn dropped(&self) -> u64 {
        self.0.dropped.load(Ordering::Relaxed)
    }
}

impl fmt::Debug for Subscription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Subscription").field(&self.0.tags).finish()
    }
}
