//! What `tagtone-editor` needs beyond the public tools. That crate is released with this one, so
//! none of this is promised. The types serialize as `editor/page/protocol.js` describes them.

#![allow(missing_docs)]

mod analyser;
mod lines;
mod playlists;
mod tables;
mod trial;
mod world;

pub use analyser::{Analyser, Analysis};
pub use lines::{Script, script};
pub use playlists::{Playlist, playlists};
pub use tables::{Entry, Table, level_files, level_of, tables};
pub use trial::{Excerpt, Trial, play_excerpt};
pub use world::{geometry, is_speaker, level, sightline, speaker, speakers};

pub use super::survey::{rivals, said_by};
use crate::assets::files::is_sound;
use crate::audio::Monitor;
pub use crate::engine::insight::{Channel, Score, Sightline};

/// The context in which [`Project::audio`](super::Project::audio) plays no music.
pub const NO_MUSIC: &str = super::play::NO_MUSIC;

/// In the order of [`Monitor::buses`].
pub fn channels(monitor: &Monitor) -> Vec<Channel> {
    monitor
        .engine(|engine| engine.channels())
        .unwrap_or_default()
}

pub fn score(monitor: &Monitor) -> Score {
    monitor.engine(|engine| engine.score()).unwrap_or_default()
}

/// The loop that a sound states for itself, in seconds.
pub fn loop_points(waveform: &super::Waveform) -> Option<[f64; 2]> {
    waveform.loop_points
}

/// A number that changes when a sound file does.
pub fn sounds_version(survey: &super::Survey) -> u64 {
    let sounds = (survey.catalog.files.iter()).filter(|file| is_sound(&file.path));
    sounds.fold(0, |sum, file| sum.wrapping_add(file.id.0))
}
