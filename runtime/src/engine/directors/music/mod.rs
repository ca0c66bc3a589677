//! Plays the strongest playlist within the context, piece after piece, and changes on the beat.
//!
//! All that waits is joined to a position in the piece before it, and is aimed anew in each step. So
//! joins hold through pauses and changes of speed, and no error adds up.

mod chain;
mod change;
mod grid;
#[cfg(feature = "tools")]
mod insight;
mod next;
mod orders;
mod piece;
mod program;
mod stingers;
mod switch;

use std::sync::Arc;

use chain::Chain;
use change::{Change, Progress};
use foldhash::HashMap;
pub(crate) use grid::BarBeat;
use orders::Orders;
pub(crate) use orders::{News, View};
use piece::{Launched, Piece};
use program::{Program, Spot};
use stingers::Stingers;

use crate::catalog::Playlist;
use crate::catalog::tables::values::Quantize;
use crate::engine::ids::SoundId;
use crate::engine::report::Passage;
use crate::engine::request::Request;
use crate::engine::rng::Rng;
use crate::notice::Ending;
use crate::units::Seconds;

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

/// A tick calls `observe`, `follow` and `plan_ahead`. The requests of each are carried out before the next.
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
        (self.stingers).aim(&self.chain, self.change.as_ref(), view, &mut self.orders);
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
