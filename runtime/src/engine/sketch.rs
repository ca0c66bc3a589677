//! The world as plain shapes, for any renderer to draw.

use super::Engine;
use super::hearing;
use super::sound::{Sound, Stage};
use super::space::Space;
use super::voice::Voice;

/// Something to draw, in the game's own space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Where the listener is, and which way it looks.
    #[non_exhaustive]
    Listener {
        /// Its place.
        at: [f32; 3],
        /// Of length 1.
        facing: [f32; 3],
    },
    /// A positioned voice: two circles, or spheres, around one point.
    #[non_exhaustive]
    Voice {
        /// The [`serial`](crate::Cause::serial) of its event.
        serial: u64,
        /// The file that plays.
        file: String,
        /// The centre of both circles.
        at: [f32; 3],
        /// The radius up to which it is at full volume.
        min: f32,
        /// The radius from which it is silent.
        max: f32,
        /// The share that the geometry blocks, from 0 to 1.
        occlusion: f32,
        /// That share as red, green and blue from 0 to 1: green when clear, red when blocked.
        colour: [f32; 3],
    },
    /// A zone's box, along the axes.
    #[non_exhaustive]
    Zone {
        /// Its name in the level.
        name: String,
        /// Its lowest corner.
        low: [f32; 3],
        /// Its highest corner.
        high: [f32; 3],
    },
    /// A triangle of the geometry.
    #[non_exhaustive]
    Triangle {
        /// Its corners.
        corners: [[f32; 3]; 3],
        /// The share of a sound that its piece blocks, as far as that is closed.
        occlusion: f32,
    },
}

impl Engine {
    /// The listener, the zones, the voices, and those that came and went since the last call.
    pub fn shapes(&mut self) -> Vec<Shape> {
        let listener = &self.space.listener;
        let mut shapes = vec![Shape::Listener {
            at: listener.origin().0,
            facing: listener.facing.0,
        }];
        shapes.extend(self.zones().iter().map(|zone| Shape::Zone {
            name: zone.name.clone(),
            low: zone.corners.low.0,
            high: zone.corners.high.0,
        }));
        shapes.extend(self.unseen.replace(Vec::new()).into_iter().flatten());
        for id in self.sounds.ids() {
            if let Some(sound) = self
                .sounds
                .get_mut(id)
                .filter(|sound| sound.stage == Stage::Playing)
            {
                sound.is_sketched = true;
                shapes.extend(circles(sound, &self.space, |voice| !voice.is_done()));
            }
        }
        shapes
    }

    /// Once shapes have been asked for, a sound is shown once even if it is shorter than a frame.
    pub(super) fn sketch_if_unseen(&mut self, sound: &Sound) {
        const KEPT: usize = 1024;
        let is_unseen = sound.stage == Stage::Playing && !sound.is_sketched;
        if let Some(unseen) = self
            .unseen
            .as_mut()
            .filter(|unseen| is_unseen && unseen.len() < KEPT)
        {
            unseen.extend(circles(sound, &self.space, |voice| voice.media.is_some()));
        }
    }

    /// The scene is shared, so the caller can list its triangles without holding up the engine.
    pub fn triangles(&self) -> impl FnOnce() -> Vec<Shape> + use<> {
        let scene = self.scenery.scene().cloned();
        move || {
            let triangles = scene
                .iter()
                .flat_map(|scene| &scene.pieces)
                .flat_map(|piece| {
                    piece.mesh.triangles.iter().map(|corners| Shape::Triangle {
                        corners: corners.map(|corner| piece.transform.place(corner).0),
                        occlusion: piece.blocks.direct,
                    })
                });
            triangles.collect()
        }
    }
}

fn circles<'a>(
    sound: &'a Sound,
    space: &Space,
    is_shown: fn(&Voice) -> bool,
) -> impl Iterator<Item = Shape> + use<'a> {
    let at = hearing::position(&sound.firing, sound.body(space));
    let voices = sound
        .voices
        .iter()
        .filter(move |voice| is_shown(voice) && !voice.settings.global);
    voices.filter_map(move |voice| {
        let passing = sound
            .occlusion
            .passing()
            .filter(|_| voice.settings.is_occluded);
        let occlusion = passing.map_or(0.0, |passing| 1.0 - passing.direct);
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
