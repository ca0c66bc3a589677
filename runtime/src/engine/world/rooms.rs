//! Finds the zone that a place is in, among hundreds, for every sound in every tick.

use crate::catalog::tables::spatial::Corners;
use crate::catalog::{Portal, Zone};
use crate::units::vector::Vector;

/// Along X and along Z.
const CELLS: usize = 32;

/// A room is a zone with a portal, or all that lies outside the zones.
#[derive(Default)]
pub(super) struct Rooms {
    boxes: Vec<Corners>,
    /// By room, its portals.
    portals: Vec<Vec<usize>>,
    low: Vector,
    /// Cells in a unit.
    scale: [f32; 3],
    /// The zones that reach into each, the smallest first.
    cells: Vec<Vec<u16>>,
}

impl Rooms {
    pub fn new(zones: &[Zone], portals: &[Portal]) -> Self {
        let boxes = Vec::from_iter(zones.iter().map(|zone| zone.corners));
        let low = [0, 1, 2].map(|axis| {
            boxes
                .iter()
                .map(|zone| zone.low.0[axis])
                .fold(f32::MAX, f32::min)
        });
        let high = [0, 1, 2].map(|axis| {
            boxes
                .iter()
                .map(|zone| zone.high.0[axis])
                .fold(f32::MIN, f32::max)
        });
        let mut rooms = Self {
            portals: vec![Vec::new(); zones.len() + 1],
            low: Vector(low),
            scale: [0, 1, 2].map(|axis| CELLS as f32 / (high[axis] - low[axis])),
            cells: vec![Vec::new(); CELLS * CELLS],
            boxes,
        };
        for (index, portal) in portals.iter().enumerate() {
            portal
                .zones
                .iter()
                .for_each(|&zone| rooms.portals[zone].push(index));
        }
        for (index, zone) in zones.iter().enumerate().rev() {
            let [from, to] = [zone.corners.low, zone.corners.high].map(|corner| rooms.cell(corner));
            for row in from[1]..=to[1] {
                let cells = &mut rooms.cells[row * CELLS..][from[0]..=to[0]];
                cells.iter_mut().for_each(|cell| cell.push(index as u16));
            }
        }
        rooms
    }

    pub fn len(&self) -> usize {
        self.portals.len()
    }

    pub fn portals(&self, room: usize) -> &[usize] {
        &self.portals[room]
    }

    fn cell(&self, place: Vector) -> [usize; 2] {
        [0, 2].map(|axis| (((place - self.low).0[axis] * self.scale[axis]) as usize).min(CELLS - 1))
    }

    /// A zone with no portal is a part of the room around it. With none around it, it is sealed.
    #[inline]
    pub fn at(&self, place: Vector) -> Option<usize> {
        let ([column, row], mut room) = (self.cell(place), Some(self.boxes.len()));
        for zone in self.cells[row * CELLS + column]
            .iter()
            .map(|&zone| usize::from(zone))
        {
            let Corners { low, high } = self.boxes[zone];
            if (0..3).all(|axis| (low.0[axis]..=high.0[axis]).contains(&place.0[axis])) {
                if !self.portals[zone].is_empty() {
                    return Some(zone);
                }
                room = None;
            }
        }
        room
    }
}
