//! The sizes past which input is refused. `docs/limits.md` lists them, and a test holds it to this.

const MIB: u64 = 1 << 20;

/// One TOML file.
pub(crate) const TOML_BYTES: u64 = 16 * MIB;
/// All the TOML of a catalog.
pub(crate) const CATALOG_TOML_BYTES: u64 = 64 * MIB;
/// The tables with names of their own in a catalog or a pack: rules, layers, speakers and the like.
pub(crate) const TABLES: usize = 200_000;
/// The tags of one rule, zone or line of a capture.
pub(crate) const TAGS: usize = 1_024;
/// The speakers of one level, and also its zones and the sets of tags that it preloads.
pub(crate) const LEVEL_ITEMS: usize = 10_000;
/// The files that a catalog's globs are tried on, summed over the globs.
pub(crate) const CATALOG_GLOB_TRIES: usize = 20_000_000;
/// The steps of matching the paths that have `{locale}` or `{line}` to the files. A file takes about 100.
pub(crate) const TEMPLATE_STEPS: usize = 400_000_000;
/// All the tables of lines of a catalog, or of one pack.
pub(crate) const LINES_BYTES: u64 = 64 * MIB;
/// The texts in those, with the cells of their headers.
pub(crate) const TEXTS: usize = 2_000_000;
/// The columns of one.
pub(crate) const COLUMNS: usize = 16_384;
/// One row of one.
pub(crate) const ROW_BYTES: usize = 1_048_576;
/// What counts of the name of a locale.
pub(crate) const LOCALE_BYTES: usize = 100;
/// The files of one layer, in a rule with `{locale}` or `{line}`: each of its sounds has a list of them.
pub(crate) const TAKES: usize = 1_024;
/// The lines that fail and are warned of.
pub(crate) const FAILED_LINES: usize = 1_024;
/// The lines whose place in a shuffle or a sequence is remembered. Past it, all begin anew.
pub(crate) const LINE_TURNS: usize = 65_536;
/// `events.toml`, or a file that a tool edits.
#[cfg(feature = "tools")]
pub(crate) const EDITED_BYTES: u64 = 64 * MIB;
/// A built program that is searched for sites.
#[cfg(feature = "tools")]
pub(crate) const PROGRAM_BYTES: u64 = 8192 * MIB;
/// The index of a bundle.
#[cfg(any(feature = "tools", target_family = "wasm"))]
pub(crate) const INDEX_BYTES: u64 = 64 * MIB;

/// All the TOML of one pack.
pub(crate) const PACK_TOML_BYTES: u64 = MIB;
/// One file of a pack, unpacked. A zip's entry is held in memory while it is read.
pub(crate) const PACK_FILE_BYTES: u64 = 128 * MIB;
/// All files of a pack, unpacked.
pub(crate) const PACK_BYTES: u64 = 2048 * MIB;
/// A pack's zip: its files as they are, and room for their names.
#[cfg(feature = "zip")]
pub(crate) const ZIP_BYTES: u64 = 2176 * MIB;
/// Files and folders in a pack, which may hold all the dialogue of a locale.
pub(crate) const PACK_ENTRIES: usize = 60_000;
/// How many times its packed size a zip, or one of its entries, may unpack to.
#[cfg(feature = "zip")]
pub(crate) const PACK_RATIO: u64 = 200;
/// An entry that unpacks to no more than this is not held to [`PACK_RATIO`]: silence packs very well.
#[cfg(feature = "zip")]
pub(crate) const PACK_RATIO_FROM: u64 = 16 * MIB;
/// The files that a pack's globs are tried on, summed over the globs.
pub(crate) const PACK_GLOB_TRIES: usize = 1_000_000;
/// One path or glob, as it is written.
pub(crate) const PATH_BYTES: usize = 1024;
/// The mistakes after which a catalog or a pack is read no further.
pub(crate) const MISTAKES: usize = 500;
/// Files and folders in a catalog.
pub(crate) const CATALOG_ENTRIES: usize = 500_000;
/// The samples of one clip. A longer file is streamed, whatever its rule says.
pub(crate) const CLIP_BYTES: u64 = 256 * MIB;
/// The samples of all clips in the process. A file that would pass this is streamed.
pub(crate) const ALL_CLIPS_BYTES: u64 = 2048 * MIB;
/// The length of one sound file.
pub(crate) const SOUND_HOURS: u64 = 12;
/// The streams that follow one another in one Ogg.
pub(crate) const OGG_LINKS: usize = 10_000;
/// Buses, with the master.
pub(crate) const BUSES: usize = 128;
/// Effects on one bus, on all buses, and those that one pack may add.
pub(crate) const CHAIN: usize = 16;
pub(crate) const EFFECTS: usize = 256;
pub(crate) const PACK_EFFECTS: usize = 32;
/// A long one takes several percent of a core.
pub(crate) const PACK_CONVOLUTIONS: usize = 4;
/// The effects among those that are convolutions, and also the responses of one level's zones.
pub(crate) const CONVOLUTIONS: usize = 16;
/// The numbers of one effect of the game's.
pub(crate) const EFFECT_KEYS: usize = 64;
/// The buses that one bus, or one layer of a sound, sends to.
pub(crate) const SENDS: usize = 8;
/// The length of a response.
pub(crate) const RESPONSE_SECONDS: u64 = 20;
/// The length of a delay.
pub(crate) const DELAY_SECONDS: u64 = 10;
/// How long `finish` waits for tails.
pub(crate) const TAIL_SECONDS: u64 = 10;
/// Layers of one rule.
pub(crate) const LAYERS: usize = 32;
/// One-shots alive at once, virtual ones included.
pub(crate) const ONE_SHOTS: usize = 32_768;
/// Streams that are open at once. Each takes a file handle and 1 MiB.
pub(crate) const STREAMS: usize = 64;
/// Commands waiting for the engine.
pub(crate) const QUEUED_COMMANDS: usize = 16_384;
/// Lines of a capture waiting for the disk.
pub(crate) const CAPTURE_BACKLOG: usize = 65_536;
/// Notices waiting for one subscriber.
pub(crate) const QUEUED_NOTICES: usize = 4_096;
/// The params of one sound, over all its updates, or of one emitter.
pub(crate) const PARAMS: usize = 64;
/// The params of the whole game.
pub(crate) const GAME_PARAMS: usize = 1_024;
/// Cooldowns that run at once. Past it, all are over.
pub(crate) const COOLDOWNS: usize = 65_536;

