//! The spectrum and the loudness of what leaves a bus, and the curve of its filters. On the editor's thread.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ebur128::{EbuR128, Mode};
use realfft::{RealFftPlanner, RealToComplex};
use serde::Serialize;

use crate::audio::Monitor;
use crate::dsp::BLOCK;
use crate::effect::stage::Stage;
use crate::effect::stage::filter::{Filter, HIGHPASS, LOWPASS};
use crate::effect::{KINDS, MIX, Setup, Supplies};
use crate::engine::insight::Channel;
use crate::mixer::{Meter, Tap};
use crate::spatial::Speakers;
use crate::tools::loudness;
use crate::units::Seconds;

/// Frames in one transform: its bins are 6 Hz apart at 48 kHz.
const WINDOW: usize = 8192;
/// Evenly spaced in octaves, from 20 Hz to 20 kHz.
const BANDS: usize = 241;
/// Decibels that stand for silence.
const FLOOR: f32 = -140.0;

#[derive(Debug, Serialize)]
pub struct Analysis {
    /// For each band, the level of the strongest tone in it, in dBFS.
    spectrum: Vec<f32>,
    /// For each band, the decibels that the bus's filters add.
    curve: Vec<f32>,
    /// In LUFS: over 0.4 s, over 3 s, and since it began to listen. None for silence.
    momentary: Option<f64>,
    short: Option<f64>,
    integrated: Option<f64>,
}

pub struct Analyser {
    meter: Arc<Meter>,
    setup: Setup,
    cursor: usize,
    /// The mixer's clock at the last `listen`.
    as_of: Seconds,
    /// The last frames of each channel.
    recent: Vec<VecDeque<f32>>,
    loudness: Option<EbuR128>,
    transform: Arc<dyn RealToComplex<f32>>,
    /// With the values that it is for.
    curve: (String, Vec<f32>),
}

impl Analyser {
    /// None if there is no such bus.
    pub fn new(monitor: &Monitor, bus: &str) -> Option<Self> {
        let (meter, setup) = monitor.engine(|engine| engine.meter(bus))??;
        let tap = meter.tap.get_or_init(|| Tap::new(setup.channels()));
        tap.readers.fetch_add(1, Relaxed);
        // A histogram keeps the memory flat, however long it listens.
        let modes = Mode::I | Mode::S | Mode::HISTOGRAM;
        Some(Self {
            cursor: tap.cursor(),
            as_of: monitor.now(),
            recent: vec![VecDeque::from(vec![0.0; WINDOW]); tap.channels()],
            loudness: loudness::meter(setup.rate, tap.channels(), modes),
            transform: RealFftPlanner::new().plan_fft_forward(WINDOW),
            curve: Default::default(),
            meter,
            setup,
        })
    }

    /// Whether it still listens to this bus, which a reload or another device may give a new node.
    pub fn is_on(&self, monitor: &Monitor, bus: &str) -> bool {
        let meter = monitor.engine(|engine| engine.meter(bus)).flatten();
        meter.is_some_and(|(meter, _)| Arc::ptr_eq(&meter, &self.meter))
    }

    /// Takes in what has sounded since the last call. That should be less than half a second ago.
    pub fn listen(&mut self, monitor: &Monitor) {
        let (now, width) = (monitor.now(), self.recent.len());
        let elapsed = (now - std::mem::replace(&mut self.as_of, now)).min(Seconds(3.0));
        let tap = self.meter.tap.get();
        let mut samples = tap.map_or(Vec::new(), |tap| tap.read(&mut self.cursor));
        // A bus that sleeps writes nothing.
        if !self.meter.is_awake() {
            let frames = elapsed.max(Seconds::ZERO).frames(self.setup.rate) as usize;
            samples.resize(samples.len().max(frames * width), 0.0);
        }
        (self.loudness).take_if(|meter| meter.add_frames_f32(&samples).is_err());
        for (side, recent) in self.recent.iter_mut().enumerate() {
            recent.extend(samples.iter().skip(side).step_by(width));
            recent.drain(..recent.len() - WINDOW);
        }
    }

