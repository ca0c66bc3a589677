//! The best ways from one listener through the portals into every room. One search serves all sounds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::rooms::Rooms;
use crate::catalog::Portal;
use crate::dsp::fast;
use crate::geometry::Shares;
use crate::units::vector::Vector;

/// The ways into one room that are kept. Outside, there could be thousands.
const WAYS: usize = 8;
/// −60 dB, in octaves of level.
const MOST_LOSS: f32 = 10.0;
/// Metres from a portal within which a way goes straight on, and up to which it bends less. Otherwise one who
/// walks through beside its middle would hear it swing round.
const DOORWAY: [f32; 2] = [0.7, 2.0];

/// What is searched.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub rooms: &'a Rooms,
    pub portals: &'a [Portal],
    /// By portal.
    pub passing: &'a [Shares],
    pub metre: f32,
}

impl Plan<'_> {
    /// How much a portal counts as a corner, for someone so far from it.
    fn corner(&self, distance: f32) -> f32 {
        ((distance / self.metre - DOORWAY[0]) / (DOORWAY[1] - DOORWAY[0])).clamp(0.0, 1.0)
    }

    /// How far a sound falls, in octaves of level, if it halves with twice the distance. Ways are ranked by that.
    fn loss(&self, way: &Step) -> f32 {
        way.turns + fast::log2((way.distance / self.metre).max(1.0) / way.passing.direct.max(1e-9))
    }
}

/// A way from the listener up to a portal, or on to a sound.
#[derive(Clone, Copy)]
struct Step {
    portal: usize,
    /// An index into the steps, unless this is the first.
    before: Option<usize>,
    /// The first portal, and the second.
    first: (usize, Option<usize>),
    /// Of its last stretch.
    heading: Vector,
    distance: f32,
    /// In right angles, each of which halves the level; and those at the first portal.
    turns: f32,
    first_turn: f32,
    passing: Shares,
}

/// How a sound comes through portals.
#[derive(Clone, Copy)]
pub(crate) struct Detour {
    pub heard_at: Vector,
    /// The portals that are next to the listener and to the sound.
    pub doors: [Vector; 2],
    pub distance: f32,
    /// What the portals pass.
    pub passing: Shares,
    /// In right angles.
    pub turns: f32,
    /// Tells it from the others.
    pub portals: [usize; 2],
    last: usize,
}

#[derive(Default)]
pub(super) struct Search {
    /// The listener's place and room at the time.
    pub from: Vector,
    pub room: Option<usize>,
    steps: Vec<Step>,
    /// By room, the steps that enter it, each with its loss. The least comes first.
    entries: Vec<Vec<(usize, f32)>>,
}

/// The direction, or none, and the length.
fn stretch(from: Vector, to: Vector) -> (Vector, f32) {
    let length = (to - from).length();
    ((to - from) * length.max(1e-15).recip(), length)
}

/// In right angles. Where a stretch has no length, there is none.
fn turn(before: Vector, after: Vector) -> f32 {
    let cosine = before.dot(after);
    // An arc cosine that is right to a hundredth of a degree.
    let x = cosine.abs().min(1.0);
    let acute = (1.0 - x).sqrt() * (1.0 - x * (0.135_1 - x * (0.047_3 - x * 0.011_9)));
    (if cosine < 0.0 { 2.0 - acute } else { acute }) * before.dot(before) * after.dot(after)
}

