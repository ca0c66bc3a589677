//! Decides how another playlist takes over, and hands the music to it.

use std::sync::Arc;

use super::Music;
use super::chain::Point;
use super::change::Change;
use super::orders::{News, View};
use super::piece::Piece;
use super::program::{Item, Program, Role};
use crate::catalog::Playlist;
use crate::catalog::tables::music::Resume;
use crate::dsp::{Fade, Fading};
use crate::engine::report::Passage;
use crate::engine::request::Request;
use crate::units::Seconds;

/// Between two playlists of which neither has a `crossfade`.
const CROSSFADE: Seconds = Seconds(1.0);

impl Music {
    /// The piece that would give way, unless it is paused and the new playlist is not.
    fn giving_way(&self, wanted: Option<&Arc<Playlist>>, view: &View) -> Option<&Piece> {
        let would_play = wanted.is_some_and(|new| !(view.route)(new.tracks.bus()).is_paused);
        let is_stuck = |piece: &&Piece| would_play && piece.is_paused(view);
        // A designer who has saved other files wants to hear them now.
        let is_edited = (self.program.playlist.as_ref().zip(wanted))
            .is_some_and(|(old, new)| old.tags == new.tags && old.fingerprint != new.fingerprint);
        self.chain
            .playing()
            .filter(|piece| !is_stuck(piece) && !is_edited)
    }

    pub(super) fn must_wait(&self, wanted: Option<&Arc<Playlist>>, view: &View) -> bool {
        let Some(old) = self.giving_way(wanted, view) else {
            return false;
        };
        let transition = wanted.map(|new| new.transition_from(Some(&old.item.playlist)));
        old.item.role != Role::Track
            || transition.is_some_and(|transition| {
                transition.resume == Resume::Sync
                    || (transition.quantize).is_some_and(|quantize| old.has_points(quantize))
            })
    }

    pub(super) fn plan(&self, wanted: Option<&Arc<Playlist>>, view: &View) -> Change {
        let (old, before) = (
            self.giving_way(wanted, view),
            self.program.playlist.as_deref(),
        );
        let from = old.map(|old| &*old.item.playlist).or(before);
        let transition = wanted.map(|new| new.transition_from(from));
        let resume = transition.map_or(Resume::Anew, |transition| transition.resume);
        let left = wanted.and_then(|new| self.left.get(&new.fingerprint));
        let left = left.filter(|_| resume == Resume::WhereLeft);
        let is_sync = resume == Resume::Sync && self.chain.playing().is_some();
        let mut program = Program::new(old.map(|old| &old.item), wanted, left.is_some() || is_sync);
        program.resume_at(left.copied().flatten());
        let (quantize, own) = transition.map_or((None, None), |new| (new.quantize, new.crossfade));
        let inherited = || before.and_then(|old| old.transition.crossfade);
        Change {
            program,
            quantize,
            crossfade: match quantize {
                Some(_) => own.unwrap_or_default(),
                None => own.or_else(inherited).unwrap_or(CROSSFADE),
            },
            is_sync,
            role: old.map_or(Role::Track, |old| old.item.role),
            point: None,
            piece: None,
            is_armed: false,
            misses: 0,
        }
    }

