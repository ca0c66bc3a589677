//! Plays the strongest playlist within the context, piece after piece, and changes on the beat.
//!
//! All that waits is joined to a position in the piece before it, and is aimed anew in each step. So
//! joins hold through pauses and changes of speed, and no error adds up.

mod chain;
mod change;
mod grid;
mod orders;
mod piece;
mod program;
mod stingers;

use std::sync::Arc;

use chain::{Chain, Point, point_in};
use change::{Change, Progress};
use foldhash::HashMap;
pub(crate) use grid::BarBeat;
use orders::Orders;
pub(crate) use orders::{News, View};
use piece::{Launched, Piece};
use program::{Program, Role, Spot};
use stingers::{Stingers, Wait};

use crate::assets::media::Asset;
use crate::catalog::Playlist;
use crate::catalog::tables::music::{Quantize, Resume};
use crate::dsp::{Fade, Fader, Fading};
use crate::engine::ids::{Kind, SoundId};
use crate::engine::report::Passage;
use crate::engine::request::{Launch, Request, Track};
use crate::engine::rng::Rng;
use crate::notice::Ending;
use crate::units::Seconds;

/// Between two playlists of which neither has a `crossfade`.
const CROSSFADE: Seconds = Seconds(1.0);
/// How long before its first frame the next piece is picked: time to load it and to open its stream.
const LEAD: Seconds = Seconds(1.5);

#[derive(Default)]
pub(crate) struct Music {
    chain: Chain,
    program: Program,
    change: Option<Change>,
    stingers: Stingers,
    /// Pieces that fade out in a crossfade, and may yet come back.
    outgoing: Vec<Piece>,
    /// The length of that crossfade.
    crossfade: Seconds,
    /// By the playlists' fingerprints, where they were left. None between two tracks.
    left: HashMap<u64, Option<Spot>>,
    /// The piece that has just been asked for, and whether it is the change's.
    launched: Option<(Launched, bool)>,
    orders: Orders,
    observed_at: Seconds,
}

/// The steps of a tick, in their order. The requests of each are carried out before the next.
impl Music {
    /// Brings the pieces up to now.
    pub fn observe(&mut self, view: &View) {
        let elapsed = view.timing.now - std::mem::replace(&mut self.observed_at, view.timing.now);
        (self.outgoing).retain_mut(|piece| piece.observe(view, elapsed) && piece.track.is_some());
        (self.chain).observe(view, elapsed, &mut self.program, &mut self.orders);
        if let Some(change) = &mut self.change {
            change.piece.take_if(|piece| !piece.observe(view, elapsed));
        }
    }

    /// Begins, moves on or cancels a change to the playlist that is wanted.
    pub fn follow(&mut self, wanted: Option<&Arc<Playlist>>, view: &View) -> Vec<Request> {
        if self.chain.pieces.iter().all(|piece| !piece.is_left) {
            let must_wait = self.must_wait(wanted, view);
            let role = self.chain.pieces.front().map(|piece| piece.item.role);
            let is_stale = |change: &mut Change| {
                !change.program.is_for(wanted) || !must_wait || Some(change.role) != role
            };
            if let Some(change) = self.change.take_if(is_stale) {
                change.cancel(&self.chain, &mut self.orders);
            }
            if self.program.is_for(wanted) {
                wanted.inspect(|wanted| self.follow_reload(wanted));
            } else if self.change.is_none() {
                let change = self.plan(wanted, view);
                match must_wait {
                    true => self.change = Some(change),
                    false => self.change_now(change, view),
                }
            }
        }
        let step = |change: &mut Change| {
            change.step(&mut self.chain, &mut self.program, view, &mut self.orders)
        };
        match self.change.as_mut().map(step) {
            Some(Progress::Launched(launched)) => self.launched = Some((launched, true)),
            Some(Progress::Fixed(point)) => self.fix_change(point, view),
            Some(Progress::Waiting) | None => {}
        }
        std::mem::take(&mut self.orders.requests)
    }

    /// Asks for the next piece if it is time to, and keeps all that waits on its point.
    pub fn plan_ahead(&mut self, view: &View, rng: &mut Rng) -> Vec<Request> {
        self.chain.aim(view, &mut self.orders);
        let (chain, change) = (&self.chain, self.change.as_ref());
        let wait = |quantize, sound: &Track| wait_for(quantize, sound, chain, change, view);
        self.stingers.aim(wait, view, &mut self.orders);
        if self
            .until_next_pick()
            .is_some_and(|until| until <= Seconds::ZERO)
        {
            self.launch_next(view, rng);
        }
        std::mem::take(&mut self.orders.requests)
    }

