//! Panics, locks, atomics, caches, clocks and the log, as a library inside someone else's game must use them.

#[cfg(all(feature = "playback", target_family = "wasm"))]
pub(crate) mod browser;
pub(crate) mod contain;
#[cfg(feature = "playback")]
pub(crate) mod feature;
pub(crate) mod lock;
pub(crate) mod log;
#[cfg(feature = "playback")]
pub(crate) mod parallel;
#[cfg(feature = "playback")]
pub(crate) mod prefetch;
#[cfg(feature = "playback")]
pub(crate) mod slices;
pub(crate) mod sync;
#[cfg(feature = "playback")]
pub(crate) mod time;
