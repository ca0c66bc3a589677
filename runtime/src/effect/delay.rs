//! An echo, in seconds or in beats of the music.

use super::unit::{frames, glide};
use super::{Effect, Kind, Number, Setup, Unit};
use crate::dsp::simd::Simd;
use crate::dsp::{BLOCK, DelayLine, Glide, flush};
use crate::limits;

const TIME: Number = Number::new(
    "time",
    [0.0, limits::DELAY_SECONDS as f64],
    0.0,
    "Delay time in seconds.",
)
.in_unit("s");
const BEATS: Number = Number::new(
    "beats",
    [0.0, 64.0],
    0.0,
    "Delay time in beats of the music. It replaces `time`.",
)
.in_unit("beats");
const FEEDBACK: Number = Number::new(
    "feedback",
    [0.0, 0.999],
    0.0,
    "The share of a delay's output that is fed back into it.",
);
/// Not a key of the catalog: the engine sets it, to the music's beats in a minute.
pub(crate) const TEMPO: &str = "bpm";

pub(super) const KIND: Kind = Kind {
    name: "delay",
    numbers: &[TIME, BEATS, FEEDBACK],
    others: &[],
    needs: &[TIME.name, BEATS.name],
    make: |setup, supplies| Box::new(Delay::new(setup, supplies.longest)),
};

struct Delay {
    rate: f32,
    time: f32,
    beats: f32,
    tempo: f32,
    feedback: Glide,
    lines: Vec<DelayLine>,
    /// In frames: the delay that fades out, and that which fades in. To move one would bend its pitch.
    taps: [usize; 2],
    crossfade: Glide,
    /// Frames into the present block.
    at: usize,
    /// The frames since its bus last slept. What is older must not come back, and would take long to clear.
    recorded: usize,
}

impl Delay {
    fn new(setup: &Setup, longest: f32) -> Self {
        let rate = setup.rate() as f32;
        Self {
            rate,
            time: 0.0,
            beats: 0.0,
            tempo: 120.0,
            feedback: glide(setup),
            lines: Vec::from_iter(
                (0..setup.channels()).map(|_| DelayLine::new((longest * rate) as usize + BLOCK)),
            ),
            taps: [1; 2],
            crossfade: glide(setup),
            at: 0,
            recorded: 0,
        }
    }

    fn wanted(&self) -> usize {
        let seconds = if self.beats > 0.0 {
            self.beats * 60.0 / self.tempo
        } else {
            self.time
        };
        let frames = (seconds.min(limits::DELAY_SECONDS as f32) * self.rate).round() as usize;
        frames.clamp(1, self.lines[0].len())
    }

    #[inline(always)]
    fn run(&mut self, channels: &mut [&mut [f32]]) {
        let (mut room, end) = ([[0.0; BLOCK]; 4], frames(channels));
        // Nothing comes round again within a run.
        let run = self.taps[0].min(self.taps[1]);
        for from in (0..end).step_by(run) {
            let count = run.min(end - from);
            let [feedback, shares, echo, old] = room.each_mut().map(|all| &mut all[..count]);
            self.feedback.fill(feedback);
            self.crossfade.fill(shares);
            for (channel, line) in channels.iter_mut().zip(&mut self.lines) {
                read(line, self.taps[1], self.recorded, echo);
                if self.taps[0] != self.taps[1] {
                    read(line, self.taps[0], self.recorded, old);
                    for ((echo, old), share) in echo.iter_mut().zip(&*old).zip(&*shares) {
                        *echo = old + (*echo - old) * share;
                    }
                }
                let samples = &mut channel[from..from + count];
                for ((sample, echo), feedback) in samples.iter_mut().zip(&*echo).zip(&*feedback) {
                    *sample = flush(*sample + echo * feedback);
                }
                line.write(samples);
                samples.copy_from_slice(echo);
            }
            self.recorded = self.recorded.saturating_add(count);
        }
    }
}

#[inline(always)]
fn read(line: &DelayLine, back: usize, recorded: usize, out: &mut [f32]) {
    line.read(back, out);
    let older = back.saturating_sub(recorded).min(out.len());
    out[..older].fill(0.0);
}

impl Effect for Delay {
    fn set(&mut self, key: &str, value: f32) {
        match key {
            _ if key == TIME.name => self.time = value,
            _ if key == BEATS.name => self.beats = value,
            TEMPO => self.tempo = value,
            _ => self.feedback.set(value),
        }
    }

    fn tail(&self) -> f32 {
        self.taps[0].max(self.taps[1]) as f32 / self.rate
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        if self.at == 0 && self.crossfade.is_still() {
            self.taps = [self.taps[1], self.wanted()];
            if self.taps[0] != self.taps[1] {
                self.crossfade.set(0.0);
                self.crossfade.finish();
                self.crossfade.set(1.0);
            }
        }
        self.at = (self.at + frames(channels)) % BLOCK;
        Simd::detect().widely(
            #[inline(always)]
            || self.run(channels),
        );
    }
}

impl Unit for Delay {
    fn feeds_back(&self) -> bool {
        self.feedback.value() > 0.0
    }

    fn settle(&mut self) {
        self.feedback.finish();
        self.crossfade.finish();
        self.taps = [self.wanted(); 2];
        self.recorded = 0;
    }
}
