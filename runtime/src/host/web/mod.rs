//! The host for a browser. The engine and the mixer run in an `AudioWorklet`, as the polled host, in a
//! second instance of the game's own module. That shares no memory with the [`page`], which passes on
//! the game's commands, fetches files, and keeps a copy of all that the game can read.

mod forms;
pub(crate) mod page;
mod protocol;
mod statics;
mod wire;
mod worklet;

pub(crate) use protocol::Plan;
pub(crate) use statics::{Twin, Wraps};
