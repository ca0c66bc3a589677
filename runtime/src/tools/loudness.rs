//! The loudness and the true peak of a render, by EBU R 128.

use std::fmt;

use ebur128::{EbuR128, Mode};

use crate::units::Rate;

/// None at a rate that cannot be measured.
pub(super) struct Loudness(Option<EbuR128>);

impl Loudness {
    pub fn new(rate: Rate) -> Self {
        // The weighting has a shelf at 1.7 kHz.
        let meter =
            (rate.get() >= 8_000).then(|| EbuR128::new(2, rate.get(), Mode::I | Mode::TRUE_PEAK));
        Self(meter.and_then(Result::ok))
    }

    pub fn add(&mut self, frames: &[[f32; 2]]) {
        self.0
            .take_if(|meter| meter.add_frames_f32(frames.as_flattened()).is_err());
    }
}

impl fmt::Display for Loudness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(meter) = &self.0 else {
            return f.write_str("the loudness is not measured below 8,000 frames a second");
        };
        let peak = (0..2)
            .filter_map(|side| meter.true_peak(side).ok())
            .fold(0.0, f64::max);
        let loudness = meter.loudness_global().unwrap_or(f64::NEG_INFINITY);
        write!(
            f,
            "loudness {loudness:.1} LUFS, true peak {:.1} dBTP",
            20.0 * peak.log10()
        )
    }
}
