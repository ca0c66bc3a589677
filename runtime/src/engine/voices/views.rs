//! The sounds as others see them: the list of voices, debug shapes, and the shake.

use super::sound::{Sound, Stage};
use super::sounds::Sounds;
use super::voice::EngineVoice;
use crate::catalog::Catalog;
use crate::engine::ids::SoundId;
use crate::engine::report::{Shape, Voice};
use crate::engine::world::{Space, World};
use crate::units::Seconds;

pub(super) fn shake(sounds: &mut Sounds, now: Seconds) -> f32 {
    let mut shake = 0.0;
    for at in 0..sounds.shaking.get(()).len() {
        let id = sounds.shaking.get(())[at];
        if let Some(sound) = sounds
            .get_mut(id)
            .filter(|sound| sound.stage == Stage::Playing)
        {
            sound.advance(now);
            let heard = sound.live_voices().filter(|voice| voice.heard.0 > 0.0);
            let loudness = heard
                .map(|voice| voice.heard.0 * voice.envelope())
                .fold(0.0, f32::max);
            shake += sound.settings.shake * loudness;
        }
    }
    shake
}

/// The sounds that have begun, oldest first. With `most`, only so many, and the mixed come first.
pub(super) fn playing(sounds: &Sounds, most: Option<usize>) -> impl Iterator<Item = &Sound> {
    let rank = |id: SoundId| {
        let sound = sounds
            .get(id)
            .filter(|sound| sound.stage == Stage::Playing)?;
        Some((
            most.is_some() && !sound.live_voices().any(EngineVoice::is_real),
            id,
        ))
    };
    let mut ranked: Vec<_> = sounds.ids().into_iter().filter_map(rank).collect();
    if let Some(most) = most.filter(|&most| ranked.len() > most) {
        ranked.select_nth_unstable(most);
        ranked.truncate(most);
    }
    ranked.sort_unstable();
    ranked.into_iter().filter_map(|(_, id)| sounds.get(id))
}

pub(super) fn describe(
    sound: &Sound,
    world: &World,
    catalog: &Catalog,
    now: Seconds,
) -> impl Iterator<Item = Voice> {
    let cause = sound.subject(world, catalog).cause();
    sound.live_voices().filter_map(move |voice| {
        let (media, region) = voice
            .media
            .as_ref()
            .filter(|_| !voice.is_lost() && !voice.is_twin())?;
        let frame = region.frame_after(voice.head.at(now).played as u64);
        Some(Voice {
            cause: cause.clone(),
            file: voice.asset.name(),
            bus: catalog.bus(voice.settings.bus).name.clone(),
            gain: voice.heard.0,
            time: media.format().rate.time_of(frame).0,
            is_virtual: !voice.is_real(),
            is_paused: voice.head.is_paused,
            is_looping: region.loop_from.is_some(),
        })
    })
}

/// Once shapes have been asked for, a sound is shown once even if it is shorter than a frame.
#[derive(Default)]
pub(super) struct Shapes {
    /// Of sounds that ended before a debug view saw them. None while there is no such view.
    unseen: Option<Vec<Shape>>,
}

impl Shapes {
    const KEPT: usize = 1024;

    pub fn take(&mut self, sounds: &mut Sounds, world: &World) -> Vec<Shape> {
        let mut shapes = self.unseen.replace(Vec::new()).unwrap_or_default();
        for id in sounds.ids() {
            if let Some(sound) = sounds
                .get_mut(id)
                .filter(|sound| sound.stage == Stage::Playing)
            {
                sound.is_drawn = true;
                shapes.extend(circles(sound, world.space(), |voice| !voice.is_done()));
                shapes.extend(way(sound, world));
            }
        }
        shapes
    }

    pub fn keep_if_unseen(&mut self, ended: &Sound, world: &World) {
        let is_unseen = ended.stage == Stage::Playing && !ended.is_drawn;
        if let Some(unseen) = self
            .unseen
            .as_mut()
            .filter(|unseen| is_unseen && unseen.len() < Self::KEPT)
        {
            unseen.extend(circles(ended, world.space(), |voice| voice.media.is_some()));
            unseen.extend(way(ended, world));
        }
    }
}

fn way(sound: &Sound, world: &World) -> Option<Shape> {
    let at = sound.hearing.detour.and(sound.position(world.space()))?;
    Some(Shape::Path {
        serial: sound.serial,
        points: world.way(sound.hearing.listener, at)?,
    })
}

fn circles(
    sound: &Sound,
    space: &Space,
    is_shown: fn(&EngineVoice) -> bool,
) -> impl Iterator<Item = Shape> {
    let at = sound.position(space);
    let voices = sound
        .voices
        .iter()
        .filter(move |voice| is_shown(voice) && !voice.settings.global);
    voices.filter_map(move |voice| {
        let passing = sound
            .occlusion
            .passing()
            .filter(|_| voice.settings.is_occluded);
        let occlusion = passing.map_or(0.0, |passing| 1.0 - passing[sound.hearing.listener].direct);
        Some(Shape::Voice {
            serial: sound.serial,
            file: voice.asset.name(),
            at: at?.0,
            min: voice.settings.near,
            max: voice.settings.far,
            occlusion,
            colour: [
                (2.0 * occlusion).min(1.0),
                (2.0 - 2.0 * occlusion).min(1.0),
                0.0,
            ],
        })
    })
}
