//! The sizes past which an import is refused. `docs/limits.md` lists them, and a test holds it to this.

const MIB: u64 = 1 << 20;

pub const MAP_BYTES: u64 = 256 * MIB;
/// The entities, keys, brushes and sides of a map, together.
pub const MAP_ITEMS: usize = 5_000_000;
/// The sides of one brush.
pub const SIDES: usize = 1024;
/// Shaping a brush cuts each side by every other, once for each entity that shows it.
pub const CUTS: usize = 100_000_000;
/// No coordinate of a map comes near this.
pub const COORDINATE: f64 = 1e9;
/// All `.sndshd` files together.
pub const SHADER_BYTES: u64 = 16 * MIB;
/// The files and unknown keywords of one shader.
pub const SHADER_WORDS: usize = 1024;
pub const RON_BYTES: u64 = 4 * MIB;
pub const RON_DEPTH: usize = 64;
pub const RON_EVENTS: usize = 10_000;

// A catalog's own limits, to which all that is written must keep.
pub const TOML_BYTES: u64 = 16 * MIB;
pub const EDITED_BYTES: u64 = 64 * MIB;
pub const PATH_BYTES: usize = 1024;
pub const BUSES: usize = 128;
pub const MAX_TAGS: usize = 8;
pub const LEVEL_ITEMS: usize = 10_000;
pub const MODEL_BYTES: u64 = 256 * MIB;
pub const MODEL_TRIANGLES: usize = 8_000_000;
pub const MODEL_PARTS: usize = 200_000;
pub const MODEL_NAME_BYTES: usize = 1024;
