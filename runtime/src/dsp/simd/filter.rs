//! The filters of eight channels, one in each lane. A filter waits on its own last sample, so one
//! alone would take as long.

use super::Vectors;
use crate::dsp::{BLOCK, Buffer};

pub(crate) const LANES: usize = 8;
/// Frames between two updates of the coefficients.
const STRIDE: usize = 8;

/// The two-pole low-pass's three coefficients and its share of filtered sound, and the walls' pole.
pub(crate) type Tuning = [f32; 5];
/// The high-pass's three coefficients, and its share of filtered sound.
pub(crate) type HighTuning = [f32; 4];
/// The low-pass's two, the last output of the walls' filter, and the high-pass's two.
pub(crate) type FilterState = [f32; 5];

#[derive(Default)]
pub(crate) struct FilterLanes {
    /// Each lane's input, which becomes the low-pass's output.
    pub samples: [Buffer; LANES],
    /// What is left of that behind the walls, if any lane has them.
    occluded: [Buffer; LANES],
    /// At the block's start and at its end.
    tunings: [[[f32; LANES]; 5]; 2],
    states: [[f32; LANES]; 3],
    has_walls: bool,
    high_tunings: [[[f32; LANES]; 4]; 2],
    high_states: [[f32; LANES]; 2],
}

impl FilterLanes {
    #[inline]
    pub fn set(&mut self, lane: usize, tunings: &[Tuning; 2], state: [f32; 3]) {
        let values = tunings.as_flattened().iter().chain(&state);
        let rows = (self.tunings.as_flattened_mut().iter_mut()).chain(&mut self.states);
        rows.zip(values).for_each(|(row, value)| row[lane] = *value);
    }

    /// What a lane's low-pass has let through, behind the walls and before them.
    #[inline]
    pub fn output(&self, lane: usize) -> [&[f32; BLOCK]; 2] {
        let direct = if self.has_walls {
            &self.occluded
        } else {
            &self.samples
        };
        [&direct[lane].0, &self.samples[lane].0]
    }

    #[inline]
    pub fn state(&self, lane: usize) -> [f32; 3] {
        self.states.each_ref().map(|row| row[lane])
    }

    pub fn set_high(&mut self, lane: usize, tunings: &[HighTuning; 2], state: [f32; 2]) {
        let values = tunings.as_flattened().iter().chain(&state);
        let rows = (self.high_tunings.as_flattened_mut().iter_mut()).chain(&mut self.high_states);
        rows.zip(values).for_each(|(row, value)| row[lane] = *value);
    }

    pub fn high_state(&self, lane: usize) -> [f32; 2] {
        self.high_states.each_ref().map(|row| row[lane])
    }
}

#[inline(always)]
pub(super) fn filter<V: Vectors>(v: V, lanes: &mut FilterLanes) {
    let is_used = |at: usize| {
        lanes
            .tunings
            .iter()
            .any(|tuning| tuning[at] != [0.0; LANES])
    };
    let (has_lowpass, has_walls) = (is_used(3), is_used(4));
    lanes.has_walls = has_walls;
    // Leaving out a filter that no lane has changes no sample.
    match (has_lowpass, has_walls) {
        (true, true) => filter_with::<V, true, true>(v, lanes),
        (false, true) => filter_with::<V, false, true>(v, lanes),
        (_, false) => filter_with::<V, true, false>(v, lanes),
    }
}

