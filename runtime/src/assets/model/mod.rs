//! Reads the triangles of a level's geometry from an OBJ or glTF file. Never runs on a game thread
//! or the audio thread.

mod builder;
#[cfg(feature = "gltf")]
mod gltf;
mod obj;
#[cfg(test)]
mod tests;

use std::io::ErrorKind;
#[cfg(any(feature = "tools", all(feature = "card", target_family = "wasm")))]
use std::sync::Arc;

use crate::assets::files::{File, Index, has_extension};
use crate::diagnostic::{Diagnostic, code};
use crate::limits::MODEL_BYTES;

/// The triangles that share a mesh's name and a material.
#[derive(Debug)]
pub(crate) struct Part {
    pub name: String,
    /// `none` if the file names none.
    pub material: String,
    /// All finite.
    pub vertices: Vec<[f32; 3]>,
    /// At least one. Each has an area, and indices within `vertices`.
    pub triangles: Vec<[u32; 3]>,
}

#[derive(Debug)]
pub(crate) struct Model {
    /// In the order in which the file first gives them.
    pub parts: Vec<Part>,
    pub warnings: Vec<Diagnostic>,
}

/// Reads `file` as its extension says. `files` has the buffers that a glTF file names.
pub(crate) fn read(file: &File, files: &Index) -> Result<Model, Diagnostic> {
    let has = |extension| has_extension(&file.path, extension);
    if has("obj") {
        obj::read(file, content(file, MODEL_BYTES)?)
    } else if has("gltf") || has("glb") {
        gltf::read(file, files)
    } else {
        Err(
            bad_file(file, None, "geometry must be an .obj, .gltf or .glb file")
                .help("export it in one of these formats"),
        )
    }
}

/// The buffers that a glTF file names and `files` has, each once. None if it does not read.
#[cfg(any(feature = "tools", all(feature = "card", target_family = "wasm")))]
pub(crate) fn buffers(file: &Arc<File>, files: &Index) -> Vec<Arc<File>> {
    match has_extension(&file.path, "gltf") || has_extension(&file.path, "glb") {
        true => gltf::buffer_files(file, files).unwrap_or_default(),
        false => Vec::new(),
    }
}

#[cfg(not(feature = "gltf"))]
mod gltf {
    use super::{Diagnostic, File, Index, Model, bad_file};

    pub(super) fn read(file: &File, _files: &Index) -> Result<Model, Diagnostic> {
        Err(
            bad_file(file, None, "this program was built without glTF support")
                .help("turn on the `gltf` feature of `tagtone`, or export the geometry as OBJ"),
        )
    }

    #[cfg(any(feature = "tools", all(feature = "card", target_family = "wasm")))]
    pub(super) fn buffer_files(_: &File, _: &Index) -> Option<Vec<super::Arc<File>>> {
        None
    }
}

fn bad_file(file: &File, line: Option<usize>, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code::BAD_FILE, cause).in_file(file.shown(), line)
}

/// The bytes of a file, of which the model has `room` for so many.
fn content(file: &File, room: u64) -> Result<Vec<u8>, Diagnostic> {
    file.read(room).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => {
            let cause = format!("the geometry is larger than {} MiB", MODEL_BYTES >> 20);
            bad_file(file, None, cause).help("export a simpler mesh, without textures")
        }
        _ => bad_file(file, None, format!("cannot read this file: {error}")),
    })
}

/// The name of a mesh that has none: its file's, without the extension.
fn default_name(file: &File) -> &str {
    let name = file.path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
