//! Watchers derive events from the game's state, so that gameplay code has no audio in it. They run
//! on the thread that calls them, and need no feature.
//!
//! | watcher | fires its site |
//! |---|---|
//! | [`OnChange`] | when a value changes |
//! | [`While`] | as a loop, while a condition holds |
//! | [`Every`] | every so many units travelled |
//!
//! Each frame, `watch` every emitter, and then `sweep`, which forgets those that are gone.
//!
//! ```
//! use tagtone::prelude::*;
//! use tagtone::watch::While;
//!
//! let mut alarms = While::new(audio_site!(SHIP, ALARM));
//! let mut frame = |ships: &[(u32, f32)]| {
//!     for &(ship, hull) in ships {
//!         alarms.watch(ship, hull < 0.25);
//!     }
//!     alarms.sweep();
//! };
//!
//! let fired = tagtone::record(|| frame(&[(1, 0.9), (2, 0.1)]));
//! assert_eq!(fired[0].to_string(), "start SHIP, ALARM; on = 2");
//! let fired = tagtone::record(|| frame(&[(1, 0.9)]));
//! assert_eq!(fired[0].to_string(), "stop SHIP, ALARM; on = 2");
//! ```

mod change;
mod condition;
mod distance;
mod memory;

pub use change::OnChange;
pub use condition::While;
pub use distance::Every;