#[inline(always)]
fn filter_with<V: Vectors, const LOWPASS: bool, const WALLS: bool>(v: V, lanes: &mut FilterLanes) {
    let [mut now, mut change] = [[v.splat(0.0); 5]; 2];
    for at in 0..5 {
        // The steps below want twice the coefficients, and half the share, which moves at each frame.
        let (scale, frames) = [(2.0, STRIDE), (0.5, 1), (1.0, STRIDE)][at.max(2) - 2];
        now[at] = v.mul(v.load(&lanes.tunings[0][at]), v.splat(scale));
        let last = v.mul(v.load(&lanes.tunings[1][at]), v.splat(scale));
        change[at] = v.mul(v.sub(last, now[at]), v.splat(frames as f32 / BLOCK as f32));
    }
    let [
        mut band_gain,
        mut coupling,
        mut low_gain,
        mut half_wet,
        mut pole,
    ] = now;
    band_gain = v.sub(band_gain, v.splat(1.0));
    let [band, low, last] = &lanes.states;
    let (mut band, mut low, mut last) = (v.load(band), v.load(low), v.load(last));

    for at in 0..BLOCK / 4 {
        let mut frames = gather(v, &lanes.samples, at);
        let mut occluded = frames;
        for frame in 0..4 {
            let (input, before) = (frames[frame], low);
            let mut output = input;
            if LOWPASS {
                let error = v.sub(input, low);
                low = v.mul_add(low_gain, error, v.mul_add(coupling, band, low));
                band = v.mul_add(coupling, error, v.mul(band_gain, band));
                // The low-pass's output is halfway between its state before and after.
                let twice_the_gap = v.sub(v.sub(low, input), v.sub(input, before));
                output = v.mul_add(twice_the_gap, half_wet, input);
            }
            last = if WALLS {
                v.mul_add(v.sub(last, output), pole, output)
            } else {
                output
            };
            (frames[frame], occluded[frame]) = (output, last);
            half_wet = v.add(half_wet, change[3]);
        }
        if LOWPASS {
            scatter(v, frames, &mut lanes.samples, at);
        }
        if WALLS {
            scatter(v, occluded, &mut lanes.occluded, at);
        }
        if (at + 1) % (STRIDE / 4) == 0 {
            band_gain = v.add(band_gain, change[0]);
            coupling = v.add(coupling, change[1]);
            low_gain = v.add(low_gain, change[2]);
            pole = v.add(pole, change[4]);
        }
    }
    for (state, row) in [band, low, last].into_iter().zip(&mut lanes.states) {
        v.store(state, row);
    }
}

/// A pass of its own, before [`filter`]: few voices have one.
#[inline(always)]
pub(super) fn highpass<V: Vectors>(v: V, lanes: &mut FilterLanes) {
    let [mut now, mut change] = [[v.splat(0.0); 4]; 2];
    for at in 0..4 {
        now[at] = v.load(&lanes.high_tunings[0][at]);
        let gap = v.sub(v.load(&lanes.high_tunings[1][at]), now[at]);
        change[at] = v.mul(gap, v.splat(1.0 / BLOCK as f32));
    }
    let [mut first, mut second] = [v.load(&lanes.high_states[0]), v.load(&lanes.high_states[1])];
    let damping = v.splat(std::f32::consts::SQRT_2);
    for at in 0..BLOCK / 4 {
        let mut frames = gather(v, &lanes.samples, at);
        for frame in &mut frames {
            let ([a1, a2, a3, wet], error) = (now, v.sub(*frame, second));
            let band = v.mul_add(a2, error, v.mul(a1, first));
            let low = v.mul_add(a3, error, v.mul_add(a2, first, second));
            (first, second) = (
                v.add(band, v.sub(band, first)),
                v.add(low, v.sub(low, second)),
            );
            *frame = v.sub(*frame, v.mul(wet, v.mul_add(damping, band, low)));
            now = [
                v.add(a1, change[0]),
                v.add(a2, change[1]),
                v.add(a3, change[2]),
                v.add(wet, change[3]),
            ];
        }
        scatter(v, frames, &mut lanes.samples, at);
    }
    v.store(first, &mut lanes.high_states[0]);
    v.store(second, &mut lanes.high_states[1]);
}

/// The `at`th four frames, each with a sample of every lane.
#[inline(always)]
fn gather<V: Vectors>(v: V, lanes: &[Buffer; LANES], at: usize) -> [V::Floats; 4] {
    let mut rows = [v.splat(0.0); 4];
    for (row, (low, high)) in rows.iter_mut().zip(lanes.iter().zip(&lanes[4..])) {
        *row = v.load_halves(&low.0.as_chunks().0[at], &high.0.as_chunks().0[at]);
    }
    v.transpose_halves(rows)
}

#[inline(always)]
fn scatter<V: Vectors>(v: V, frames: [V::Floats; 4], lanes: &mut [Buffer; LANES], at: usize) {
    let (lows, highs) = lanes.split_at_mut(4);
    let rows = v.transpose_halves(frames);
    for (row, (low, high)) in rows.into_iter().zip(lows.iter_mut().zip(highs)) {
        let (low, high) = (low.0.as_chunks_mut().0, high.0.as_chunks_mut().0);
        v.store_halves(row, &mut low[at], &mut high[at]);
    }
}
