//! The listener, the emitters, the level and its geometry: how sound gets from a place to the
//! listener. On the engine's thread.

mod acoustics;
mod attenuation;
mod language;
mod level;
mod meshes;
mod param_changes;
mod params;
mod space;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use tagtone_registry::Tag;

use acoustics::Acoustics;
pub(super) use acoustics::Room;
pub(super) use attenuation::{Emission, attenuate, occlusion_cutoff, position, send_gains};
use language::Language;
use level::LoadedLevel;
use meshes::Meshes;
pub(super) use param_changes::ParamEntry;
use param_changes::{Changed, ParamChanges};
pub(super) use params::Params;
pub(super) use space::{Body, Space};

use super::jobs::{Job, Loader, NamedMesh};
use super::report::Shape;
use crate::assets::files::File;
use crate::assets::media::Asset;
use crate::catalog::tables::TagSet;
use crate::catalog::{Catalog, Locales, Speaker, Zone};
use crate::command::{GeometryChange, ParamChange, Pose};
use crate::diagnostic::Diagnostic;
use crate::fire::event::EmitterId;
use crate::geometry::{Reflection, Scene};
use crate::sys::log;
use crate::units::Seconds;

/// What has changed for all sounds since the last [`World::update`].
pub(crate) struct Changes {
    /// How far the listener has moved, if its pose is another.
    pub listener_travel: Option<f64>,
    pub has_new_scene: bool,
    pub params: Changed,
}

#[derive(Default)]
pub(crate) struct World {
    space: Space,
    listener_travel: Option<f64>,
    param_changes: ParamChanges,
    level: LoadedLevel,
    pub language: Language,
    meshes: Meshes,
    scene_version: u64,
    acoustics: Acoustics,
}

impl World {
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Returns whether anything changed.
    pub fn set_listener(&mut self, pose: Pose) -> bool {
        let before = self.space.listener.origin();
        let has_changed = self.space.set_listener(pose);
        if has_changed {
            let step = (self.space.listener.origin() - before).length();
            *self.listener_travel.get_or_insert(0.0) += f64::from(step);
        }
        has_changed
    }

    /// Returns whether anything changed.
    #[inline]
    pub fn set_emitter(&mut self, emitter: EmitterId, pose: Pose) -> bool {
        self.space.set_emitter(emitter, pose)
    }

    /// Returns whether anything changed.
    pub fn set_emitter_tags(&mut self, emitter: EmitterId, tags: TagSet) -> bool {
        self.space.set_emitter_tags(emitter, tags)
    }

    /// Returns the emitter as it last was.
    pub fn despawn(&mut self, emitter: EmitterId) -> Body {
        self.space.despawn(emitter)
    }

    pub fn set_game_context(&mut self, tags: TagSet) {
        self.space.game_context = tags;
    }

    pub fn set_context_tag(&mut self, tag: Tag, is_on: bool) {
        let others = self
            .space
            .game_context
            .iter()
            .filter(|&&other| other != tag);
        self.space.game_context = others.copied().chain(is_on.then_some(tag)).collect();
    }

    pub fn check_param_name(&mut self, change: &ParamChange, catalog: &Catalog) {
        if change.value.is_some() {
            self.param_changes.check_name(&change.name, catalog);
        }
    }

    pub fn set_param(
        &mut self,
        change: ParamChange,
        entry: ParamEntry,
        catalog: &Catalog,
        now: Seconds,
    ) {
        (self.param_changes).set(change, entry, &mut self.space, (catalog, now));
    }

    /// After a change of the game's context, the listener's place or the zones. Returns whether the
    /// context is another.
    pub fn update_context(&mut self, catalog: &Catalog) -> bool {
        let listener = self.space.listener.origin();
        let inside = self
            .zones(catalog)
            .iter()
            .filter(|zone| zone.distance(listener) == 0.0);
        let tags = inside
            .flat_map(|zone| zone.tags.iter())
            .chain(self.space.game_context.iter());
        let context = tags.copied().collect();
        std::mem::replace(&mut self.space.context, context) != self.space.context
    }