/// One file of geometry; for glTF, also its buffers together.
pub(crate) const MODEL_BYTES: u64 = 256 * MIB;
pub(crate) const MODEL_TRIANGLES: usize = 8_000_000;
/// Pairs of mesh and material.
pub(crate) const MODEL_PARTS: usize = 200_000;
/// The name of a mesh or a material.
pub(crate) const MODEL_NAME_BYTES: usize = 1024;
/// The corners tested in cutting one file's concave faces, which is cubic at worst.
pub(crate) const EAR_TESTS: usize = 400_000_000;
/// The values in a glTF file's JSON. Parsed, `{}` can take a hundred times its length.
#[cfg(feature = "gltf")]
pub(crate) const GLTF_VALUES: usize = 5_000_000;

/// A capture, which is held in memory while it is rendered.
#[cfg(feature = "tools")]
pub(crate) const CAPTURE_BYTES: u64 = 2048 * MIB;
/// One line of a capture.
#[cfg(feature = "tools")]
pub(crate) const CAPTURE_LINE_BYTES: u64 = 64 * MIB;
/// How long sounds ring out after the last line of a capture that has no `end`.
#[cfg(feature = "tools")]
pub(crate) const RING_OUT_MINUTES: u64 = 60;

/// Received packets waiting for the engine, past which one-shots and updates are dropped. So many
/// fill half the queue at most, which leaves the rest to the game.
pub(crate) const PACKET_BYTES: usize = 2 * MIB as usize;
/// The same, past which starts and stops are refused too.
pub(crate) const ESSENTIAL_PACKET_BYTES: usize = 16 * MIB as usize;
/// Received loops that run at once.
pub(crate) const REMOTE_LOOPS: usize = 8_192;
/// Received keys that are remembered after their loops have ended; at least half as many always are.
pub(crate) const REMOTE_STOPS: usize = 16_384;
/// Received one-shots that are remembered, to tell their duplicates.
pub(crate) const REMOTE_SHOTS: usize = 8_192;
/// Tags that are made for received names, in the life of the process.
pub(crate) const REMOTE_TAGS: usize = 1_024;
/// Relays whose packets are told apart.
pub(crate) const RELAYS: usize = 256;

pub(crate) const LISTENERS: usize = 4;
/// The filters' work grows with the square of the rate.
pub(crate) const HRTF_RATE: u32 = 192_000;
#[cfg(feature = "sofa")]
pub(crate) const SOFA_BYTES: u64 = 128 * MIB;

/// In a browser: one fetched file, by the length that its server states.
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) const DOWNLOAD_BYTES: u64 = 512 * MIB;
/// In a browser: the fetched files that are kept while they are not open.
#[cfg(target_family = "wasm")]
pub(crate) const FETCHED_BYTES: u64 = 128 * MIB;
/// In a browser: the voices that a debug view gets.
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) const SHOWN_VOICES: usize = 512;
