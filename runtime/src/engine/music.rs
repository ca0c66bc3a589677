//! Step 3 of the tick: plays the strongest playlist within the context, track after track.

use std::sync::Arc;

use tagtone_registry::Mode;

use super::Engine;
use super::lifecycle::Launch;
use super::sound::{Kind, SoundId, Stage};
use super::sounds::Sounds;
use crate::assets::media::Asset;
use crate::catalog::{Playlist, Source};
use crate::fire::firing::Firing;
use crate::mixer::{Fade, Fader, Fading};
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
    /// Tracks that are fading out, with their playlists' fingerprints.
    outgoing: Vec<(SoundId, u64)>,
    /// The length of the latest crossfade.
    crossfade: Seconds,
    /// Tracks in a row that had nothing to play.
    failures: usize,
    /// The playlist's tracks, once none of them plays.
    given_up: Option<Arc<Source>>,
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
        (self.failures, self.given_up) = (0, None);
    }

    pub fn has_given_up(&self) -> bool {
        self.given_up.is_some()
    }

    pub fn retry_if(&mut self, is_back: impl FnMut(&Asset) -> bool) {
        if self
            .given_up
            .iter()
            .flat_map(|source| source.assets())
            .any(is_back)
        {
            self.retry();
        }
    }
}

impl Engine {
    pub(super) fn play_music(&mut self) {
        self.music
            .tracks
            .retain(|&id| self.sounds.get(id).is_some());
        self.music
            .outgoing
            .retain(|&(id, _)| self.sounds.get(id).is_some());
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
            self.cross(
                before.map_or(0, |playing| playing.0),
                length.max(Fade::SHORTEST),
            );
        }
        let Some(playlist) = playlist else { return };
        if self.music.failures >= 2 * playlist.tracks() {
            let has_failed = self.music.failures > 0;
            return self.music.given_up = playlist.settings.source.clone().filter(|_| has_failed);
        }
        if self.music.tracks.is_empty()
            && before.map(|playing| playing.0) != Some(playlist.fingerprint)
        {
            return self.queue_track(playlist, Seconds::ZERO);
        }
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
        if let Some(left) = left.filter(|&left| left <= LEAD) {
            let gap = if self.music.failures > 0 {
                0.0
            } else {
                playlist.gap.at(self.chance.draw().delay)
            };
            self.queue_track(playlist, left.max(Seconds::ZERO) + Seconds(gap));
        }
    }

    /// Fades out all that is not of the playlist that plays now. A track of that which is still
    /// fading out comes back.
    fn cross(&mut self, left: u64, length: Seconds) {
        let fade = Fade::crossfade(length);
        self.music.crossfade = length;
        self.music.retry();
        for id in std::mem::take(&mut self.music.tracks) {
            let has_begun = self
                .sounds
                .get(id)
                .is_some_and(|track| track.stage == Stage::Playing);
            self.stop(id, Ending::Stopped, Some(fade));
            self.music.outgoing.extend(has_begun.then_some((id, left)));
        }
        let wanted = self.music.playing.map(|playing| playing.0);
        for (id, playlist) in std::mem::take(&mut self.music.outgoing) {
            if Some(playlist) == wanted && self.music.tracks.is_empty() {
                self.turn_fade(id, Fading::In(length));
                self.music.tracks.push(id);
            } else {
                self.turn_fade(id, Fading::Out(fade));
                self.music.outgoing.push((id, playlist));
            }
        }
    }

    /// A track begins as far into the crossfade as the outgoing ones have made room by then. So with
    /// nothing to cross from, its first bar is not faded away.
    fn fader_after(&mut self, delay: Seconds) -> Fader {
        let mut room = 1.0;
        for &(id, _) in &self.music.outgoing {
            if let Some(track) = self.sounds.get_mut(id) {
                track.voices[0].advance(self.now);
                room -= track.voices[0].fader().after(delay).crossfade_position();
            }
        }
        Fader::fading_in(Fade::crossfade(self.music.crossfade), room)
    }

    fn queue_track(&mut self, playlist: &Playlist, delay: Seconds) {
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
            rise: Some(self.fader_after(delay)),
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
