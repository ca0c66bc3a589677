//! Directors play what no event asks for: music, a level's speakers, and blocks. Each returns
//! [requests](super::request::Request), and touches no voice. On the engine's thread.

mod blocks;
mod grid;
mod music;
mod speakers;
#[cfg(test)]
mod tests;

pub(super) use music::{BarBeat, News, View};

#[derive(Default)]
pub(super) struct Directors {
    pub music: music::Music,
    pub speakers: speakers::Speakers,
    pub blocks: blocks::BlockLoops,
}