    /// `channel` is that of its bus.
    pub fn analyse(&mut self, channel: &Channel) -> Analysis {
        let values = channel
            .effects
            .iter()
            .map(|slot| (&slot.r#type, &slot.values));
        let values = (
            Vec::from_iter(values),
            channel.lowpass_hz,
            channel.highpass_hz,
        );
        let values = format!("{values:?}");
        if self.curve.0 != values {
            let gains = self.magnitudes(impulse_response(channel, &self.setup));
            let curve = (0..BANDS).map(|band| decibels(between(&gains, self.bin(band as f32))));
            self.curve = (values, curve.collect());
        }
        let read = |read: fn(&EbuR128) -> Result<f64, ebur128::Error>| {
            let level = read(self.loudness.as_ref()?).ok()?;
            (level > -100.0).then_some(level)
        };
        Analysis {
            spectrum: self.spectrum(),
            curve: self.curve.1.clone(),
            momentary: read(EbuR128::loudness_momentary),
            short: read(EbuR128::loudness_shortterm),
            integrated: read(EbuR128::loudness_global),
        }
    }

    fn spectrum(&self) -> Vec<f32> {
        // Hann's window, scaled so that a sine reads as its amplitude.
        let window = |at: usize| {
            (std::f32::consts::PI * at as f32 / WINDOW as f32)
                .sin()
                .powi(2)
        };
        let mut bins = vec![0.0_f32; WINDOW / 2 + 1];
        for recent in &self.recent {
            let shaped = recent.iter().enumerate();
            let shaped = shaped.map(|(at, sample)| sample * window(at) * 4.0 / WINDOW as f32);
            for (bin, own) in bins.iter_mut().zip(self.magnitudes(shaped.collect())) {
                *bin = bin.max(own);
            }
        }
        let level = |band: usize| {
            let [low, middle, high] = [-0.5, 0.0, 0.5].map(|step| self.bin(band as f32 + step));
            let inside = bins
                .iter()
                .take(high.ceil() as usize)
                .skip(low.ceil() as usize);
            decibels(inside.copied().fold(between(&bins, middle), f32::max))
        };
        (0..BANDS).map(level).collect()
    }

    fn bin(&self, band: f32) -> f32 {
        let hertz = 20.0 * 1000_f32.powf(band / (BANDS - 1) as f32);
        hertz * WINDOW as f32 / self.setup.rate() as f32
    }

    fn magnitudes(&self, mut samples: Vec<f32>) -> Vec<f32> {
        let mut bins = self.transform.make_output_vec();
        let _ = self.transform.process(&mut samples, &mut bins);
        bins.iter().map(|bin| bin.norm()).collect()
    }
}

impl Drop for Analyser {
    fn drop(&mut self) {
        (self.meter.tap.get()).inspect(|tap| _ = tap.readers.fetch_sub(1, Relaxed));
    }
}

/// Silent past the last bin.
fn between(bins: &[f32], at: f32) -> f32 {
    let bin = |at: usize| bins.get(at).copied().unwrap_or(0.0);
    bin(at as usize) * (1.0 - at.fract()) + bin(at as usize + 1) * at.fract()
}

/// To a tenth, which keeps the answer short.
fn decibels(gain: f32) -> f32 {
    ((200.0 * gain.log10()).round() / 10.0).max(FLOOR)
}

/// Through copies of the very filters that the mixer runs, so that the curve cannot differ from the sound.
fn impulse_response(channel: &Channel, setup: &Setup) -> Vec<f32> {
    let setup = Setup {
        speakers: Speakers::within(2),
        ..*setup
    };
    let mut response = vec![0.0; WINDOW];
    response[0] = 1.0;
    let mut run = |mix: f32, process: &mut dyn FnMut(&mut [&mut [f32]])| {
        for dry in response.chunks_mut(BLOCK) {
            let mut wet = dry.to_vec();
            process(&mut [&mut wet, &mut [0.0; BLOCK]]);
            (dry.iter_mut().zip(wet)).for_each(|(dry, wet)| *dry += (wet - *dry) * mix);
        }
    };
    for slot in &channel.effects {
        let mut filters = KINDS.iter().filter(|kind| kind.is_filter());
        let Some(kind) = filters.find(|kind| kind.name == slot.r#type) else {
            continue;
        };
        let mut unit = (kind.make)(&setup, &Supplies::default());
        let value = |key: &str| slot.values.get(key).copied();
        for number in kind.numbers {
            unit.set(number.name, value(number.name).unwrap_or(number.default));
        }
        unit.settle();
        run(value(MIX.name).unwrap_or(1.0), &mut |wet| unit.process(wet));
    }
    let mut stage = Filter::new(&setup);
    stage.set(LOWPASS, channel.lowpass_hz);
    stage.set(HIGHPASS, channel.highpass_hz);
    stage.settle();
    run(1.0, &mut |wet| stage.process(wet, 0));
    response
}
