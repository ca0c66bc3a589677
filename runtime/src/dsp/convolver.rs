//! Convolution with no delay, and about as much work in each block.
//!
//! A response's first block is applied frame by frame, the next fifteen by transforms of a block, and
//! the rest in long parts. The work for a long part is spread over the eight blocks before it is needed.

use std::sync::Arc;

use realfft::num_complex::Complex;

use super::BLOCK;
use super::response::{Bins, LONG, Parts, Response, Transform, faint, split};
use super::simd::Simd;

const TURNS: usize = LONG / BLOCK;

/// One channel's state for the parts of one length.
struct Level {
    /// The spectra of the latest input, as a ring that runs backwards.
    history: Vec<Bins>,
    newest: usize,
    sum: Vec<Bins>,
}

/// What the transforms work in.
struct Room {
    transform: Transform,
    time: Vec<f32>,
    bins: Vec<Complex<f32>>,
    scratch: Vec<Complex<f32>>,
}

struct Channel {
    /// The block before, and the present one.
    recent: [f32; 2 * BLOCK],
    /// The last two whole long parts of input, and the present one.
    long: Vec<f32>,
    /// What the long parts give for the present one, and for the next.
    late: [Vec<f32>; 2],
    /// What all but the head gives for the present block.
    rest: [f32; BLOCK],
    levels: [Level; 2],
}

pub(crate) struct Convolver {
    response: Arc<Response>,
    channels: Vec<Channel>,
    rooms: [Room; 2],
    /// Frames into the present long part.
    at: usize,
}

impl Convolver {
    /// With a stereo response, the channels take its two by turns.
    pub fn new(response: Arc<Response>, channels: usize) -> Self {
        let channel = |_| Channel {
            recent: [0.0; _],
            long: vec![0.0; 3 * LONG],
            late: [(); 2].map(|()| vec![0.0; LONG]),
            rest: [0.0; _],
            levels: [0, 1].map(|level| Level {
                history: vec![Bins::default(); response.channels[0].spectra[level].len()],
                newest: 0,
                sum: vec![Bins::default(); response.transforms[level].width()],
            }),
        };
        let rooms = response.transforms.clone().map(|transform| Room {
            time: transform.forward.make_input_vec(),
            bins: transform.forward.make_output_vec(),
            scratch: vec![
                Complex::ZERO;
                (transform.forward.get_scratch_len())
                    .max(transform.inverse.get_scratch_len())
            ],
            transform,
        });
        Self {
            channels: (0..channels).map(channel).collect(),
            response,
            rooms,
            at: 0,
        }
    }

    /// For how many frames its input lingers in it.
    pub fn reach(&self) -> usize {
        self.response.frames
    }

    /// The frames lie within one block, counted from the first that it got.
    pub fn process(&mut self, channels: &mut [&mut [f32]]) {
        let (simd, frames) = (
            Simd::detect(),
            channels.first().map_or(0, |samples| samples.len()),
        );
        let (at, turn) = (self.at % BLOCK, self.at / BLOCK);
        let parts = self.response.channels.iter().cycle();
        for (index, ((channel, samples), parts)) in self
            .channels
            .iter_mut()
            .zip(channels)
            .zip(parts)
            .enumerate()
        {
            let input = &mut channel.recent[BLOCK + at..][..frames];
            (input.iter_mut().zip(&**samples)).for_each(|(input, sample)| *input = faint(*sample));
            simd.dot(&parts.head, &channel.recent[at + 1..], 1, samples);
            (samples.iter_mut().zip(&channel.rest[at..]))
                .for_each(|(sample, rest)| *sample += rest);
            if at + frames == BLOCK {
                let rooms = &mut self.rooms;
                simd.widely(
                    #[inline(always)]
                    || channel.end_block(parts, rooms, turn, index % 2),
                );
            }
        }
        self.at = (self.at + frames) % LONG;
    }
}

impl Channel {
    /// `shift` keeps the long transforms of two channels out of one block.
    #[inline(always)]
    fn end_block(
        &mut self,
        parts: &Parts,
        [short, long]: &mut [Room; 2],
        turn: usize,
        shift: usize,
    ) {
        let [early, late] = &mut self.levels;
        if !parts.spectra[0].is_empty() {
            early.take(&self.recent, short);
            early.add(
                &parts.spectra[0],
                0..parts.spectra[0].len() / early.sum.len(),
            );
            early.give(short, &mut self.rest);
        }
        if !parts.spectra[1].is_empty() {
            if turn == shift {
                late.take(&self.long[..2 * LONG], long);
            }
            let (count, turns) = (parts.spectra[1].len() / late.sum.len(), TURNS - 1);
            let share =
                |turn: usize| count * (turns - turn.saturating_sub(shift).min(turns)) / turns;
            late.add(&parts.spectra[1], share(turn + 1)..share(turn));
            if turn == turns - 1 + shift {
                late.give(long, &mut self.late[1]);
            }
            self.long[2 * LONG + turn * BLOCK..][..BLOCK].copy_from_slice(&self.recent[BLOCK..]);
            if turn == TURNS - 1 {
                self.long.copy_within(LONG.., 0);
                self.late.swap(0, 1);
            }
            let next = &self.late[0][(turn + 1) % TURNS * BLOCK..];
            (self.rest.iter_mut().zip(next)).for_each(|(rest, late)| *rest += late);
        }
        self.recent.copy_within(BLOCK.., 0);
    }
}

impl Level {
    /// Takes the last two parts of input.
    #[inline(always)]
    fn take(&mut self, input: &[f32], room: &mut Room) {
        let width = self.sum.len();
        self.newest = self
            .newest
            .checked_sub(width)
            .unwrap_or(self.history.len() - width);
        room.time.copy_from_slice(input);
        // Only buffers of the wrong length are refused.
        let _ = (room.transform.forward).process_with_scratch(
            &mut room.time,
            &mut room.bins,
            &mut room.scratch,
        );
        split(&room.bins, &mut self.history[self.newest..]);
    }

    /// Adds these parts of the response, each times the input of as many parts ago.
    #[inline(always)]
    fn add(&mut self, spectra: &[Bins], parts: std::ops::Range<usize>) {
        let width = self.sum.len();
        for part in parts {
            let input = &self.history[(self.newest + part * width) % self.history.len()..];
            for ((sum, a), b) in self.sum.iter_mut().zip(input).zip(&spectra[part * width..]) {
                *sum = Bins(
                    std::array::from_fn(|at| sum.0[at] + (a.0[at] * b.0[at] - a.1[at] * b.1[at])),
                    std::array::from_fn(|at| sum.1[at] + (a.0[at] * b.1[at] + a.1[at] * b.0[at])),
                );
            }
        }
    }

    #[inline(always)]
    fn give(&mut self, room: &mut Room, out: &mut [f32]) {
        let (eights, last) = room.bins.as_chunks_mut::<8>();
        last[0] = self.sum[eights.len()].0[0].into();
        for (eight, sum) in eights.iter_mut().zip(&self.sum) {
            *eight = std::array::from_fn(|at| Complex::new(sum.0[at], sum.1[at]));
        }
        self.sum.fill(Bins::default());
        let _ = (room.transform.inverse).process_with_scratch(
            &mut room.bins,
            &mut room.time,
            &mut room.scratch,
        );
        out.copy_from_slice(&room.time[out.len()..]);
    }
}
