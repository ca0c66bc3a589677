//! A voice's position in its source.

use std::ops::Range;
use std::sync::Arc;

use crate::assets::media::{Clip, Samples};
use crate::dsp::prefilter::{Prefilter, Prefilters};
use crate::dsp::simd::{FRACTION_BITS, ONE, ReadHead, Upcoming};
use crate::dsp::{Level, Slope, StoredKnots};
use crate::mixer::source::Source;
use crate::units::{Frames, Rate};

/// A resampler reaches less far than this many frames of the source, or of the output if those are more.
const RING_OUT: Frames = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    Own(usize),
    /// Of a stereo source's two.
    Mean,
}

pub(super) struct Reader {
    /// In the source's frames, with [`FRACTION_BITS`] bits of fraction.
    pub position: u64,
    /// The frames by which `position` is too high, while it may lie before the source's frame 0.
    bias: Frames,
    /// What [`Source::in_memory`] last gave, so that the fast path never calls the source. The source
    /// holds the clip too, so this never frees it.
    in_memory: Option<(Arc<Clip>, Range<Frames>)>,
    /// Those of that clip for its last step. The clip holds them too.
    stored: Option<StoredKnots>,
    may_use_stored: bool,
    /// What its last block went through.
    pub prefilter: Prefilter,
    pub rate: Rate,
    pub source: Box<dyn Source>,
}

impl Reader {
    /// With `played` below zero, it begins in the silence before the source.
    pub fn new(mut source: Box<dyn Source>, played: f64, may_use_stored: bool) -> Self {
        let frame = source.first().saturating_add(played as Frames);
        let frame = (frame - source.advance(frame)).min(i32::MAX as Frames);
        let (bias, rate) = (-played.floor() as Frames, source.format().rate);
        Self {
            position: frame << FRACTION_BITS | ((played - played.floor()) * ONE as f64) as u64,
            bias,
            in_memory: source
                .in_memory()
                .map(|(clip, frames)| (clip.clone(), if bias == 0 { frames } else { 0..0 })),
            stored: None,
            may_use_stored,
            prefilter: Prefilters::get().for_step(1.0, rate),
            rate,
            source,
        }
    }

    /// Before it has read anything: begins so far from the source's first frame, which is not after that.
    pub fn begin_at(&mut self, played: f64) {
        self.bias = -played.floor() as Frames;
        self.position =
            self.source.first() << FRACTION_BITS | ((played - played.floor()) * ONE as f64) as u64;
    }

    /// As [`Source::played`], with its fraction.
    pub fn played(&self) -> Option<f64> {
        let whole = self.source.played(self.source_frame())?;
        Some(whole as f64 + (self.position % ONE) as f64 / ONE as f64)
    }

    /// Lets go of the clip first, so that whoever drops the source frees it.
    pub fn into_source(self) -> Box<dyn Source> {
        drop((self.stored, self.in_memory));
        self.source
    }

    pub fn frame(&self) -> Frames {
        self.position >> FRACTION_BITS
    }

    pub fn source_frame(&self) -> i64 {
        self.frame() as i64 - self.bias as i64
    }

    /// As [`Source::read`]. `spare` has at least the length of `scratch`.
    #[inline]
    pub fn read<'a>(
        &'a mut self,
        channel: Channel,
        from: i64,
        [scratch, spare]: [&'a mut [f32]; 2],
    ) -> &'a [f32] {
        match channel {
            Channel::Own(channel) => self.source.read(channel, from, scratch),
            Channel::Mean => self.source.read_mean(from, [scratch, spare]),
        }
    }

    /// Whether the source has ended, and the resampler has rung out.
    pub fn is_over(&self, step: u64) -> bool {
        if self.is_clear(self.frame(), 0) {
            return false;
        }
        let ring_out = RING_OUT * step.max(ONE) / ONE;
        (self.source.end()).is_some_and(|end| self.frame() >= end + ring_out)
    }

    /// Whether fewer than so many frames are ready, with more to come.
    pub fn lacks(&self, frames: Frames) -> bool {
        self.in_memory.is_none()
            && self
                .source
                .pending()
                .is_some_and(|pending| pending < self.frame() + frames)
    }

    #[inline]
    pub fn drift(&self) -> f64 {
        match self.in_memory {
            Some(_) => 1.0,
            None => self.source.drift(),
        }
    }

    #[inline]
    pub fn advance(&mut self, head: ReadHead, frames: usize) {
        // Half a day behind, a stream is not coming back.
        self.position = head.after(frames).min(u64::MAX / 2);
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

    /// Whether it reads a clip, with no seam, cut or end within `reach` of the frames up to `last`.
    #[inline]
    pub fn is_clear(&self, last: Frames, reach: Frames) -> bool {
        let frames = self.in_memory.as_ref().map(|(_, frames)| frames);
        frames
            .is_some_and(|frames| self.frame() >= frames.start + reach && last + reach < frames.end)
    }

    /// The fade of the next frames, if they lie so far inside its clip's taper that stored knots serve.
    #[inline]
    pub fn taper(&self, head: ReadHead, frames: usize) -> Option<Slope> {
        (self.in_memory.as_ref()).filter(|(_, unbroken)| self.frame() > unbroken.end)?;

        let reach = self.stored.as_ref()?.reach as Frames;
        let (taper, last) = (self.source.taper(), head.after(frames));
        let level = |position: u64| {
            ((taper.end * ONE - position) as f64 / ((taper.end - taper.start) * ONE) as f64) as f32
        };
        (self.bias == 0 && self.frame() >= taper.start + reach && last / ONE + reach < taper.end)
            .then(|| Slope::between(level(head.position), level(last), frames))
    }

    /// Of the clip that is in memory.
    #[inline]
    pub fn samples(&self) -> Option<&Samples> {
        self.in_memory.as_ref().map(|(clip, _)| &clip.samples)
    }

    /// Chooses the stored knots and the prefilter for its next frames. Returns the last prefilter, if
    /// that was another.
    #[inline(always)]
    pub fn tune(&mut self, head: ReadHead, frames: usize) -> Option<Prefilter> {
        let step = head.fastest(frames.next_multiple_of(8));
        match &self.stored {
            Some(stored) if stored.steps.contains(&step) => None,
            _ => self.retune(step),
        }
    }

    #[inline(never)]
    fn retune(&mut self, step: u64) -> Option<Prefilter> {
        let step = step as f64 / ONE as f64;
        let level = Level::of(step).filter(|_| self.may_use_stored);
        let wanted = self.in_memory.as_ref().zip(level);
        self.stored = wanted
            .and_then(|((clip, _), level)| clip.knots(level))
            .cloned();
        let stored = self.stored.as_ref().map(|stored| stored.prefilter);
        let new = stored.unwrap_or_else(|| Prefilters::get().for_step(step, self.rate));
        Some(std::mem::replace(&mut self.prefilter, new)).filter(|&old| old != new)
    }

    #[inline]
    pub fn stored(&self) -> Option<&StoredKnots> {
        self.stored.as_ref()
    }

    /// What its next block is likely to read of its stored knots.
    #[inline]
    pub fn upcoming(&self, step: u64) -> Option<Upcoming> {
        Some(self.stored.as_ref()?.upcoming(self.frame(), step))
    }
}
