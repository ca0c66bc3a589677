//! Notes a new emitter's place and params ahead of the frame's end, for which `audio_play!` cannot wait.

use bevy_ecs::prelude::*;

use crate::emitter::AudioEmitter;
use crate::handle::Tagtone;
use crate::newcomers::Fact;
use crate::params::AudioParams;
use crate::parting::Hierarchy;
use crate::track::{Space, Track};

pub(crate) fn note_place(
    added: On<Add, AudioEmitter>,
    enabled: Query<(), With<AudioEmitter>>,
    (audio, space, hierarchy): (Res<Tagtone>, Res<Space>, Hierarchy),
) {
    if enabled.contains(added.entity)
        && let Some(transform) = hierarchy.locate(added.entity)
    {
        let pose = Fact::Pose(Track::new(space.of_emitter(&transform)).pose());
        audio.newcomers().learn(added.entity, pose, &audio);
    }
}

pub(crate) fn note_params(
    added: On<Add, AudioParams>,
    enabled: Query<&AudioParams>,
    audio: Res<Tagtone>,
) {
    for (name, value) in enabled
        .get(added.entity)
        .into_iter()
        .flat_map(AudioParams::iter)
    {
        let param = Fact::Param(name.to_owned(), value);
        audio.newcomers().learn(added.entity, param, &audio);
    }
}

/// Before the frame's own values are sent, which these must not replace.
pub(crate) fn forget(audio: Res<Tagtone>) {
    audio.newcomers().clear();
}
