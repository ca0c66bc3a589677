//! Makes an asset ready to play.

use std::sync::Arc;

use super::decode::Decoder;
use super::{Asset, Clip, Format, Media, Origin, Planes, bad_file, builtin};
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

/// While a clip is decoded, `meanwhile` is offered the same sound as a stream, again and again.
pub(crate) fn load(asset: &Asset, meanwhile: &mut dyn FnMut(&Media)) -> Loaded {
    let loaded = match &asset.origin {
        Origin::File(file) => load_file(file, asset.stream, meanwhile),
        Origin::Builtin(name) => {
            let clip = builtin::synthesise(name).zip(Rate::new(builtin::RATE));
            Ok(Loaded {
                media: clip.map(|(samples, rate)| {
                    Media::Clip(Arc::new(Clip::new(rate, [samples, Vec::new()])))
                }),
                problem: None,
            })
        }
    };
    loaded.unwrap_or_else(|problem| Loaded {
        media: None,
        problem: Some(problem),
    })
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
        rate: decoder.rate,
        is_stereo: decoder.is_stereo,
        frames: decoder.position,
    };
    decoder.damage(true).map_or(Ok(format), Err)
}

fn holds_no_sound(file: &File) -> Diagnostic {
    bad_file(file, "holds no sound that can be decoded")
}

fn load_file(
    file: &Arc<File>,
    stream: Option<bool>,
    meanwhile: &mut dyn FnMut(&Media),
) -> Result<Loaded, Diagnostic> {
    let mut decoder = Decoder::open(file)?;
    let format = Format {
        rate: decoder.rate,
        is_stereo: decoder.is_stereo,
        frames: match decoder.declared {
            Some(frames) => frames,
            None => decoder.count_frames()?,
        },
    };
    let streamed = Media::Streamed(file.clone(), format);
    let frame_bytes = if format.is_stereo { 8 } else { 4 };
    let wants_stream = stream.unwrap_or(format.rate.time_of(format.frames) > LONG);
    if format.frames > Clip::room() / frame_bytes || wants_stream && format.frames > 0 {
        return Ok(Loaded {
            media: Some(streamed),
            problem: None,
        });
    }

    let mut planes = Planes::default();
    while decoder.read(&mut planes) {
        if decoder.position > limits::CLIP_BYTES / frame_bytes {
            return Err(bad_file(file, "is far longer than its header says"));
        }
        if stream.is_none() {
            meanwhile(&streamed);
        }
    }
    if planes[0].is_empty() {
        return Err(holds_no_sound(file));
    }
    Ok(Loaded {
        media: Some(Media::Clip(Arc::new(Clip::new(format.rate, planes)))),
        problem: decoder.damage(true),
    })
}
