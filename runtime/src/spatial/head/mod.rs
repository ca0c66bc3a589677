//! Headphones. Voices are mixed into a third-order ambisonic field, and a head's filters turn that into
//! what each ear gets. So a voice costs gains alone.

#[cfg(feature = "sofa")]
mod design;
mod harmonics;
#[cfg(feature = "sofa")]
mod sofa;
#[cfg(all(test, feature = "sofa"))]
mod tests;

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use harmonics::{HARMONICS, harmonics};

use crate::dsp::resample;
use crate::sys::slices;
use crate::units::Rate;
use crate::units::vector::Vector;

/// A field's channels: the harmonics, and one for what is heard from no direction.
pub(crate) const FIELD: usize = HARMONICS + 1;
/// Of a head's filters: their rate, their length, and the frames by which they delay a sound.
const RATE: f64 = 48_000.0;
const TAPS: usize = 96;
const DELAY: usize = 44;
/// What 1 is, in the 16 bits of a stored tap.
const UNIT: f32 = 16_384.0;

/// A gain, and then a [`Direction`](super::Direction)'s `towards`.
pub(crate) type Aim = [f32; 4];

/// The gain of each of a field's channels.
#[inline]
pub(crate) fn weights([gain, x, y, z]: Aim) -> [f32; FIELD] {
    let length = Vector([x, y, z]).length().max(1e-9);
    let (focus, mut weights) = (length.min(1.0), [0.0; FIELD]);
    let harmonics = harmonics([x, y, z].map(|part| part / length));
    (weights.iter_mut().zip(harmonics))
        .for_each(|(weight, harmonic)| *weight = gain * focus * harmonic);
    weights[HARMONICS] = gain * (1.0 - focus);
    weights
}

/// For each ear, a filter for each harmonic.
pub(crate) struct Head([[[f32; TAPS]; HARMONICS]; 2]);

impl Head {
    /// From the MIT Media Lab's measurements of a KEMAR, by Bill Gardner and Keith Martin (1994).
    /// `scripts/derive-hrtf` makes the file.
    pub fn built_in() -> Option<Arc<Self>> {
        let bytes = cfg!(feature = "hrtf").then(|| include_bytes!("kemar.bin"))?;
        let mut head = Self([[[0.0; _]; _]; _]);
        let taps = head.0.as_flattened_mut().as_flattened_mut().iter_mut();
        (taps.zip(bytes.as_chunks().0))
            .for_each(|(tap, &bytes)| *tap = f32::from(i16::from_le_bytes(bytes)) / UNIT);
        Some(Arc::new(head))
    }

    /// An error is the rest of a sentence that starts with the file's name.
    #[cfg(feature = "sofa")]
    pub fn from_sofa(bytes: &[u8]) -> Result<Arc<Self>, String> {
        let head = crate::sys::contain::contain(|| sofa::read(bytes));
        head.unwrap_or_else(|_| Err("is damaged".into()))
            .map(Arc::new)
    }

    /// For each ear, a filter for each of a field's channels.
    pub fn filters(&self, rate: Rate) -> [[Vec<f32>; FIELD]; 2] {
        let plain = std::array::from_fn(|tap| FRAC_1_SQRT_2 * f32::from(tap == DELAY));
        let ratio = rate.per_second() / RATE;
        self.0.each_ref().map(|filters| {
            std::array::from_fn(|channel| {
                let mut taps =
                    slices::finish(resample(filters.get(channel).unwrap_or(&plain), ratio));
                taps.truncate((TAPS as f64 * ratio).ceil() as usize);
                taps
            })
        })
    }
}
