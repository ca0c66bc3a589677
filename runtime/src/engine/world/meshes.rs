//! The geometry as the game and the level have set it, and the scene that is made from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use crate::catalog::Catalog;
use crate::command::GeometryChange;
use crate::diagnostic::did_you_mean;
use crate::engine::jobs::NamedMesh;
use crate::geometry::{Mesh, Piece, Scene, Transform};
use crate::sys::log;

/// Everything under one name.
struct Object {
    /// A mesh for each material.
    parts: Vec<(String, Arc<Mesh>)>,
    is_from_level: bool,
    /// As the game gave them: a capture may change one and keep the other.
    vertices: Arc<[[f32; 3]]>,
    triangles: Arc<[[u32; 3]]>,
    material: Option<String>,
    transform: Option<Transform>,
    open: f32,
    /// A level's mesh that is loaded later must stay away too.
    is_removed: bool,
    /// Whether it has been looked at for being a slip of another's name.
    is_checked: bool,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            parts: Vec::new(),
            is_from_level: true,
            vertices: Arc::default(),
            triangles: Arc::default(),
            material: None,
            transform: Some(Transform::IDENTITY),
            open: 0.0,
            is_removed: false,
            is_checked: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Meshes {
    objects: BTreeMap<Arc<str>, Object>,
    /// None if nothing blocks sound.
    scene: Option<Arc<Scene>>,
    has_changed: bool,
    has_new_mesh: bool,
    has_new_name: bool,
    /// The materials that have been looked for in the catalog.
    checked_materials: HashSet<String>,
}

impl Meshes {
    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.scene.as_ref()
    }

    /// `has_level` says whether a level's file may bring a mesh of this name.
    pub fn change(&mut self, name: Arc<str>, change: GeometryChange, has_level: bool) {
        if change.remove {
            self.has_changed = true;
            let was_own = self
                .objects
                .remove(&name)
                .is_some_and(|object| !object.is_from_level);
            if has_level && !was_own {
                self.objects.insert(
                    name,
                    Object {
                        is_removed: true,
                        ..Object::default()
                    },
                );
            }
            return;
        }
        let object = self.objects.entry(name.clone()).or_default();
        self.has_new_name |= !object.is_checked;
        let before = (object.transform, object.open);
        object.open = change.open.map_or(object.open, |open| open.clamp(0.0, 1.0));
        object.transform = change
            .transform
            .as_ref()
            .map_or(object.transform, Transform::new);
        self.has_changed |= before != (object.transform, object.open) || change.material.is_some();
        object.material = change.material.or(object.material.take());

        if change.vertices.is_some() || change.triangles.is_some() {
            let (vertices, triangles) = (&mut object.vertices, &mut object.triangles);
            (*vertices, *triangles) = (
                change.vertices.unwrap_or(vertices.clone()),
                change.triangles.unwrap_or(triangles.clone()),
            );
            let (mesh, fault) = Mesh::new(vertices, triangles);
            fault.inspect(|fault| log::warn(format_args!("in the geometry `{name}`, {fault}")));
            (object.parts, object.is_from_level, object.is_removed) =
                (vec![("none".into(), Arc::new(mesh))], false, false);
            (self.has_changed, self.has_new_mesh) = (true, true);
        }
    }

    /// Forgets the level's meshes, with how they were placed and opened.
    pub fn leave_level(&mut self) {
        self.objects.retain(|_, object| !object.is_from_level);
        self.has_changed = true;
    }

    /// Replaces the level's meshes. What the game has set under their names holds.
    pub fn set_level_meshes(&mut self, meshes: Vec<NamedMesh>) {
        self.objects
            .values_mut()
            .filter(|object| object.is_from_level)
            .for_each(|object| object.parts.clear());
        for (name, material, mesh) in meshes {
            let object = self.objects.entry(name.into()).or_default();
            object
                .parts
                .extend((object.is_from_level && !object.is_removed).then_some((material, mesh)));
        }
        (self.has_changed, self.has_new_mesh) = (true, true);
    }

    /// Warns of each name that has no mesh, but is close to one that has. Any other may yet get one.
    pub fn check_names(&mut self) {
        if !std::mem::take(&mut self.has_new_name) {
            return;
        }
        let unchecked = self
            .objects
            .iter_mut()
            .filter(|(_, object)| !object.is_checked);
        let bare = unchecked.filter_map(|(name, object)| {
            object.is_checked = true;
            object.parts.is_empty().then(|| name.clone())
        });
        for name in bare.collect::<Vec<_>>() {
            let meshes = self
                .objects
                .iter()
                .filter(|(_, object)| !object.parts.is_empty());
            // `door_1` is no slip for `door_2`.
            let digits = |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "");
            let alike = meshes
                .map(|(known, _)| &**known)
                .filter(|known| digits(known) == digits(&name));
            if let Some(mend) = did_you_mean(&name, alike) {
                log::warn(format_args!(
                    "the game sets the geometry `{name}`, which has no mesh: {mend}"
                ));
            }
        }
    }

    /// The materials may have changed.
    pub fn follow_catalog(&mut self) {
        self.has_changed = true;
    }

    /// Makes the scene anew if anything has changed. Returns whether it did, and whether the new
    /// scene has a mesh that no ray has been through.
    pub fn refresh(&mut self, catalog: &Catalog) -> (bool, bool) {
        if !std::mem::take(&mut self.has_changed) {
            return (false, false);
        }
        let used = self.objects.values().flat_map(|object| {
            object
                .parts
                .iter()
                .map(|(own, _)| object.material.as_ref().unwrap_or(own).as_str())
        });
        let known = &mut self.checked_materials;
        let new = used.filter(|&name| !known.contains(name) && known.insert(name.into()));
        catalog
            .unlisted_materials(new)
            .into_iter()
            .for_each(log::warn);
        let pieces = self.objects.values().flat_map(|object| {
            object.parts.iter().filter_map(|(material, mesh)| {
                let mut blocks = catalog.material(object.material.as_ref().unwrap_or(material));
                blocks.direct *= 1.0 - object.open;
                blocks.reverb *= 1.0 - object.open;
                let does_anything =
                    blocks.direct + blocks.reverb > 0.0 && !mesh.triangles.is_empty();
                Some(Piece {
                    mesh: mesh.clone(),
                    transform: object.transform.filter(|_| does_anything)?,
                    blocks,
                })
            })
        });
        let pieces: Vec<_> = pieces.collect();
        self.scene =
            (!pieces.is_empty()).then(|| Arc::new(Scene::new(pieces, catalog.units_per_metre())));
        (true, std::mem::take(&mut self.has_new_mesh))
    }
}
