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
//! | `playback` | The catalog, the engine and the mixer, with WAV alone. It needs no system library. |
//! | `ogg`, `mp3`, `flac`, `aiff` | `playback`, and that format. `ogg` is Vorbis. |
//! | `zip` | `playback`, and sound packs that are zips. |
//! | `hrtf` | `playback`, and the built-in HRTF for headphones. |
//! | `reload` | `playback`, and hot reload. |
//! | `card` | `playback`, and the sound card, or in a browser Web Audio. On Linux this needs ALSA's headers. |
//! | `engine` | All of those but `card`. |
//! | `device` (default) | `engine` and `card`. |
//! | `opus` | `playback`, and Ogg Opus. |
//! | `sofa` | `hrtf`, and the player's own HRTF from a SOFA file. |
//! | `gltf` | Levels whose geometry is a glTF file. |
//! | `tools` | Checking, explaining, rendering and editing catalogs. |

mod fire;
pub mod prelude;
mod sys;
pub mod tags;

#[cfg(feature = "playback")]
mod assets;
#[cfg(feature = "playback")]
mod audio;
#[cfg(feature = "playback")]
mod capture;
#[cfg(feature = "playback")]
mod catalog;
#[cfg(feature = "playback")]
mod command;
#[cfg(feature = "playback")]
mod diagnostic;
#[cfg(feature = "playback")]
mod dsp;
#[cfg(feature = "playback")]
mod effect;
#[cfg(feature = "playback")]
mod engine;
#[cfg(feature = "playback")]
mod geometry;
#[cfg(feature = "playback")]
mod host;
#[cfg(feature = "playback")]
mod limits;
#[cfg(feature = "playback")]
mod mixer;
#[cfg(feature = "playback")]
mod notice;
#[cfg(feature = "playback")]
mod reload;
#[cfg(feature = "playback")]
mod spatial;
#[cfg(feature = "tools")]
pub mod tools;
#[cfg(feature = "playback")]
mod units;

pub use fire::cue::Cue;
pub use fire::event::{AsTags, EmitterId, Event, IntoEmitter};
pub use fire::packet::Packet;
pub use fire::service::{
    Fanout, Logging, Null, Recorder, Recording, Relay, Service, install, record, scoped,
};
pub use fire::sound::Sound;
pub use fire::watch;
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

#[cfg(feature = "card")]
pub use host::output::{Device, devices};
#[cfg(feature = "playback")]
pub use {
    assets::files::Embedded,
    audio::{Audio, Blocks, Builder, Bus, Geometry, Input, Monitor, Output, Renderer, init},
    catalog::CatalogSource,
    catalog::data::Data,
    command::{Pose, Progress},
    diagnostic::{Diagnostic, Error, Severity},
    effect::{Effect, Setup},
    engine::{BusState, Music, Shape, Stats, Voice},
    mixer::Generator,
    notice::{Cause, Ending, Notice, Subscription},
    spatial::Layout,
};

/// What the macros expand to. Nothing here is promised.
#[doc(hidden)]
pub mod __private {
    pub use tagtone_macros::{embed, event, play, site, tags};
    pub use tagtone_registry::{TagName, register};

    pub use crate::fire::draft::{AsLine, At, Draft, To};
}
