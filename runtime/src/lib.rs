//! Tag-based game audio.

mod draft;
mod event;
mod macros;
pub mod prelude;
mod report;
mod service;
pub mod tags;

pub use event::{EmitterId, Event};
pub use service::{Logging, Null, Recorder, Recording, Service, install, record, scoped};
/// Fires an event on entry to a function; for an `async fn`, at its first poll.
///
/// It takes what [`audio_event!`] takes, and the arguments may use the function's parameters. If
/// the dependency is renamed, add `crate = its_name`.
///
/// ```
/// use tagtone::prelude::*;
///
/// #[fires(DOOR, OPEN; on = door)]
/// fn open(door: u32) {}
///
/// assert!(tagtone::record(|| open(7)).contains(&[DOOR, OPEN]));
/// ```
///
pub use tagtone_macros::fires;
pub use tagtone_registry::{
    Mode, ParseSiteIdError, ParseTagError, Registry, Site, SiteId, Tag, registry,
};

/// What the macros expand to. Nothing here is promised.
#[doc(hidden)]
pub mod __private {
    pub use tagtone_macros::{event, site, tags};
    pub use tagtone_registry::{TagName, register};

    pub use crate::draft::Draft;
}
