//! Tells subscribers what happens, and keeps the journal of decisions for the tools.

use std::sync::Arc;

use tagtone_registry::Tag;

use super::hearing;
use super::sound::Sound;
use super::space::{Body, Space};
use crate::catalog::{Catalog, Settings};
use crate::fire::firing::Firing;
use crate::notice::{Cause, Facts, Inbox, Notice};
use crate::units::Seconds;

/// An event or its sound, as notices describe it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub serial: u64,
    pub firing: &'a Firing,
    pub settings: &'a Settings,
    pub body: &'a Body,
    pub catalog: &'a Catalog,
}

impl<'a> Subject<'a> {
    pub fn of(sound: &'a Sound, space: &'a Space, catalog: &'a Catalog) -> Self {
        Self {
            serial: sound.serial,
            firing: &sound.firing,
            settings: &sound.settings,
            body: sound.body(space),
            catalog,
        }
    }

    fn tags(&self) -> Vec<Tag> {
        self.catalog.weights.heaviest_first(&self.settings.tags)
    }

    pub fn cause(&self) -> Cause {
        Cause(Arc::new(Facts {
            serial: self.serial,
            firing: self.firing.clone(),
            tags: self.tags(),
            surrounding: self.settings.surrounding.clone(),
            position: hearing::position(self.firing, self.body).map(|position| position.0),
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
}

#[derive(Default)]
pub(super) struct Teller {
    inboxes: Vec<Arc<Inbox>>,
    pub journal: Option<Vec<Decision>>,
}

impl Teller {
    pub fn subscribe(&mut self, inbox: Arc<Inbox>) {
        self.forget_the_gone();
        self.inboxes.push(inbox);
    }

    fn forget_the_gone(&mut self) {
        self.inboxes.retain(|inbox| Arc::strong_count(inbox) > 1);
    }

    /// A designer's `retag` does not hide an event from code that listens for its written tags.
    pub fn tell(&mut self, subject: Subject, notice: impl Fn(Cause) -> Notice) {
        if subject.firing.owner == Firing::AUDITION {
            return;
        }
        self.forget_the_gone();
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

    pub fn note(
        &mut self,
        time: Seconds,
        what: &'static str,
        subject: Subject,
        file: impl FnOnce() -> Option<String>,
    ) {
        if let Some(journal) = &mut self.journal {
            journal.push(Decision {
                t: (time.0 * 1e6).round() / 1e6,
                what,
                tags: subject.tags().into_iter().map(Tag::name).collect(),
                file: file(),
            });
        }
    }
}