    pub fn speakers<'a>(&self, catalog: &'a Catalog) -> &'a [Speaker] {
        self.level.of(catalog).map_or(&[], |level| &level.speakers)
    }

    fn zones<'a>(&self, catalog: &'a Catalog) -> &'a [Zone] {
        self.level.of(catalog).map_or(&[], |level| &level.zones)
    }

    /// Those of the level's zones, each once.
    pub fn responses(&self, catalog: &Catalog) -> Vec<Arc<File>> {
        let all = self
            .zones(catalog)
            .iter()
            .filter_map(|zone| zone.response.as_ref());
        let mut all = Vec::from_iter(all.map(|response| response.0.clone()));
        all.sort_by_key(|file| file.id.0);
        all.dedup_by_key(|file| file.id);
        all
    }

    /// The files that the level preloads.
    pub fn level_assets(&self, catalog: &Catalog) -> Vec<Asset> {
        self.level
            .of(catalog)
            .map(|level| catalog.assets_of(level, self.locales()))
            .unwrap_or_default()
    }

    pub fn locales(&self) -> &Locales {
        &self.language.locales
    }

    pub fn is_loading(&self) -> bool {
        self.level.is_loading()
    }

    /// [`Self::follow`] must come next.
    pub fn change_level(&mut self, name: &str) {
        self.level.change(name);
        self.meshes.leave_level();
    }

    /// Warns once if the level that the game asked for does not exist.
    pub fn check_level_name(&mut self, catalog: &Catalog) {
        self.level.check_name(catalog);
    }

    /// After a change of level or of catalog.
    pub fn follow(&mut self, catalog: &Arc<Catalog>, loader: &mut dyn Loader) {
        self.meshes.follow_catalog();
        if self.level.follow(catalog, loader) {
            self.meshes.set_level_meshes(Vec::new());
        }
    }

    /// `meshes` is none if the file is broken: then the last good geometry stays.
    pub fn take_model(
        &mut self,
        number: u64,
        meshes: Option<Vec<NamedMesh>>,
        problems: Vec<Diagnostic>,
    ) {
        if self.level.take_answer(number) {
            problems
                .into_iter()
                .for_each(|problem| log::warn(problem.into_warning()));
            meshes
                .into_iter()
                .for_each(|meshes| self.meshes.set_level_meshes(meshes));
        }
    }

    pub fn change_geometry(&mut self, name: Arc<str>, change: GeometryChange, catalog: &Catalog) {
        self.meshes
            .change(name, change, self.level.of(catalog).is_some());
    }

    /// None if nothing blocks sound.
    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.meshes.scene()
    }

    /// Counts the scenes.
    pub fn scene_version(&self) -> u64 {
        self.scene_version
    }

    /// Once a tick, after the commands: builds the scene, and looks for echoes.
    pub fn update(&mut self, catalog: &Catalog, now: Seconds, loader: &mut dyn Loader) -> Changes {
        if !self.level.is_loading() {
            self.meshes.check_names();
        }
        let (has_new_scene, has_new_mesh) = self.meshes.refresh(catalog);
        self.scene_version += u64::from(has_new_scene);
        let scene = self.meshes.scene();
        if let Some(scene) = scene.filter(|_| has_new_mesh) {
            loader.submit(Job::Prepare(scene.clone()));
        }
        let view = (self.space.listener.origin(), self.scene_version);
        self.acoustics
            .probe(scene.filter(|_| catalog.has_echoes()), view, now, loader);
        Changes {
            listener_travel: self.listener_travel.take(),
            has_new_scene,
            params: self.param_changes.take(&self.space, now),
        }
    }

    pub fn take_reflections(&mut self, reflections: Vec<Reflection>) {
        self.acoustics.take_reflections(reflections);
    }

    /// Whether it needs another tick soon.
    pub fn is_busy(&self) -> bool {
        self.acoustics.is_waiting || self.param_changes.is_busy()
    }

    pub fn room(&self, catalog: &Catalog) -> Room {
        self.acoustics
            .room(self.zones(catalog), &self.space.listener)
    }

    /// The listener and the zones.
    pub fn shapes(&self, catalog: &Catalog) -> Vec<Shape> {
        let listener = &self.space.listener;
        let zones = self.zones(catalog).iter().map(|zone| Shape::Zone {
            name: zone.name.clone(),
            low: zone.corners.low.0,
            high: zone.corners.high.0,
        });
        let listener = Shape::Listener {
            at: listener.origin().0,
            facing: listener.facing.0,
        };
        [listener].into_iter().chain(zones).collect()
    }

    /// The scene is shared, so the caller can list its triangles without holding up the engine.
    pub fn triangles(&self) -> impl FnOnce() -> Vec<Shape> + use<> {
        let scene = self.scene().cloned();
        move || {
            let pieces = scene.iter().flat_map(|scene| scene.pieces());
            let triangles = pieces.flat_map(|piece| {
                piece.mesh.triangles.iter().map(|corners| Shape::Triangle {
                    corners: corners.map(|corner| piece.transform.place(corner).0),
                    occlusion: piece.blocks.direct,
                })
            });
            triangles.collect()
        }
    }
}
