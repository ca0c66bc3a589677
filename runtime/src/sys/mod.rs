//! Panics, locks, atomics and the log, as a library inside someone else's game must use them.

pub(crate) mod contain;
pub(crate) mod lock;
pub(crate) mod log;
pub(crate) mod sync;