    /// The answer to a [`Request::PlayTrack`].
    pub fn track_queued(&mut self, id: SoundId) {
        match (self.launched.take(), &mut self.change) {
            (Some((launched, true)), Some(change)) => change.piece = Some(launched.with_sound(id)),
            (Some((launched, _)), _) => self.chain.pieces.push_back(launched.with_sound(id)),
            (None, _) => {}
        }
    }

    pub fn track_ended(&mut self, id: SoundId, why: Ending) {
        let of_change = (self.change.as_mut()).and_then(|change| {
            Some((
                change.piece.as_mut().filter(|piece| piece.id == id)?,
                &mut change.program,
            ))
        });
        let of_chain = self.chain.pieces.iter_mut().find(|piece| piece.id == id);
        match (of_change.or(of_chain.zip(Some(&mut self.program))), why) {
            (Some((piece, program)), Ending::Failed) if !piece.is_left => {
                program.note_failure(&piece.item);
                piece.line = None;
            }
            (_, Ending::Finished) => self.program.forget_failures(),
            _ => {}
        }
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.orders.news)
    }

    /// What may be heard now and until the next tick, in its order.
    pub fn passages(&self) -> [Option<Passage>; 3] {
        let of = |index| {
            self.chain
                .pieces
                .get(index)?
                .passage(index == 0 && self.chain.previous.is_none())
        };
        [self.chain.previous, of(0), of(1)]
    }

    /// Whether it has no playlist, and nothing to wait for.
    pub fn is_idle(&self) -> bool {
        self.program.playlist.is_none()
            && self.program.peek().is_none()
            && self.chain.pieces.is_empty()
            && self.outgoing.is_empty()
            && self.stingers.is_empty()
    }

    /// How soon it needs another step, if nothing else happens.
    pub fn next_step(&self) -> Option<Seconds> {
        let first = self.chain.pieces.front();
        if first.is_some_and(|piece| piece.line.is_some_and(|line| line.is_paused)) {
            return None;
        } else if self.change.is_some() || !self.stingers.is_empty() || self.chain.pieces.len() > 1
        {
            return Some(Seconds::ZERO);
        }
        let positions = first
            .into_iter()
            .flat_map(|piece| [piece.next_beat(), piece.leaves_at]);
        let waits = positions.filter_map(|position| first?.until(position?));
        waits.chain(self.until_next_pick()).reduce(Seconds::min)
    }
}

