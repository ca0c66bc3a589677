//! Soft clipping: the tanh of the driven sound.

use super::unit::{OCTAVES, amplify, frames, glide};
use super::{Effect, Kind, Number, Setup, Unit};
use crate::dsp::{BLOCK, Glide, Oversampler, fast};

const DRIVE: Number = Number::new(
    "drive_db",
    [-24.0, 80.0],
    12.0,
    "Decibels to add before a distortion.",
)
.in_unit("dB");

pub(super) const KIND: Kind = Kind {
    name: "distortion",
    numbers: &[DRIVE],
    others: &[],
    needs: &[],
    make: |setup, _| Box::new(Distortion::new(setup)),
};

struct Distortion {
    rate: f32,
    drive: Glide,
    channels: Vec<Oversampler>,
}

impl Distortion {
    fn new(setup: &Setup) -> Self {
        Self {
            rate: setup.rate() as f32,
            drive: glide(setup),
            channels: Vec::from_iter((0..setup.channels()).map(|_| Oversampler::new())),
        }
    }
}

impl Effect for Distortion {
    fn set(&mut self, _: &str, value: f32) {
        self.drive.set(value * OCTAVES);
    }

    fn tail(&self) -> f32 {
        Oversampler::REACH as f32 / self.rate
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        let gains = &mut [0.0; BLOCK][..frames(channels)];
        self.drive.fill(gains);
        gains.iter_mut().for_each(|gain| *gain = fast::exp2(*gain));
        amplify(channels, gains);
        for (samples, oversampler) in channels.iter_mut().zip(&mut self.channels) {
            oversampler.run(samples, fast::tanh);
        }
    }
}

impl Unit for Distortion {
    fn settle(&mut self) {
        self.drive.finish();
    }

    fn preview(&self, channels: &mut [&mut [f32]]) {
        let drive = self.drive.value().exp2();
        let samples = channels.iter_mut().flat_map(|channel| channel.iter_mut());
        samples.for_each(|sample| *sample = fast::tanh(*sample * drive));
    }

    fn boost(&self) -> f32 {
        self.drive.target().exp2()
    }
}
