//! The listener, the emitters, the level and its geometry: how sound gets from a place to the
//! listener. On the engine's thread.

mod acoustics;
mod attenuation;
mod language;
mod level;
mod meshes;
mod param_changes;
mod params;
mod portals;
mod rooms;
mod search;
mod space;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use tagtone_registry::Tag;

use acoustics::Acoustics;
pub(super) use acoustics::Room;
pub(super) use attenuation::{
    Emission, attenuate, corner_cutoff, falloff, occlusion_cutoff, position, send_gains,
};
use language::Language;
use level::LoadedLevel;
use meshes::Meshes;
pub(super) use param_changes::ParamEntry;
use param_changes::{Changed, ParamChanges};
pub(super) use params::Params;
use portals::Portals;
pub(super) use search::Detour;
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
use crate::limits;
use crate::sys::log;
use crate::units::Seconds;
use crate::units::vector::Vector;

/// What has changed for all sounds since the last [`World::update`].
pub(crate) struct Changes {
    /// How far any listener may have moved, if a pose is another.
    pub listener_travel: Option<f64>,
    /// Whether the geometry is another, or the ways through the portals are.
    pub has_new_scene: bool,
    pub params: Changed,
}

#[derive(Default)]
pub(crate) struct World {
    space: Space,
    /// By listener.
    listener_travel: Option<[f64; limits::LISTENERS]>,
    /// Counts the changes of the places that are heard from.
    ears_version: u64,
    has_warned_of_listeners: bool,
    portals: Portals,
    /// Counts the changes of the ways through them.
    ways_version: u64,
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
    pub fn set_listener(&mut self, index: usize, pose: Pose) -> bool {
        let before = self.space.listeners().nth(index).map(Body::ear);
        let has_changed = self.space.set_listener(index, pose);
        let ear = self.space.listener_at(index).ear();
        if has_changed {
            let step = before.map_or(f32::INFINITY, |before| (ear - before).length());
            self.listener_travel.get_or_insert_default()[index] += f64::from(step);
            self.ears_version += u64::from(before != Some(ear));
        }
        has_changed
    }

    /// Returns whether any has gone.
    pub fn keep_listeners(&mut self, count: usize) -> bool {
        let most = limits::LISTENERS;
        if !(1..=most).contains(&count)
            && !std::mem::replace(&mut self.has_warned_of_listeners, true)
        {
            let heard = if count == 0 {
                "the first stays"
            } else {
                "the rest are left out"
            };
            log::warn(format_args!(
                "`set_listeners` takes 1 to {most} poses, and got {count}: {heard}"
            ));
        }
        let others = &mut self.space.other_listeners;
        let has_changed = others.len() >= count.max(1);
        if has_changed {
            others.truncate(count.max(1) - 1);
            self.listener_travel = Some([f64::INFINITY; _]);
            self.ears_version += 1;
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
        let listener = self.space.listener.ear();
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
        self.ways_version += 1;
        self.portals = Portals::new(self.level.of(catalog), catalog.units_per_metre());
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
        let (has_new_scene, has_new_mesh) = self.meshes.refresh(catalog, &mut self.portals);
        self.scene_version += u64::from(has_new_scene);
        let scene = self.meshes.scene();
        if let Some(scene) = scene.filter(|_| has_new_mesh) {
            loader.submit(Job::Prepare(scene.clone()));
        }
        let view = (self.space.listener.ear(), self.scene_version);
        self.acoustics
            .probe(scene.filter(|_| catalog.has_echoes()), view, now, loader);
        let has_new_ways = self.portals.update(&self.space, now);
        self.ways_version += u64::from(has_new_ways);
        Changes {
            listener_travel: (self.listener_travel.take())
                .map(|all| all.into_iter().fold(0.0, f64::max)),
            has_new_scene: has_new_scene || has_new_ways,
            params: self.param_changes.take(&self.space, now),
        }
    }

    pub fn take_reflections(&mut self, reflections: Vec<Reflection>) {
        self.acoustics.take_reflections(reflections);
    }

    /// Whether it needs another tick soon.
    pub fn is_busy(&self) -> bool {
        self.acoustics.is_waiting || self.portals.is_waiting || self.param_changes.is_busy()
    }

    pub fn room(&self, catalog: &Catalog) -> Room {
        self.acoustics
            .room(self.zones(catalog), &self.space.listener)
    }

    #[inline]
    pub fn has_portals(&self) -> bool {
        !self.portals.is_empty()
    }

    #[inline]
    pub fn ways_version(&self) -> u64 {
        self.ways_version
    }

    /// The best way through portals from a sound to a listener.
    #[inline]
    pub fn detour(&self, listener: usize, sound: Vector) -> Option<Detour> {
        (self.portals).detour(listener, self.space.listener_at(listener).ear(), sound)
    }

    /// The same as places, from the sound to the listener.
    pub fn way(&self, listener: usize, sound: Vector) -> Option<Vec<[f32; 3]>> {
        let detour = self.detour(listener, sound)?;
        let places = [sound]
            .into_iter()
            .chain(self.portals.places(listener, &detour));
        Some(
            places
                .chain([self.space.listener_at(listener).ear()])
                .map(|place| place.0)
                .collect(),
        )
    }

    #[cfg(feature = "tools")]
    pub fn level_key(&self, catalog: &Catalog) -> Option<String> {
        self.level.key(catalog)
    }

    #[cfg(feature = "tools")]
    pub fn walls(&self, crossings: &[crate::geometry::Crossing]) -> Vec<super::insight::Wall> {
        // Each is looked for among all meshes.
        let walls = crossings.iter().take(32).filter_map(|crossing| {
            let (name, material) = self.meshes.identify(&crossing.piece.mesh)?;
            Some(super::insight::Wall {
                name: name.into(),
                material: material.into(),
                blocks: crossing.piece.blocks.direct,
                at: crossing.at.0,
                corners: crossing.corners.map(|corner| corner.0),
            })
        });
        walls.collect()
    }

    /// Changes whenever a ray to a listener may find something else.
    #[inline]
    pub fn view(&self) -> [u64; 2] {
        [self.scene_version, self.ears_version]
    }

    /// The listeners, the zones and the portals.
    pub fn shapes(&self, catalog: &Catalog) -> Vec<Shape> {
        let zones = self.zones(catalog).iter().map(|zone| Shape::Zone {
            name: zone.name.clone(),
            low: zone.corners.low.0,
            high: zone.corners.high.0,
        });
        let listeners =
            self.space
                .listeners()
                .enumerate()
                .map(|(index, listener)| Shape::Listener {
                    index,
                    at: listener.origin().0,
                    facing: listener.facing.0,
                });
        listeners
            .chain(zones)
            .chain(self.portals.shapes())
            .collect()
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
