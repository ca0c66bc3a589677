//! Runs a generator of the game's for one voice, and keeps its faults from the mix.

use std::sync::{Arc, Mutex};

use super::live::Producer;
use crate::dsp::{Fade, LOUDEST_SAMPLE};
use crate::sys::contain::{Panic, abandon, contain};
use crate::sys::lock::lock;
use crate::units::Rate;

/// Sound that the game works out as it plays, for the rules that play `game:NAME`; see
/// [`Builder::generator`](crate::Builder::generator). Each voice has its own.
///
/// It runs on the audio thread, so it should not allocate, lock or wait. One that panics, or gives a
/// sample that is not finite, is taken out, with one warning.
///
/// ```
/// struct Motor { phase: f32, step: f32, rate: f32 }
///
/// impl tagtone::Generator for Motor {
///     fn set(&mut self, param: &str, value: f32) {
///         if param == "rpm" {
///             self.step = value / 60.0 / self.rate;
///         }
///     }
///
///     fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
///         for sample in channels[0].iter_mut() {
///             self.phase = (self.phase + self.step).fract();
///             *sample = 0.2 * (std::f32::consts::TAU * self.phase).sin();
///         }
///         channels[0].len()
///     }
/// }
///
/// let builder = tagtone::Audio::builder()
///     .generator("motor", |setup| Motor { phase: 0.0, step: 0.0, rate: setup.rate() as f32 });
/// ```
pub trait Generator: Send + 'static {
    /// 1 or 2. It is asked once.
    fn channels(&self) -> usize {
        1
    }

    /// Takes each of the sound's params before the first [`fill`](Self::fill), and again when it changes:
    /// its event's, its emitter's, the game's, and those that the catalog declares.
    fn set(&mut self, _param: &str, _value: f32) {}

    /// Writes the next frames over the silence in `channels`, and returns how many. Fewer than they
    /// hold end the sound.
    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize;
}

/// Why a generator makes no more.
pub(crate) enum End {
    Finished,
    NotFinite,
    Panicked(Panic),
}

/// Where a generator waits while its voice is not mixed. The audio thread never looks here.
pub(crate) type Home = Arc<Mutex<Option<Resting>>>;

pub(crate) struct Resting {
    /// Some until it is dropped.
    generator: Option<Box<dyn Generator>>,
    pub end: Option<End>,
}

impl Resting {
    pub fn new(generator: Box<dyn Generator>) -> Self {
        Self {
            generator: Some(generator),
            end: None,
        }
    }

    fn call<T>(&mut self, body: impl FnOnce(&mut dyn Generator) -> T) -> Option<T> {
        let generator = self.generator.as_mut().filter(|_| self.end.is_none())?;
        let result =
            contain(|| body(&mut **generator)).inspect_err(|_| abandon(&mut self.generator));
        (result.map_err(|panic| self.end = Some(End::Panicked(panic)))).ok()
    }
}

impl Drop for Resting {
    fn drop(&mut self) {
        let _ = contain(|| drop(self.generator.take()));
    }
}

pub(crate) struct Running {
    /// Some until it is dropped.
    state: Option<Resting>,
    home: Home,
    /// What it is told first, and whether it has been.
    params: (Vec<(Arc<str>, f32)>, bool),
    /// After a fault its last frame dies away, since a cut would click.
    last: [f32; 2],
    /// The frames that this takes, and those of them that are left.
    decay: [usize; 2],
}

impl Running {
    /// None if the generator is still with a voice that is leaving the mix.
    pub fn new(home: &Home, params: Vec<(Arc<str>, f32)>, rate: Rate) -> Option<Self> {
        Some(Self {
            state: Some(lock(home).take()?),
            home: home.clone(),
            params: (params, false),
            last: [0.0; 2],
            decay: [Fade::SHORTEST.frames(rate) as usize; 2],
        })
    }

    fn ready(&mut self) -> Option<&mut Resting> {
        let state = self.state.as_mut()?;
        if !std::mem::replace(&mut self.params.1, true) {
            for (name, value) in &self.params.0 {
                state.call(|generator| generator.set(name, *value));
            }
        }
        Some(state)
    }

    fn fill(&mut self, channels: &mut [&mut [f32]]) -> Option<usize> {
        let (state, asked) = (self.ready()?, channels[0].len());
        // The game may swap or shorten the slices that it is given.
        let (count, mut lent): (_, [&mut [f32]; 2]) = (channels.len(), Default::default());
        for (lent, channel) in lent.iter_mut().zip(&mut *channels) {
            channel.fill(0.0);
            *lent = channel;
        }
        let made = state.call(|generator| generator.fill(&mut lent[..count]))?;
        let made = made.min(asked);
        let mut samples = channels.iter().flat_map(|channel| &channel[..made]);
        if !samples.all(|sample| sample.is_finite()) {
            state.end = Some(End::NotFinite);
            return None;
        }
        state.end = (made < asked).then_some(End::Finished);
        for (channel, last) in channels.iter_mut().zip(&mut self.last) {
            for sample in &mut channel[..made] {
                *sample = sample.clamp(-LOUDEST_SAMPLE, LOUDEST_SAMPLE);
                *last = *sample;
            }
        }
        Some(made)
    }

    fn die_away(&mut self, channels: &mut [&mut [f32]]) -> usize {
        let [length, left] = self.decay;
        let count = left.min(channels[0].len());
        for (channel, last) in channels.iter_mut().zip(self.last) {
            for (at, sample) in channel[..count].iter_mut().enumerate() {
                *sample = last * (left - at) as f32 / length as f32;
            }
        }
        self.decay[1] -= count;
        count
    }
}

impl Producer for Running {
    fn produce(&mut self, channels: &mut [&mut [f32]]) -> usize {
        self.fill(channels)
            .unwrap_or_else(|| self.die_away(channels))
    }

    fn set(&mut self, param: &str, value: f32) {
        if let Some(state) = self.ready() {
            state.call(|generator| generator.set(param, value));
        }
    }
}

impl Drop for Running {
    /// On the engine's thread, as for every source.
    fn drop(&mut self) {
        *lock(&self.home) = self.state.take();
    }
}