    /// Fades out all that plays. A track of the new playlist that is still fading out comes back.
    pub(super) fn change_now(&mut self, mut change: Change, view: &View) {
        let (old, length) = (self.chain.playing(), change.crossfade.max(Fade::SHORTEST));
        let position = old.and_then(|old| Some(old.line?.played));
        if let Some((old, position)) = old.zip(position).filter(|_| change.is_sync) {
            let spot = change.in_step_with(old, position);
            change.program.resume_at(spot);
        }
        let point = old.zip(position).map(|(old, position)| Point {
            piece: old.id,
            position,
        });
        self.chain.previous = old
            .and_then(|old| old.passage(true))
            .map(|passage| Passage {
                until: passage.until.min(passage.line.played + length.0),
                ..passage
            });
        self.leave(point, &change.program, view);
        let (fade, requests) = (Fade::crossfade(length), &mut self.orders.requests);
        requests.extend(
            self.chain
                .tails
                .drain(..)
                .map(|id| Request::TurnFade(id, Fading::Out(fade))),
        );
        for piece in self.chain.pieces.drain(..) {
            requests.push(Request::StopTrack(piece.id, fade));
            self.outgoing.extend(piece.has_begun().then_some(piece));
        }
        let new = change.program.playlist.clone();
        let is_on_the_way = |item: &Item| {
            let own_intro = item.playlist.intro.as_ref().map(|intro| &intro.settings);
            own_intro.is_none_or(|intro| !Arc::ptr_eq(intro, &item.section.settings))
        };
        let may_return = change.quantize.is_none() && !change.program.has_passage(is_on_the_way);
        for mut piece in std::mem::take(&mut self.outgoing) {
            let is_wanted =
                piece.item.role == Role::Track && change.program.is_for(Some(&piece.item.playlist));
            if may_return && is_wanted && self.chain.pieces.is_empty() {
                requests.push(Request::TurnFade(piece.id, Fading::In(length)));
                change.program = Program::new(None, new.as_ref(), true);
                change.program.pop();
                piece.come_back();
                (self.chain.previous, self.chain.pieces) = (None, [piece].into());
            } else {
                requests.push(Request::TurnFade(piece.id, Fading::Out(fade)));
                self.outgoing.push(piece);
            }
        }
        self.crossfade = if change.quantize.is_some() {
            Seconds::ZERO
        } else {
            length
        };
        self.program = change.program;
    }

    /// From here on, the change's piece is the next in the chain.
    pub(super) fn fix_change(&mut self, point: Point, view: &View) {
        let Some(change) = self.change.take() else {
            return;
        };
        self.leave(Some(point), &change.program, view);
        if let Some(old) = self.chain.pieces.back_mut() {
            (old.leaves_at, old.is_left) = (Some(point.position), true);
        }
        self.chain.pieces.extend(change.piece);
        (self.program, self.crossfade) = (change.program, Seconds::ZERO);
    }

    /// Notes where the music gives way. With no point, none is heard.
    fn leave(&mut self, point: Option<Point>, next: &Program, view: &View) {
        let old = point.and_then(|point| Some((self.chain.find(point.piece)?, point.position)));
        match (old, &self.program.playlist) {
            (Some((old, _)), _) if old.item.role == Role::Outro => {}
            (Some((old, position)), _) => {
                (self.left).insert(old.item.playlist.fingerprint, old.spot(position, false));
            }
            (None, Some(playlist)) if !playlist.repeats => {
                self.left.remove(&playlist.fingerprint);
            }
            // In a gap.
            (None, Some(playlist)) if self.chain.pieces.front().is_some_and(Piece::has_begun) => {
                self.left.insert(playlist.fingerprint, None);
            }
            (None, _) => {}
        }
        let until = point.and_then(|point| self.chain.until(point));
        self.orders.news.push(News::Change(
            view.timing.now + until.unwrap_or_default(),
            next.playlist
                .as_ref()
                .map(|playlist| playlist.tracks.settings.tags.clone()),
            old.and_then(|(old, position)| old.grid()?.bar_and_beat(position, 100.0)),
        ));
    }

    /// A new tempo or new `bars` hold for the track that plays.
    pub(super) fn follow_reload(&mut self, playlist: &Arc<Playlist>) {
        if (self.program.playlist.as_ref()).is_some_and(|old| !Arc::ptr_eq(old, playlist)) {
            self.program.follow(playlist);
            for item in self.chain.pieces.iter_mut().map(|piece| &mut piece.item) {
                if item.role == Role::Track && item.playlist.fingerprint == playlist.fingerprint {
                    (item.playlist, item.section) = (playlist.clone(), playlist.tracks.clone());
                }
            }
        }
    }
}
