//! From a call site to a service: all that needs no feature. Runs on game threads.

pub(crate) mod cue;
pub(crate) mod draft;
pub(crate) mod event;
#[cfg(feature = "playback")]
pub(crate) mod firing;
pub(crate) mod macros;
pub(crate) mod packet;
pub(crate) mod service;
pub(crate) mod sound;
pub mod watch;
