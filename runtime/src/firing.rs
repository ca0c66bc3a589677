//! An event as the engine keeps it, whether it came from a site or from a capture.

use std::borrow::Cow;

use smallvec::SmallVec;
use tagtone_registry::{Mode, Site, SiteId, Tag};

use crate::event::{EmitterId, Event};
use crate::vector::Vector;

/// Where on its ship a cluster of blocks sounds, and how many they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub offset: Vector,
    pub count: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Firing {
    pub site: Option<&'static Site>,
    pub id: Option<SiteId>,
    pub mode: Mode,
    /// As written: a sound's key has these, not its `retag`.
    pub tags: SmallVec<[Tag; 4]>,
    pub with: SmallVec<[Tag; 2]>,
    pub at: Option<[f32; 3]>,
    pub on: Option<EmitterId>,
    pub sub: u32,
    /// Not 0 for a speaker or a cluster, whose sounds the game's keys must not find.
    pub owner: u64,
    pub anchor: Option<Anchor>,
    pub params: Vec<(Cow<'static, str>, f32)>,
}

impl Firing {
    /// The `owner` of a sound that a tool tries out. The game hears of none, and none is matched anew.
    pub const AUDITION: u64 = u64::MAX;

    /// An event with nothing but its tags.
    pub fn bare(mode: Mode, tags: &[Tag]) -> Self {
        Self {
            site: None,
            id: None,
            mode,
            tags: tags.into(),
            with: SmallVec::new(),
            at: None,
            on: None,
            sub: 0,
            owner: 0,
            anchor: None,
            params: Vec::new(),
        }
    }

    /// An event of a site, with no arguments.
    pub fn at_site(mode: Mode, site: &'static Site) -> Self {
        Self {
            site: Some(site),
            id: Some(site.id()),
            ..Self::bare(mode, site.written_tags())
        }
    }

    pub fn param(&self, name: &str) -> Option<f32> {
        self.params
            .iter()
            .find(|param| param.0 == name)
            .map(|param| param.1)
    }

    /// Takes the place and the params that `newer` gives, and keeps what it leaves out.
    pub fn update(&mut self, newer: &Self) {
        self.at = newer.at.or(self.at);
        for (name, value) in &newer.params {
            match self.params.iter_mut().find(|param| param.0 == *name) {
                Some(param) => param.1 = *value,
                None => self.params.push((name.clone(), *value)),
            }
        }
    }

    /// An `update` with no `with` keeps the old one; a `start` with none clears it.
    pub fn changes_with(&self, newer: &Self) -> bool {
        newer.with != self.with && (newer.mode == Mode::Start || !newer.with.is_empty())
    }

    /// With the `with` of `newer`, and its site if that is a `start`.
    pub fn rematched(self, newer: Self) -> Self {
        let (site, id) = if newer.mode == Mode::Start {
            (newer.site, newer.id)
        } else {
            (self.site, self.id)
        };
        Self {
            site,
            id,
            with: newer.with,
            ..self
        }
    }

    pub fn sanitise(&mut self) -> u64 {
        // Tags are a set: the same `with` in another order is no change.
        self.with.sort_unstable();
        self.with.dedup();
        let before = self.params.len();
        self.params.retain(|param| param.1.is_finite());
        (before - self.params.len()) as u64 + crate::vector::sanitise(&mut self.at)
    }
}

impl From<&Event> for Firing {
    fn from(event: &Event) -> Self {
        Self {
            with: event.with().into(),
            at: event.at(),
            on: event.on(),
            sub: event.sub(),
            params: event
                .params()
                .map(|(name, value)| (name.into(), value))
                .collect(),
            ..Self::at_site(event.mode(), event.site())
        }
    }
}
