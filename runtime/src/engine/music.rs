//! Step 3 of the tick: plays the strongest playlist within the context, track after track.

use std::sync::Arc;

use tagtone_registry::Mode;

use super::Engine;
use super::lifecycle::Launch;
use super::sound::{Kind, SoundId, Stage};
use super::sounds::Sounds;
use crate::catalog::Playlist;
use crate::firing::Firing;
use crate::mixer::Fade;
use crate::notice::Ending;
use crate::units::Seconds;

/// Between two playlists of which neither has a `crossfade`.
const CROSSFADE: Seconds = Seconds(1.0);
/// How long before a track's end the next is picked: time to load it and to open its stream.
const LEAD: Seconds = Seconds(1.5);

#[derive(Default)]
pub(super) struct Music {
    /// The playlist's fingerprint, and its `crossfade`.
    playing: Option<(u64, Option<Seconds>)>,
    /// The track that plays, and the one that is to follow it.
    tracks: Vec<SoundId>,
    /// Tracks in a row that had nothing to play.
    failures: usize,
}

impl Music {
    pub fn track_ended(&mut self, why: Ending) {
        match why {
            Ending::Failed => self.failures += 1,
            Ending::Finished => self.failures = 0,
            _ => {}
        }
    }

    /// Whether a track has ended since the music last looked.
    pub fn is_between_tracks(&self, sounds: &Sounds) -> bool {
        self.tracks.iter().any(|&id| sounds.get(id).is_none())
    }

    /// After a reload, which may have mended the files.
    pub fn retry(&mut self) {
        self.failures = 0;
    }
}

impl Engine {
    pub(super) fn play_music(&mut self) {
        self.music
            .tracks
            .retain(|&id| self.sounds.get(id).is_some());
        if self.is_finishing {
            return;
        }
        let catalog = self.catalog.clone();
        let playlist = catalog
            .playlists
            .iter()
            .find(|playlist| playlist.tags.is_within(&self.space.context));

        let wanted = playlist.map(|playlist| (playlist.fingerprint, playlist.crossfade));
        let before = std::mem::replace(&mut self.music.playing, wanted);
        if before.map(|playing| playing.0) != wanted.map(|playing| playing.0) {
            let length = [wanted, before]
                .into_iter()
                .find_map(|playing| playing?.1)
                .unwrap_or(CROSSFADE);
            let fade = Fade::crossfade(length.max(Fade::SHORTEST));
            let outgoing = std::mem::take(&mut self.music.tracks);
            let was_heard = outgoing.iter().any(|&id| {
                self.sounds
                    .get(id)
                    .is_some_and(|track| track.stage > Stage::Preparing)
            });
            outgoing
                .into_iter()
                .for_each(|id| self.stop(id, Ending::Stopped, Some(fade)));
            self.music.failures = 0;
            // With nothing to cross from, the first bar is not faded away.
            return playlist.into_iter().for_each(|playlist| {
                self.queue_track(playlist, Seconds::ZERO, was_heard.then_some(fade))
            });
        }

        let Some(playlist) = playlist else { return };
        let left = match self.music.tracks[..] {
            [] => Some(Seconds::ZERO),
            [id] => self
                .sounds
                .get_mut(id)
                .filter(|track| track.stage == Stage::Playing)
                .and_then(|track| {
                    track.voices[0].advance(self.now);
                    track.voices[0].remaining()
                }),
            _ => None,
        };
        if let Some(left) = left
            .filter(|&left| left <= LEAD)
            .filter(|_| self.music.failures < 2 * playlist.tracks())
        {
            let gap = if self.music.failures > 0 {
                0.0
            } else {
                playlist.gap.at(self.chance.draw().delay)
            };
            self.queue_track(playlist, left.max(Seconds::ZERO) + Seconds(gap), None);
        }
    }

    fn queue_track(&mut self, playlist: &Playlist, delay: Seconds, rise: Option<Fade>) {
        let Some(source) = playlist
            .settings
            .source
            .clone()
            .filter(|_| playlist.tracks() > 0)
        else {
            return;
        };
        let (serial, firing) = (
            self.next_serial(),
            Firing::bare(Mode::Start, &playlist.settings.tags),
        );
        let launch = Launch {
            delay: Some(delay),
            rise,
            may_loop: playlist.is_one_loop(),
            ..Launch::of(Kind::Music)
        };
        let track = self.compose(
            Kind::Music,
            serial,
            firing,
            Arc::clone(&playlist.settings),
            source,
            launch,
        );
        let id = self.admit(track);
        self.music.tracks.push(id);
    }
}
