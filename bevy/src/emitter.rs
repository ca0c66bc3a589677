//! Emitters follow their entities, and end with them.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::{Entities, EntityHashMap};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::{Reflect, ReflectDefault};
use bevy_transform::components::GlobalTransform;

use crate::entity;
use crate::handle::Tagtone;
use crate::track::{Clock, Space, Track};

/// Makes the sounds that are fired `on` this entity follow its `GlobalTransform`. With no transform
/// they are unpositioned.
///
/// Removing this, or disabling the entity, is as despawning: the entity's loops stop, and its
/// one-shots ring out where it was.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, no_auto_register),
    type_path = "tagtone_bevy"
)]
pub struct AudioEmitter;

/// What is iterated is ordered, so that an offline app gives the same samples on each run.
#[derive(Resource, Default)]
pub(crate) struct Emitters {
    tracks: EntityHashMap<Track>,
    /// Those that are not at rest, with the last frame in which each was advanced.
    moving: BTreeMap<Entity, u64>,
    frame: u64,
    /// Entities that the engine knows and that are no emitter, so nothing tells of their end.
    bare: BTreeSet<Entity>,
}

impl Emitters {
    /// No pose is sent for the entity any more, and if it returns it is new.
    pub fn untrack(&mut self, entity: Entity) {
        self.tracks.remove(&entity);
    }
}

type Moved = (
    With<AudioEmitter>,
    Or<(Changed<GlobalTransform>, Added<AudioEmitter>)>,
);

pub(crate) fn follow(
    moved: Query<(Entity, &GlobalTransform), Moved>,
    present: Query<(Entity, &GlobalTransform), With<AudioEmitter>>,
    mut enabled: RemovedComponents<Disabled>,
    (audio, space, clock): (Res<Tagtone>, Res<Space>, Clock),
    mut emitters: ResMut<Emitters>,
) {
    emitters.frame += 1;
    let Emitters {
        tracks,
        moving,
        frame,
        ..
    } = &mut *emitters;
    // One that has moved too is among those already.
    let enabled = enabled.read().filter(|&entity| !moved.contains(entity));
    for (entity, transform) in moved.iter().chain(present.iter_many(enabled)) {
        let place = space.of_emitter(transform);
        let mut is_new = false;
        let track = tracks.entry(entity).or_insert_with(|| {
            is_new = true;
            Track::new(place)
        });
        if track.advance(Some(place), &clock) || is_new {
            audio.set_emitter(entity, track.pose());
        }
        if !track.is_at_rest() {
            moving.insert(entity, *frame);
        }
    }
    moving.retain(|entity, advanced| {
        let Some(track) = tracks.get_mut(entity) else {
            return false;
        };
        if advanced != frame && track.advance(None, &clock) {
            audio.set_emitter(*entity, track.pose());
        }
        !track.is_at_rest()
    });
}

/// Plays the frame's events, and only then ends the emitters that are gone or disabled.
pub(crate) fn release(
    mut removed: RemovedComponents<AudioEmitter>,
    newly_disabled: Query<Entity, (With<AudioEmitter>, Added<Disabled>)>,
    present: Query<(), With<AudioEmitter>>,
    disabled: Query<(), With<Disabled>>,
    entities: &Entities,
    audio: Res<Tagtone>,
    mut emitters: ResMut<Emitters>,
) {
    audio.release(|on| {
        let entity = entity::find(on, entities).filter(|&entity| !present.contains(entity));
        emitters.bare.extend(entity);
    });
    let removed = removed.read().filter(|&entity| !present.contains(entity));
    for entity in removed.chain(newly_disabled) {
        audio.despawn_now(entity);
    }
    emitters.bare.retain(|&entity| {
        let is_alive = entities.contains(entity) && !disabled.contains(entity);
        if !is_alive {
            audio.despawn_now(entity);
        }
        is_alive
    });
}
