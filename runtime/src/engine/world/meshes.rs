//! The geometry as the game and the level have set it, and the scene that is made from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;

use super::portals::Portals;
use crate::catalog::Catalog;
use crate::command::GeometryChange;
use crate::diagnostic::did_you_mean;
use crate::engine::jobs::NamedMesh;
use crate::geometry::{Added, Mesh, Piece, Scene, SceneBuilder, Shares, Transform};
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
    /// Its pieces in the scene, unless it has changed since that was made.
    added: Option<Added>,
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
            added: None,
        }
    }
}

impl Object {
    /// Each part's, by name.
    fn materials(&self) -> impl Iterator<Item = &str> {
        let parts = self.parts.iter();
        parts.map(|(own, _)| self.material.as_ref().unwrap_or(own).as_str())
    }

    /// What gets through its thickest part.
    fn passing(&self, catalog: &Catalog) -> Shares {
        self.pieces(catalog)
            .fold(Shares::ALL, |least, piece| Shares {
                direct: least.direct.min(1.0 - piece.blocks.direct),
                reverb: least.reverb.min(1.0 - piece.blocks.reverb),
            })
    }

    /// Those that block anything.
    fn pieces(&self, catalog: &Catalog) -> impl Iterator<Item = Piece> {
        self.materials()
            .zip(&self.parts)
            .filter_map(|(material, (_, mesh))| {
                let mut blocks = catalog.material(material);
                blocks.direct *= 1.0 - self.open;
                blocks.reverb *= 1.0 - self.open;
                let does_anything =
                    blocks.direct + blocks.reverb > 0.0 && !mesh.triangles.is_empty();
                Some(Piece {
                    mesh: mesh.clone(),
                    transform: self.transform.filter(|_| does_anything)?,
                    blocks,
                })
            })
    }
}

#[derive(Default)]
pub(super) struct Meshes {
    objects: BTreeMap<Arc<str>, Object>,
    /// None if nothing blocks sound.
    scene: Option<Arc<Scene>>,
    builder: SceneBuilder,
    /// The names of the objects that have changed or gone since the scene was made.
    changed: BTreeSet<Arc<str>>,
    have_all_changed: bool,
    has_new_mesh: bool,
    unchecked_names: Vec<Arc<str>>,
    /// The materials that have been looked for in the catalog.
    checked_materials: HashSet<String>,
}

impl Meshes {
    pub fn scene(&self) -> Option<&Arc<Scene>> {
        self.scene.as_ref()
    }

    /// The name and the material of a mesh.
    #[cfg(feature = "tools")]
    pub fn identify(&self, mesh: &Arc<Mesh>) -> Option<(&str, &str)> {
        self.objects.iter().find_map(|(name, object)| {
            let mut parts = object.materials().zip(&object.parts);
            let (material, _) = parts.find(|(_, part)| Arc::ptr_eq(&part.1, mesh))?;
            Some((&**name, material))
        })
    }

    /// `has_level` says whether a level's file may bring a mesh of this name.
    pub fn change(&mut self, name: Arc<str>, change: GeometryChange, has_level: bool) {
        if change.remove {
            self.withdraw(&name);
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
        if !std::mem::replace(&mut object.is_checked, true) {
            self.unchecked_names.push(name.clone());
        }
        let before = (object.transform, object.open);
        object.open = change.open.map_or(object.open, |open| open.clamp(0.0, 1.0));
        object.transform = change
            .transform
            .as_ref()
            .map_or(object.transform, Transform::new);
        let mut has_changed =
            before != (object.transform, object.open) || change.material.is_some();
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
            (has_changed, self.has_new_mesh) = (true, true);
        }
        if has_changed {
            self.withdraw(&name);
        }
    }

    /// Takes an object out of the next scene, until [`Self::refresh`] adds what it then is.
    fn withdraw(&mut self, name: &Arc<str>) {
        if let Some(added) = self
            .objects
            .get_mut(name)
            .and_then(|object| object.added.take())
        {
            self.builder.remove(added);
        }
        self.changed.insert(name.clone());
    }

    /// Forgets the level's meshes, with how they were placed and opened.
    pub fn leave_level(&mut self) {
        self.objects.retain(|_, object| !object.is_from_level);
        self.have_all_changed = true;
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
        (self.have_all_changed, self.has_new_mesh) = (true, true);
    }

    /// Warns of each name that has no mesh, but is close to one that has. Any other may yet get one.
    pub fn check_names(&mut self) {
        let is_bare = |name: &Arc<str>| {
            self.objects
                .get(name)
                .is_some_and(|object| object.parts.is_empty())
        };
        for name in self.unchecked_names.drain(..).filter(is_bare) {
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
        self.have_all_changed = true;
    }

    /// Makes a new scene if anything has changed. Returns whether it did, and whether the new
    /// scene has a mesh that no ray has been through.
    pub fn refresh(&mut self, catalog: &Catalog, portals: &mut Portals) -> (bool, bool) {
        if std::mem::take(&mut self.have_all_changed) {
            self.builder = SceneBuilder::default();
            self.changed = self.objects.keys().cloned().collect();
        } else if self.changed.is_empty() {
            return (false, false);
        }
        let changed = std::mem::take(&mut self.changed);
        let objects = changed.iter().filter_map(|name| self.objects.get(name));
        let (used, known) = (
            objects.flat_map(Object::materials),
            &mut self.checked_materials,
        );
        let new = used.filter(|&name| !known.contains(name) && known.insert(name.into()));
        catalog
            .unlisted_materials(new)
            .into_iter()
            .for_each(log::warn);
        for name in &changed {
            portals.set_piece(name, || {
                self.objects
                    .get(name)
                    .map_or(Shares::ALL, |object| object.passing(catalog))
            });
            if let Some(object) = self.objects.get_mut(name) {
                object.added = Some(self.builder.add(object.pieces(catalog)));
            }
        }
        self.scene = self.builder.build(catalog.units_per_metre()).map(Arc::new);
        (true, std::mem::take(&mut self.has_new_mesh))
    }
}
