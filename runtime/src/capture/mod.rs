//! Captures: the engine's commands as JSON Lines.

mod action;
mod writer;

#[cfg(feature = "tools")]
pub(crate) use action::Action;
pub(crate) use writer::Capture;

/// The newest format that this version reads, and the one that it writes.
pub(crate) const FORMAT: u64 = 1;
