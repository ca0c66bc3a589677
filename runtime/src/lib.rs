//! Tag-based game audio. Programmers say what happened, in one line; designers say how it sounds, in
//! TOML, while the game runs.
//!
//! ```no_run
//! use tagtone::prelude::*;
//!
//! let audio = tagtone::init("audio")?;
//! audio_event!(GUI, BUTTON, OK);
//! audio.finish();
//! # Ok::<(), tagtone::Error>(())
//! ```
//! ```toml
//! [on."GUI BUTTON"]           # audio/catalog.toml
//! play = "ui/click.ogg"
//! ```
//!
//! Start with [`audio_event!`]. [`registry()`] lists every call site of the program, and [`record`]
//! gives a test what was fired. The manual is in the repository's `docs` folder.
//!
//! | feature | adds |
//! |---|---|
//! | none | The macros, the registry, the services and the watchers: for a server, or a library that only fires. |
//! | `engine` | The catalog, the engine and the mixer. It needs no system library. |
//! | `device` (default) | The sound card. On Linux this needs ALSA's headers. |
//! | `gltf` | Levels whose geometry is a glTF file. |
//! | `tools` | Checking, explaining, rendering and editing catalogs. |

mod contain;
mod cue;
mod draft;
mod event;
mod lock;
mod macros;
mod packet;
pub mod prelude;
mod report;
mod service;
mod sync;
pub mod tags;
pub mod watch;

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
mod firing;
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

pub use cue::Cue;
pub use event::{AsTags, EmitterId, Event, IntoEmitter};
pub use packet::Packet;
pub use service::{
    Fanout, Logging, Null, Recorder, Recording, Relay, Service, install, record, scoped,
};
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
    audio::{Audio, Blocks, Builder, Bus, Geometry, Monitor, Renderer, init},
    catalog::CatalogSource,
    command::{Pose, Progress},
    data::Data,
    diagnostic::{Diagnostic, Error, Severity},
    engine::{BusState, Shape, Stats, Voice},
    files::Embedded,
    notice::{Cause, Ending, Notice, Subscription},
};

/// What the macros expand to. Nothing here is promised.
#[doc(hidden)]
pub mod __private {
    pub use tagtone_macros::{embed, event, site, tags};
    pub use tagtone_registry::{TagName, register};

    pub use crate::draft::{At, Draft, To};
}
