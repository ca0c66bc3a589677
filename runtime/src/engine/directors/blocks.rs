//! Keeps one loop playing for each cluster of blocks.

use std::collections::{BTreeMap, BTreeSet};

use tagtone_registry::{SiteId, Tag, hash};

use super::grid::{ClusterId, Grid};
use crate::command::BlocksChange;
use crate::dsp::{Fade, Fader};
use crate::engine::ids::{Key, Kind};
use crate::engine::request::{Launch, Request};
use crate::engine::world::Space;
use crate::fire::event::EmitterId;
use crate::fire::firing::{Anchor, Firing};
use crate::units::Seconds;
use crate::units::vector::Vector;

/// For a loop that splits off from another, or merges into one.
const HANDOVER: Seconds = Seconds(0.1);

/// A ship, and the tags and the ID of the site that its blocks sound as.
type Group = (EmitterId, u64, Option<SiteId>);

struct Blocks {
    firing: Firing,
    grid: Grid,
    sounding: BTreeSet<ClusterId>,
    /// Tells this group's loops from those of any other, before or since.
    number: u64,
}

impl Blocks {
    /// Brings the loops in line with the clusters. `listener` is in the ship's space.
    fn settle(&mut self, listener: Vector, requests: &mut Vec<Request>) {
        // Those that have gone make room first.
        let mut changed = Vec::from_iter(self.grid.settle(listener));
        changed.sort_by_key(|&id| self.grid.cluster(id).is_some());
        // Only the first loop begins, and only the last ends, as the rules say.
        let handover = (!self.sounding.is_empty() && !self.grid.is_empty())
            .then_some(Fade::crossfade(HANDOVER));
        for id in changed {
            let firing = self.firing_of(id);
            if firing.anchor.is_none() {
                let key = Key::of(&firing);
                self.sounding.remove(&id);
                requests.extend(handover.map(|fade| Request::HandOver(key, fade)));
                requests.push(Request::Stop(key));
            } else if self.sounding.insert(id) {
                let fade_in = handover.map(|fade| Fader::fading_in(fade, 0.0));
                requests.push(Request::Play(
                    firing,
                    Launch {
                        fade_in,
                        ..Launch::of(Kind::Started)
                    },
                ));
            } else {
                requests.push(Request::Move(firing));
            }
        }
    }

    /// It has no anchor if the cluster has gone.
    fn firing_of(&self, id: ClusterId) -> Firing {
        let anchor = self.grid.cluster(id).and_then(|cluster| {
            Some(Anchor {
                offset: cluster.nearest?,
                count: cluster.count as f32,
            })
        });
        Firing {
            owner: hash::chain(self.number, id.0),
            anchor,
            ..self.firing.clone()
        }
    }
}

#[derive(Default)]
pub(crate) struct BlockLoops {
    groups: BTreeMap<Group, Blocks>,
    made: u64,
    changed: BTreeSet<Group>,
    have_all_changed: bool,
}

impl BlockLoops {
    pub fn change(&mut self, firing: Firing, change: &BlocksChange, width: f32) {
        let Some(ship) = firing.on else { return };
        let group = (ship, Tag::set_hash(&firing.tags), firing.id);
        let blocks = self.groups.entry(group).or_insert_with(|| {
            self.made += 1;
            Blocks {
                firing,
                grid: Grid::new(width),
                sounding: BTreeSet::new(),
                number: hash::mix(self.made),
            }
        });
        change
            .remove
            .iter()
            .for_each(|&block| blocks.grid.remove(Vector(block)));
        change
            .add
            .iter()
            .for_each(|&block| blocks.grid.add(Vector(block)));
        self.changed.insert(group);
    }

    fn groups_of(ship: EmitterId) -> std::ops::RangeInclusive<Group> {
        (ship, 0, None)..=(ship, u64::MAX, Some(SiteId::from_u64(u64::MAX)))
    }

    #[inline]
    pub fn note_move(&mut self, ship: EmitterId) {
        if !self.groups.is_empty() {
            self.changed.extend(
                self.groups
                    .range(Self::groups_of(ship))
                    .map(|(&group, _)| group),
            );
        }
    }

    pub fn note_listener_move(&mut self) {
        self.have_all_changed = true;
    }

    /// Its loops stop as all of an emitter's do.
    pub fn forget_ship(&mut self, ship: EmitterId) {
        self.groups
            .extract_if(Self::groups_of(ship), |_, _| true)
            .for_each(drop);
    }

    /// For the groups that have changed or moved.
    pub fn requests(&mut self, space: &Space) -> Vec<Request> {
        if std::mem::take(&mut self.have_all_changed) {
            self.changed.extend(self.groups.keys());
        }
        let mut requests = Vec::new();
        while let Some(group) = self.changed.pop_first() {
            let Some(blocks) = self.groups.get_mut(&group) else {
                continue;
            };
            let ship = space.body(Some(group.0));
            blocks.settle(
                ship.localise(space.nearest_ear(ship.origin())),
                &mut requests,
            );
            if blocks.grid.is_empty() {
                self.groups.remove(&group);
            }
        }
        requests
    }

    pub fn set_width(&mut self, width: f32) {
        self.groups
            .values_mut()
            .for_each(|blocks| blocks.grid.set_width(width));
        self.have_all_changed = true;
    }
}
