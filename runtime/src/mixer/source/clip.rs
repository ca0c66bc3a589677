//! A part of a clip, played once or in a loop. Its frames have the numbers that they have in the file.

use std::ops::Range;
use std::sync::Arc;

use super::Source;
use crate::assets::media::{Clip, Format, Region};
use crate::units::Frames;

pub(crate) struct ClipSource {
    clip: Arc<Clip>,
    region: Region,
    /// Whether what lies before the loop's start is now the loop's end.
    has_looped: bool,
}

impl ClipSource {
    pub fn new(clip: Arc<Clip>, region: Region) -> Self {
        Self {
            clip,
            region,
            has_looped: false,
        }
    }

    /// The frames that follow each other with no jump or fade.
    fn unbroken(&self) -> Range<Frames> {
        start(&self.region, self.has_looped)..self.region.taper_from()
    }
}

impl Source for ClipSource {
    fn format(&self) -> Format {
        self.clip.format
    }

    fn first(&self) -> Frames {
        self.region.first
    }

    fn end(&self) -> Option<Frames> {
        self.region.loop_from.is_none().then_some(self.region.end)
    }

    fn read<'a>(&'a mut self, channel: usize, from: i64, scratch: &'a mut [f32]) -> &'a [f32] {
        let (unbroken, to) = (self.unbroken(), from + scratch.len() as i64);
        if from >= unbroken.start as i64 && to <= unbroken.end as i64 {
            return self.clip.read(channel, from as usize, scratch);
        }
        let copy = |frame, piece: &mut _| self.clip.copy(channel, frame, piece);
        piece_together(copy, &self.region, self.has_looped, from, scratch);
        scratch
    }

    fn advance(&mut self, frame: Frames) -> Frames {
        if self.region.loop_from.is_none() || frame < self.region.end {
            return 0;
        }
        self.has_looped = true;
        frame - self.region.frame_after(frame - self.region.first)
    }

    fn in_memory(&self) -> Option<(&Arc<Clip>, Range<Frames>)> {
        Some((&self.clip, self.unbroken()))
    }

    fn taper(&self) -> Range<Frames> {
        self.region.taper_from()..self.region.end
    }
}

/// The earliest frame of the file that the present one follows without a jump.
fn start(region: &Region, has_looped: bool) -> Frames {
    region
        .loop_from
        .filter(|_| has_looped)
        .unwrap_or(region.first)
}

fn piece_together(
    copy: impl Fn(usize, &mut [f32]),
    region: &Region,
    has_looped: bool,
    from: i64,
    scratch: &mut [f32],
) {
    let start = start(region, has_looped) as i64;
    let (end, count) = (region.end as i64, scratch.len() as i64);
    let mut filled = 0;
    while filled < count {
        let frame = match (from + filled, region.loop_from.map(|from| from as i64)) {
            (frame, Some(from)) if frame >= end || has_looped => {
                from + (frame - from).rem_euclid(end - from)
            }
            (frame, _) => frame,
        };
        let is_before = frame < start && from + filled < end;
        let is_inside = !is_before && frame < end;
        let run = if is_before {
            start - frame
        } else if is_inside {
            end - frame
        } else {
            count
        };
        let piece = &mut scratch[filled as usize..(filled + run).min(count) as usize];
        if is_inside {
            copy(frame as usize, piece);
            region.taper(piece, frame as Frames);
        } else {
            piece.fill(0.0);
        }
        filled += run;
    }
}