/// Changes of playlist.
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

    fn must_wait(&self, wanted: Option<&Arc<Playlist>>, view: &View) -> bool {
        let Some(old) = self.giving_way(wanted, view) else {
            return false;
        };
        let transition = wanted.map(|new| new.transition_from(Some(&old.item.playlist)));
        old.item.role != Role::Track
            || transition.is_some_and(|transition| {
                transition.resume == Resume::Sync
                    || (transition.quantize).is_some_and(|quantize| has_points(old, quantize))
            })
    }

    fn plan(&self, wanted: Option<&Arc<Playlist>>, view: &View) -> Change {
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
    fn change_now(&mut self, mut change: Change, view: &View) {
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
        let is_on_the_way = |item: &program::Item| {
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
    fn fix_change(&mut self, point: Point, view: &View) {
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
    fn follow_reload(&mut self, playlist: &Arc<Playlist>) {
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

/// The next piece.
impl Music {
    /// None if there is none, or if it is not known yet where it would begin.
    fn until_next_pick(&self) -> Option<Seconds> {
        let next = self.program.peek().filter(|_| !self.chain.is_full())?;
        let Some(last) = self.chain.pieces.back() else {
            return Some(Seconds::ZERO);
        };
        let change = self.change.as_ref();
        let is_known = match next.keeps_time() {
            true => last.is_ready() && self.chain.pieces[0].has_begun(),
            false => last.has_begun(),
        };
        if !is_known
            || change.is_some_and(|change| change.is_armed)
            || last.track.is_some_and(|track| track.may_slip)
        {
            return None;
        }
        // A change with a long pickup needs to know the pieces that its point may lie in.
        let searching = change
            .filter(|change| change.point.is_none())
            .and_then(|change| change.program.peek());
        let pickups = [Some(next), searching].into_iter().flatten();
        let pickup = pickups
            .map(|item| item.section.meter.first_beat)
            .fold(0.0, f64::max);
        let end = last.leaves_at.or(last.grid()?.end())?;
        Some(last.until(end - pickup)? - LEAD)
    }

    fn launch_next(&mut self, view: &View, rng: &mut Rng) {
        let Some(item) = self.program.peek() else {
            return;
        };
        self.program.pop();
        let (keeps_time, gap) = (item.keeps_time(), item.playlist.gap);
        let is_track = item.role == Role::Track && !self.program.has_failed_lately();
        let launched = Launched::new(item, None);
        let wait = self.chain.pieces.back_mut().and_then(|last| {
            let has_gap = is_track && last.item.role == Role::Track && !last.is_left;
            let gap = if has_gap {
                gap.at(rng.draw().delay)
            } else {
                0.0
            };
            last.leaves_at = last.leaves_at.or(last.grid()?.end().map(|end| end + gap));
            Some(last.until(last.leaves_at?)? - launched.lead_in(view))
        });
        let keeps_time = keeps_time && wait.is_some();
        let wait = wait
            .filter(|&wait| keeps_time || wait > Seconds::ZERO)
            .unwrap_or_default();
        // It begins as far into the crossfade as the outgoing tracks have made room by then. So with
        // nothing to cross from, its first bar is not faded away.
        let outgoing = self
            .outgoing
            .iter()
            .filter_map(|piece| (view.track)(piece.id));
        let room = outgoing.fold(1.0, |room, track| {
            room - track
                .fader
                .after(Seconds(wait.0.max(0.0) * track.pace))
                .crossfade_position()
        });
        let launch = Launch {
            wait,
            keeps_time,
            fade_in: Some(Fader::fading_in(Fade::crossfade(self.crossfade), room)),
            ..Launch::of(Kind::Music)
        };
        launched.request(launch, None, &mut self.orders);
        self.launched = Some((launched, false));
    }

    /// After a reload, which may have mended the files.
    pub fn retry(&mut self) {
        self.program.forget_failures();
    }

    pub fn has_given_up(&self) -> bool {
        self.program.has_given_up()
    }

    pub fn retry_if(&mut self, is_back: impl FnMut(&Asset) -> bool) {
        let playlist = self
            .program
            .playlist
            .as_ref()
            .filter(|_| self.has_given_up());
        if playlist.is_some_and(|playlist| playlist.tracks.files().iter().any(is_back)) {
            self.retry();
        }
    }
}

/// Stingers.
impl Music {
    pub fn add_stinger(&mut self, id: SoundId, quantize: Quantize) {
        self.stingers.add(id, quantize);
    }

    /// The music is stopped for good.
    pub fn finish(&mut self) -> Vec<Request> {
        let requests = self.stingers.release().collect();
        *self = Self::default();
        requests
    }
}

fn has_points(piece: &Piece, quantize: Quantize) -> bool {
    quantize == Quantize::End || piece.item.section.meter.tempo.is_some()
}

/// For a stinger. Music that is paused has no points for one that is not.
fn wait_for(
    quantize: Quantize,
    sound: &Track,
    chain: &Chain,
    change: Option<&Change>,
    view: &View,
) -> Wait {
    let is_stuck = |piece: &Piece| !(view.route)(sound.bus).is_paused && piece.is_paused(view);
    if chain
        .playing()
        .is_none_or(|piece| is_stuck(piece) || !has_points(piece, quantize))
    {
        return Wait::None;
    }
    let (quantize, notice) = (Some(quantize), view.timing.reaction + Seconds(1e-6));
    let own = chain
        .next_point(quantize, notice)
        .and_then(|point| chain.until(point));
    let change =
        change.and_then(|change| Some((chain.until(change.point?)?, change.piece.as_ref())));
    match change.filter(|&(until, _)| own.is_none_or(|own| until < own)) {
        Some((until, piece)) => {
            let point =
                piece.and_then(|piece| piece.until(point_in(piece, quantize, notice)?.position));
            Wait::For(point.unwrap_or(until))
        }
        None => own.map_or(Wait::Unknown, Wait::For),
    }
}
