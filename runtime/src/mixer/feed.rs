//! A voice's way through its samples: one run of frames, whatever loops and rings lie behind it.

use super::BLOCK;
use super::plan::Samples;
use super::simd::{FRACTION_BITS, ONE};
use super::sinc::{MAX_TAPS, UNFILTERED_STEP};
use crate::assets::media::{Clip, Region, Spline, StreamReader};
use crate::units::Frames;

pub(super) struct Feed {
    pub samples: Samples,
    /// In a clip, from the file's start; in a stream, from the oldest frame in the ring.
    pub position: u64,
    /// Whether what lies before the loop's start is now the loop's end.
    has_looped: bool,
    pub may_use_spline: bool,
}

impl Feed {
    pub fn new(samples: Samples, played: f64, may_use_spline: bool) -> Self {
        let whole = played as Frames;
        let (frame, has_looped) = match &samples {
            Samples::Clip(_, region) => {
                let has_looped = region.loop_from.is_some() && whole >= region.end - region.first;
                (region.frame_after(whole), has_looped)
            }
            Samples::Stream(ring, _) => (whole.min(ring.slots() as Frames), false),
        };
        Self {
            samples,
            position: frame << FRACTION_BITS | (played.fract() * ONE as f64) as u64,
            has_looped,
            may_use_spline,
        }
    }

    pub fn frame(&self) -> Frames {
        self.position >> FRACTION_BITS
    }

    /// Whether the sound has ended, and the resampler has rung out.
    pub fn is_over(&self) -> bool {
        let end = match &self.samples {
            Samples::Clip(_, region) => region.loop_from.is_none().then_some(region.end),
            Samples::Stream(ring, _) => ring.is_abandoned().then(|| ring.slots() as Frames),
        };
        end.is_some_and(|end| self.frame() >= end + (MAX_TAPS / 2) as Frames)
    }

    /// Whether a stream has fewer than `frames` frames ready, with more to come.
    pub fn lacks(&self, frames: Frames) -> bool {
        match &self.samples {
            Samples::Clip(..) => false,
            Samples::Stream(ring, _) => {
                !ring.is_abandoned() && (ring.slots() as Frames) < self.frame() + frames
            }
        }
    }

    #[inline]
    pub fn move_to(&mut self, position: u64) {
        self.position = position;
        let frame = self.frame();
        let passed = match &mut self.samples {
            Samples::Clip(_, region) if region.loop_from.is_some() && frame >= region.end => {
                self.has_looped = true;
                frame - region.frame_after(frame - region.first)
            }
            Samples::Clip(..) => 0,
            Samples::Stream(ring, _) => {
                // The widest filter still needs the frames just behind.
                let passed = (frame as usize)
                    .saturating_sub(MAX_TAPS / 2)
                    .min(ring.slots());
                ring.read_chunk(passed)
                    .into_iter()
                    .for_each(|chunk| chunk.commit_all());
                passed as Frames
            }
        };
        self.position -= passed << FRACTION_BITS;
    }

    /// The clip, if a block at a speed that its spline serves would meet no seam, cut or end.
    #[inline]
    pub fn clear_clip(&self) -> Option<&Clip> {
        const BEHIND: Frames = Spline::REACH as Frames;
        const AHEAD: Frames = (BLOCK as f64 * UNFILTERED_STEP) as Frames + 2 + BEHIND;
        let Samples::Clip(clip, region) = &self.samples else {
            return None;
        };
        let frame = self.frame();
        let is_clear =
            frame >= start(region, self.has_looped) + BEHIND && frame + AHEAD < region.taper_from();
        is_clear.then_some(clip)
    }

    /// Where its next block begins in its spline, if it has one.
    #[inline]
    pub fn upcoming(&self) -> Option<*const i16> {
        let Samples::Clip(clip, _) = &self.samples else {
            return None;
        };
        let knot = (self.frame() + self.frame() / 2) as usize;
        clip.splines[0].knots.get(knot).map(std::ptr::from_ref)
    }

    /// One channel's frames from `from` on, as many as `spare` holds: in place where they lie in
    /// one piece, else copied into `spare`. Silence lies before and after the sound.
    #[inline]
    pub fn window<'a>(&'a mut self, channel: usize, from: i64, spare: &'a mut [f32]) -> &'a [f32] {
        match &mut self.samples {
            Samples::Clip(clip, region) => {
                let (plane, to) = (&clip.planes[channel], from + spare.len() as i64);
                if from >= start(region, self.has_looped) as i64 && to <= region.taper_from() as i64
                {
                    return &plane[from as usize..to as usize];
                }
                piece_together(plane, region, self.has_looped, from, spare);
            }
            Samples::Stream(ring, _) => stream_window(ring, channel, from, spare),
        }
        spare
    }
}

/// The earliest frame of the file that the present one follows without a jump.
fn start(region: &Region, has_looped: bool) -> Frames {
    region
        .loop_from
        .filter(|_| has_looped)
        .unwrap_or(region.first)
}

fn piece_together(plane: &[f32], region: &Region, has_looped: bool, from: i64, spare: &mut [f32]) {
    let start = start(region, has_looped) as i64;
    let (end, count) = (region.end as i64, spare.len() as i64);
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
        let piece = &mut spare[filled as usize..(filled + run).min(count) as usize];
        if is_inside {
            piece.copy_from_slice(&plane[frame as usize..][..piece.len()]);
            region.taper(piece, frame as Frames);
        } else {
            piece.fill(0.0);
        }
        filled += run;
    }
}

fn stream_window(ring: &mut StreamReader, channel: usize, from: i64, spare: &mut [f32]) {
    spare.fill(0.0);
    // Dropped without a commit, the chunk stays in the ring.
    if let Ok(chunk) = ring.read_chunk(ring.slots()) {
        let (first, second) = chunk.as_slices();
        let frames = first.iter().chain(second).skip(from.max(0) as usize);
        for (sample, frame) in spare.iter_mut().skip((-from).max(0) as usize).zip(frames) {
            *sample = frame[channel];
        }
    }
}
