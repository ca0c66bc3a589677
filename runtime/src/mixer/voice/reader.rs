//! A voice's position in its source.

use std::ops::Range;
use std::sync::Arc;

use crate::assets::media::Clip;
use crate::dsp::simd::{FRACTION_BITS, ONE};
use crate::dsp::sinc::{MAX_TAPS, UNFILTERED_STEP};
use crate::dsp::{BLOCK, Spline};
use crate::mixer::source::Source;
use crate::units::Frames;

pub(super) struct Reader {
    /// In the source's frames, with [`FRACTION_BITS`] bits of fraction.
    pub position: u64,
    /// The frames by which `position` is too high, while it may lie before the source's frame 0.
    bias: Frames,
    /// What [`Source::in_memory`] last gave, so that the fast path never calls the source. The source
    /// holds the clip too, so this never frees it.
    in_memory: Option<(Arc<Clip>, Range<Frames>)>,
    pub source: Box<dyn Source>,
    pub may_use_spline: bool,
}

impl Reader {
    /// With `played` below zero, it begins in the silence before the source.
    pub fn new(mut source: Box<dyn Source>, played: f64, may_use_spline: bool) -> Self {
        let frame = source.first().saturating_add(played as Frames);
        let frame = (frame - source.advance(frame)).min(i32::MAX as Frames);
        let bias = -played.floor() as Frames;
        Self {
            position: frame << FRACTION_BITS | ((played - played.floor()) * ONE as f64) as u64,
            bias,
            in_memory: source
                .in_memory()
                .map(|(clip, frames)| (clip.clone(), if bias == 0 { frames } else { 0..0 })),
            source,
            may_use_spline,
        }
    }

    /// Lets go of the clip first, so that whoever drops the source frees it.
    pub fn into_source(self) -> Box<dyn Source> {
        drop(self.in_memory);
        self.source
    }

    pub fn frame(&self) -> Frames {
        self.position >> FRACTION_BITS
    }

    pub fn source_frame(&self) -> i64 {
        self.frame() as i64 - self.bias as i64
    }

    /// Whether the source has ended, and the resampler has rung out.
    pub fn is_over(&self) -> bool {
        self.source
            .end()
            .is_some_and(|end| self.frame() >= end + (MAX_TAPS / 2) as Frames)
    }

    /// Whether fewer than so many frames are ready, with more to come.
    pub fn lacks(&self, frames: Frames) -> bool {
        self.source
            .pending()
            .is_some_and(|pending| pending < self.frame() + frames)
    }

    #[inline]
    pub fn move_to(&mut self, position: u64) {
        // Half a day behind, a stream is not coming back.
        self.position = position.min(u64::MAX / 2);
        let frame = self.frame();
        if self
            .in_memory
            .as_ref()
            .is_none_or(|(_, frames)| frame >= frames.end)
            && frame >= self.bias
        {
            let bias = std::mem::take(&mut self.bias);
            self.position -= (bias + self.source.advance(frame - bias)) << FRACTION_BITS;
            if let Some((known, now)) = self.in_memory.as_mut().zip(self.source.in_memory()) {
                known.1 = now.1;
            }
        }
    }

    /// The clip, if a block at a speed that its spline serves would meet no seam, cut or end.
    #[inline]
    pub fn clear_clip(&self) -> Option<&Clip> {
        const BEHIND: Frames = Spline::REACH as Frames;
        const AHEAD: Frames = (BLOCK as f64 * UNFILTERED_STEP) as Frames + 2 + BEHIND;
        let ((clip, frames), frame) = (self.in_memory.as_ref()?, self.frame());
        (frame >= frames.start + BEHIND && frame + AHEAD < frames.end).then_some(clip)
    }

    /// The channels of the clip that is in memory.
    #[inline]
    pub fn planes(&self) -> &[Vec<f32>] {
        self.in_memory
            .as_ref()
            .map_or(&[], |(clip, _)| &clip.planes)
    }

    /// Where its next block begins in its spline, if it has one.
    #[inline]
    pub fn upcoming(&self) -> Option<*const i16> {
        let knot = (self.frame() + self.frame() / 2) as usize;
        self.in_memory.as_ref()?.0.splines[0]
            .knots
            .get(knot)
            .map(std::ptr::from_ref)
    }
}
