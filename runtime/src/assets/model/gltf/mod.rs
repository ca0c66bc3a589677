//! glTF 2, as `.gltf` or `.glb`. A mesh takes its node's name, or else its own, and is put where
//! its node stands.

mod accessor;
mod buffers;
mod document;
mod scene;
#[cfg(test)]
mod tests;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::builder::{Builder, skipped};
use super::{Model, bad_file, content, default_name};
use crate::assets::files::{File, Index};
use crate::diagnostic::Diagnostic;
use crate::limits::MODEL_BYTES;
use accessor::Accessor;
use buffers::Buffers;
use document::{Document, item};
use scene::Instance;

pub(super) fn read(file: &File, files: &Index) -> Result<Model, Diagnostic> {
    let bytes = content(file, MODEL_BYTES)?;
    let (document, binary) = document::parse(file, &bytes)?;
    let refuse = |cause| bad_file(file, None, cause);
    let mut reader = Reader {
        document: &document,
        buffers: Buffers::new(file, files, &document, binary),
        builder: Builder::default(),
        flat: None,
    };
    let instances = scene::instances(&document).map_err(refuse)?;
    let mut primitives = Vec::new();
    // All are counted before any is read: a small file can use a large mesh very often.
    for instance in &instances {
        let mesh = item(&document.meshes, instance.mesh, "mesh").map_err(refuse)?;
        let mut names = [instance.name, mesh.name.as_deref()].into_iter().flatten();
        let name = names
            .find(|name| !name.is_empty())
            .unwrap_or(default_name(file));
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let used = Used {
                instance,
                name,
                number,
                primitive,
            };
            let triangles = used
                .triangles(&document)
                .map_err(|cause| refuse(format!("{used}: {cause}")))?;
            reader
                .builder
                .count(triangles.max(1))
                .map_err(|cause| refuse(format!("{used}: {cause}")))?;
            primitives.extend((triangles > 0).then_some((used, triangles)));
        }
    }
    if primitives.is_empty() {
        return Err(refuse("the scene has no triangles".into()));
    }
    for (used, triangles) in primitives {
        reader.primitive(&used, triangles).map_err(refuse)?;
    }
    let warning = reader
        .flat
        .map(|(place, count)| refuse(format!("{place} {}", skipped(count))));
    Ok(Model {
        parts: reader.builder.finish(),
        warnings: warning.map(Diagnostic::into_warning).into_iter().collect(),
    })
}

#[cfg(any(feature = "tools", all(feature = "card", target_family = "wasm")))]
pub(super) fn buffer_files(file: &File, files: &Index) -> Option<Vec<std::sync::Arc<File>>> {
    let bytes = content(file, MODEL_BYTES).ok()?;
    let (document, _) = document::parse(file, &bytes).ok()?;
    let uris = (document.buffers.iter()).filter_map(|buffer| buffer.uri.as_deref());
    let found = uris
        .filter(|uri| !uri.starts_with("data:"))
        .filter_map(|uri| buffers::find(file, files, uri).ok());
    let mut seen = foldhash::HashSet::default();
    Some(found.filter(|buffer| seen.insert(buffer.id)).collect())
}

/// One primitive of one instance. It displays as its place.
struct Used<'a> {
    instance: &'a Instance<'a>,
    name: &'a str,
    number: usize,
    primitive: &'a Primitive,
}

impl Used<'_> {
    fn positions(&self) -> Option<usize> {
        Some(
            self.primitive
                .attributes
                .get(&Checked::Valid(Semantic::Positions))?
                .value(),
        )
    }

    /// Points and lines have none.
    fn triangles(&self, document: &Document) -> Result<usize, String> {
        let Some(positions) = self.positions() else {
            return Ok(0);
        };
        let listed = self
            .primitive
            .indices
            .map_or(positions, |indices| indices.value());
        let corners = buffers::size(item(&document.accessors, listed, "accessor")?.count.0);
        match self.primitive.mode {
            Checked::Valid(Mode::Triangles) if corners.is_multiple_of(3) => Ok(corners / 3),
            Checked::Valid(Mode::Triangles) => {
                Err(format!("triangle {} has fewer than 3 corners", corners / 3))
            }
            Checked::Valid(Mode::TriangleStrip | Mode::TriangleFan) => {
                Ok(corners.saturating_sub(2))
            }
            Checked::Valid(_) => Ok(0),
            Checked::Invalid => Err("its `mode` is unknown".into()),
        }
    }

    fn corners(&self, triangle: usize) -> [usize; 3] {
        let (n, odd) = (triangle, triangle % 2);
        match self.primitive.mode {
            Checked::Valid(Mode::TriangleStrip) => [n, n + 1 + odd, n + 2 - odd],
            Checked::Valid(Mode::TriangleFan) => [0, n + 1, n + 2],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        }
    }
}

impl std::fmt::Display for Used<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "mesh `{:.200}`, primitive {}", self.name, self.number)
    }
}

struct Reader<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    builder: Builder,
    /// The place of the first triangle without area, and how many there are.
    flat: Option<(String, usize)>,
}

impl Reader<'_> {
    fn primitive(&mut self, used: &Used, triangles: usize) -> Result<(), String> {
        let (document, buffers) = (self.document, &self.buffers);
        let within = |cause| format!("{used}: {cause}");
        let Some(positions) = used.positions() else {
            return Ok(());
        };
        let positions = Accessor::<3>::new(document, buffers, positions).map_err(within)?;
        let indices = used
            .primitive
            .indices
            .map(|indices| Accessor::<1>::new(document, buffers, indices.value()));
        let indices = indices.transpose().map_err(within)?;
        let material = used
            .primitive
            .material
            .map(|index| item(&document.materials, index.value(), "material"));
        let material = material
            .transpose()
            .map_err(within)?
            .and_then(|material| material.name.as_deref());
        let part = self.builder.part(used.name, material).map_err(within)?;
        for triangle in 0..triangles {
            let place = || format!("{used}, triangle {triangle}");
            let [a, b, c] = used.corners(triangle).map(|corner| {
                let vertex = indices
                    .as_ref()
                    .map_or(corner, |indices| indices.get(corner)[0] as usize);
                if vertex >= positions.count {
                    return Err(format!(
                        "{}: vertex {vertex} is out of range: there are {}",
                        place(),
                        positions.count
                    ));
                }
                let point = used.instance.place(positions.get(vertex));
                if point.iter().all(|coordinate| coordinate.is_finite()) {
                    Ok(point)
                } else {
                    Err(format!("{}: vertex {vertex} is NaN or infinite", place()))
                }
            });
            if !self.builder.add(part, [a?, b?, c?]) {
                self.flat.get_or_insert_with(|| (place(), 0)).1 += 1;
            }
        }
        Ok(())
    }
}
