//! Makes an asset ready to play.

use std::sync::Arc;

use super::decode::Decoder;
use super::{Asset, Clip, Depth, Format, Media, Origin, Planes, bad_file, builtin};
use crate::assets::files::File;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::sys::slices::pause;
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

/// `offer` gets a stream that can play while a clip is being decoded.
pub(crate) async fn load(asset: &Asset, offer: impl FnOnce(Media)) -> Loaded {
    let made = |samples: Option<Vec<f32>>, rate| {
        let clip = samples.zip(Rate::new(rate));
        let clip = clip.map(|(samples, rate)| Clip::new(rate, [samples, Vec::new()], Depth::Float));
        Loaded {
            media: clip.map(Arc::new).map(Media::Clip),
            problem: None,
        }
    };
    match &asset.origin {
        Origin::File(file) => (load_file(file, asset, offer).await).unwrap_or_else(Loaded::from),
        // The cache puts what the game has supplied in its place.
        Origin::Game(_) => made(None, 0),
        Origin::Builtin(name) => made(builtin::synthesise(name), builtin::RATE),
        Origin::Silence(frames) => made(Some(vec![0.0; *frames]), Origin::SILENCE_RATE),
    }
}

async fn decode(file: &File, mut decoder: Decoder, format: Format) -> Result<Loaded, Diagnostic> {
    let (mut planes, mut has_more) = (Planes::default(), true);
    while has_more {
        pause().await;
        has_more = decoder.read(&mut planes);
        if decoder.position > limits::CLIP_BYTES / frame_bytes(format) {
            return Err(bad_file(file, "is far longer than its header says"));
        }
    }
    if planes[0].is_empty() {
        return Err(holds_no_sound(file));
    }
    let mut clip = Clip::new(format.rate, planes, decoder.depth);
    clip.format = Format {
        frames: clip.format.frames,
        is_stereo: clip.format.is_stereo,
        ..format
    };
    Ok(Loaded {
        problem: decoder.damage(true),
        media: Some(Media::Clip(Arc::new(clip))),
    })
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

async fn load_file(
    file: &Arc<File>,
    asset: &Asset,
    offer: impl FnOnce(Media),
) -> Result<Loaded, Diagnostic> {
    let mut decoder = Decoder::open_in_slices(file).await?;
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
    let stream = Media::Streamed(file.clone(), format);
    if format.frames > Clip::room() / frame_bytes(format) || wants_stream && format.frames > 0 {
        return Ok(Loaded {
            media: Some(stream),
            problem: None,
        });
    }
    if asset.stream.is_none() {
        offer(stream);
    }
    decode(file, decoder, format).await
}
