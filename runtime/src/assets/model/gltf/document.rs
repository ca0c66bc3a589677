//! Takes a `.gltf` or `.glb` file apart into its JSON and its binary chunk.

use gltf::json::{Accessor, Buffer, Mesh, Node, buffer};
use serde::Deserialize;

use crate::assets::files::{File, decode_text};
use crate::assets::model::bad_file;
use crate::diagnostic::{Diagnostic, code};
use crate::limits;

/// What geometry needs of the JSON, so that a fault in a texture or an animation does no harm.
/// No index in it has been checked.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    asset: Asset,
    extensions_required: Vec<String>,
    extensions_used: Vec<String>,
    pub accessors: Vec<Accessor>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<buffer::View>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
}

#[derive(Default, Deserialize)]
struct Asset {
    version: String,
}

#[derive(Deserialize)]
pub(super) struct Material {
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

/// The document, and the binary chunk of a `.glb`.
pub(super) fn parse<'a>(
    file: &File,
    bytes: &'a [u8],
) -> Result<(Document, Option<&'a [u8]>), Diagnostic> {
    let is_binary = bytes.starts_with(b"glTF");
    let (json, binary) = if is_binary {
        chunks(bytes).map_err(|cause| bad_file(file, None, cause))?
    } else {
        (bytes, None)
    };
    // Few commas stand in names, and none in base64.
    if json.iter().filter(|&&byte| byte == b',').count() > limits::GLTF_VALUES {
        let cause = format!(
            "the file's JSON has more than {} values",
            limits::GLTF_VALUES
        );
        return Err(bad_file(file, None, cause).help("join its meshes, and export no animations"));
    }
    let json = decode_text(&file.shown(), json.to_vec())
        .map_err(|error| error.causing(code::BAD_FILE, "cannot read the geometry"))?;
    // Some exporters pad the chunk with zeros.
    let document: Document =
        serde_json::from_str(json.trim_end_matches('\0')).map_err(|error| {
            let fault = if error.is_eof() {
                "is cut off"
            } else {
                "is not valid glTF 2"
            };
            let line = (!is_binary).then_some(error.line().max(1));
            bad_file(file, line, format!("the file's JSON {fault}: {error}"))
        })?;
    if !document.asset.version.starts_with("2.") {
        return Err(bad_file(
            file,
            None,
            "this is not glTF 2: `asset.version` must be \"2.0\"",
        ));
    }
    let refused =
        |name: &&String| name.ends_with("_compression") || name.ends_with("_gpu_instancing");
    // Compression that is not required has plain data beside it. Instances have no such stand-in.
    let instancing = document
        .extensions_used
        .iter()
        .filter(|name| name.ends_with("_gpu_instancing"));
    if let Some(name) = document
        .extensions_required
        .iter()
        .chain(instancing)
        .find(refused)
    {
        let what = match name.as_str() {
            "KHR_draco_mesh_compression" => "Draco compression",
            _ if name.ends_with("_compression") => "compression",
            _ => "GPU instancing",
        };
        return Err(
            bad_file(file, None, format!("{what} ({name}) is not supported"))
                .help("export the geometry without it"),
        );
    }
    Ok((document, binary))
}

/// The JSON and binary chunks. `gltf::Glb` is not used: a length below 12 makes it panic.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut = || format!("the file is cut off at byte {}", bytes.len());
    let word = |at: usize| {
        let word = bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .ok_or_else(cut)?;
        Ok::<_, String>(u32::from_le_bytes(*word) as usize)
    };
    let chunk = |at: usize| {
        let length = word(at)?;
        let content = bytes
            .get(at + 8..)
            .and_then(|rest| rest.get(..length))
            .ok_or_else(cut)?;
        Ok::<_, String>((&bytes[at + 4..at + 8], content))
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(format!(
            "this is glTF {version}, and only glTF 2 is supported"
        ));
    }
    if length > bytes.len() {
        return Err(format!("{} of {length}", cut()));
    }
    let (b"JSON", json) = chunk(12)? else {
        return Err("the chunk at byte 12 is not JSON".into());
    };
    let next = 20 + json.len();
    let second = (next < length).then(|| chunk(next)).transpose()?;
    Ok((
        json,
        second
            .filter(|(kind, _)| *kind == b"BIN\0")
            .map(|(_, content)| content),
    ))
}

/// The item at an index that the file gives.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T, String> {
    items
        .get(index)
        .ok_or_else(|| format!("{kind} {index} is out of range: there are {}", items.len()))
}
