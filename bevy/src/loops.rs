//! Loops that last as long as a component.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use tagtone::{AsTags, Cue};

use crate::emitter::AudioEmitter;
use crate::handle::Tagtone;

/// Holds a loop on its entity for as long as it is present and the entity is enabled. If it is
/// changed, or replaced by one of the same site, the sound goes on with the new arguments.
///
/// With no `Transform` the loop is unpositioned, also on a child.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use tagtone::prelude::*;
/// use tagtone_bevy::AudioLoop;
///
/// let mut engine = AudioLoop::new(audio_site!(VEHICLE, ENGINE; params(rpm)));
/// engine.set_param("rpm", 900.0);
/// # let mut world = World::new();
/// world.spawn(engine);
/// ```
#[derive(Component, Clone, Debug)]
// No `reflect(Component)`: scenes would take it in, and then fail to save it.
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Clone, Debug, no_auto_register),
    type_path = "tagtone_bevy"
)]
#[require(AudioEmitter)]
pub struct AudioLoop(Cue);

impl AudioLoop {
    /// The loop of an `audio_site!`, or of a [`Cue`] with its arguments. Its `on` is the entity.
    pub fn new(cue: impl Into<Cue>) -> Self {
        Self(cue.into())
    }

    /// Gives a value to a param that the site declares.
    pub fn set_param(&mut self, name: &'static str, value: f32) {
        self.0 = self.0.clone().param(name, value);
    }

    /// Replaces the `with` tags. The loop crossfades if they match another sound.
    pub fn set_with(&mut self, tags: impl AsTags) {
        self.0 = self.0.clone().with(tags);
    }
}

/// The cue of each loop that plays.
#[derive(Resource, Default)]
pub(crate) struct Loops(EntityHashMap<Cue>);

pub(crate) fn hold(
    changed: Query<(Entity, &AudioLoop), Changed<AudioLoop>>,
    present: Query<(Entity, &AudioLoop)>,
    mut removed: RemovedComponents<AudioLoop>,
    newly_disabled: Query<Entity, (With<AudioLoop>, Added<Disabled>)>,
    mut enabled: RemovedComponents<Disabled>,
    audio: Res<Tagtone>,
    mut loops: ResMut<Loops>,
) {
    audio.fire_within(|| {
        let removed = removed.read().filter(|&entity| !present.contains(entity));
        for entity in removed.chain(newly_disabled) {
            loops.0.remove(&entity).inspect(Cue::stop);
        }
        let enabled = present.iter_many(enabled.read());
        for (entity, AudioLoop(cue)) in changed.iter().chain(enabled) {
            let cue = cue.clone().on(entity);
            match loops.0.get(&entity) {
                Some(started) => cue.replace(started),
                None => cue.start(),
            }
            loops.0.insert(entity, cue);
        }
    });
}

/// Removing the emitter has stopped all the entity's loops, but this one's component remains.
pub(crate) fn outlast_emitter(
    mut removed: RemovedComponents<AudioEmitter>,
    bare: Query<(), Without<AudioEmitter>>,
    audio: Res<Tagtone>,
    loops: Res<Loops>,
) {
    let entities = removed.read().filter(|&entity| bare.contains(entity));
    audio.fire_within(|| {
        entities
            .filter_map(|entity| loops.0.get(&entity))
            .for_each(Cue::start)
    });
}
