//! The piece that plays, and those that are joined to it.

use std::collections::VecDeque;

use super::orders::{Orders, View};
use super::piece::Piece;
use super::program::{Program, Role};
use crate::catalog::tables::values::Quantize;
use crate::dsp::Fade;
use crate::engine::ids::SoundId;
use crate::engine::report::Passage;
use crate::engine::request::Request;
use crate::units::Seconds;

/// The most pieces that are planned at once, and the most that ring on.
const MOST: usize = 8;

/// A position in a piece.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub piece: SoundId,
    pub position: f64,
}

#[derive(Default)]
pub(super) struct Chain {
    pub pieces: VecDeque<Piece>,
    /// Those that have handed over, and still ring or fade.
    pub tails: VecDeque<SoundId>,
    /// The last that handed over, which is still heard for the output's delay.
    pub previous: Option<Passage>,
}

/// The first such point of a piece that is at least `notice` away, before it hands over.
pub(super) fn point_in(
    piece: &Piece,
    quantize: Option<Quantize>,
    notice: Seconds,
) -> Option<Point> {
    let grid = piece.grid()?;
    let earliest = (grid.line.played + notice.0 * grid.line.speed).max(piece.entry()?);
    let position = match quantize.map(|quantize| (quantize, grid.step(quantize))) {
        Some((Quantize::End, _)) => grid.next(earliest, None)?,
        Some((_, step @ Some(_))) => grid.next(earliest, step)?,
        _ => Some(earliest).filter(|&at| grid.end().is_none_or(|end| at <= end))?,
    };
    let is_before_it_leaves = piece.leaves_at.is_none_or(|end| position <= end);
    is_before_it_leaves.then_some(Point {
        piece: piece.id,
        position,
    })
}

impl Chain {
    /// The piece that plays, if any does.
    pub fn playing(&self) -> Option<&Piece> {
        self.pieces.front().filter(|piece| piece.is_playing())
    }

    pub fn find(&self, id: SoundId) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.id == id)
    }

    pub fn until(&self, point: Point) -> Option<Seconds> {
        self.find(point.piece)?.until(point.position)
    }

    /// None while the piece that it lies in is not known yet.
    pub fn next_point(&self, quantize: Option<Quantize>, notice: Seconds) -> Option<Point> {
        let known = self.pieces.iter().take_while(|piece| piece.line.is_some());
        { known }.find_map(|piece| point_in(piece, quantize, notice))
    }

    pub fn is_full(&self) -> bool {
        self.pieces.len() >= MOST
    }

    /// Brings the pieces up to now, and lets go of those that have handed over.
    pub fn observe(
        &mut self,
        view: &View,
        elapsed: Seconds,
        program: &mut Program,
        orders: &mut Orders,
    ) {
        self.tails.retain(|&id| (view.track)(id).is_some());
        let ended = (self.pieces.iter_mut()).position(|piece| !piece.observe(view, elapsed));
        if let Some(index) = ended {
            self.keep(index + 1, program, orders);
            self.pieces.pop_back();
            self.unjoin_last();
        }
        while let Some(piece) = self.pieces.front_mut() {
            piece.tell_beats(view.timing.now, orders);
            let is_last = program.peek().is_none() && !piece.is_playing() && piece.track.is_none();
            let until = piece.leaves_at.and_then(|position| piece.until(position));
            if !until.map_or(is_last, |until| until.0 <= 1e-9) {
                break;
            }
            self.previous = piece.passage(true);
            self.tails
                .extend(self.pieces.pop_front().map(|piece| piece.id));
        }
        while self.tails.len() > MOST {
            let stop = |id| Request::StopTrack(id, Fade::linear(Seconds(0.05)));
            orders.requests.extend(self.tails.pop_front().map(stop));
        }
    }

    /// Withdraws all but the first so many pieces.
    pub fn keep(&mut self, count: usize, program: &mut Program, orders: &mut Orders) {
        while self.pieces.len() > count
            && let Some(piece) = self.pieces.pop_back()
        {
            piece.withdraw(orders);
            if piece.item.role != Role::Track
                || piece.item.spot.is_some()
                || !piece.item.playlist.repeats
            {
                program.put_back(piece.item);
            }
            self.unjoin_last();
        }
    }

    fn unjoin_last(&mut self) {
        if let Some(last) = self.pieces.back_mut().filter(|last| !last.is_left) {
            last.leaves_at = None;
        }
    }

    /// Keeps each piece on the point that it is joined to. One with a tempo that would miss its point
    /// takes the next bar.
    pub fn aim(&mut self, view: &View, orders: &mut Orders) {
        for index in 1..self.pieces.len() {
            let (next, tempo) = (
                &self.pieces[index],
                self.pieces[index].item.section.meter.tempo,
            );
            let (before, is_ready) = (&self.pieces[index - 1], next.is_ready());
            let Some(until) = before.leaves_at.and_then(|position| before.until(position)) else {
                continue;
            };
            let is_paused = before.is_paused(view);
            match tempo
                .filter(|_| !is_ready && !is_paused && until < view.timing.reaction + Seconds(1e-9))
            {
                Some(tempo) => {
                    let before = &mut self.pieces[index - 1];
                    before.leaves_at = before.leaves_at.map(|position| position + tempo.bar());
                    let until = before.leaves_at.and_then(|position| before.until(position));
                    until.inspect(|&until| self.pieces[index].aim(until, true, view, orders));
                }
                None => next.aim(until, next.item.keeps_time(), view, orders),
            }
        }
    }

    /// Has all that sounds up to a point fade from there. With none, that is undone.
    pub fn cut(&self, cut: Option<(Point, Fade)>, orders: &mut Orders) {
        let cut = cut.and_then(|(point, fade)| Some((self.until(point)?, fade)));
        let pieces = self.pieces.iter().map(|piece| piece.id);
        (orders.requests).extend(
            pieces
                .chain(self.tails.clone())
                .map(|id| Request::Cut(id, cut)),
        );
    }
}
