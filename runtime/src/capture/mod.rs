//! Captures: the engine's commands as JSON Lines.

mod action;
#[cfg(feature = "tools")]
mod line;
#[cfg(feature = "tools")]
mod script;
mod writer;

#[cfg(feature = "tools")]
pub(crate) use script::Script;
pub(crate) use writer::Capture;

/// The newest format that this version reads, and the one that it writes.
pub(crate) const FORMAT: u64 = 1;
