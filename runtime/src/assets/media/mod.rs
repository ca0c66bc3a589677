//! Sound data: decoded whole into clips, or streamed. All that is slow here runs on workers.

pub(crate) mod builtin;
mod decode;
mod load;
mod region;
mod stream;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) use load::{Decoding, Loaded, Loading};
#[cfg(feature = "tools")]
pub(crate) use load::{scan, verify};
pub(crate) use region::{Region, Trim};
pub(crate) use stream::{StreamError, StreamReader, StreamWriter};
use tagtone_registry::hash;

use crate::assets::files::{File, FileId};
use crate::diagnostic::{Diagnostic, code};
use crate::dsp::{Spline, peak};
use crate::limits;
use crate::units::{Frames, Rate};

/// Where a sound comes from.
#[derive(Clone)]
pub(crate) enum Origin {
    Builtin(&'static str),
    File(Arc<File>),
}

/// A sound, and how its rule wants it loaded.
#[derive(Clone)]
pub(crate) struct Asset {
    pub origin: Origin,
    /// Left to the file's length if none.
    pub stream: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AssetId(pub FileId, Option<bool>);

impl Asset {
    pub fn id(&self) -> AssetId {
        match &self.origin {
            Origin::Builtin(name) => AssetId(FileId(hash::text(name)), None),
            Origin::File(file) => AssetId(file.id, self.stream),
        }
    }

    /// As a rule would name it.
    pub fn name(&self) -> String {
        match &self.origin {
            Origin::Builtin(name) => format!("builtin:{name}"),
            Origin::File(file) => file.path.clone(),
        }
    }
}

/// The samples of a left and a right channel. For mono, the right is empty.
pub(crate) type Planes = [Vec<f32>; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Format {
    pub rate: Rate,
    pub is_stereo: bool,
    pub frames: Frames,
}

/// Few voices play a longer clip at once, so its memory counts for more than their speed.
const SPLINE_FRAMES: usize = 1 << 20;

/// What all clips in the process take. An engine's budget frees none that is playing.
static BYTES_TAKEN: AtomicUsize = AtomicUsize::new(0);

/// A whole sound in memory. Every sample is finite.
pub(crate) struct Clip {
    pub format: Format,
    pub planes: Planes,
    /// Empty for a clip that is very long, or silent.
    pub splines: [Spline; 2],
    pub peak: f32,
}

impl Clip {
    pub fn new(rate: Rate, mut planes: Planes) -> Self {
        planes.iter_mut().for_each(Vec::shrink_to_fit);
        let clip = Self {
            splines: planes.each_ref().map(|plane| match plane.len() {
                ..=SPLINE_FRAMES => Spline::through(plane),
                _ => Spline::default(),
            }),
            format: Format {
                rate,
                is_stereo: !planes[1].is_empty(),
                frames: planes[0].len() as Frames,
            },
            peak: planes.iter().map(|plane| peak(plane)).fold(0.0, f32::max),
            planes,
        };
        BYTES_TAKEN.fetch_add(clip.bytes(), Ordering::Relaxed);
        clip
    }

    /// How many bytes of samples one more clip may have.
    fn room() -> u64 {
        let taken = BYTES_TAKEN.load(Ordering::Relaxed) as u64;
        limits::ALL_CLIPS_BYTES
            .saturating_sub(taken)
            .min(limits::CLIP_BYTES)
    }

    pub fn bytes(&self) -> usize {
        let channels = self.planes.iter().zip(&self.splines);
        channels
            .map(|(plane, spline)| size_of_val(&plane[..]) + size_of_val(&spline.knots[..]))
            .sum()
    }

    /// How loud the clip is just after a frame, from 0 to 1 at its loudest.
    pub fn envelope(&self, frame: Frames) -> f32 {
        let from = frame.min(self.format.frames) as usize;
        let to = (from + self.format.rate.get() as usize / 25).min(self.planes[0].len());
        let near = self.planes.iter().filter_map(|plane| plane.get(from..to));
        near.map(peak).fold(0.0, f32::max) / self.peak.max(f32::MIN_POSITIVE)
    }
}

impl Drop for Clip {
    fn drop(&mut self) {
        BYTES_TAKEN.fetch_sub(self.bytes(), Ordering::Relaxed);
    }
}

/// A sound that is ready to play.
#[derive(Clone)]
pub(crate) enum Media {
    Clip(Arc<Clip>),
    /// Each voice opens the file for itself.
    Streamed(Arc<File>, Format),
}

impl Media {
    pub fn format(&self) -> Format {
        match self {
            Self::Clip(clip) => clip.format,
            Self::Streamed(_, format) => *format,
        }
    }
}

fn bad_file(file: &File, cause: &str) -> Diagnostic {
    Diagnostic::error(code::BAD_FILE, format!("`{}` {cause}", file.path))
        .in_file(file.shown(), None)
}
