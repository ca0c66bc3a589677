//! What the music may see during one step, and what it has asked for.

use foldhash::HashMap;

use super::grid::BarBeat;
use crate::catalog::tables::TagSet;
use crate::catalog::{BusId, RuleId};
use crate::engine::ids::SoundId;
use crate::engine::request::{Request, Track};
use crate::engine::routing::Route;
use crate::engine::tick::Timing;
use crate::units::Seconds;

pub(crate) struct View<'a> {
    pub timing: Timing,
    /// How long before its time a change must be fixed: the old music is mixed ahead.
    pub margin: Seconds,
    /// None once the sound has ended.
    pub track: &'a dyn Fn(SoundId) -> Option<Track>,
    pub route: &'a dyn Fn(BusId) -> Route,
}

/// What the music has to tell, each with its time on the clock.
pub(crate) enum News {
    Beat(Seconds, SoundId, BarBeat),
    /// The playlist with these tags takes over, there in the music that has played.
    Change(Seconds, Option<TagSet>, Option<BarBeat>),
}

#[derive(Default)]
pub(super) struct Orders {
    pub requests: Vec<Request>,
    pub news: Vec<News>,
    /// By their sources, the files that were picked and never began. They are next.
    pub unplayed: HashMap<RuleId, usize>,
}
