//! What a browser must know of a job before it begins: it cannot wait for a file, nor hold up the sound.

use super::Job;
use crate::assets::files::File;
use crate::assets::media::{Asset, Origin};
use crate::assets::model;

/// Each of these takes about 5 ms in one piece: a geometry file to read, triangles to sort into a tree,
/// and a zip's file to unpack.
const LONG_MODEL_BYTES: u64 = 128 << 10;
const LONG_TRIANGLES: usize = 8_000;
const LONG_PACKED_BYTES: u64 = 2 << 20;

impl Job {
    fn sound_file(&self) -> Option<&File> {
        match self {
            Self::Load(
                Asset {
                    origin: Origin::File(file),
                    ..
                },
                _,
            )
            | Self::Open { file, .. }
            | Self::Response(file, _) => Some(file),
            _ => None,
        }
    }

    /// Has its files fetched. Returns whether each has arrived or failed.
    pub fn request_files(&self) -> bool {
        match self {
            Self::Catalog(recipe) => recipe.request(),
            Self::Model { file, catalog, .. } => {
                let buffers = || model::buffers(file, &catalog.files).into_iter();
                file.request() && buffers().filter(|buffer| !buffer.request()).count() == 0
            }
            _ => self.sound_file().is_none_or(File::request),
        }
    }

    /// Whether one of its slices may outlast a device's buffer.
    pub fn has_long_slice(&self) -> bool {
        match self {
            Self::Catalog(_)
            | Self::Load(
                Asset {
                    origin: Origin::Builtin(_),
                    ..
                },
                _,
            ) => true,
            Self::Model { file, catalog, .. } => {
                let buffers = model::buffers(file, &catalog.files);
                let sizes = buffers.iter().map(|buffer| buffer.bytes);
                file.bytes + sizes.sum::<u64>() > LONG_MODEL_BYTES
            }
            Self::Prepare(scene) | Self::Rays(scene, ..) | Self::Echoes(scene, _) => {
                scene.unprepared() > LONG_TRIANGLES
            }
            _ => (self.sound_file())
                .is_some_and(|file| file.bytes > LONG_PACKED_BYTES && file.is_packed()),
        }
    }
}
