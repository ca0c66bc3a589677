//! [Tagtone](tagtone) in Bevy: one plugin, four components, and an `Entity` as `on`.
//!
//! ```no_run
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_transform::prelude::*};
//! use tagtone::prelude::*;
//! use tagtone_bevy::{AudioEmitter, AudioListener, AudioLoop, TagtonePlugin};
//!
//! fn set_up(mut commands: Commands) {
//!     commands.spawn((Transform::default(), AudioListener));
//!     commands.spawn((Transform::from_xyz(-9.0, 0.0, 0.0), AudioLoop::new(audio_site!(ENGINE))));
//!
//!     let door = commands.spawn((Transform::from_xyz(4.0, 0.0, 0.0), AudioEmitter)).id();
//!     audio_event!(DOOR, OPEN; on = door);
//! }
//!
//! App::new()
//!     .add_plugins(TagtonePlugin::new("audio"))
//!     .add_systems(Startup, set_up)
//!     .run();
//! ```
//!
//! The manual's page is `docs/bevy.md` in the repository.
//!
//! | feature | adds |
//! |---|---|
//! | `device` (default) | The sound card. On Linux this needs ALSA's headers. |
//! | `gizmos` | `AudioGizmos`, which draws the debug shapes. |
//! | `lifecycle` (default) | `TagtonePlugin::suspend_with_app`. |
//! | `reflect` (default) | `Reflect` on the components. |

mod arrival;
mod emitter;
mod entity;
#[cfg(feature = "gizmos")]
mod gizmos;
mod handle;
#[cfg(feature = "lifecycle")]
mod lifecycle;
mod listener;
mod loops;
mod motion;
mod newcomers;
mod notice;
mod pace;
mod params;
mod parting;
mod plugin;
mod track;
mod waiting;

pub use emitter::AudioEmitter;
#[doc(hidden)]
pub use entity::ViaBevy;
#[cfg(feature = "gizmos")]
pub use gizmos::AudioGizmos;
pub use handle::Tagtone;
pub use listener::AudioListener;
pub use loops::AudioLoop;
pub use notice::AudioNotice;
pub use params::AudioParams;
pub use plugin::{TagtonePlugin, TagtoneSystems};

#[cfg(doctest)]
#[doc = include_str!("../MANUAL.md")]
mod page {}
