//! Emitters follow their entities, and end with them.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::{Entities, EntityHashMap};
use bevy_ecs::prelude::*;
use bevy_transform::components::GlobalTransform;
use bevy_transform::helper::TransformHelper;
use tagtone::{Audio, Mode, Pose};

use crate::entity;
use crate::handle::Tagtone;
use crate::track::{Clock, Space, Track};

/// Few enough to leave room in the engine's queue.
const RESENT_A_FRAME: usize = 2048;

/// Makes the sounds that are fired `on` this entity follow its `GlobalTransform`. With no transform
/// they are unpositioned.
///
/// Removing this is as despawning: the entity's loops stop, and its one-shots ring out where it was.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct AudioEmitter;

/// What is iterated is ordered, so that an offline app gives the same samples on each run.
#[derive(Resource, Default)]
pub(crate) struct Emitters {
    tracks: EntityHashMap<Track>,
    /// Those that are not at rest, with the last frame in which each was advanced.
    moving: BTreeMap<Entity, u64>,
    frame: u64,
    /// Entities that have started a sound and are no emitter, so nothing tells of their end.
    bare: BTreeSet<Entity>,
    /// Those whose pose a full queue may have dropped.
    to_resend: Vec<Entity>,
    dropped: u64,
}

type Moved = (
    With<AudioEmitter>,
    Or<(Changed<GlobalTransform>, Added<AudioEmitter>)>,
);

pub(crate) fn follow(
    moved: Query<(Entity, &GlobalTransform), Moved>,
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
    for (entity, transform) in moved {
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

/// A full queue drops poses, and an emitter that stands still would never send another.
pub(crate) fn resend(audio: Res<Tagtone>, mut emitters: ResMut<Emitters>) {
    let emitters = &mut *emitters;
    if emitters.to_resend.is_empty() {
        let dropped = audio.stats().dropped;
        if std::mem::replace(&mut emitters.dropped, dropped) != dropped {
            emitters.to_resend.extend(emitters.tracks.keys());
            emitters.to_resend.sort_unstable();
        }
    }
    let later = emitters.to_resend.len().saturating_sub(RESENT_A_FRAME);
    for entity in emitters.to_resend.drain(later..) {
        if let Some(track) = emitters.tracks.get(&entity) {
            audio.set_emitter(entity, track.pose());
        }
    }
}

/// An entity may be spawned or moved, make its last sound and be despawned, all before transforms
/// propagate.
pub(crate) fn place_at_last(
    removal: On<Remove, AudioEmitter>,
    transforms: TransformHelper,
    (audio, space): (Res<Tagtone>, Res<Space>),
) {
    if let Ok(transform) = transforms.compute_global_transform(removal.entity) {
        let at = space.of_emitter(&transform).at;
        audio.set_emitter(removal.entity, Pose::at(at));
    }
}

/// Plays the frame's events, and only then ends the emitters that are gone.
pub(crate) fn release(
    mut removed: RemovedComponents<AudioEmitter>,
    present: Query<(), With<AudioEmitter>>,
    entities: &Entities,
    audio: Res<Tagtone>,
    mut emitters: ResMut<Emitters>,
) {
    audio.release(|event| {
        let on = event.on().filter(|_| event.mode() == Mode::Start);
        let entity = on.and_then(|on| entity::find(on, entities));
        emitters
            .bare
            .extend(entity.filter(|&entity| !present.contains(entity)));
    });
    for entity in removed.read().filter(|&entity| !present.contains(entity)) {
        emitters.tracks.remove(&entity);
        Audio::despawn(&audio, entity);
    }
    emitters.bare.retain(|&entity| {
        let is_alive = entities.contains(entity);
        if !is_alive {
            Audio::despawn(&audio, entity);
        }
        is_alive
    });
}
