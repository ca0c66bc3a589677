//! An emitter's last place. An entity may be spawned or moved, make its last sound and be despawned
//! or disabled, all before transforms propagate.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::{GlobalTransform, Transform};
use tagtone::Pose;

use crate::emitter::{AudioEmitter, Emitters};
use crate::handle::Tagtone;
use crate::track::Space;

/// A deeper hierarchy is taken for a cycle.
const DEPTH: usize = 1024;

/// Where the frame's despawned parents were. Each is gone before its children's turn comes.
#[derive(Resource, Default)]
pub(crate) struct LateParents(EntityHashMap<GlobalTransform>);

type Link = (&'static Transform, Option<&'static ChildOf>);

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    links: Query<'w, 's, Link, Allow<Disabled>>,
    late: ResMut<'w, LateParents>,
}

impl Hierarchy<'_, '_> {
    /// What the entity's `GlobalTransform` would be if transforms propagated now.
    pub fn locate(&self, mut entity: Entity) -> Option<GlobalTransform> {
        let mut below = GlobalTransform::IDENTITY;
        for _ in 0..DEPTH {
            let Ok((transform, child_of)) = self.links.get(entity) else {
                return self.late.0.get(&entity).map(|late| *late * below);
            };
            below = *transform * below;
            match child_of {
                Some(child_of) => entity = child_of.parent(),
                None => return Some(below),
            }
        }
        None
    }
}

#[derive(SystemParam)]
pub(crate) struct Parting<'w, 's> {
    hierarchy: Hierarchy<'w, 's>,
    audio: Res<'w, Tagtone>,
    space: Res<'w, Space>,
    emitters: ResMut<'w, Emitters>,
}

impl Parting<'_, '_> {
    fn place(&mut self, entity: Entity) {
        self.emitters.untrack(entity);
        if let Some(transform) = self.hierarchy.locate(entity) {
            let at = self.space.of_emitter(&transform).at;
            self.audio.set_emitter(entity, Pose::at(at));
        }
    }
}

pub(crate) fn place_removed(removal: On<Remove, AudioEmitter>, mut parting: Parting) {
    parting.place(removal.entity);
}

pub(crate) fn place_disabled(
    disabling: On<Add, Disabled>,
    emitters: Query<(), (With<AudioEmitter>, Allow<Disabled>)>,
    mut parting: Parting,
) {
    if emitters.contains(disabling.entity) {
        parting.place(disabling.entity);
    }
}

pub(crate) fn remember_parent(despawn: On<Despawn, Children>, mut hierarchy: Hierarchy) {
    if let Some(transform) = hierarchy.locate(despawn.entity) {
        hierarchy.late.0.insert(despawn.entity, transform);
    }
}

pub(crate) fn forget_parents(mut late: ResMut<LateParents>) {
    late.0.clear();
}
