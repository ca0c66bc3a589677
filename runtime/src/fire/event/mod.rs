//! One firing of a site: a value of fixed size, made on a game thread without allocating.

mod emitter;
mod tags;

use std::fmt;

pub use emitter::{EmitterId, IntoEmitter};
pub use tags::AsTags;
use tagtone_registry::{MAX_TAGS, Mode, Site, Tag};

const MAX_PARAMS: usize = 8;

/// One firing of a site, as a [`Service`](crate::Service) receives it.
pub struct Event {
    site: &'static Site,
    /// The site's, unless that is held.
    pub(crate) mode: Mode,
    pub(crate) at: Option<[f32; 3]>,
    pub(crate) on: Option<EmitterId>,
    pub(crate) sub: u32,
    with: [Tag; MAX_TAGS],
    params: [f32; MAX_PARAMS],
    /// Whether it comes from `audio_play!`.
    pub(crate) wants_handle: bool,
    with_count: u8,
    /// A bit for each of the site's params that has a value. A held site's may have none.
    given_params: u8,
    dropped_tags: u16,
}

/// Element by element: the compiler then keeps a copy in registers on its way to the engine's queue,
/// where it would otherwise call `memcpy` five times.
impl Clone for Event {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self {
            with: std::array::from_fn(|index| self.with[index]),
            params: std::array::from_fn(|index| self.params[index]),
            ..*self
        }
    }
}

impl Event {
    #[inline]
    pub(crate) fn new(site: &'static Site) -> Self {
        Self {
            site,
            mode: site.mode(),
            at: None,
            on: None,
            sub: 0,
            // Any tag will do past `with_count`.
            with: [crate::tags::GUI; MAX_TAGS],
            params: [0.0; MAX_PARAMS],
            wants_handle: false,
            with_count: 0,
            given_params: 0,
            dropped_tags: 0,
        }
    }

    #[inline]
    pub(crate) fn set_with(&mut self, tags: &[Tag]) {
        let (kept, dropped) = tags.split_at(tags.len().min(MAX_TAGS));
        self.with[..kept.len()].copy_from_slice(kept);
        self.with_count = kept.len() as u8;
        self.dropped_tags = u16::try_from(dropped.len()).unwrap_or(u16::MAX);
    }

    /// Sets the site's next param.
    #[inline]
    pub(crate) fn push_param(&mut self, value: f32) {
        self.set_param(self.given_params.trailing_ones() as usize, value);
    }

    /// Sets a param by its place among the site's.
    #[inline]
    pub(crate) fn set_param(&mut self, index: usize, value: f32) {
        if let Some(slot) = self.params.get_mut(index) {
            *slot = value;
            self.given_params |= 1 << index;
        }
    }

    /// The site that fired.
    pub fn site(&self) -> &'static Site {
        self.site
    }

    /// What the event does to its sound. This is never [`Mode::Held`]: whoever fires a held site
    /// chooses the mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The tags written at the site, heaviest first.
    pub fn tags(&self) -> &'static [Tag] {
        self.site.tags()
    }

    /// The tags given as `with`: the first 8.
    pub fn with(&self) -> &[Tag] {
        &self.with[..usize::from(self.with_count)]
    }

    /// How many `with` tags were dropped for being past the first 8.
    pub fn dropped_tags(&self) -> usize {
        usize::from(self.dropped_tags)
    }

    /// Whether all of `tags` are among the site's tags and the `with` tags.
    pub fn has(&self, tags: &[Tag]) -> bool {
        let written = self.site.written_tags();
        tags.iter()
            .all(|tag| written.contains(tag) || self.with().contains(tag))
    }

    /// The place given as `at`.
    pub fn at(&self) -> Option<[f32; 3]> {
        self.at
    }

    /// The emitter given as `on`.
    pub fn on(&self) -> Option<EmitterId> {
        self.on
    }

    /// The number given as `sub`, or 0.
    pub fn sub(&self) -> u32 {
        self.sub
    }

    /// Each param's name and value, in the order written.
    pub fn params(&self) -> impl Iterator<Item = (&'static str, f32)> + '_ {
        let params = self.site.param_names().iter().copied().zip(self.params);
        params
            .enumerate()
            .filter(|(index, _)| self.given_params & (1 << index) != 0)
            .map(|(_, param)| param)
    }

    /// The value of one param.
    pub fn param(&self, name: &str) -> Option<f32> {
        self.params()
            .find(|param| param.0 == name)
            .map(|param| param.1)
    }
}

/// As the event would be written, with its values: `start WEAPON, BEAM; on = 7`.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.site.is_remote() {
            f.write_str("remote ")?;
        }
        if self.mode() != Mode::Once {
            write!(f, "{} ", self.mode())?;
        }
        let tags: Vec<_> = self.tags().iter().map(|tag| tag.name()).collect();
        f.write_str(&tags.join(", "))?;

        let params: Vec<_> = self
            .params()
            .map(|(name, value)| format!("{name} = {value}"))
            .collect();
        let arguments = [
            self.at.map(|at| format!("at = {at:?}")),
            self.on.map(|on| format!("on = {on}")),
            (self.sub != 0).then(|| format!("sub = {}", self.sub)),
            (self.with_count > 0).then(|| format!("with = {:?}", self.with())),
            (!params.is_empty()).then(|| format!("params({})", params.join(", "))),
        ];
        for (index, argument) in arguments.iter().flatten().enumerate() {
            write!(f, "{} {argument}", if index == 0 { ';' } else { ',' })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Event({self})")
    }
}
