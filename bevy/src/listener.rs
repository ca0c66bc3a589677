//! The listeners follow entities.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::{Reflect, ReflectDefault};
use bevy_transform::components::{GlobalTransform, Transform};

use crate::handle::Tagtone;
use crate::track::{Clock, Space, Track};

/// The ears, usually on the camera. Of several, the one that was added or enabled last hears,
/// unless the plugin is for a [split screen](crate::TagtonePlugin::split_screen).
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, no_auto_register),
    type_path = "tagtone_bevy"
)]
#[require(Transform)]
pub struct AudioListener;

/// How many may hear at once.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Seats(pub usize);

#[derive(Default)]
pub(crate) struct Listeners {
    /// Oldest first.
    all: Vec<Entity>,
    current: Vec<(Entity, Track)>,
}

pub(crate) fn follow(
    listeners: Query<(Entity, &GlobalTransform), With<AudioListener>>,
    added: Query<Entity, Added<AudioListener>>,
    (audio, space, seats, clock): (Res<Tagtone>, Res<Space>, Res<Seats>, Clock),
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
    let Listeners { all, current } = &mut *known;
    let newest = &all[all.len().saturating_sub(seats.0)..];
    let mut has_changed = current.len() > newest.len().max(1);
    current.truncate(newest.len().max(1));
    for (seat, (entity, transform)) in listeners.iter_many(newest).enumerate() {
        let place = space.of_listener(transform);
        has_changed |= match current.get_mut(seat) {
            Some((seated, track)) if *seated == entity => track.advance(Some(place), &clock),
            // A cut to another listener is no motion.
            _ => {
                current.splice(
                    seat..current.len().min(seat + 1),
                    [(entity, Track::new(place))],
                );
                true
            }
        };
    }
    if let ([], [(_, track)]) = (newest, &mut current[..]) {
        has_changed |= track.advance(None, &clock);
    }

    let poses = current.iter().map(|(_, track)| track.pose());
    match seats.0 {
        _ if !has_changed => {}
        // Any others are the game's own.
        1 => poses.for_each(|pose| audio.set_listener(pose)),
        _ => audio.set_listeners(&Vec::from_iter(poses)),
    }
}
