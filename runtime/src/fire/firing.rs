//! An event as the engine keeps it, whether it came from a site, a packet or a capture.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use smallvec::SmallVec;
use tagtone_registry::{Mode, Site, SiteId, Tag, registry};

use crate::fire::event::{EmitterId, Event};
use crate::fire::packet::{Kind, Message};
use crate::limits;
use crate::units::vector::Vector;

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
    /// Further written tags, parted by spaces: received names that no `Tag` was made for.
    pub unknown_tags: Option<Arc<str>>,
    pub with: SmallVec<[Tag; 2]>,
    /// Never empty. It may be too long, and then fails.
    pub line: Option<Arc<str>>,
    pub at: Option<[f32; 3]>,
    pub on: Option<EmitterId>,
    pub sub: u32,
    /// Not 0 for a speaker or a cluster, whose sounds the game's keys must not find.
    pub owner: u64,
    pub anchor: Option<Anchor>,
    pub params: Vec<(Cow<'static, str>, f32)>,
    /// The number by which later commands find its sound.
    pub handle: Option<u64>,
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
            unknown_tags: None,
            with: SmallVec::new(),
            line: None,
            at: None,
            on: None,
            sub: 0,
            owner: 0,
            anchor: None,
            params: Vec::new(),
            handle: None,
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

    pub fn unknown_tags(&self) -> impl Iterator<Item = &str> {
        self.unknown_tags.iter().flat_map(|names| names.split(' '))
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
            self.set_param(name.clone(), *value);
        }
    }

    pub fn set_param(&mut self, name: Cow<'static, str>, value: f32) {
        let has_room = self.params.len() < limits::PARAMS;
        match self.params.iter_mut().find(|param| param.0 == name) {
            Some(param) => param.1 = value,
            None if has_room => self.params.push((name, value)),
            None => {}
        }
    }

    /// Whether `newer` has another `with` or line. An `update` with none keeps the old one; a `start`
    /// with none clears it.
    pub fn is_changed_by(&self, newer: &Self) -> bool {
        let is_start = newer.mode == Mode::Start;
        newer.with != self.with && (is_start || !newer.with.is_empty())
            || newer.line != self.line && (is_start || newer.line.is_some())
    }

    /// With the `with` and the line of `newer`, and its site if that is a `start`.
    pub fn rematched(mut self, newer: Self) -> Self {
        let is_start = newer.mode == Mode::Start;
        if is_start {
            (self.site, self.id) = (newer.site, newer.id);
        }
        if is_start || !newer.with.is_empty() {
            self.with = newer.with;
        }
        self.line = newer.line.or(self.line.filter(|_| !is_start));
        self
    }

    pub fn sanitise(&mut self) -> u64 {
        // Tags are a set: the same `with` in another order is no change.
        self.with.sort_unstable();
        self.with.dedup();
        let before = self.params.len();
        self.params.retain(|param| param.1.is_finite());
        (before - self.params.len()) as u64 + crate::units::vector::sanitise(&mut self.at)
    }
}

impl From<&Event> for Firing {
    fn from(event: &Event) -> Self {
        Self {
            with: event.with().into(),
            line: event.line.map(|line| match line.is_cut {
                // Too long still, also in a capture.
                true => format!("{}....", line.as_str()).into(),
                false => line.as_str().into(),
            }),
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

/// Every packet of a loop is a `start`.
impl From<&Message<'_>> for Firing {
    fn from(message: &Message) -> Self {
        let mut tags = SmallVec::new();
        let mut unknown = Vec::new();
        for &name in &message.tags {
            match received_tag(name) {
                Some(tag) => tags.push(tag),
                None => unknown.push(name),
            }
        }
        let mode = match message.kind {
            Kind::Once => Mode::Once,
            Kind::Start | Kind::Change | Kind::Running => Mode::Start,
            Kind::Update => Mode::Update,
            Kind::Stop | Kind::Dismiss => Mode::Stop,
        };
        let params = message.params.iter();
        Self {
            site: registry().get(message.id),
            id: Some(message.id),
            tags,
            unknown_tags: (!unknown.is_empty()).then(|| unknown.join(" ").into()),
            with: message
                .with
                .iter()
                .copied()
                .filter_map(received_tag)
                .collect(),
            line: message.line.as_deref().map(Arc::from),
            at: message.at,
            on: message.on,
            sub: message.sub,
            params: params
                .map(|&(name, value)| (name.to_owned().into(), value))
                .collect(),
            ..Self::bare(mode, &[])
        }
    }
}

/// A tag is kept for ever, so only so many are made for names from the network. The program and its
/// catalogs have made theirs already, and no rule can ask for any other.
fn received_tag(name: &str) -> Option<Tag> {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    Tag::existing(name).or_else(|| {
        let has_room = MADE.load(Ordering::Relaxed) < limits::REMOTE_TAGS;
        has_room.then(|| {
            MADE.fetch_add(1, Ordering::Relaxed);
            Tag::named(name)
        })
    })
}