impl Search {
    pub fn run(&mut self, from: Vector, room: Option<usize>, plan: Plan) {
        (self.from, self.room) = (from, room);
        self.steps.clear();
        self.entries.resize_with(plan.rooms.len(), Vec::new);
        self.entries.iter_mut().for_each(Vec::clear);
        let Some(home) = room else { return };
        // By portal and side: the least loss that is known, or nothing once it has been entered.
        let (mut least, mut open) = (vec![[f32::MAX; 2]; plan.portals.len()], BinaryHeap::new());
        let mut next = Some((None, home));
        while let Some((before, room)) = next.take() {
            for &portal in plan.rooms.portals(room) {
                let Portal { zones, at, .. } = plan.portals[portal];
                let side = usize::from(zones[0] == room);
                let is_back =
                    before.is_some_and(|before: usize| self.steps[before].portal == portal);
                if is_back || zones[side] == home || least[portal][side] < 0.0 {
                    continue;
                }
                let mut step = self.extend(before, at, plan);
                step.passing = step.passing * plan.passing[portal];
                step.portal = portal;
                step.first = match before {
                    Some(_) => (step.first.0, step.first.1.or(Some(portal))),
                    None => (portal, None),
                };
                let loss = plan.loss(&step);
                if loss < least[portal][side]
                    && step.passing.direct > fast::exp2(step.turns - MOST_LOSS)
                {
                    least[portal][side] = loss;
                    open.push(Reverse((loss.max(0.0).to_bits(), self.steps.len(), side)));
                    self.steps.push(step);
                }
            }
            while next.is_none()
                && let Some(Reverse((loss, index, side))) = open.pop()
            {
                let portal = self.steps[index].portal;
                let room = plan.portals[portal].zones[side];
                if std::mem::replace(&mut least[portal][side], -1.0) > -1.0
                    && self.entries[room].len() < WAYS
                {
                    self.entries[room].push((index, f32::from_bits(loss)));
                    next = Some((Some(index), room));
                }
            }
        }
    }

    /// After a door has moved. The ways stay as they are until the next search.
    pub fn follow_doors(&mut self, passing: &[Shares]) {
        for index in 0..self.steps.len() {
            let Step { portal, before, .. } = self.steps[index];
            let before = before.map_or(Shares::ALL, |before| self.steps[before].passing);
            self.steps[index].passing = before * passing[portal];
        }
    }

    #[inline(always)]
    fn extend(&self, before: Option<usize>, to: Vector, plan: Plan) -> Step {
        let Some(last) = before.map(|before| &self.steps[before]) else {
            let (heading, distance) = stretch(self.from, to);
            return Step {
                portal: 0,
                before,
                first: (0, None),
                heading,
                distance,
                turns: 0.0,
                first_turn: 0.0,
                passing: Shares::ALL,
            };
        };
        let (heading, length) = stretch(plan.portals[last.portal].at, to);
        let is_first = last.before.is_none();
        let turn = turn(last.heading, heading)
            * plan.corner(if is_first {
                last.distance.min(length)
            } else {
                length
            });
        Step {
            before,
            heading,
            distance: last.distance + length,
            turns: last.turns + turn,
            first_turn: if is_first { turn } else { last.first_turn },
            ..*last
        }
    }

    /// For a listener who may have moved on since the search, within its room.
    #[inline]
    pub fn detour(&self, ear: Vector, sound: Vector, plan: Plan) -> Option<Detour> {
        let mut best: Option<(Step, f32)> = None;
        for &(index, least) in &self.entries[plan.rooms.at(sound)?] {
            if best.is_some_and(|best| best.1 <= least) {
                break;
            }
            let way = self.extend(Some(index), sound, plan);
            best = best
                .into_iter()
                .chain([(way, plan.loss(&way))])
                .min_by(|a, b| a.1.total_cmp(&b.1));
        }
        let (way, _) = best?;
        let (first, second) = (
            plan.portals[way.first.0].at,
            way.first.1.map_or(sound, |portal| plan.portals[portal].at),
        );
        let ((heading, near), (onwards, further)) = (stretch(ear, first), stretch(first, second));
        let (corner, mut heard_at) = (plan.corner(near), first);
        let mut distance = way.distance - (first - self.from).length() + near;
        if corner < 1.0 {
            let (past, straight) = stretch(ear, second);
            let between = (past + (heading - past) * corner).unit().unwrap_or(past);
            heard_at = ear + between * (straight + (near - straight) * corner);
            distance -= (near + further - straight) * (1.0 - corner);
        }
        Some(Detour {
            heard_at,
            doors: [first, plan.portals[way.portal].at],
            distance,
            passing: way.passing,
            turns: (way.turns - way.first_turn).max(0.0)
                + turn(heading, onwards) * plan.corner(near.min(further)),
            portals: [way.first.0, way.portal],
            last: way.before?,
        })
    }

    /// A detour's portals, from the sound's end.
    pub fn portals(&self, detour: &Detour) -> impl Iterator<Item = usize> {
        let steps = std::iter::successors(Some(detour.last), |&step| self.steps[step].before);
        steps.map(|step| self.steps[step].portal)
    }
}
