//! Finds the zone that a place is in, among hundreds, for every sound in every tick.

use crate::catalog::tables::spatial::Corners;
use crate::catalog::{Portal, Zone};
use crate::units::vector::Vector;

/// Along X and along Z.
const CELLS: usize = 32;

/// Metres. Zones may end at the faces of a wall: a place so near a portal between two is in the nearer.
const DOORWAY: f32 = 1.5;
/// The same for a place so near a zone, such as a footstep in its floor.
const SKIN: f32 = 0.1;

/// A room is a zone with a portal, or all that lies outside the zones.
#[derive(Default)]
pub(super) struct Rooms {
    boxes: Vec<Corners>,
    /// By room, its portals.
    portals: Vec<Vec<usize>>,
    /// By zone, the places of its portals to other zones.
    doorways: Vec<Vec<Vector>>,
    metre: f32,
    low: Vector,
    /// Cells in a unit.
    scale: [f32; 3],
    /// The zones that reach into each, the smallest first.
    cells: Vec<Vec<u16>>,
}

impl Rooms {
    pub fn new(zones: &[Zone], portals: &[Portal], metre: f32) -> Self {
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
            doorways: vec![Vec::new(); zones.len()],
            metre,
            low: Vector(low),
            scale: [0, 1, 2].map(|axis| CELLS as f32 / (high[axis] - low[axis])),
            cells: vec![Vec::new(); CELLS * CELLS],
            boxes,
        };
        for (index, portal) in portals.iter().enumerate() {
            for zone in portal
                .zones
                .into_iter()
                .filter(|_| portal.zones[1] < zones.len())
            {
                rooms.doorways[zone].push(portal.at);
            }
            portal
                .zones
                .iter()
                .for_each(|&zone| rooms.portals[zone].push(index));
        }
        let margin = Vector([DOORWAY * metre; 3]);
        for (index, zone) in zones.iter().enumerate().rev() {
            let [from, to] = [zone.corners.low - margin, zone.corners.high + margin]
                .map(|corner| rooms.cell(corner));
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
        let zones = self.cells[row * CELLS + column]
            .iter()
            .map(|&zone| usize::from(zone));
        for zone in zones.clone() {
            let Corners { low, high } = self.boxes[zone];
            if (0..3).all(|axis| (low.0[axis]..=high.0[axis]).contains(&place.0[axis])) {
                if !self.portals[zone].is_empty() {
                    return Some(zone);
                }
                room = None;
            }
        }
        let is_near = |&(zone, distance): &(usize, f32)| {
            let is_in_doorway = |&portal: &Vector| (portal - place).length() < DOORWAY * self.metre;
            distance < SKIN * self.metre
                || distance < DOORWAY * self.metre && self.doorways[zone].iter().any(is_in_doorway)
        };
        let rooms = zones.filter(|&zone| !self.portals[zone].is_empty());
        let near = rooms
            .map(|zone| (zone, self.boxes[zone].distance(place)))
            .filter(is_near);
        near.min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|near| near.0)
            .or(room)
    }
}
