//! The sound of a room or a thing, from a recording of its response.

use super::{Effect, Kind, Unit};
use crate::dsp::Convolver;

pub(super) const KIND: Kind = Kind {
    name: "convolution",
    numbers: &[],
    others: &["response"],
    needs: &["response"],
    make: |setup, supplies| {
        let convolver =
            (supplies.response.clone()).map(|response| Convolver::new(response, setup.channels()));
        Box::new(Convolution {
            convolver,
            rate: setup.rate() as f32,
        })
    },
};

struct Convolution {
    /// With none, it is silent.
    convolver: Option<Convolver>,
    rate: f32,
}

impl Effect for Convolution {
    fn tail(&self) -> f32 {
        self.convolver.as_ref().map_or(0, Convolver::reach) as f32 / self.rate
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        match &mut self.convolver {
            Some(convolver) => convolver.process(channels),
            None => channels.iter_mut().for_each(|channel| channel.fill(0.0)),
        }
    }
}

impl Unit for Convolution {}
