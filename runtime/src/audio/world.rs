//! The game's calls for levels, geometry and blocks.

use std::sync::Arc;

use tagtone_registry::Site;

use super::{Audio, lock};
use crate::command::{BlocksChange, Command, GeometryChange, Progress};
use crate::engine::Shape;
use crate::fire::event::{EmitterId, IntoEmitter};

impl Audio {
    /// Replaces the level with `levels/NAME.toml` of the catalog: its speakers, zones and geometry.
    /// Its `preload` list loads in the background, and what only the last level had is unloaded.
    ///
    /// A level that does not exist is a warning, and leaves none loaded.
    pub fn load_level(&self, name: &str) -> Progress {
        let progress = Progress::of(&self.0.life);
        self.send(Command::Level(name.into(), progress.clone()));
        progress
    }

    /// Leaves no level loaded. The game's own geometry stays.
    pub fn unload_level(&self) {
        self.load_level("");
    }

    /// Starts the level's speaker of this name, or stops it if it is looping or repeating.
    pub fn trigger(&self, speaker: &str) {
        self.send(Command::Trigger(speaker.into()));
    }

    /// The geometry of this name: the game's own, or a mesh in the level's file.
    ///
    /// ```
    /// # let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// let corners = [[2.0, 0.0, 0.0], [2.0, 0.0, 1.0], [2.0, 2.0, 1.0], [2.0, 2.0, 0.0]];
    /// let door = audio.geometry("door");
    /// door.set_mesh("wood", &corners, &[[0, 1, 2], [0, 2, 3]]);
    /// door.set_open(0.5);
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    pub fn geometry(&self, name: &str) -> Geometry {
        Geometry {
            audio: self.clone(),
            name: name.into(),
        }
    }

    /// The blocks on a ship that sound as this site. Neighbours sound as one loop, from the one
    /// that is nearest to the listener, with their number as `count` for the curves.
    ///
    /// ```
    /// use tagtone::prelude::*;
    /// # let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// # let ship = 1;
    ///
    /// let thrusters = audio.blocks(ship, audio_site!(SHIP, ENGINE));
    /// thrusters.add([0.0, 0.0, 12.0]);
    /// thrusters.add([1.0, 0.0, 12.0]);
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    pub fn blocks<Via>(&self, ship: impl IntoEmitter<Via>, site: &'static Site) -> Blocks {
        Blocks {
            audio: self.clone(),
            ship: ship.into_emitter(),
            site,
        }
    }

    /// The listeners, the zones, the portals, and each positioned voice with its range, occlusion and path; also
    /// those that began and ended since the last call. This is for
    /// debug views: it waits for the engine to end its tick.
    pub fn debug_shapes(&self) -> Vec<Shape> {
        self.0
            .engine
            .upgrade()
            .map(|engine| lock(&engine).shapes())
            .unwrap_or_default()
    }

    /// Every triangle that blocks sound now. A level may have very many.
    pub fn debug_geometry(&self) -> Vec<Shape> {
        self.0
            .engine
            .upgrade()
            .map(|engine| lock(&engine).triangles())
            .map_or_else(Vec::new, |list| list())
    }
}

/// One named piece of geometry, from [`Audio::geometry`]. It stays when this handle is dropped.
#[derive(Clone, Debug)]
pub struct Geometry {
    audio: Audio,
    name: Arc<str>,
}

impl Geometry {
    fn change(&self, change: GeometryChange) {
        self.audio
            .send(Command::Geometry(self.name.clone(), change));
    }

    /// Gives it triangles, each three indices into `vertices`, and a `[material]` of the catalog.
    /// Triangles block from both sides. Broken ones are left out, with a warning.
    pub fn set_mesh(&self, material: &str, vertices: &[[f32; 3]], triangles: &[[u32; 3]]) {
        self.change(GeometryChange {
            material: Some(material.into()),
            vertices: Some(vertices.into()),
            triangles: Some(triangles.into()),
            ..GeometryChange::default()
        });
    }

    /// From 0, closed, to 1, where it blocks nothing.
    pub fn set_open(&self, open: f32) {
        self.change(GeometryChange {
            open: Some(open),
            ..GeometryChange::default()
        });
    }

    /// Places it with a column-major matrix, as `Mat4::to_cols_array` gives. This is cheap enough
    /// for every frame.
    pub fn set_transform(&self, matrix: [f32; 16]) {
        self.change(GeometryChange {
            transform: Some(matrix),
            ..GeometryChange::default()
        });
    }

    /// Takes it out of the world.
    pub fn remove(&self) {
        self.change(GeometryChange {
            remove: true,
            ..GeometryChange::default()
        });
    }
}

/// The blocks of one kind on one ship, from [`Audio::blocks`]. They stay when this handle is
/// dropped, and go with [`Audio::despawn`].
#[derive(Clone, Debug)]
pub struct Blocks {
    audio: Audio,
    ship: EmitterId,
    site: &'static Site,
}

impl Blocks {
    /// Adds a block in the ship's own space, where −Z is its facing and +Y its up.
    pub fn add(&self, position: impl Into<[f32; 3]>) {
        let change = BlocksChange {
            add: [position.into()].into(),
            ..BlocksChange::default()
        };
        self.audio
            .send(Command::Blocks(self.ship, self.site, change));
    }

    /// Removes the block that was added at exactly this position.
    pub fn remove(&self, position: impl Into<[f32; 3]>) {
        let change = BlocksChange {
            remove: [position.into()].into(),
            ..BlocksChange::default()
        };
        self.audio
            .send(Command::Blocks(self.ship, self.site, change));
    }
}
