//! Reads a voice's samples at the output's rate: along the knots that its clip has stored, or else
//! along knots that are made for the block.

use super::reader::{Channel, Reader};
use crate::dsp::prefilter::{Prefilter, Prefilters};
use crate::dsp::simd::{ONE, OVERREAD, ReadHead, Simd, SplineRun, Upcoming};
use crate::dsp::{BLOCK, KnotMaker, Knots, Slope, Spline, StoredKnots};

pub(super) struct Resampler {
    simd: Simd,
    maker: KnotMaker,
    windows: [Box<[f32]>; 2],
    knots: Box<[i16]>,
    /// What the next voice reads.
    pub upcoming: Option<Upcoming>,
}

impl Resampler {
    pub fn new(simd: Simd) -> Self {
        // Here, and not on the audio thread.
        Prefilters::get();
        Self {
            simd,
            maker: KnotMaker::new(simd),
            windows: [(); 2].map(|()| vec![0.0; KnotMaker::MOST_FRAMES].into()),
            knots: vec![0; 2 * BLOCK + 1 + OVERREAD].into(),
            upcoming: None,
        }
    }

    /// The way along a channel's spline for so many frames, a block at most, to which the reader is tuned.
    /// None if they are silent. If the caller `makes_the_taper`, that is left out.
    #[inline(always)]
    pub fn run<'a>(
        &'a mut self,
        reader: &'a mut Reader,
        channel: Channel,
        (head, frames): (ReadHead, usize),
        makes_the_taper: bool,
    ) -> Option<SplineRun<'a>> {
        let (frames, upcoming) = (frames.next_multiple_of(8), self.upcoming);
        let (last, reach) = (
            head.after(frames) / ONE,
            reader.stored().map(|stored| stored.reach as u64),
        );
        let (knots, head) = match reach {
            Some(reach) if makes_the_taper || reader.is_clear(last, reach) => {
                match (reader.stored()?, channel) {
                    (stored, Channel::Own(own)) if stored.is_stereo() => {
                        self.separate(stored, own, head, frames)?
                    }
                    (stored, _) => stored.along(0, head)?,
                }
            }
            _ => self.make_knots(reader.prefilter, reader, channel, head, frames),
        };
        let mut run = SplineRun::new(knots, head, frames)?;
        run.upcoming = upcoming.unwrap_or(run.upcoming);
        Some(run)
    }

    /// One channel's knots of a stereo clip. Also returns the head, counted in those.
    #[inline(never)]
    fn separate(
        &mut self,
        stored: &StoredKnots,
        channel: usize,
        head: ReadHead,
        frames: usize,
    ) -> Option<(Knots<'_>, ReadHead)> {
        let ((mean, head), (side, _)) = (stored.along(0, head)?, stored.along(1, head)?);
        // What lies past a spline's taps is loaded, but does not count.
        let count = (head.after(frames) / ONE) as usize + mean.spline.taps();
        let values = self.knots.get_mut(..count.next_multiple_of(8))?;
        (self.simd).separate([mean.values, side.values], channel, values);
        Some((
            Knots {
                values: &self.knots,
                ..mean
            },
            head,
        ))
    }

    /// Also returns the head, counted in those knots.
    #[inline(never)]
    fn make_knots(
        &mut self,
        prefilter: Prefilter,
        reader: &mut Reader,
        channel: Channel,
        head: ReadHead,
        frames: usize,
    ) -> (Knots<'_>, ReadHead) {
        let (spline, frame) = (Spline::Sparse, reader.source_frame());
        // Knots lie on the same frames in every block, or the highest tones would jump.
        let period = if prefilter.is_dense() {
            2
        } else {
            1 << prefilter.shift()
        };
        let first_knot = (frame.div_euclid(period) - spline.behind() as i64) * period;
        let position = (frame - first_knot) as u64 * ONE + head.position % ONE;
        let head = prefilter.in_knots(ReadHead { position, ..head });
        let skipped = (head.position / ONE) as usize - spline.behind();
        let head = ReadHead {
            position: head.position % ONE,
            ..head
        };
        let count =
            (skipped + (head.after(frames) / ONE) as usize + spline.taps()).next_multiple_of(8);
        let first = first_knot - prefilter.knot_reach() as i64;
        let [scratch, spare] = &mut self.windows;
        let scratch = &mut scratch[..KnotMaker::frames_for(prefilter, count)];
        let window = reader.read(channel, first, [scratch, spare]);
        let unit = self.maker.make(prefilter, window, &mut self.knots[..count]);
        let values = &self.knots[skipped..];
        (
            Knots {
                spline,
                values,
                unit,
            },
            head,
        )
    }

    /// A filter's last tones would click if they were cut off. So the difference that it would have
    /// made, had the speed held, fades out over the first block of the next.
    #[cold]
    fn fade_over(
        &mut self,
        last: Prefilter,
        reader: &mut Reader,
        channel: Channel,
        (head, frames): (ReadHead, usize),
        out: &mut [f32],
    ) {
        let (simd, head, mut samples) = (
            self.simd,
            ReadHead {
                acceleration: 0,
                ..head
            },
            [0.0; BLOCK],
        );
        // Another device has made the step jump past what that filter can do.
        if last.in_knots(head).step > 2 * ONE {
            return;
        }
        for (prefilter, share) in [(last, 1.0), (reader.prefilter, -1.0)] {
            let (knots, head) =
                self.make_knots(prefilter, reader, channel, head, frames.next_multiple_of(8));
            if let Some(run) = SplineRun::new(knots, head, frames) {
                simd.interpolate(&run, &mut samples);
                simd.add(&samples[..frames], Slope::between(share, 0.0, frames), out);
            }
        }
    }

    /// Fills `out` from `from` on with a channel as it sounds along `head`, and with silence before.
    /// `last` is what [`Reader::tune`] has given.
    #[inline(always)]
    pub fn fill(
        &mut self,
        reader: &mut Reader,
        channel: Channel,
        (head, last): (ReadHead, Option<Prefilter>),
        (out, from): (&mut [f32; BLOCK], usize),
    ) {
        let (simd, frames) = (self.simd, BLOCK - from);
        let taper = reader.taper(head, frames);
        if head.is_plain() {
            let [scratch, spare] = &mut self.windows;
            let samples = reader.read(
                channel,
                reader.source_frame(),
                [&mut scratch[..frames], spare],
            );
            out[..frames].copy_from_slice(samples);
        } else if let Some(run) = self.run(reader, channel, (head, frames), taper.is_some()) {
            simd.interpolate(&run, out);
            if let Some(taper) = taper {
                simd.add(&std::mem::replace(out, [0.0; BLOCK]), taper, out);
            }
        } else {
            out.fill(0.0);
        }
        if let Some(last) = last {
            self.fade_over(last, reader, channel, (head, frames), out);
        }
        if from > 0 {
            out.copy_within(..frames, from);
            out[..from].fill(0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;
    use std::sync::Arc;

    use super::*;
    use crate::assets::media::{Clip, Depth, Region, Trim};
    use crate::dsp::Level;
    use crate::dsp::prefilter::{MAX_REACH, MAX_STEP, UNFILTERED_STEP};
    use crate::mixer::ClipSource;
    use crate::units::{Rate, Seconds};

    /// A block from the middle of a tone of so many cycles a frame, and where its frames lie.
    fn block_of(cycles: f64, step: f64, is_stored: bool) -> ([f32; BLOCK], ReadHead) {
        let tone =
            (0..3_000 + 256 * step as u32).map(|at| (TAU * cycles * f64::from(at)).sin() as f32);
        let clip = Clip::new(Rate::STANDARD, [tone.collect(), Vec::new()], Depth::Float);
        if let Some(level) = Level::of(step).filter(|_| is_stored) {
            clip.keep_knots(level, crate::sys::slices::finish(clip.make_knots(level)));
        }
        let region = Region::new(Trim::default(), clip.format, false, Seconds::ZERO);
        let mut reader = Reader::new(
            Box::new(ClipSource::new(Arc::new(clip), region)),
            2_049.3,
            true,
        );

        let head = ReadHead {
            position: reader.position,
            step: (step * ONE as f64) as u64,
            acceleration: -1_000,
        };
        let mut out = [0.0; BLOCK];
        reader.tune(head, BLOCK);
        Resampler::new(Simd::detect()).fill(
            &mut reader,
            Channel::Own(0),
            (head, None),
            (&mut out, 0),
        );
        (out, head)
    }

    /// How far the difference lies below a sine of amplitude 1.
    fn decibels_down(found: [f32; BLOCK], expected: impl Fn(usize) -> f64) -> f64 {
        let errors = (0..BLOCK).map(|at| (f64::from(found[at]) - expected(at)).powi(2));
        -10.0 * (2.0 * errors.sum::<f64>() / BLOCK as f64).log10()
    }

    fn error_of(cycles: f64, step: f64, is_stored: bool) -> f64 {
        let (out, head) = block_of(cycles, step, is_stored);
        decibels_down(out, |at| {
            (TAU * cycles * head.after(at) as f64 / ONE as f64).sin()
        })
    }

    /// The lowest and the highest of each filter, and whether the knots are stored.
    fn filtered_steps() -> impl Iterator<Item = (f64, bool)> {
        let edges = (3..=60).map(|semitones| (f64::from(semitones) / 12.0).exp2());
        let steps = edges
            .flat_map(|edge| [edge, edge * 1.001])
            .chain([1.161, 1.525, 1.526, 2.52, 2.521, 3.18, 3.181]);
        let steps = steps.filter(|&step| step <= MAX_STEP);
        steps.flat_map(|step| {
            [(step, false), (step, true)]
                .into_iter()
                .take(1 + usize::from(step <= 4.0))
        })
    }

    #[test]
    fn the_spline_gives_the_tone_at_any_step() {
        for step in [0.1, 0.735, 0.918_75, 1.0, 1.149, UNFILTERED_STEP] {
            for (hertz, least) in [
                (100.0, 85.0),
                (1e3, 80.0),
                (5e3, 75.0),
                (1e4, 70.0),
                (14e3, 60.0),
            ] {
                for is_stored in [true, false] {
                    let down = error_of(hertz / 44_100.0, step, is_stored);
                    assert!(down > least, "{down} dB for {hertz} Hz at {step}");
                }
            }
        }
    }

    #[test]
    fn stored_knots_and_fresh_ones_agree_up_to_the_top_of_hearing() {
        for (hertz, least) in [(1e3, 80.0), (1e4, 70.0), (15e3, 58.0), (2e4, 35.0)] {
            let [(stored, _), (fresh, _)] =
                [true, false].map(|is| block_of(hertz / 44_100.0, 0.9, is));
            let down = decibels_down(stored, |at| fresh[at].into());
            assert!(down > least && stored != fresh, "{down} dB for {hertz} Hz");
        }
    }

    #[test]
    fn every_filter_keeps_what_is_heard() {
        for (step, is_stored) in filtered_steps() {
            // The last two are changes of 0.2 and 0.5 dB in level.

            for (heard, least) in [(500.0, 70.0), (8e3, 65.0), (16e3, 33.0), (18e3, 25.0)] {
                let down = error_of(heard / 48_000.0 / step, step, is_stored);
                assert!(
                    down > least,
                    "{down} dB for {heard} Hz at {step}, {is_stored}"
                );
            }
        }
    }

    #[test]
    fn no_filter_lets_a_tone_fold_back_into_hearing() {
        for (step, is_stored) in filtered_steps() {
            let lowest = 28.0 / 48.0 / step;
            for share in (0..12).map(|at| (f64::from(at) / 12.0).powi(3)) {
                let cycles = lowest + (0.5 - lowest) * share;
                let down = decibels_down(block_of(cycles, step, is_stored).0, |_| 0.0);
                assert!(
                    lowest > 0.5 || down > 80.0,
                    "{down} dB for {cycles} at {step}"
                );
            }
        }
    }

    #[test]
    fn no_filter_reaches_further_back_than_a_stream_keeps() {
        for (step, _) in filtered_steps() {
            assert!(Prefilters::get().for_step(step, Rate::STANDARD).reach() <= MAX_REACH);
        }
    }
}
