//! The loudness and the true peak of a render, by EBU R 128.

use std::fmt;

use ebur128::{Channel, EbuR128, Mode};

use crate::units::Rate;

pub(super) struct Loudness(Option<EbuR128>);

/// None at a rate that cannot be measured.
pub(super) fn meter(rate: Rate, channels: usize, modes: Mode) -> Option<EbuR128> {
    // The weighting has a shelf at 1.7 kHz.
    let meter = (rate.get() >= 8_000).then(|| EbuR128::new(channels as u32, rate.get(), modes));
    let mut meter = meter?.ok()?;
    // Its own map ends at 5.1. As in ffmpeg, the sides count as the back pair does.
    if channels == 8 {
        let _ = meter.set_channel(6, Channel::LeftSurround);
        let _ = meter.set_channel(7, Channel::RightSurround);
    }
    Some(meter)
}

impl Loudness {
    pub fn new(rate: Rate, channels: usize) -> Self {
        Self(meter(rate, channels, Mode::I | Mode::TRUE_PEAK))
    }

    pub fn add(&mut self, frames: &[f32]) {
        self.0
            .take_if(|meter| meter.add_frames_f32(frames).is_err());
    }
}

impl fmt::Display for Loudness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(meter) = &self.0 else {
            return f.write_str("the loudness is not measured below 8,000 frames a second");
        };
        let peak = (0..meter.channels())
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
