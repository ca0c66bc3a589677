//! Makes an asset ready to play.

use std::sync::Arc;

use super::decode::Decoder;
use super::{Asset, Clip, Depth, Format, Media, Origin, Planes, bad_file, builtin};
use crate::assets::files::File;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::units::{Rate, Seconds};

/// A longer file is streamed, unless its rule says otherwise.
const LONG: Seconds = Seconds(10.0);

pub(crate) struct Loaded {
    /// None if the file does not play at all.
    pub media: Option<Media>,
    pub problem: Option<Diagnostic>,
}

impl From<Diagnostic> for Loaded {
    fn from(problem: Diagnostic) -> Self {
        Self {
            media: None,
            problem: Some(problem),
        }
    }
}

/// A load goes in steps, so that a host with no threads can spread it over time.
pub(crate) enum Loading {
    Decoding(Box<Decoding>),
    Done(Loaded),
}

impl Loading {
    pub fn begin(asset: &Asset) -> Self {
        match &asset.origin {
            Origin::File(file) => {
                open(file, asset).unwrap_or_else(|problem| Self::Done(problem.into()))
            }
            // The cache puts what the game has supplied in its place.
            Origin::Game(_) => Self::Done(Loaded {
                media: None,
                problem: None,
            }),
            Origin::Builtin(name) => Self::made(builtin::synthesise(name), builtin::RATE),
            Origin::Silence(frames) => Self::made(Some(vec![0.0; *frames]), Origin::SILENCE_RATE),
        }
    }

    fn made(samples: Option<Vec<f32>>, rate: u32) -> Self {
        let clip = samples.zip(Rate::new(rate));
        let clip = clip.map(|(samples, rate)| Clip::new(rate, [samples, Vec::new()], Depth::Float));
        Self::Done(Loaded {
            media: clip.map(Arc::new).map(Media::Clip),
            problem: None,
        })
    }
}

/// A clip that is partly decoded.
pub(crate) struct Decoding {
    file: Arc<File>,
    format: Format,
    decoder: Decoder,
    planes: Planes,
}

impl Decoding {
    pub fn as_stream(&self) -> Media {
        Media::Streamed(self.file.clone(), self.format)
    }

    /// Decodes one packet.
    pub fn step(mut self: Box<Self>) -> Loading {
        let has_more = self.decoder.read(&mut self.planes);
        Loading::Done(
            if self.decoder.position > limits::CLIP_BYTES / frame_bytes(self.format) {
                bad_file(&self.file, "is far longer than its header says").into()
            } else if has_more {
                return Loading::Decoding(self);
            } else if self.planes[0].is_empty() {
                holds_no_sound(&self.file).into()
            } else {
                let mut clip = Clip::new(self.format.rate, self.planes, self.decoder.depth);
                clip.format = Format {
                    frames: clip.format.frames,
                    is_stereo: clip.format.is_stereo,
                    ..self.format
                };
                Loaded {
                    problem: self.decoder.damage(true),
                    media: Some(Media::Clip(Arc::new(clip))),
                }
            },
        )
    }
}

fn frame_bytes(format: Format) -> u64 {
    if format.is_stereo { 8 } else { 4 }
}

/// Decodes all of a file without keeping it, and says what is wrong with it.
#[cfg(feature = "tools")]
pub(crate) fn verify(file: &Arc<File>) -> Result<Format, Diagnostic> {
    scan(file, |_| {})
}

/// As [`verify`], showing each stretch of frames to `look`.
#[cfg(feature = "tools")]
pub(crate) fn scan(file: &Arc<File>, look: impl FnMut(&Planes)) -> Result<Format, Diagnostic> {
    // The tools have no worker to catch it.
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| decode_through(file, look)))
        .unwrap_or_else(|_| Err(bad_file(file, "made its decoder panic")))
}

#[cfg(feature = "tools")]
fn decode_through(file: &Arc<File>, mut look: impl FnMut(&Planes)) -> Result<Format, Diagnostic> {
    let (mut decoder, mut planes) = (Decoder::open(file)?, Planes::default());
    while decoder.read(&mut planes) {
        decoder.allow(decoder.position)?;
        look(&planes);
        planes.iter_mut().for_each(Vec::clear);
    }
    if decoder.position == 0 {
        return Err(holds_no_sound(file));
    }
    let format = Format {
        loop_points: decoder.loop_points,
        frames: decoder.position,
        ..Format::endless(decoder.rate, decoder.is_stereo)
    };
    decoder.damage(true).map_or(Ok(format), Err)
}

fn holds_no_sound(file: &File) -> Diagnostic {
    bad_file(file, "holds no sound that can be decoded")
}

fn open(file: &Arc<File>, asset: &Asset) -> Result<Loading, Diagnostic> {
    let mut decoder = Decoder::open(file)?;
    decoder.pair = asset.pair;
    let format = Format {
        pair: asset.pair,
        other_pairs: decoder.other_pairs(),
        rate: decoder.rate,
        is_stereo: decoder.is_stereo,
        loop_points: decoder.loop_points,
        frames: match decoder.declared {
            Some(frames) => frames,
            None => decoder.count_frames()?,
        },
    };
    let wants_stream = asset
        .stream
        .unwrap_or(format.rate.time_of(format.frames) > LONG);
    let file = file.clone();
    if format.frames > Clip::room() / frame_bytes(format) || wants_stream && format.frames > 0 {
        return Ok(Loading::Done(Loaded {
            media: Some(Media::Streamed(file, format)),
            problem: None,
        }));
    }
    Ok(Loading::Decoding(Box::new(Decoding {
        file,
        format,
        decoder,
        planes: Planes::default(),
    })))
}
