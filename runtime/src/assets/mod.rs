//! What a catalog plays: files, the sound in them, and meshes. Read at start-up and by the loader.

pub(crate) mod files;
pub(crate) mod media;
pub(crate) mod model;
