//! What `audio_event!` expands to: a chain of calls, one for each argument. Runs on game threads.
#![allow(missing_docs, reason = "only the macro calls these")]

use tagtone_registry::{Site, Tag};

use crate::fire::event::{EmitterId, Event, Line};
use crate::fire::service::{self, Service};
use crate::fire::sound::Sound;

/// An event that is being put together for the service `S`.
pub struct Draft<S> {
    event: Event,
    to: S,
}

/// The scoped service, or else the installed one.
pub struct Current;

impl Service for Current {
    #[inline]
    fn fire(&self, event: &Event) {
        service::fire(event);
    }
}

/// The service given as `to`.
pub struct Chosen<'a>(&'a dyn Service);

impl Service for Chosen<'_> {
    // Not inlined, so that no site compiles the catching of a panic.
    #[inline(never)]
    fn fire(&self, event: &Event) {
        service::fire_into(self.0, event);
    }
}

impl Draft<Current> {
    #[inline]
    pub fn new(site: &'static Site) -> Self {
        Self {
            event: Event::new(site),
            to: Current,
        }
    }
}

impl<S: Service> Draft<S> {
    #[inline]
    pub fn at(mut self, position: [f32; 3]) -> Self {
        self.event.bare.at = Some(position);
        self
    }

    #[inline]
    pub fn on(mut self, emitter: EmitterId) -> Self {
        self.event.bare.on = Some(emitter);
        self
    }

    #[inline]
    #[expect(clippy::should_implement_trait, reason = "named for the macro's key")]
    pub fn sub(mut self, sub: u32) -> Self {
        self.event.bare.sub = sub;
        self
    }

    #[inline]
    pub fn with(mut self, tags: &[Tag]) -> Self {
        self.event.set_with(tags);
        self
    }

    #[inline]
    pub fn line(mut self, name: &str) -> Self {
        self.event.line = Line::new(name);
        self
    }

    #[inline]
    pub fn param(mut self, value: f32) -> Self {
        self.event.push_param(value);
        self
    }

    #[inline]
    pub fn to(self, service: &dyn Service) -> Draft<Chosen<'_>> {
        Draft {
            event: self.event,
            to: Chosen(service),
        }
    }

    #[inline]
    pub fn fire(self) {
        self.to.fire(&self.event);
    }

    pub fn play(mut self) -> Sound {
        self.event.bare.wants_handle = true;
        Sound::of(|| self.fire())
    }
}

/// What `at` takes.
#[diagnostic::on_unimplemented(
    message = "`at` takes what converts into `[f32; 3]`, not `{Self}`",
    label = "not a position"
)]
pub trait At {
    fn at(self) -> [f32; 3];
}

#[diagnostic::do_not_recommend]
impl<T: Into<[f32; 3]>> At for T {
    #[inline]
    fn at(self) -> [f32; 3] {
        self.into()
    }
}

/// What `line` takes.
#[diagnostic::on_unimplemented(
    message = "`line` takes a `&str` or a `String`, not `{Self}`",
    label = "not text"
)]
pub trait AsLine {
    fn as_line(&self) -> &str;
}

#[diagnostic::do_not_recommend]
impl<T: AsRef<str> + ?Sized> AsLine for T {
    #[inline]
    fn as_line(&self) -> &str {
        self.as_ref()
    }
}

/// What `to` takes.
#[diagnostic::on_unimplemented(
    message = "`to` takes a reference to a `Service`, not `{Self}`",
    label = "not a service"
)]
pub trait To {
    fn to(&self) -> &dyn Service;
}

#[diagnostic::do_not_recommend]
impl<S: Service> To for S {
    #[inline]
    fn to(&self) -> &dyn Service {
        self
    }
}
