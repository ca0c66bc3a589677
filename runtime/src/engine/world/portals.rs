//! The level's portals, how far each is open, and when the ways through them are searched anew.

use std::sync::Arc;

use foldhash::HashMap;

use super::rooms::Rooms;
use super::search::{Detour, Plan, Search};
use super::space::Space;
use crate::catalog::{Level, Portal};
use crate::engine::report::Shape;
use crate::geometry::Shares;
use crate::units::Seconds;
use crate::units::vector::Vector;

/// Metres that a listener may go before another way may be the best. Each way follows every step.
const STRIDE: f32 = 1.5;
/// The least time between two searches, but for a change of room.
const PERIOD: Seconds = Seconds(0.2);

#[derive(Default)]
pub(super) struct Portals {
    all: Vec<Portal>,
    rooms: Rooms,
    passing: Vec<Shares>,
    by_piece: HashMap<Arc<str>, Vec<usize>>,
    metre: f32,
    /// By listener.
    searches: Vec<Search>,
    searched_at: Seconds,
    /// Whether a piece has changed since the last update, and since the last search.
    has_new_piece: bool,
    is_stale: bool,
    /// Whether a search is due, but must wait its turn.
    pub is_waiting: bool,
}

impl Portals {
    /// All are open, until their pieces are told.
    pub fn new(level: Option<&Level>, metre: f32) -> Self {
        let Some(level) = level.filter(|level| !level.portals.is_empty()) else {
            return Self::default();
        };
        let mut by_piece = HashMap::<_, Vec<_>>::default();
        for (index, portal) in level.portals.iter().enumerate() {
            portal
                .piece
                .iter()
                .for_each(|piece| by_piece.entry(piece.clone()).or_default().push(index));
        }
        Self {
            all: level.portals.clone(),
            rooms: Rooms::new(&level.zones, &level.portals, metre),
            passing: vec![Shares::ALL; level.portals.len()],
            by_piece,
            metre,
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn set_piece(&mut self, name: &str, passing: impl Fn() -> Shares) {
        for &portal in self.by_piece.get(name).into_iter().flatten() {
            self.has_new_piece |=
                std::mem::replace(&mut self.passing[portal], passing()) != self.passing[portal];
        }
    }

    fn plan(&self) -> Plan<'_> {
        Plan {
            rooms: &self.rooms,
            portals: &self.all,
            passing: &self.passing,
            metre: self.metre,
        }
    }

    /// Returns whether a way may have changed.
    pub fn update(&mut self, space: &Space, now: Seconds) -> bool {
        if self.is_empty() {
            return false;
        }
        let (mut searches, mut has_searched) = (std::mem::take(&mut self.searches), false);
        let (known, is_time) = (searches.len(), now - self.searched_at >= PERIOD);
        searches.resize_with(space.listeners().count(), Search::default);
        let has_new_piece = std::mem::take(&mut self.has_new_piece);
        (self.is_stale, self.is_waiting) = (self.is_stale || has_new_piece, false);
        for (index, (search, listener)) in searches.iter_mut().zip(space.listeners()).enumerate() {
            let (ear, room) = (listener.ear(), self.rooms.at(listener.ear()));
            let is_stale = self.is_stale || (ear - search.from).length() > STRIDE * self.metre;
            if index >= known || room != search.room || is_stale && is_time {
                search.run(ear, room, self.plan());
                has_searched = true;
            } else {
                self.is_waiting |= is_stale;
                if has_new_piece {
                    search.follow_doors(&self.passing);
                }
            }
        }
        self.is_stale &= self.is_waiting;
        if has_searched {
            self.searched_at = now;
        }
        self.searches = searches;
        has_searched || has_new_piece
    }

    /// None if the sound is in the listener's room, or no way leads to it.
    #[inline]
    pub fn detour(&self, listener: usize, ear: Vector, sound: Vector) -> Option<Detour> {
        self.searches.get(listener)?.detour(ear, sound, self.plan())
    }

    /// Where a detour's portals are, from the sound's end.
    pub fn places(&self, listener: usize, detour: &Detour) -> impl Iterator<Item = Vector> {
        self.searches[listener]
            .portals(detour)
            .map(|portal| self.all[portal].at)
    }

    pub fn shapes(&self) -> impl Iterator<Item = Shape> {
        self.all
            .iter()
            .zip(&self.passing)
            .map(|(portal, passing)| Shape::Portal {
                name: portal.name.clone(),
                at: portal.at.0,
                occlusion: 1.0 - passing.direct,
            })
    }
}
