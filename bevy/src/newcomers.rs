//! What a frame's new emitters were spawned with. It is sent only if an `audio_play!` needs it: a
//! crowd would fill the engine's queue twice, and a param would glide from a value that nobody heard.
//! Runs on any thread.

use std::collections::HashMap;

use bevy_ecs::entity::Entity;
use tagtone::{Audio, EmitterId, IntoEmitter, Pose};

pub(crate) enum Fact {
    Pose(Pose),
    Param(String, f32),
}

impl Fact {
    fn send(&self, emitter: EmitterId, audio: &Audio) {
        match self {
            Self::Pose(pose) => audio.set_emitter(emitter, *pose),
            Self::Param(name, value) => audio.set_emitter_param(emitter, name, *value),
        }
    }
}

/// None for an emitter that has had an `audio_play!` in this frame. That may come first, since
/// Bevy's commands give an entity before they spawn it.
#[derive(Default)]
pub(crate) struct Newcomers(HashMap<EmitterId, Option<Vec<Fact>>>);

impl Newcomers {
    pub fn learn(&mut self, entity: Entity, fact: Fact, audio: &Audio) {
        let emitter = entity.into_emitter();
        match self.0.entry(emitter).or_insert(Some(Vec::new())) {
            Some(unsent) => unsent.push(fact),
            None => fact.send(emitter, audio),
        }
    }

    pub fn play_on(&mut self, emitter: EmitterId, audio: &Audio) {
        let unsent = self.0.insert(emitter, None).flatten();
        for fact in unsent.unwrap_or_default() {
            fact.send(emitter, audio);
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
