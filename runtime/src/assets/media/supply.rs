//! Sound that the game supplies, for the rules that play `game:NAME`. Made on a game thread.

use std::path::Path;
use std::sync::Arc;

use tagtone_registry::hash;

use super::decode::planes_of;
use super::{Clip, Depth, InputRing};
use crate::assets::files::{File, FileId};
use crate::fire::event::EmitterId;
use crate::units::Rate;

const MOST_CHANNELS: usize = 8;

#[derive(Clone)]
pub(crate) enum Supply {
    Clip(Arc<Clip>),
    /// It has the name's ID, so the cache knows both as one.
    File(Arc<File>),
    /// For the sounds of one emitter, or for all.
    Input(Option<EmitterId>, Arc<InputRing>),
}

impl Supply {
    pub fn id(name: &str) -> FileId {
        FileId(hash::chain(hash::text("game:"), hash::text(name)))
    }

    pub fn file(name: &str, path: &Path) -> Self {
        Self::File(Arc::new(File::lone(Self::id(name), path)))
    }

    /// An error says what is wrong with the rate or the channels.
    pub fn checked_rate(rate: u32, channels: usize) -> Result<Rate, String> {
        let (lowest, highest) = (Rate::RANGE.start(), Rate::RANGE.end());
        let refuse = || format!("its rate is {rate}, and must be from {lowest} to {highest}");
        let rate = Rate::new(rate).ok_or_else(refuse)?;
        if !(1..=MOST_CHANNELS).contains(&channels) {
            return Err(format!(
                "it has {channels} channels, and must have 1 to {MOST_CHANNELS}"
            ));
        }
        Ok(rate)
    }

    /// `samples` are interleaved. An error says what is wrong with them.
    pub fn clip(rate: u32, channels: usize, samples: &[f32]) -> Result<Self, String> {
        let rate = Self::checked_rate(rate, channels)?;
        if samples.is_empty() {
            return Err("it has no samples".into());
        } else if !samples.len().is_multiple_of(channels) {
            let count = samples.len();
            return Err(format!(
                "its {count} samples are no whole frames of {channels} channels"
            ));
        } else if (size_of_val(samples) / channels * channels.min(2)) as u64 > Clip::room() {
            return Err("it would pass the limit on the memory of clips".into());
        }
        let planes = planes_of(samples, channels);
        Ok(Self::Clip(Arc::new(Clip::new(rate, planes, Depth::Float))))
    }
}

/// What each of so many channels gives to the left and to the right. Mono gives to the left alone.
pub(crate) fn downmix_weights(channels: usize) -> Vec<[f32; 2]> {
    let of = |channel| {
        let frame = Vec::from_iter((0..channels).map(|at| f32::from(at == channel)));
        planes_of(&frame, channels).map(|plane| plane.first().copied().unwrap_or(0.0))
    };
    (0..channels).map(of).collect()
}
