//! Where the music is, and whether a change waits for the bar.

use tagtone::prelude::*;
use tagtone::{Audio, Notice};

const BEATS_PER_BAR: u32 = 4;

/// A playlist of `audio/music.toml`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Piece {
    /// `default`
    #[default]
    Calm,
    /// `COMBAT`
    Tense,
}

/// The music as it is heard.
#[derive(Debug, Default)]
pub struct Score {
    wanted: Piece,
    playing: Piece,
    beat: Option<(u32, u32)>,
}

impl Score {
    /// The piece that is heard.
    pub fn playing(&self) -> Piece {
        self.playing
    }

    /// The piece that waits for the next bar.
    pub fn waiting(&self) -> Option<Piece> {
        (self.wanted != self.playing).then_some(self.wanted)
    }

    /// The bar and its beat, both from 1. None until the first is heard.
    pub fn beat(&self) -> Option<(u32, u32)> {
        self.beat
    }

    /// How many beats begin up to the next bar, with its first.
    pub fn beats_to_bar(&self) -> u32 {
        self.beat.map_or(0, |(_, beat)| BEATS_PER_BAR + 1 - beat)
    }

    pub(crate) fn set_danger(&mut self, audio: &Audio, danger: f32) {
        self.wanted = if danger >= 0.5 {
            Piece::Tense
        } else {
            Piece::Calm
        };
        audio.set_param("danger", danger);
        audio.set_context_tag(COMBAT, self.wanted == Piece::Tense);
    }

    pub(crate) fn take_notice(&mut self, notice: &Notice) {
        let Notice::Beat {
            cause, bar, beat, ..
        } = notice
        else {
            return;
        };
        self.playing = if cause.tags().contains(&COMBAT) {
            Piece::Tense
        } else {
            Piece::Calm
        };
        self.beat = Some((*bar, *beat));
    }
}
