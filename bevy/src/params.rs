//! An emitter's params, from a component.

use std::collections::BTreeMap;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::{Reflect, ReflectDefault};

use crate::emitter::AudioEmitter;
use crate::handle::Tagtone;

/// Params for all the sounds of its entity, as [`Audio::set_emitter_param`] sets them. Only values
/// that have changed are sent, so it may be written in every frame.
///
/// A value lasts as long as the emitter, also once this component no longer has it.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use tagtone_bevy::AudioParams;
///
/// # let mut world = World::new();
/// let mut car = world.spawn(AudioParams::default().with("rpm", 900.0));
/// car.get_mut::<AudioParams>().unwrap().set("rpm", 3000.0);
/// ```
///
/// [`Audio::set_emitter_param`]: tagtone::Audio::set_emitter_param
#[derive(Component, Clone, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component, Clone, Debug, Default, no_auto_register),
    type_path = "tagtone_bevy"
)]
#[require(AudioEmitter)]
pub struct AudioParams(BTreeMap<String, f32>);

impl AudioParams {
    /// As [`set`](Self::set), for a component that is being made.
    #[must_use]
    pub fn with(mut self, name: &str, value: f32) -> Self {
        self.set(name, value);
        self
    }

    /// Gives a param a value. Only a new name allocates.
    pub fn set(&mut self, name: &str, value: f32) {
        match self.0.get_mut(name) {
            Some(old) => *old = value,
            None => drop(self.0.insert(name.to_owned(), value)),
        }
    }

    /// The value that was last set here.
    pub fn get(&self, name: &str) -> Option<f32> {
        self.0.get(name).copied()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, f32)> {
        self.0.iter().map(|(name, &value)| (&**name, value))
    }
}

/// What the engine has of each entity's component.
#[derive(Resource, Default)]
pub(crate) struct Sent(EntityHashMap<AudioParams>);

#[derive(SystemParam)]
pub(crate) struct Sender<'w> {
    audio: Res<'w, Tagtone>,
    sent: ResMut<'w, Sent>,
}

impl Sender<'_> {
    fn send(&mut self, entity: Entity, params: &AudioParams) {
        let sent = self.sent.0.entry(entity).or_insert_with(|| {
            self.audio.end_with_entity(entity);
            AudioParams::default()
        });
        for (name, value) in params.iter() {
            // By its bits, or a NaN would be new in every frame.
            if sent.get(name).map(f32::to_bits) != Some(value.to_bits()) {
                sent.set(name, value);
                self.audio.set_emitter_param(entity, name, value);
            }
        }
    }

    /// For the sounds of this frame, whose end the component will not see.
    fn send_last(&mut self, entity: Entity, params: &AudioParams) {
        self.send(entity, params);
        self.sent.0.remove(&entity);
    }
}

pub(crate) fn follow(
    changed: Query<(Entity, &AudioParams), Changed<AudioParams>>,
    present: Query<(Entity, &AudioParams)>,
    mut enabled: RemovedComponents<Disabled>,
    mut sender: Sender,
) {
    let enabled = present.iter_many(enabled.read());
    for (entity, params) in changed.iter().chain(enabled) {
        sender.send(entity, params);
    }
}

/// Removing the emitter has made the engine forget the entity's params, but their component remains.
pub(crate) fn outlast_emitter(
    mut removed: RemovedComponents<AudioEmitter>,
    bare: Query<(Entity, &AudioParams), Without<AudioEmitter>>,
    mut sender: Sender,
) {
    for (entity, params) in bare.iter_many(removed.read()) {
        sender.sent.0.remove(&entity);
        sender.send(entity, params);
    }
}

pub(crate) fn send_removed(
    removal: On<Remove, AudioParams>,
    present: Query<&AudioParams>,
    mut sender: Sender,
) {
    if let Ok(params) = present.get(removal.entity) {
        sender.send_last(removal.entity, params);
    }
}

pub(crate) fn send_disabled(
    disabling: On<Add, Disabled>,
    all: Query<&AudioParams, Allow<Disabled>>,
    mut sender: Sender,
) {
    if let Ok(params) = all.get(disabling.entity) {
        sender.send_last(disabling.entity, params);
    }
}
