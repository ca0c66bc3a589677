//! Sound data: decoded whole into clips, or streamed. All that is slow here runs on workers.

pub(crate) mod builtin;
mod clip;
mod decode;
mod depth;
mod input;
mod load;
mod loop_points;
mod region;
mod response;
mod stream;
mod supply;

use std::sync::Arc;

pub(crate) use clip::{Clip, Samples};
pub(crate) use depth::Depth;
pub(crate) use input::InputRing;
pub(crate) use load::{Loaded, load};
#[cfg(feature = "tools")]
pub(crate) use load::{scan, verify};
pub(crate) use loop_points::LoopPoints;
pub(crate) use region::{LoopRegion, Region, Trim};
pub(crate) use response::read_response;
pub(crate) use stream::{StreamError, StreamReader, StreamWriter};
pub(crate) use supply::{Supply, downmix_weights};
use tagtone_registry::hash;

use crate::assets::files::{File, FileId};
use crate::diagnostic::{Diagnostic, code};

use crate::units::{Frames, Pair, Rate};

/// Where a sound comes from.
#[derive(Clone)]
pub(crate) enum Origin {
    Builtin(&'static str),
    File(Arc<File>),
    /// What the game supplies under this name.
    Game(Arc<str>),
    /// So many frames of it, in place of a line that is not recorded.
    Silence(usize),
}

impl Origin {
    /// Low, to save memory. Any lower, and the resampler's tail would lengthen it.
    pub const SILENCE_RATE: u32 = 12_000;
}

/// A sound, and how its rule wants it loaded.
#[derive(Clone)]
pub(crate) struct Asset {
    pub origin: Origin,
    /// Left to the file's length if none.
    pub stream: Option<bool>,
    pub pair: Pair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AssetId(pub FileId, Option<bool>, Pair);

impl AssetId {
    /// That of all its file's channels.
    pub fn whole(self) -> Self {
        Self(self.0, self.1, Pair::All)
    }
}

impl Asset {
    pub fn new(origin: Origin, stream: Option<bool>) -> Self {
        Self {
            origin,
            stream,
            pair: Pair::All,
        }
    }

    pub fn id(&self) -> AssetId {
        let (file, stream) = match &self.origin {
            Origin::Builtin(name) => (FileId(hash::text(name)), None),
            Origin::File(file) => (file.id, self.stream),
            Origin::Game(name) => (Supply::id(name), self.stream),
            Origin::Silence(frames) => (FileId(hash::mix(*frames as u64)), None),
        };
        AssetId(file, stream, self.pair)
    }

    /// For the one warning about its loop points, which must not use up that about its damage.
    pub fn loop_id(&self) -> FileId {
        FileId(!self.id().0.0)
    }

    /// Those of its sound, however a rule may want that loaded.
    pub fn all_ids(&self) -> Vec<AssetId> {
        let with = |stream| {
            Self {
                stream,
                ..self.clone()
            }
            .id()
        };
        let mut ids = Vec::from([None, Some(false), Some(true)].map(with));
        ids.dedup();
        let pairs = [Pair::All, Pair::Front].into_iter().chain(Pair::OTHERS);
        pairs
            .flat_map(|pair| ids.iter().map(move |id| AssetId(id.0, id.1, pair)))
            .collect()
    }

    pub fn is_silence(&self) -> bool {
        matches!(self.origin, Origin::Silence(_))
    }

    /// The same sound, never streamed.
    pub fn as_clip(&self) -> Self {
        Self {
            stream: Some(false),
            ..self.clone()
        }
    }

    /// As a rule would name it.
    pub fn name(&self) -> String {
        match &self.origin {
            Origin::Builtin(name) => format!("builtin:{name}"),
            Origin::File(file) => file.path.clone(),
            Origin::Game(name) => format!("game:{name}"),
            Origin::Silence(_) => String::new(),
        }
    }

    /// What a row of a table of lines may call its file: `vo/en/halt`, `en/halt` and `halt`.
    pub fn row_names(&self) -> impl Iterator<Item = &str> {
        let stem = match &self.origin {
            Origin::File(file) => {
                let parts = file
                    .path
                    .rsplit_once('.')
                    .filter(|parts| !parts.1.contains('/'));
                Some(parts.map_or(&*file.path, |parts| parts.0))
            }
            _ => None,
        };
        std::iter::successors(stem, |path| Some(path.split_once('/')?.1))
    }
}

/// The samples of a left and a right channel. For mono, the right is empty.
pub(crate) type Planes = [Vec<f32>; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Format {
    pub rate: Rate,
    pub is_stereo: bool,
    pub frames: Frames,
    pub loop_points: LoopPoints,
    /// Which channels these are, and which of [`Pair::OTHERS`] the file has.
    pub pair: Pair,
    pub other_pairs: [bool; 3],
}

impl Format {
    /// Of a sound that is made as it plays.
    pub fn endless(rate: Rate, is_stereo: bool) -> Self {
        Self {
            rate,
            is_stereo,
            frames: 1 << 48,
            loop_points: LoopPoints::Unstated,
            pair: Pair::All,
            other_pairs: [false; 3],
        }
    }
}

/// A sound that is ready to play.
#[derive(Clone)]
pub(crate) enum Media {
    Clip(Arc<Clip>),
    /// Each voice opens the file for itself.
    Streamed(Arc<File>, Format),
    /// An input or a generator, which each voice holds for itself.
    Live(Format),
}

impl Media {
    pub fn format(&self) -> Format {
        match self {
            Self::Clip(clip) => clip.format,
            Self::Streamed(_, format) | Self::Live(format) => *format,
        }
    }
}

fn bad_file(file: &File, cause: &str) -> Diagnostic {
    Diagnostic::error(code::BAD_FILE, format!("`{}` {cause}", file.path))
        .in_file(file.shown(), None)
}
