//! Hears whether the music's stems are in step. Each playlist has two that are the same noise, one
//! upside down: a clip and a stream, on two buses. In step, they cancel in the bus above.

use std::path::Path;

use fastrand::Rng;
use tagtone::{Audio, Monitor};
use tagtone_tests::signal::write_wav;

use crate::stage::RATE;

/// The keys that give a playlist both stems. `danger` fades one away.
pub const KEYS: &str = r#"layer.up = { play = "stems/up.wav", bus = "up", stream = false }
layer.down = { play = "stems/down.wav", bus = "down", stream = true, by.param.danger.fade = [[0, 0], [1, 1]] }
"#;

/// During a fade, one reading may find both peaks equal by chance.
const READINGS: u32 = 4;

/// Every sample is at the peak, so that stems out of step still have equal peaks.
pub fn write_files(catalog: &Path) {
    let mut random = Rng::with_seed(0);
    let up = Vec::from_iter((0..5 * RATE).map(|_| if random.bool() { 0.1 } else { -0.1 }));
    let down = Vec::from_iter(up.iter().map(|sample| -sample));
    write_wav(catalog.join("stems/up.wav"), RATE, &[&up]);
    write_wav(catalog.join("stems/down.wav"), RATE, &[&down]);
}

pub struct Stems {
    monitor: Monitor,
    /// The readings in a row in which both stems were as loud, and did not cancel.
    apart: u32,
    /// The readings in which they cancelled.
    pub in_step: u64,
}

impl Stems {
    pub fn new(audio: &Audio) -> Self {
        Self {
            monitor: audio.monitor(),
            apart: 0,
            in_step: 0,
        }
    }

    pub fn listen(&mut self) {
        let buses = self.monitor.buses();
        let [up, down, sum] = ["up", "down", "stems"].map(|name| {
            let bus = buses.iter().find(|bus| bus.name == name);
            bus.map_or(0.0, |bus| bus.peak[0])
        });
        if up == 0.0 && down == 0.0 {
            // Live, the mixer may not have run since the last reading.
            return;
        }
        let are_as_loud = up > 0.001 && (up - down).abs() < up / 50.0;
        let cancel = sum < up / 10.0;
        self.in_step += u64::from(are_as_loud && cancel);
        self.apart = if are_as_loud && !cancel {
            self.apart + 1
        } else {
            0
        };
        assert!(
            self.apart < READINGS,
            "the stems are out of step: peaks of {up} and {down} add up to {sum}"
        );
    }
}
