//! The listener follows an entity.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::{Reflect, ReflectDefault};
use bevy_transform::components::{GlobalTransform, Transform};

use crate::handle::Tagtone;
use crate::track::{Clock, Space, Track};

/// The ears, usually on the camera. Of several, the one that was added or enabled last hears.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, no_auto_register)
)]
#[require(Transform)]
pub struct AudioListener;

#[derive(Default)]
pub(crate) struct Listeners {
    /// Oldest first.
    all: Vec<Entity>,
    current: Option<(Entity, Track)>,
}

pub(crate) fn follow(
    listeners: Query<(Entity, &GlobalTransform), With<AudioListener>>,
    added: Query<Entity, Added<AudioListener>>,
    (audio, space, clock): (Res<Tagtone>, Res<Space>, Clock),
    mut known: Local<Listeners>,
) {
    let remains = |entity: &Entity| listeners.contains(*entity) && !added.contains(*entity);
    known.all.retain(remains);
    // Not only the added: one that is enabled again is new too.
    for (entity, _) in listeners {
        if !known.all.contains(&entity) {
            known.all.push(entity);
        }
    }
    let newest = known
        .all
        .last()
        .and_then(|&entity| Some((entity, space.of_listener(listeners.get(entity).ok()?.1))));

    let has_changed = match (&mut known.current, newest) {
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

    if let Some((_, track)) = &known.current
        && has_changed
    {
        audio.set_listener(track.pose());
    }
}
