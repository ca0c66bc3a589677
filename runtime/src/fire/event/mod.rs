//! One firing of a site: a value of fixed size, made on a game thread without allocating.

mod emitter;
mod line;
mod tags;

use std::fmt;

pub use emitter::{EmitterId, IntoEmitter};
#[cfg(feature = "playback")]
pub(crate) use line::LINE_BYTES;
pub(crate) use line::Line;
pub use tags::AsTags;
use tagtone_registry::{MAX_TAGS, Mode, Site, Tag};

const MAX_PARAMS: usize = 8;

/// One firing of a site, as a [`Service`](crate::Service) receives it.
#[derive(Clone)]
pub struct Event {
    pub(crate) bare: BareEvent,
    pub(crate) line: Option<Line>,
}

/// An event but for its line. Few have one, and room for it would slow all on their way to the engine.
pub(crate) struct BareEvent {
    site: &'static Site,
    /// The site's, unless that is held.
    pub(crate) mode: Mode,
    pub(crate) at: Option<[f32; 3]>,
    pub(crate) on: Option<EmitterId>,
    pub(crate) sub: u32,
    /// In the engine's queue, the number of the line that went ahead of it, or 0.
    #[cfg_attr(not(feature = "playback"), expect(dead_code))]
    pub(crate) line_ticket: u32,
    with: [Tag; MAX_TAGS],
    pub(crate) params: [f32; MAX_PARAMS],
    /// Whether it comes from `audio_play!`.
    pub(crate) wants_handle: bool,
    with_count: u8,
    /// A bit for each of the site's params that has a value. A held site's may have none.
    pub(crate) given_params: u8,
    pub(crate) dropped_tags: u16,
}

/// Element by element: the compiler then keeps a copy in registers on its way to the engine's queue,
/// where it would otherwise call `memcpy` five times.
impl Clone for BareEvent {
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
        let bare = BareEvent {
            site,
            mode: site.mode(),
            at: None,
            on: None,
            sub: 0,
            line_ticket: 0,
            // Any tag will do past `with_count`.
            with: [crate::tags::GUI; MAX_TAGS],
            params: [0.0; MAX_PARAMS],
            wants_handle: false,
            with_count: 0,
            given_params: 0,
            dropped_tags: 0,
        };
        Self { bare, line: None }
    }

    #[inline]
    pub(crate) fn set_with(&mut self, tags: &[Tag]) {
        let (kept, dropped) = tags.split_at(tags.len().min(MAX_TAGS));
        self.bare.with[..kept.len()].copy_from_slice(kept);
        self.bare.with_count = kept.len() as u8;
        self.bare.dropped_tags = u16::try_from(dropped.len()).unwrap_or(u16::MAX);
    }

    /// Sets the site's next param.
    #[inline]
    pub(crate) fn push_param(&mut self, value: f32) {
        self.set_param(self.bare.given_params.trailing_ones() as usize, value);
    }

    /// Sets a param by its place among the site's.
    #[inline]
    pub(crate) fn set_param(&mut self, index: usize, value: f32) {
        if let Some(slot) = self.bare.params.get_mut(index) {
            *slot = value;
            self.bare.given_params |= 1 << index;
        }
    }

    /// The site that fired.
    pub fn site(&self) -> &'static Site {
        self.bare.site
    }

    /// What the event does to its sound. This is never [`Mode::Held`]: whoever fires a held site
    /// chooses the mode.
    pub fn mode(&self) -> Mode {
        self.bare.mode
    }

    /// The tags written at the site, heaviest first.
    pub fn tags(&self) -> &'static [Tag] {
        self.bare.site.tags()
    }

    /// The tags given as `with`: the first 8.
    pub fn with(&self) -> &[Tag] {
        &self.bare.with[..usize::from(self.bare.with_count)]
    }

    /// How many `with` tags were dropped for being past the first 8.
    pub fn dropped_tags(&self) -> usize {
        usize::from(self.bare.dropped_tags)
    }

    /// Whether all of `tags` are among the site's tags and the `with` tags.
    pub fn has(&self, tags: &[Tag]) -> bool {
        let written = self.bare.site.written_tags();
        tags.iter()
            .all(|tag| written.contains(tag) || self.with().contains(tag))
    }

    /// The place given as `at`.
    pub fn at(&self) -> Option<[f32; 3]> {
        self.bare.at
    }

    /// The emitter given as `on`.
    pub fn on(&self) -> Option<EmitterId> {
        self.bare.on
    }

    /// The number given as `sub`, or 0.
    pub fn sub(&self) -> u32 {
        self.bare.sub
    }

    /// The name given as `line`, unless that is empty: its first 100 bytes.
    pub fn line(&self) -> Option<&str> {
        self.line.as_ref().map(Line::as_str)
    }

    /// Whether it comes from `audio_play!`. For `tagtone-bevy`, which must not defer such an event.
    #[doc(hidden)]
    pub fn wants_handle(&self) -> bool {
        self.bare.wants_handle
    }

    /// Each param's name and value, in the order written.
    pub fn params(&self) -> impl Iterator<Item = (&'static str, f32)> + '_ {
        let params = self
            .bare
            .site
            .param_names()
            .iter()
            .copied()
            .zip(self.bare.params);
        params
            .enumerate()
            .filter(|(index, _)| self.bare.given_params & (1 << index) != 0)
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
        if self.bare.site.is_remote() {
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
            self.bare.at.map(|at| format!("at = {at:?}")),
            self.bare.on.map(|on| format!("on = {on}")),
            (self.bare.sub != 0).then(|| format!("sub = {}", self.bare.sub)),
            (self.bare.with_count > 0).then(|| format!("with = {:?}", self.with())),
            self.line().map(|line| format!("line = {line:?}")),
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
