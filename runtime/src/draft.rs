//! What `audio_event!` expands to: a chain of calls, one for each argument. Runs on game threads.
#![allow(missing_docs, reason = "only the macro calls these")]

use tagtone_registry::{Site, Tag};

use crate::event::{EmitterId, Event};
use crate::service::{self, Service};

/// An event that is being put together for the service `To`.
pub struct Draft<To> {
    event: Event,
    to: To,
}

/// The scoped service, or else the installed one.
pub struct Current;

impl Service for Current {
    #[inline]
    fn fire(&self, event: &Event) {
        service::fire(event);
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

impl<To: Service> Draft<To> {
    #[inline]
    pub fn at(mut self, position: impl Into<[f32; 3]>) -> Self {
        self.event.at = Some(position.into());
        self
    }

    #[inline]
    pub fn on(mut self, emitter: impl Into<EmitterId>) -> Self {
        self.event.on = Some(emitter.into());
        self
    }

    #[inline]
    #[expect(clippy::should_implement_trait, reason = "named for the macro's key")]
    pub fn sub(mut self, sub: u32) -> Self {
        self.event.sub = sub;
        self
    }

    #[inline]
    pub fn with(mut self, tags: &(impl Tags + ?Sized)) -> Self {
        self.event.set_with(tags.as_tags());
        self
    }

    #[inline]
    pub fn param(mut self, value: f32) -> Self {
        self.event.push_param(value);
        self
    }

    #[inline]
    pub fn to<S: Service + ?Sized>(self, service: &S) -> Draft<&S> {
        Draft {
            event: self.event,
            to: service,
        }
    }

    #[inline]
    pub fn fire(self) {
        self.to.fire(&self.event);
    }
}

/// What `with` takes.
#[diagnostic::on_unimplemented(
    message = "`with` takes a `Tag`, or an array or slice of them, not `{Self}`",
    note = "`Tag::named(\"grass\")` makes a tag from a string"
)]
pub trait Tags {
    fn as_tags(&self) -> &[Tag];
}

impl Tags for Tag {
    fn as_tags(&self) -> &[Tag] {
        std::slice::from_ref(self)
    }
}

impl Tags for Option<Tag> {
    fn as_tags(&self) -> &[Tag] {
        self.as_slice()
    }
}

impl Tags for [Tag] {
    fn as_tags(&self) -> &[Tag] {
        self
    }
}

impl<const N: usize> Tags for [Tag; N] {
    fn as_tags(&self) -> &[Tag] {
        self
    }
}

impl Tags for Vec<Tag> {
    fn as_tags(&self) -> &[Tag] {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Tags + ?Sized> Tags for &T {
    fn as_tags(&self) -> &[Tag] {
        (**self).as_tags()
    }
}
