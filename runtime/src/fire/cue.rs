//! A held site with its arguments, ready to fire in any mode. Runs on game threads.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use tagtone_registry::{Mode, Site, SiteId};

use crate::fire::event::{AsTags, Event, IntoEmitter, Line};
use crate::fire::service;
use crate::sys::log::{self, Level};

/// A site from [`audio_site!`](crate::audio_site), with the arguments that
/// [`audio_event!`](crate::audio_event) would give it. It fires into the scoped service, or else the
/// installed one.
///
/// ```
/// use tagtone::Cue;
/// use tagtone::prelude::*;
///
/// let engine = Cue::new(audio_site!(VEHICLE, ENGINE; params(rpm))).on(7);
/// let fired = tagtone::record(|| {
///     engine.start();
///     engine.clone().param("rpm", 3000.0).update();
///     engine.stop();
/// });
/// assert_eq!(fired[1].to_string(), "update VEHICLE, ENGINE; on = 7, params(rpm = 3000)");
/// ```
#[derive(Clone)]
#[must_use = "a cue does nothing until it is fired"]
pub struct Cue(Event);

impl Cue {
    /// The site, with no arguments.
    pub fn new(site: &'static Site) -> Self {
        let mut event = Event::new(site);
        event.bare.mode = Mode::Once;
        Self(event)
    }

    /// Gives a fixed place in the world.
    pub fn at(mut self, position: impl Into<[f32; 3]>) -> Self {
        self.0.bare.at = Some(position.into());
        self
    }

    /// Gives the game object that makes the sound.
    pub fn on<Via>(mut self, emitter: impl IntoEmitter<Via>) -> Self {
        self.0.bare.on = Some(emitter.into_emitter());
        self
    }

    /// Tells apart sounds with the same tags on one emitter.
    #[expect(clippy::should_implement_trait, reason = "named for the macro's key")]
    pub fn sub(mut self, sub: u32) -> Self {
        self.0.bare.sub = sub;
        self
    }

    /// Replaces the tags known only at run time.
    pub fn with(mut self, tags: impl AsTags) -> Self {
        self.0.set_with(tags.as_tags());
        self
    }

    /// Names the line of dialogue, in up to 100 bytes.
    pub fn line(mut self, name: &str) -> Self {
        self.0.line = Line::new(name);
        self
    }

    /// Gives a value to a param that the site declares, as in `audio_site!(ENGINE; params(rpm))`.
    /// Any other name is left out, with one warning.
    pub fn param(mut self, name: &'static str, value: f32) -> Self {
        let site = self.0.site();
        match site.param_names().iter().position(|known| *known == name) {
            Some(index) => self.0.set_param(index, value),
            None => warn_of_param(site, name),
        }
        self
    }

    /// Plays a one-shot.
    pub fn fire(&self) {
        self.send(Mode::Once);
    }

    /// Starts a sound that lasts until its [`stop`](Self::stop).
    pub fn start(&self) {
        self.send(Mode::Start);
    }

    /// Changes the place or the params of the started sound, and keeps what the cue leaves out.
    pub fn update(&self) {
        self.send(Mode::Update);
    }

    /// Ends the sound.
    pub fn stop(&self) {
        self.send(Mode::Stop);
    }

    /// Takes over from a cue that was started. This fires nothing if the two are alike, and goes on
    /// with the same sound unless they differ in site, `on` or `sub`. That sound keeps a place or a
    /// param that this cue leaves out.
    pub fn replace(&self, started: &Self) {
        fn values(event: &Event) -> impl Iterator<Item = (&'static str, u32)> + '_ {
            event.params().map(|(name, value)| (name, value.to_bits()))
        }
        let sound = |event: &Event| {
            let site = event.site();
            (site.id(), site.tag_hash(), event.on(), event.sub())
        };
        let (new, old) = (&self.0, &started.0);
        if sound(new) != sound(old) {
            started.stop();
            self.start();
        } else if new.with() != old.with() || new.line() != old.line() {
            // An `update` could not take the last tag or the line away.
            self.start();
        } else if new.at() != old.at() || !values(new).eq(values(old)) {
            self.update();
        }
    }

    fn send(&self, mode: Mode) {
        let mut event = self.0.clone();
        event.bare.mode = mode;
        service::fire(&event);
    }
}

impl From<&'static Site> for Cue {
    fn from(site: &'static Site) -> Self {
        Self::new(site)
    }
}

impl fmt::Debug for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cue({})", self.0)
    }
}

#[cold]
fn warn_of_param(site: &Site, name: &'static str) {
    static WARNED: Mutex<Vec<(SiteId, &str)>> = Mutex::new(Vec::new());
    let mut warned = WARNED.lock().unwrap_or_else(PoisonError::into_inner);
    if warned.contains(&(site.id(), name)) {
        return;
    }
    warned.push((site.id(), name));
    drop(warned);
    let (file, line) = (site.file(), site.line());
    log::report(
        Level::Warn,
        format_args!(
            "{file}:{line}: the site has no param `{name}`, so it is left out; \
             declare it, as in `audio_site!(..; params({name}))`"
        ),
    );
}
