//! The sound that the game makes itself: a generator and an effect, each with a rare fault.

use tagtone::{Builder, Effect, Generator};

pub fn supply(builder: Builder) -> Builder {
    let builder = builder.generator("motor", |_| Motor::default());
    builder.effect("crush", |_| Crush { steps: 128.0 })
}

#[derive(Default)]
struct Motor {
    phase: f32,
    heat: f32,
}

impl Generator for Motor {
    fn set(&mut self, param: &str, value: f32) {
        if param == "heat" {
            self.heat = value;
        }
    }

    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
        for sample in channels[0].iter_mut() {
            self.phase = (self.phase + 0.002 * (1.0 + self.heat)).fract();
            // Not a number at a heat above 0.98.
            *sample = (self.phase - 0.5) * (0.98 - self.heat).sqrt();
        }
        channels[0].len()
    }
}

struct Crush {
    steps: f32,
}

impl Effect for Crush {
    fn set(&mut self, _: &str, steps: f32) {
        self.steps = steps;
    }

    /// Not a number with 0 steps.
    fn process(&mut self, channels: &mut [&mut [f32]]) {
        for sample in channels.iter_mut().flat_map(|channel| channel.iter_mut()) {
            *sample = (*sample * self.steps).round() / self.steps;
        }
    }
}
