//! What is to be played next, in order: the way into a playlist, and then its tracks.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::catalog::{Playlist, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Track,
    /// An intro, or a `from`'s piece.
    Intro,
    Outro,
}

/// A place in one of a playlist's tracks.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// Its index. None to have one picked.
    pub file: Option<usize>,
    pub time: f64,
}

/// A piece that is to be played.
#[derive(Clone)]
pub(super) struct Item {
    pub playlist: Arc<Playlist>,
    pub section: Section,
    pub role: Role,
    /// None for its start.
    pub spot: Option<Spot>,
}

impl Item {
    fn new(playlist: &Arc<Playlist>, section: &Section, role: Role) -> Self {
        Self {
            playlist: playlist.clone(),
            section: section.clone(),
            role,
            spot: None,
        }
    }

    /// Whether it has a place among the beats. Else it would rather begin late than in mid-sound.
    pub fn keeps_time(&self) -> bool {
        self.section.meter.tempo.is_some() || self.section.meter.first_beat > 0.0
    }

    fn track(playlist: &Arc<Playlist>) -> Self {
        Self::new(playlist, &playlist.tracks, Role::Track)
    }
}

#[derive(Default)]
pub(super) struct Program {
    pub playlist: Option<Arc<Playlist>>,
    items: VecDeque<Item>,
    /// Tracks in a row that had nothing to play.
    failures: usize,
}

impl Program {
    /// `from` is the piece that gives way, if one is heard. A playlist that `resumes` has no intro.
    pub fn new(from: Option<&Item>, playlist: Option<&Arc<Playlist>>, resumes: bool) -> Self {
        let from = from
            .filter(|from| from.role != Role::Outro)
            .map(|from| &from.playlist);
        let bridge = playlist.and_then(|to| {
            let bridge = to.transition_from(Some(from?)).bridge.as_ref()?;
            Some(Item::new(to, bridge, Role::Intro))
        });
        let outro = from.and_then(|from| Some(Item::new(from, from.outro.as_ref()?, Role::Outro)));
        let intro = playlist.filter(|_| !resumes);
        let intro = intro.and_then(|to| Some(Item::new(to, to.intro.as_ref()?, Role::Intro)));
        let way = bridge.map_or([outro, intro], |bridge| [Some(bridge), None]);
        let items = way.into_iter().flatten().chain(playlist.map(Item::track));
        Self {
            playlist: playlist.cloned(),
            items: items
                .filter(|item| !item.section.files().is_empty())
                .collect(),
            failures: 0,
        }
    }

    /// Whether it is for this playlist, as far as a reload has left that as it was.
    pub fn is_for(&self, playlist: Option<&Arc<Playlist>>) -> bool {
        let fingerprint = |playlist: &Arc<Playlist>| playlist.fingerprint;
        self.playlist.as_ref().map(fingerprint) == playlist.map(fingerprint)
    }

    /// After a reload: later tracks have the new keys.
    pub fn follow(&mut self, playlist: &Arc<Playlist>) {
        for item in self
            .items
            .iter_mut()
            .filter(|item| item.role == Role::Track)
        {
            (item.playlist, item.section) = (playlist.clone(), playlist.tracks.clone());
        }
        self.playlist = Some(playlist.clone());
    }

    /// Has its first track begin there.
    pub fn resume_at(&mut self, spot: Option<Spot>) {
        if let Some(track) = self
            .items
            .back_mut()
            .filter(|item| item.role == Role::Track)
        {
            track.spot = spot;
        }
    }

    /// Whether an intro, an outro or a `from` comes first.
    pub fn has_passage(&self, is_meant: impl Fn(&Item) -> bool) -> bool {
        (self.items.iter()).any(|item| item.role != Role::Track && is_meant(item))
    }

    pub fn peek(&self) -> Option<Item> {
        let repeats = |list: &&Arc<Playlist>| list.repeats && !list.tracks.files().is_empty();
        let next = self.items.front().cloned();
        let next = next.or_else(|| self.playlist.as_ref().filter(repeats).map(Item::track))?;
        (next.role != Role::Track || !self.has_given_up()).then_some(next)
    }

    pub fn pop(&mut self) {
        self.items.pop_front();
    }

    /// It was taken, but has not been played.
    pub fn put_back(&mut self, item: Item) {
        self.items.push_front(item);
    }

    pub fn note_failure(&mut self, item: &Item) {
        if item.role == Role::Track {
            self.failures += 1;
            if self.items.is_empty() {
                self.items.extend(self.playlist.as_ref().map(Item::track));
            }
        }
    }

    pub fn has_failed_lately(&self) -> bool {
        self.failures > 0
    }

    pub fn has_given_up(&self) -> bool {
        let tracks = (self.playlist.as_ref()).map_or(0, |playlist| playlist.tracks.files().len());
        self.failures >= 2 * tracks.max(1)
    }

    pub fn forget_failures(&mut self) {
        self.failures = 0;
    }
}
