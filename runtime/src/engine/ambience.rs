//! Step 3 of the tick: keeps one loop playing for each cluster of blocks.

use std::collections::{BTreeMap, BTreeSet};

use tagtone_registry::{SiteId, Tag, hash};

use super::Engine;
use super::lifecycle::Launch;
use super::sound::{Key, Kind};
use crate::command::BlocksChange;
use crate::engine::grid::{ClusterId, Grid};
use crate::fire::event::EmitterId;
use crate::fire::firing::{Anchor, Firing};
use crate::mixer::{Fade, Fader};
use crate::notice::Ending;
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
pub(super) struct Ambience {
    groups: BTreeMap<Group, Blocks>,
    made: u64,
    changed: BTreeSet<Group>,
}

impl Ambience {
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

    /// The ship has moved, or with none the listener has.
    #[inline]
    pub fn note_move(&mut self, ship: Option<EmitterId>) {
        match ship {
            _ if self.groups.is_empty() => {}
            Some(ship) => self.changed.extend(
                self.groups
                    .range(Self::groups_of(ship))
                    .map(|(&group, _)| group),
            ),
            None => self.changed.extend(self.groups.keys()),
        }
    }

    /// Its loops stop as all of an emitter's do.
    pub fn forget_ship(&mut self, ship: EmitterId) {
        self.groups
            .extract_if(Self::groups_of(ship), |_, _| true)
            .for_each(drop);
    }

    pub fn set_width(&mut self, width: f32) {
        self.groups
            .values_mut()
            .for_each(|blocks| blocks.grid.set_width(width));
        self.note_move(None);
    }
}

impl Engine {
    pub(super) fn play_ambience(&mut self) {
        while let Some(group) = self
            .ambience
            .changed
            .pop_first()
            .filter(|_| !self.is_finishing)
        {
            let Some(mut blocks) = self.ambience.groups.remove(&group) else {
                continue;
            };
            let listener = self
                .space
                .body(Some(group.0))
                .localise(self.space.listener.origin());
            let changed = blocks.grid.settle(listener);
            // Those that have gone make room first.
            let mut changed: Vec<_> = changed.into_iter().collect();
            changed.sort_by_key(|&id| blocks.grid.cluster(id).is_some());
            // Only the first loop begins, and only the last ends, as the rules say.
            let handover = (!blocks.sounding.is_empty() && !blocks.grid.is_empty())
                .then_some(Fade::crossfade(HANDOVER));
            for id in changed {
                let firing = blocks.firing_of(id);
                let key = Key::of(&firing);
                if firing.anchor.is_none() {
                    blocks.sounding.remove(&id);
                    self.sounds
                        .started(key)
                        .filter(|_| handover.is_some())
                        .into_iter()
                        .for_each(|id| self.stop(id, Ending::Stopped, handover));
                    self.stop_started(key);
                } else if blocks.sounding.insert(id) {
                    self.play_own(
                        Kind::Started,
                        firing,
                        Launch {
                            rise: handover.map(|fade| Fader::fading_in(fade, 0.0)),
                            ..Launch::of(Kind::Started)
                        },
                    );
                } else {
                    self.move_started(key, &firing);
                }
            }
            if !blocks.grid.is_empty() {
                self.ambience.groups.insert(group, blocks);
            }
        }
    }
}
