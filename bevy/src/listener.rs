//! The listener follows an entity.

use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

use crate::handle::Tagtone;
use crate::track::{Clock, Space, Track};

/// The ears, usually on the camera. Of several, the one that was added or enabled last hears.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct AudioListener;

#[derive(Default)]
pub(crate) struct Hearing {
    /// Oldest first.
    listeners: Vec<Entity>,
    current: Option<(Entity, Track)>,
    dropped: u64,
}

pub(crate) fn follow(
    listeners: Query<(Entity, &GlobalTransform), With<AudioListener>>,
    added: Query<Entity, Added<AudioListener>>,
    (audio, space, clock): (Res<Tagtone>, Res<Space>, Clock),
    mut hearing: Local<Hearing>,
) {
    let remains = |entity: &Entity| listeners.contains(*entity) && !added.contains(*entity);
    hearing.listeners.retain(remains);
    // Not only the added: one that is enabled again is new too.
    for (entity, _) in listeners {
        if !hearing.listeners.contains(&entity) {
            hearing.listeners.push(entity);
        }
    }
    let newest = hearing
        .listeners
        .last()
        .and_then(|&entity| Some((entity, space.of_listener(listeners.get(entity).ok()?.1))));

    let has_changed = match (&mut hearing.current, newest) {
        (Some((current, track)), Some((entity, place))) if *current == entity => {
            track.advance(Some(place), &clock)
        }
        // A cut to another listener is no motion.
        (current, Some((entity, place))) => {
            *current = Some((entity, Track::new(place)));
            true
        }
        (Some((_, track)), None) => track.advance(None, &clock),
        (None, None) => false,
    };
    // A full queue drops poses, and the last may have been one of them.
    let dropped = audio.stats().dropped;
    let may_be_lost = std::mem::replace(&mut hearing.dropped, dropped) != dropped;
    if let Some((_, track)) = &hearing.current
        && (has_changed || may_be_lost)
    {
        audio.set_listener(track.pose());
    }
}
