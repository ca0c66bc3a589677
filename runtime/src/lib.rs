//! Tag-based game audio.

mod draft;
mod event;
mod macros;
pub mod prelude;
mod report;
mod service;
pub mod tags;

#[cfg(feature = "engine")]
mod audio;
#[cfg(feature = "engine")]
mod blocks;
#[cfg(feature = "engine")]
mod capture;
#[cfg(feature = "engine")]
mod catalog;
#[cfg(feature = "engine")]
mod command;
#[cfg(feature = "engine")]
mod data;
#[cfg(feature = "engine")]
mod diagnostic;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "engine")]
mod files;
#[cfg(feature = "engine")]
mod geometry;
#[cfg(feature = "engine")]
mod limits;
#[cfg(feature = "engine")]
mod media;
#[cfg(feature = "engine")]
mod mixer;
#[cfg(feature = "engine")]
mod model;
#[cfg(feature = "engine")]
mod notice;
#[cfg(feature = "engine")]
mod output;
#[cfg(feature = "engine")]
mod reload;
#[cfg(feature = "tools")]
pub mod tools;
#[cfg(feature = "engine")]
mod units;
#[cfg(feature = "engine")]
mod vector;
#[cfg(feature = "engine")]
mod workers;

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

#[cfg(feature = "device")]
pub use output::{Device, devices};
#[cfg(feature = "engine")]
pub use {
    audio::{Audio, Blocks, Builder, Bus, Geometry, Renderer, init},
    catalog::CatalogSource,
    command::{Pose, Progress},
    data::Data,
    diagnostic::{Diagnostic, Error, Severity},
    engine::{Shape, Stats, Voice},
    files::Embedded,
    notice::{Cause, Ending, Notice, Subscription},
};

/// What the macros expand to. Nothing here is promised.
#[doc(hidden)]
pub mod __private {
    pub use tagtone_macros::{embed, event, site, tags};
    pub use tagtone_registry::{TagName, register};

    pub use crate::draft::{At, Draft, On, To, With};
}
