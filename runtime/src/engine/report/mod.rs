//! What the engine tells of itself: notices, stats, the tools' journal, and the types of the debug
//! views. On the engine's thread.

mod bus_state;
#[cfg(feature = "tools")]
pub(crate) mod insight;
mod music;
mod shape;
mod stats;

use std::collections::VecDeque;
use std::sync::Arc;

pub use bus_state::BusState;
pub use music::Music;
pub(crate) use music::Passage;
pub use shape::Shape;
pub(crate) use stats::Status;
pub use stats::{Stats, Voice};
use tagtone_registry::Tag;

use crate::catalog::{Catalog, Settings};
use crate::fire::firing::Firing;
use crate::notice::{Cause, Facts, Inbox, Notice};
use crate::sys::log;
use crate::units::Seconds;
use crate::units::vector::Vector;

/// An event or its sound, as notices describe it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub serial: u64,
    pub firing: &'a Firing,
    pub settings: &'a Settings,
    pub position: Option<Vector>,
    pub catalog: &'a Catalog,
}

impl Subject<'_> {
    fn tags(&self) -> Vec<Tag> {
        self.catalog.weights.heaviest_first(&self.settings.tags)
    }

    pub fn cause(&self) -> Cause {
        Cause(Arc::new(Facts {
            serial: self.serial,
            firing: self.firing.clone(),
            tags: self.tags(),
            surrounding: self.settings.surrounding.clone(),
            position: self.position.map(|position| position.0),
        }))
    }
}

/// A line of `tagtone render --log`.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Decision {
    pub t: f64,
    pub what: &'static str,
    pub tags: Vec<&'static str>,
    pub file: Option<String>,
    /// Of a change of music, in the music that gives way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "plainest")]
    pub beat: Option<f64>,
}

impl Decision {
    fn new(time: Seconds, what: &'static str, tags: Vec<Tag>, file: Option<String>) -> Self {
        Self {
            t: (time.0 * 1e6).round() / 1e6,
            what,
            tags: tags.into_iter().map(Tag::name).collect(),
            file,
            bar: None,
            beat: None,
        }
    }
}

/// A whole number has no point.
fn plainest<S: serde::Serializer>(number: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    match number.unwrap_or_default() {
        whole if whole.fract() == 0.0 => to.serialize_u64(whole as u64),
        number => to.serialize_f64(number),
    }
}

#[derive(Default)]
pub(crate) struct Reporter {
    /// The counts since the start. The rest is filled in when they are published.
    pub stats: Stats,
    status: Arc<Status>,
    inboxes: Vec<Arc<Inbox>>,
    /// Notices that wait until their times are heard.
    held: VecDeque<(Seconds, Arc<Inbox>, Notice)>,
    has_music: bool,
    journal: Option<Vec<Decision>>,
    /// Changes of music are fixed ahead, and enter the journal when their time comes.
    coming: Vec<Decision>,
}

impl Reporter {
    pub fn status(&self) -> &Arc<Status> {
        &self.status
    }

    /// At the end of a tick.
    pub fn publish(&mut self, shake: f32) {
        self.stats.ticks += 1;
        self.status.set(self.stats, shake);
    }

    pub fn count_invalid(&mut self, count: u64) {
        if count > 0 && self.stats.invalid_numbers == 0 {
            log::warn(
                "the game gave a number that is NaN or infinite; such numbers are ignored, and counted in the stats",
            );
        }
        self.stats.invalid_numbers += count;
    }

    /// Starts the journal, and returns the decisions since the last call.
    #[cfg(feature = "tools")]
    pub fn take_decisions(&mut self, now: Seconds) -> Vec<Decision> {
        self.catch_up(now);
        self.journal.replace(Vec::new()).unwrap_or_default()
    }

    pub fn subscribe(&mut self, inbox: Arc<Inbox>) {
        self.drop_unsubscribed();
        self.inboxes.push(inbox);
    }

    fn drop_unsubscribed(&mut self) {
        self.inboxes.retain(|inbox| Arc::strong_count(inbox) > 1);
    }

    /// A designer's `retag` does not hide an event from code that listens for its written tags.
    pub fn notify(&mut self, subject: Subject, notice: impl Fn(Cause) -> Notice) {
        if subject.firing.owner == Firing::AUDITION {
            return;
        }
        self.drop_unsubscribed();
        let has =
            |tag: &Tag| subject.settings.tags.contains(tag) || subject.firing.tags.contains(tag);
        let mut cause = None;
        for inbox in self
            .inboxes
            .iter()
            .filter(|inbox| inbox.tags.iter().all(has))
        {
            inbox.offer(|| notice(cause.get_or_insert_with(|| subject.cause()).clone()));
        }
    }

    /// As [`Self::notify`], once this time of the clock is heard.
    pub fn notify_at(&mut self, time: Seconds, subject: Subject, notice: impl Fn(Cause) -> Notice) {
        self.drop_unsubscribed();
        let has = |tag: &Tag| subject.settings.tags.contains(tag);
        let inboxes = self
            .inboxes
            .iter()
            .filter(|inbox| inbox.tags.iter().all(has));
        (self.held).extend(inboxes.map(|inbox| (time, inbox.clone(), notice(subject.cause()))));
    }

    pub fn deliver(&mut self, heard: Seconds) {
        while self
            .next_delivery()
            .is_some_and(|time| time.0 <= heard.0 + 1e-9)
        {
            if let Some((_, inbox, notice)) = self.held.pop_front() {
                inbox.offer(|| notice);
            }
        }
    }

    pub fn next_delivery(&self) -> Option<Seconds> {
        self.held.front().map(|held| held.0)
    }

    pub fn set_music(&mut self, passages: [Option<Passage>; 3]) {
        let has_music = passages.iter().any(Option::is_some);
        if std::mem::replace(&mut self.has_music, has_music) || has_music {
            self.status.music.set(passages);
        }
    }

    /// Writes a change of music in the journal, if one is kept.
    pub fn note_music(&mut self, time: Seconds, tags: Vec<Tag>, place: Option<(u32, f64)>) {
        if self.journal.is_some() {
            self.coming.push(Decision {
                bar: place.map(|place| place.0),
                beat: place.map(|place| place.1),
                ..Decision::new(time, "music", tags, None)
            });
        }
    }

    fn catch_up(&mut self, time: Seconds) {
        if let Some(journal) = &mut self.journal {
            journal.extend(
                self.coming
                    .extract_if(.., |change| change.t <= time.0 + 1e-4),
            );
        }
    }

    /// Writes a line of the journal, if one is kept.
    pub fn note(
        &mut self,
        time: Seconds,
        what: &'static str,
        subject: Subject,
        file: impl FnOnce() -> Option<String>,
    ) {
        self.catch_up(time);
        if let Some(journal) = &mut self.journal {
            journal.push(Decision::new(
                time,
                what,
                subject.tags(),
                file().filter(|file| !file.is_empty()),
            ));
        }
    }
}

impl Drop for Reporter {
    /// The game may go on asking, and nothing plays or shakes once the engine is gone.
    fn drop(&mut self) {
        (self.stats.real_voices, self.stats.virtual_voices) = (0, 0);
        self.status.set(self.stats, 0.0);
        self.set_music([None; 3]);
    }
}
