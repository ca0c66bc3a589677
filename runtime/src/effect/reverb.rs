//! A zone's reverb, on a bus.

use super::stage::Stage;
use super::stage::reverb::{self, DAMPING, DECAY, WET};
use super::unit::frames;
use super::{Effect, Kind, Number, Setup, Unit};
use crate::dsp::BLOCK;
use crate::spatial::Speakers;

const DECAY_KEY: Number = Number::new(
    "decay",
    [0.05, 60.0],
    1.5,
    "Seconds for a reverb to fall 60 dB.",
)
.in_unit("s");
const DAMPING_KEY: Number = Number::new(
    "damping",
    [0.0, 1.0],
    0.2,
    "High-frequency damping: at 1, a reverb's highs decay ten times as fast.",
);

pub(super) const KIND: Kind = Kind {
    name: "reverb",
    numbers: &[DECAY_KEY, DAMPING_KEY],
    others: &[],
    needs: &[],
    make: |setup, _| Box::new(Reverb::new(setup)),
};

struct Reverb {
    stage: reverb::Reverb,
    /// Frames into the present block.
    at: usize,
}

impl Reverb {
    fn new(setup: &Setup) -> Self {
        let mut stage = reverb::Reverb::new(setup);
        stage.set(WET, 1.0);
        Self { stage, at: 0 }
    }
}

impl Effect for Reverb {
    fn set(&mut self, key: &str, value: f32) {
        self.stage.set(
            if key == DECAY_KEY.name {
                DECAY
            } else {
                DAMPING
            },
            value,
        );
    }

    fn tail(&self) -> f32 {
        if self.stage.is_ringing() {
            f32::MAX
        } else {
            0.0
        }
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        // A sound in the middle then has a tail of its own power.
        let (share, count) = (std::f32::consts::FRAC_1_SQRT_2, channels.len());
        if let [first, others @ ..] = channels {
            for (other, _) in others
                .iter()
                .zip(1..)
                .filter(|other| !Speakers::is_lfe(other.1, count))
            {
                (first.iter_mut().zip(&**other)).for_each(|(sum, sample)| *sum += sample);
            }
            first.iter_mut().for_each(|sum| *sum *= share);
        }
        self.stage.process(channels, self.at);
        self.at = (self.at + frames(channels)) % BLOCK;
    }
}

impl Unit for Reverb {
    fn settle(&mut self) {
        self.stage.settle();
    }
}
