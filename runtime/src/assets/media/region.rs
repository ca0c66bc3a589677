//! The part of a file that a voice plays, and the part of that which loops.

use super::{Asset, Format, Origin};
use crate::diagnostic::{Diagnostic, code};
use crate::units::{Frames, Seconds};

/// The part as a rule gives it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trim {
    pub offset: Seconds,
    pub length: Option<Seconds>,
    pub loop_region: Option<LoopRegion>,
}

impl Trim {
    /// What is wrong with a sound's own loop points, if they are asked for.
    pub fn loop_problem(&self, asset: &Asset, format: Format) -> Option<Diagnostic> {
        self.loop_region
            .filter(|&region| region == LoopRegion::File)?;
        let cause = format.loop_points.within(format.frames).err()?;
        let message = format!("`{}` {cause}, so all of it loops", asset.name());
        let problem = Diagnostic::error(code::BAD_FILE, message)
            .help("set its loop points anew, or give `loop_region = [from, to]` in seconds");
        Some(match &asset.origin {
            Origin::File(file) => problem.in_file(file.shown(), None),
            _ => problem,
        })
    }
}

/// The part that loops, as a rule gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LoopRegion {
    Between(Seconds, Seconds),
    /// Where the file's own loop points say.
    File,
}

/// The part in the file's frames. `first <= end`, and a loop is never empty and ends after `first`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region {
    pub first: Frames,
    /// Where the sound ends, or where it goes back to `loop_from`.
    pub end: Frames,
    pub loop_from: Option<Frames>,
    /// Whether `end` is the file's.
    pub is_to_the_end: bool,
    /// Over how many frames an end that cuts the file is faded.
    taper: Frames,
}

impl Region {
    /// The fade at a cut into a file, which would otherwise click.
    pub const EDGE: Seconds = Seconds(0.002);

    pub fn new(trim: Trim, format: Format, loops: bool, fade_out: Seconds) -> Self {
        let frame = |time: Seconds| time.frames(format.rate).min(format.frames);
        let first = frame(trim.offset);
        let end = trim
            .length
            .map_or(format.frames, |length| frame(trim.offset + length));
        let once = Self {
            first,
            end,
            loop_from: None,
            is_to_the_end: end == format.frames,
            taper: match end < format.frames {
                true => fade_out
                    .max(Self::EDGE)
                    .frames(format.rate)
                    .min(end - first),
                false => 0,
            },
        };
        if !loops || first == end {
            return once;
        }
        let looped = trim.loop_region.and_then(|region| match region {
            LoopRegion::Between(from, to) => Some((frame(from), frame(to))),
            LoopRegion::File => format.loop_points.within(format.frames).ok()?,
        });
        let (from, end) = looped
            .map(|(from, to)| (from, to.min(end)))
            .filter(|&(from, to)| from < to && first < to)
            .unwrap_or((first, end));
        Self {
            first,
            end,
            loop_from: Some(from),
            is_to_the_end: end == format.frames,
            taper: 0,
        }
    }

    /// The same from another frame of the file. Past the end, a loop wraps.
    pub fn starting_at(self, frame: Frames) -> Self {
        let first = Self { first: 0, ..self }.frame_after(frame);
        Self { first, ..self }
    }

    /// How many frames play; none for a loop.
    pub fn length(&self) -> Option<Frames> {
        self.loop_from.is_none().then_some(self.end - self.first)
    }

    /// The file's frame that is reached after `played` frames.
    pub fn frame_after(&self, played: Frames) -> Frames {
        let frame = self.first.saturating_add(played);
        match self.loop_from {
            Some(from) if frame >= self.end => from + (frame - from) % (self.end - from),
            _ => frame.min(self.end),
        }
    }

    /// The first frame that [`Self::taper`] changes.
    pub fn taper_from(&self) -> Frames {
        self.end - self.taper
    }

    /// Fades what lies just before a cut end. `samples` start at the file's frame `from`.
    pub fn taper(&self, samples: &mut [f32], from: Frames) {
        let untouched = self
            .taper_from()
            .saturating_sub(from)
            .min(samples.len() as Frames);
        let left = self.end.saturating_sub(from + untouched);
        let count = left.min(i32::MAX as Frames) as i32;
        for (at, sample) in (0..count).zip(&mut samples[untouched as usize..]) {
            *sample *= (left as f32 - at as f32) / self.taper as f32;
        }
    }
}
