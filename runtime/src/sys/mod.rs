//! Panics, locks, atomics, caches and the log, as a library inside someone else's game must use them.

pub(crate) mod contain;
#[cfg(feature = "playback")]
pub(crate) mod feature;
pub(crate) mod lock;
pub(crate) mod log;
#[cfg(feature = "playback")]
pub(crate) mod parallel;
#[cfg(feature = "playback")]
pub(crate) mod prefetch;
pub(crate) mod sync;
