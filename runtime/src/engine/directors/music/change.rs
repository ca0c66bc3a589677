//! A change of playlist that waits for its point.

use super::chain::{Chain, Point, point_in};
use super::grid::NEAR;
use super::orders::{Orders, View};
use super::piece::{Launched, Piece};
use super::program::{Program, Role, Spot};
use crate::catalog::tables::values::Quantize;
use crate::dsp::Fade;
use crate::engine::ids::Kind;
use crate::engine::request::Launch;
use crate::units::Seconds;

pub(super) struct Change {
    pub program: Program,
    /// None for as soon as can be.
    pub quantize: Option<Quantize>,
    pub crossfade: Seconds,
    pub is_sync: bool,
    /// That of the piece which gives way. Another would need another program.
    pub role: Role,
    pub point: Option<Point>,
    /// The first of the program.
    pub piece: Option<Piece>,
    /// Whether the old music has been told to end at the point.
    pub is_armed: bool,
    /// The points that it was not ready for.
    pub misses: i32,
}

/// What has become of a change in one step.
pub(super) enum Progress {
    Waiting,
    Launched(Launched),
    /// It is too near its point to be undone.
    Fixed(Point),
}

impl Change {
    /// `old` is the program of `chain`.
    pub fn step(
        &mut self,
        chain: &mut Chain,
        old: &mut Program,
        view: &View,
        orders: &mut Orders,
    ) -> Progress {
        let is_ready = (self.piece.as_ref()).map_or(self.program.peek().is_none(), Piece::is_ready);
        let is_in_reach =
            |until: Seconds| is_ready || until - self.lead_in(view) >= view.margin - Seconds(1e-6);
        if self
            .point
            .is_some_and(|point| !chain.until(point).is_some_and(is_in_reach))
        {
            self.miss(chain, orders);
        }
        self.point = self.point.or_else(|| self.find_point(chain, view));
        let Some((point, until)) = self
            .point
            .and_then(|point| Some((point, chain.until(point)?)))
        else {
            // It waits for a point that is not known yet.
            (self.piece.iter()).for_each(|piece| piece.aim(Seconds(3_600.0), true, view, orders));
            return Progress::Waiting;
        };
        match &self.piece {
            Some(piece) => piece.aim(until, true, view, orders),
            None => {
                if let Some(launched) = self.launch(chain, (point, until), view, orders) {
                    return Progress::Launched(launched);
                }
            }
        }
        if is_ready && !std::mem::replace(&mut self.is_armed, true) {
            let index = chain
                .pieces
                .iter()
                .position(|piece| piece.id == point.piece);
            chain.keep(index.map_or(usize::MAX, |index| index + 1), old, orders);
            if let Some(fade) = self.fade_out(chain, point) {
                chain.cut(Some((point, fade)), orders);
            }
        }
        match is_ready && until < view.margin {
            true => Progress::Fixed(point),
            false => Progress::Waiting,
        }
    }

    pub fn cancel(mut self, chain: &Chain, orders: &mut Orders) {
        self.piece.inspect(|piece| piece.withdraw(orders));
        if std::mem::take(&mut self.is_armed) {
            chain.cut(None, orders);
        }
    }

    fn miss(&mut self, chain: &Chain, orders: &mut Orders) {
        (self.point, self.misses) = (None, self.misses + 1);
        if std::mem::take(&mut self.is_armed) {
            chain.cut(None, orders);
        }
        // Where it begins in its file goes by the point, and a pickup cannot wait once it has begun.
        if let Some(piece) = self
            .piece
            .take_if(|piece| self.is_sync || piece.has_begun())
        {
            piece.withdraw(orders);
            self.program.put_back(piece.item);
        }
    }

    fn lead_in(&self, view: &View) -> Seconds {
        match (&self.piece, self.program.peek()) {
            (Some(piece), _) => piece.lead_in(view),
            // Only at a track's end has it a pickup, and the next track has the same.
            (None, Some(item)) if self.is_sync && item.role == Role::Track => Seconds::ZERO,
            (None, Some(item)) => Launched::new(item, None).lead_in(view),
            (None, None) => Seconds::ZERO,
        }
    }

    fn find_point(&self, chain: &Chain, view: &View) -> Option<Point> {
        // A stream that is opened anew for each point needs more time after each miss.
        let opening = f64::from(self.is_sync) * 0.005 * 4_f64.powi(self.misses.min(6));
        let notice = view.margin + self.lead_in(view) + Seconds(opening);
        match self.role {
            Role::Track => chain.next_point(self.quantize, notice),
            _ => point_in(chain.pieces.front()?, Some(Quantize::End), notice),
        }
    }

    fn launch(
        &mut self,
        chain: &Chain,
        (point, until): (Point, Seconds),
        view: &View,
        orders: &mut Orders,
    ) -> Option<Launched> {
        if self.is_sync {
            let spot = chain
                .find(point.piece)
                .and_then(|old| self.in_step_with(old, point.position));
            self.program.resume_at(spot);
        }
        let item = self.program.peek()?;
        self.program.pop();
        let cross = (self.is_sync && item.spot.is_some()).then(|| self.cross());
        let launched = Launched::new(item, cross);
        let launch = Launch {
            wait: until - launched.lead_in(view),
            keeps_time: true,
            lead: Seconds(f64::MAX),
            ..Launch::of(Kind::Music)
        };
        launched.request(launch, cross, orders);
        Some(launched)
    }

    /// The place of the new playlist that answers to a position of the old.
    pub fn in_step_with(&self, old: &Piece, position: f64) -> Option<Spot> {
        let (spot, new) = (
            old.spot(position, true)?,
            &self.program.playlist.as_ref()?.tracks,
        );
        let (first, time) = (new.meter.first_beat, spot.time);
        let wrapped = (new.meter.end.filter(|&end| time >= end))
            .map(|end| first + (time - first) % (end - first));
        Some(Spot {
            file: (spot.file).filter(|_| old.item.section.files().len() == new.files().len()),
            time: wrapped.unwrap_or(time),
        })
    }

    fn cross(&self) -> Fade {
        Fade::crossfade(self.crossfade.max(Fade::SHORTEST))
    }

    /// How the old music ends at the point. None if it rings out.
    fn fade_out(&self, chain: &Chain, point: Point) -> Option<Fade> {
        let old = chain.find(point.piece)?;
        let grid = old.grid()?;
        let is_files_end = grid.is_jump(point.position) && !old.item.playlist.has_loop_region;
        match grid.end() {
            Some(end) if point.position > end - NEAR => None,
            // It only loops since it has nothing else to play, and would have ended here.
            None if is_files_end && self.crossfade == Seconds::ZERO && !self.is_sync => {
                Some(Fade::linear(Seconds::ZERO))
            }
            _ => Some(self.cross()),
        }
    }
}
