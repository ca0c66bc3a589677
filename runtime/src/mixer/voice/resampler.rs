//! Reads a voice's samples at the output's rate, in the cheapest way that is right for them.

use super::reader::Reader;
use crate::dsp::BLOCK;
use crate::dsp::simd::{ONE, ReadHead, Simd, SplineRun};
use crate::dsp::sinc::{Filters, MAX_STEP, MAX_TAPS, UNFILTERED_STEP};
use crate::dsp::weights::Weights;

pub(super) struct Resampler {
    simd: Simd,
    filters: &'static Filters,
    weights: &'static Weights,
    window: Box<[f32]>,
}

impl Resampler {
    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            filters: Filters::get(),
            weights: Weights::get(),
            window: vec![0.0; BLOCK * MAX_STEP as usize + MAX_TAPS + 2].into(),
        }
    }

    /// How many of a source's frames it reads on each side of a position.
    pub fn reach(&self, step: f64) -> usize {
        self.filters.for_step(step).taps() / 2
    }

    /// The way along a channel's spline for the next block, if that is right: it has no filter
    /// against aliases, and knows of no seam or cut.
    #[inline]
    pub fn spline_run<'a>(
        &self,
        reader: &'a Reader,
        channel: usize,
        head: ReadHead,
    ) -> Option<SplineRun<'a>> {
        let is_slow = head.fastest(BLOCK) <= (UNFILTERED_STEP * ONE as f64) as u64;
        let clip = reader
            .clear_clip()
            .filter(|_| is_slow && reader.may_use_spline)?;
        SplineRun::new(&clip.splines[channel], self.weights, head)
    }

    /// Fills `out`, a block at most, with a channel as it sounds along `head`.
    pub fn fill(&mut self, reader: &mut Reader, channel: usize, head: ReadHead, out: &mut [f32]) {
        let (frame, frames) = (reader.source_frame(), out.len());
        if head.is_plain() {
            return out.copy_from_slice(reader.source.read(
                channel,
                frame,
                &mut self.window[..frames],
            ));
        }
        if let Ok(block) = <&mut [f32; BLOCK]>::try_from(&mut *out)
            && let Some(run) = self.spline_run(reader, channel, head)
        {
            return self.simd.interpolate(run, block);
        }

        let filter = self
            .filters
            .for_step(head.fastest(frames) as f64 / ONE as f64);
        let head = ReadHead {
            position: head.position % ONE,
            ..head
        };
        let scratch = &mut self.window[..(head.after(frames - 1) / ONE) as usize + filter.taps()];
        let window = reader
            .source
            .read(channel, frame - filter.history() as i64, scratch);
        self.simd.resample(filter, window, head, out);
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;
    use std::sync::Arc;

    use super::*;
    use crate::assets::media::{Clip, Region, Trim};
    use crate::mixer::ClipSource;
    use crate::units::{Rate, Seconds};

    /// A block from the middle of a tone of so many cycles a frame, and where its frames lie.
    fn block_of(cycles: f64, step: f64, has_spline: bool) -> ([f32; BLOCK], ReadHead) {
        let tone = (0..2_000).map(|frame| (TAU * cycles * f64::from(frame)).sin() as f32);
        let clip = Clip::new(Rate::STANDARD, [tone.collect(), Vec::new()]);

        let region = Region::new(Trim::default(), clip.format, false, Seconds::ZERO);
        let mut reader = Reader::new(
            Box::new(ClipSource::new(Arc::new(clip), region)),
            777.3,
            has_spline,
        );
        let head = ReadHead {
            position: reader.position,
            step: (step * ONE as f64) as u64,
            acceleration: -1_000,
        };
        let mut out = [0.0; BLOCK];
        Resampler::new(Simd::detect()).fill(&mut reader, 0, head, &mut out);
        (out, head)
    }

    /// How far the difference lies below a sine of amplitude 1.
    fn decibels_down(found: [f32; BLOCK], expected: impl Fn(usize) -> f64) -> f64 {
        let errors = (0..BLOCK).map(|at| (f64::from(found[at]) - expected(at)).powi(2));
        -10.0 * (2.0 * errors.sum::<f64>() / BLOCK as f64).log10()
    }

    #[test]
    fn the_spline_gives_the_tone_at_any_step() {
        for step in [0.1, 0.735, 0.918_75, 1.0, 1.149] {
            for (hertz, least) in [
                (100.0, 85.0),
                (1e3, 80.0),
                (5e3, 70.0),
                (1e4, 62.0),
                (14e3, 60.0),
            ] {
                let (out, head) = block_of(hertz / 44_100.0, step, true);
                let exact =
                    |at| (TAU * hertz / 44_100.0 * head.after(at) as f64 / ONE as f64).sin();
                let down = decibels_down(out, exact);
                assert!(down > least, "{down} dB for {hertz} Hz at {step}");
            }
        }
    }

    #[test]
    fn the_spline_and_the_sinc_agree_up_to_the_top_of_hearing() {
        for (hertz, least) in [(1e3, 80.0), (1e4, 62.0), (15e3, 58.0), (2e4, 35.0)] {
            let [(spline, _), (sinc, _)] =
                [true, false].map(|is| block_of(hertz / 44_100.0, 0.9, is));
            let down = decibels_down(spline, |at| sinc[at].into());
            assert!(down > least && spline != sinc, "{down} dB for {hertz} Hz");
        }
    }
}
