//! Makes test signals, and measures rendered ones.

use std::f64::consts::TAU;
use std::path::Path;

/// The rate at which the tests render.
pub const RATE: u32 = 48_000;

/// The frames in so many seconds, at [`RATE`].
pub fn frames(seconds: f64) -> usize {
    (seconds * f64::from(RATE)).round() as usize
}

/// A sine that starts at zero.
pub fn sine(hertz: f64, amplitude: f64, seconds: f64, rate: u32) -> Vec<f32> {
    let count = (seconds * f64::from(rate)).round() as usize;
    (0..count)
        .map(|at| (amplitude * (TAU * hertz * at as f64 / f64::from(rate)).sin()) as f32)
        .collect()
}

/// Writes channels of equal length as a WAV of floats.
pub fn write_wav(path: impl AsRef<Path>, rate: u32, channels: &[&[f32]]) {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    let spec = hound::WavSpec {
        channels: channels.len() as u16,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    for at in 0..channels[0].len() {
        channels
            .iter()
            .for_each(|channel| writer.write_sample(channel[at]).unwrap());
    }
    writer.finalize().unwrap();
}

/// Each channel by itself.
pub fn deinterleave(samples: &[f32], channels: usize) -> Vec<Vec<f32>> {
    let channel = |first| {
        samples
            .iter()
            .skip(first)
            .step_by(channels)
            .copied()
            .collect()
    };
    (0..channels).map(channel).collect()
}

/// The channels of a WAV file of floats.
pub fn read_wav(path: impl AsRef<Path>) -> Vec<Vec<f32>> {
    let mut reader = hound::WavReader::open(path).unwrap();
    let samples = Vec::from_iter(reader.samples().map(Result::unwrap));
    deinterleave(&samples, reader.spec().channels.into())
}

/// Rendered or recorded sound.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stereo {
    /// The left channel.
    pub left: Vec<f32>,
    /// The right channel.
    pub right: Vec<f32>,
}

impl Stereo {
    /// From left, right, left, right.
    pub fn from_interleaved(samples: &[f32]) -> Self {
        let (left, right) = samples
            .chunks_exact(2)
            .map(|frame| (frame[0], frame[1]))
            .unzip();
        Self { left, right }
    }

    /// Reads a stereo WAV of floats.
    pub fn read(path: impl AsRef<Path>) -> Self {
        let reader = hound::WavReader::open(path).unwrap();
        assert_eq!(reader.spec().channels, 2);
        Self::from_interleaved(
            &reader
                .into_samples()
                .collect::<Result<Vec<f32>, _>>()
                .unwrap(),
        )
    }

    /// Adds `more` at the end.
    pub fn append(&mut self, more: Self) {
        self.left.extend(more.left);
        self.right.extend(more.right);
    }

    /// The part between two times, at [`RATE`].
    pub fn between(&self, from: f64, to: f64) -> Self {
        let part = |side: &[f32]| side[frames(from)..frames(to)].to_vec();
        Self {
            left: part(&self.left),
            right: part(&self.right),
        }
    }

    /// The amplitude of a tone over both sides: that of the file, for a positioned sound at full volume.
    pub fn amplitude(&self, hertz: f64) -> f64 {
        amplitude(&self.left, hertz).hypot(amplitude(&self.right, hertz))
    }

    /// Whether every sample is exactly zero.
    pub fn is_silent(&self) -> bool {
        self.left
            .iter()
            .chain(&self.right)
            .all(|&sample| sample == 0.0)
    }
}

/// A ratio of amplitudes in decibels.
pub fn db(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

/// The largest magnitude.
pub fn peak(samples: &[f32]) -> f64 {
    samples
        .iter()
        .fold(0.0, |peak, &sample| f64::from(sample).abs().max(peak))
}

/// The root of the mean square.
pub fn rms(samples: &[f32]) -> f64 {
    (samples
        .iter()
        .map(|&sample| f64::from(sample).powi(2))
        .sum::<f64>()
        / samples.len() as f64)
        .sqrt()
}

/// The index of the first sample that is not zero.
pub fn onset(samples: &[f32]) -> Option<usize> {
    samples.iter().position(|&sample| sample != 0.0)
}

/// The amplitudes of the cosine and the sine at one frequency, under a Hann window, at [`RATE`].
fn phasor(samples: &[f32], hertz: f64) -> (f64, f64) {
    let count = samples.len() as f64;
    samples
        .iter()
        .enumerate()
        .fold((0.0, 0.0), |(cosine, sine), (at, &sample)| {
            let weighted =
                f64::from(sample) * (1.0 - (TAU * at as f64 / count).cos()) * 2.0 / count;
            let (sin, cos) = (TAU * hertz * at as f64 / f64::from(RATE)).sin_cos();
            (cosine + weighted * cos, sine + weighted * sin)
        })
}

/// The amplitude of the tone at one frequency, at [`RATE`].
pub fn amplitude(samples: &[f32], hertz: f64) -> f64 {
    let (cosine, sine) = phasor(samples, hertz);
    cosine.hypot(sine)
}

/// Decibels from a steady tone down to all else, at [`RATE`].
pub fn signal_to_noise(samples: &[f32], hertz: f64) -> f64 {
    let (cosine, sine) = phasor(samples, hertz);
    let rest = samples.iter().enumerate().map(|(at, &sample)| {
        let (sin, cos) = (TAU * hertz * at as f64 / f64::from(RATE)).sin_cos();
        (f64::from(sample) - cosine * cos - sine * sin) as f32
    });
    db(rms(samples) / rms(&rest.collect::<Vec<_>>()))
}

/// The frequency of a lone tone, from its rising zero crossings, at [`RATE`].
pub fn frequency(samples: &[f32]) -> f64 {
    let rising = samples
        .windows(2)
        .enumerate()
        .filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f64> = rising
        .map(|(at, pair)| at as f64 + f64::from(pair[0] / (pair[0] - pair[1])))
        .collect();
    (times.len() - 1) as f64 * f64::from(RATE) / (times[times.len() - 1] - times[0])
}

/// The largest second difference. A step of height h shows as h, while a sine of amplitude a shows
/// only as a·(2πf/rate)².
pub fn roughness(samples: &[f32]) -> f64 {
    peak(
        &samples
            .windows(3)
            .map(|three| three[0] - 2.0 * three[1] + three[2])
            .collect::<Vec<_>>(),
    )
}

/// Asserts that a level is within `tolerance` decibels of the expected amplitude.
#[track_caller]
pub fn assert_level(found: f64, expected: f64, tolerance: f64) {
    let off = db(found / expected);
    assert!(
        off.abs() <= tolerance,
        "{found} is {off:+.2} dB from {expected}"
    );
}
