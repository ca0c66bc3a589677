//! Tells the events of `audio_play!` from others, by their sites. Runs on any thread.

use std::collections::BTreeMap;

use tagtone::{Event, SiteId};

/// The lines of each ID's `audio_play!`s: sites of both macros may share a name, and so an ID.
pub(crate) struct PlaySites(BTreeMap<SiteId, Vec<u32>>);

impl PlaySites {
    pub fn of_program() -> Self {
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        for (id, entry) in tagtone::registry().dump().sites {
            for site in entry.and_namesakes().filter(|site| site.handle) {
                lines.entry(id).or_default().push(site.line);
            }
        }
        Self(lines)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn have(&self, event: &Event) -> bool {
        let site = event.site();
        (self.0.get(&site.id())).is_some_and(|lines| lines.contains(&site.line()))
    }
}
