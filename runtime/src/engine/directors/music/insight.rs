//! Tells the editor where the music is, and what waits.

use super::Music;
use crate::catalog::Playlist;
use crate::engine::report::insight::{Playhead, Transition};

fn names(playlist: &Playlist) -> Vec<&'static str> {
    playlist.tags.iter().map(|tag| tag.name()).collect()
}

impl Music {
    pub fn playhead(&self) -> Option<Playhead> {
        let piece = self.chain.playing()?;
        let (grid, section) = (piece.grid()?, &piece.item.section);
        let file = (piece.track).and_then(|track| section.files().get(track.file));
        Some(Playhead {
            playlist: names(&piece.item.playlist),
            piece: section.id(),
            file: file.map(|file| file.name()).unwrap_or_default(),
            seconds: grid.time(grid.line.played),
        })
    }

    pub fn transition(&self) -> Option<Transition> {
        let change = self.change.as_ref()?;
        let at = (change.point.zip(self.chain.playing()))
            .filter(|(point, piece)| point.piece == piece.id)
            .and_then(|(point, piece)| {
                let grid = piece.grid()?;
                // The end of a loop is its start, but is shown where it is reached.
                Some(match grid.is_jump(point.position) {
                    true => grid.line.end,
                    false => grid.time(point.position),
                })
            });
        Some(Transition {
            playlist: change.program.playlist.as_deref().map(names),
            after: (change.point).and_then(|point| Some(self.chain.until(point)?.0)),
            at,
        })
    }
}
