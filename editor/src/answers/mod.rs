//! The answer to each of the page's requests. They run on a few threads of the server's, and may
//! wait for the disk or for the engine's tick.

pub mod editing;
pub mod feed;
pub mod listening;
pub mod map;
pub mod mixer;
pub mod rules;
pub mod tables;

use serde::Deserialize;
use tagtone::Audio;

use crate::session::Session;

const MOST_VOICES: usize = 300;

/// The arguments of a request that has none.
#[derive(Deserialize)]
pub struct Nothing {}

/// Holds the game's handle no longer than it takes to read from it.
fn read<T: Default>(session: &Session, read: impl FnOnce(&Audio) -> T) -> T {
    let audio = session.monitor.audio();
    audio.as_ref().map(read).unwrap_or_default()
}

/// An `f32` without the digits that widening it would add.
fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1e4).round() / 1e4
}
