//! Plays the strongest playlist within the context, track after track.

use std::sync::Arc;

use crate::assets::media::Asset;
use crate::catalog::{Playlist, Source};
use crate::dsp::{Fade, Fader, Fading};
use crate::engine::ids::{Kind, SoundId};
use crate::engine::request::{Launch, Request, Track};
use crate::engine::rng::Rng;
use crate::notice::Ending;
use crate::units::Seconds;

/// Looks a track up. None once it has ended.
type Tracks<'a> = &'a dyn Fn(SoundId) -> Option<Track>;

/// Between two playlists of which neither has a `crossfade`.
const CROSSFADE: Seconds = Seconds(1.0);
/// How long before a track's end the next is picked: time to load it and to open its stream.
const LEAD: Seconds = Seconds(1.5);

#[derive(Default)]
pub(crate) struct Music {
    /// The playlist's fingerprint, and its `crossfade`.
    playing: Option<(u64, Option<Seconds>)>,
    /// The track that plays, and the one that is to follow it.
    tracks: Vec<SoundId>,
    /// Tracks that are fading out, with their playlists' fingerprints.
    outgoing: Vec<(SoundId, u64)>,
    /// Whether the playlist has only just taken over. Its first track has no gap before it.
    is_new: bool,
    /// The length of the latest crossfade.
    crossfade: Seconds,
    /// Tracks in a row that had nothing to play.
    failures: usize,
    /// The playlist's tracks, once none of them plays.
    given_up: Option<Arc<Source>>,
}

impl Music {
    /// If the playlist is another now, fades out all that is not of it. A track of it that is still
    /// fading out comes back.
    pub fn follow(&mut self, playlist: Option<&Playlist>, tracks: Tracks) -> Vec<Request> {
        self.tracks.retain(|&id| tracks(id).is_some());
        self.outgoing.retain(|&(id, _)| tracks(id).is_some());
        let after = playlist.map(|playlist| (playlist.fingerprint, playlist.crossfade));
        let before = std::mem::replace(&mut self.playing, after);
        let [left, wanted] = [before, after].map(|playing| playing.map(|playing| playing.0));
        self.is_new = left != wanted;
        if !self.is_new {
            return Vec::new();
        }
        let length = [after, before].into_iter().find_map(|playing| playing?.1);
        self.crossfade = length.unwrap_or(CROSSFADE).max(Fade::SHORTEST);
        self.retry();
        let (fade, mut requests) = (Fade::crossfade(self.crossfade), Vec::new());
        for id in self.tracks.drain(..) {
            let has_begun = tracks(id).is_some_and(|track| track.has_begun);
            requests.push(Request::StopTrack(id, fade));
            self.outgoing
                .extend(left.filter(|_| has_begun).map(|left| (id, left)));
        }
        for (id, playlist) in std::mem::take(&mut self.outgoing) {
            if Some(playlist) == wanted && self.tracks.is_empty() {
                requests.push(Request::TurnFade(id, Fading::In(self.crossfade)));
                self.tracks.push(id);
            } else {
                requests.push(Request::TurnFade(id, Fading::Out(fade)));
                self.outgoing.push((id, playlist));
            }
        }
        requests
    }

    /// The next track, if it is time to pick one. After the requests of [`Self::follow`].
    pub fn next_track(
        &mut self,
        playlist: &Playlist,
        tracks: Tracks,
        rng: &mut Rng,
    ) -> Option<Request> {
        if self.failures >= 2 * playlist.tracks() {
            self.given_up = playlist
                .settings
                .source
                .clone()
                .filter(|_| self.failures > 0);
            return None;
        }
        let left = match self.tracks[..] {
            [] => Seconds::ZERO,
            [id] => {
                let track = tracks(id)?;
                Seconds(track.remaining.filter(|&left| left <= LEAD)?.0 * track.pace)
            }
            _ => return None,
        };
        let gap = match self.failures > 0 || self.is_new && self.tracks.is_empty() {
            true => 0.0,
            false => playlist.gap.at(rng.draw().delay),
        };
        let delay = left.max(Seconds::ZERO) + Seconds(gap);
        // It begins as far into the crossfade as the outgoing tracks have made room by then. So with
        // nothing to cross from, its first bar is not faded away.
        let outgoing = self.outgoing.iter().filter_map(|&(id, _)| tracks(id));
        let room = outgoing.fold(1.0, |room, track| {
            room - track.fader.after(delay).crossfade_position()
        });
        let launch = Launch {
            delay: Some(delay),
            fade_in: Some(Fader::fading_in(Fade::crossfade(self.crossfade), room)),
            may_loop: playlist.is_one_loop(),
            ..Launch::of(Kind::Music)
        };
        Some(Request::PlayTrack(playlist.settings.clone(), launch))
    }

    pub fn track_queued(&mut self, id: SoundId) {
        self.tracks.push(id);
    }

    pub fn track_ended(&mut self, why: Ending) {
        match why {
            Ending::Failed => self.failures += 1,
            Ending::Finished => self.failures = 0,
            _ => {}
        }
    }

    /// Whether a track has ended since the music last looked.
    pub fn is_between_tracks(&self, tracks: Tracks) -> bool {
        self.tracks.iter().any(|&id| tracks(id).is_none())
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
