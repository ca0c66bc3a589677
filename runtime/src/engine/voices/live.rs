//! What a voice has in place of a file when it plays an input or a generator.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::slots::SlotTable;
use crate::assets::media::{Format, InputRing, Region};
use crate::dsp::Fade;
use crate::effect::Setup;
use crate::engine::clips::{Factory, LiveSupply};
use crate::mixer::{End, Home, InputReader, LiveSource, Running, Slot, Source};
use crate::sys::lock::lock;
use crate::units::{Frames, Seconds};

pub(crate) enum Live {
    Input(Arc<InputRing>),
    Generator {
        factory: Arc<Factory>,
        home: Home,
        /// As it has been told them, or will be when it next enters the mix.
        params: BTreeMap<Arc<str>, f32>,
    },
}

/// Why a live voice has no more to play.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Finished,
    Failed,
}

impl Live {
    /// None if the game's generator cannot be made.
    pub fn new(supply: LiveSupply, setup: &Setup) -> Option<(Self, Format)> {
        Some(match supply {
            LiveSupply::Input(ring) => {
                let format = ring.format;
                (Self::Input(ring), format)
            }
            LiveSupply::Generator(factory) => {
                let (generator, format) = factory.make(setup)?;
                let live = Self::Generator {
                    factory,
                    home: Arc::new(Mutex::new(Some(generator))),
                    params: BTreeMap::new(),
                };
                (live, format)
            }
        })
    }

    /// Whether its generator is still with a voice in the mixer.
    pub fn is_away(&self) -> bool {
        matches!(self, Self::Generator { home, .. } if lock(home).is_none())
    }

    /// How soon a voice that is not mixed must be looked at again, since nothing will touch it.
    pub fn next_look(&self) -> Option<Seconds> {
        match self {
            Self::Input(ring) => ring.is_closed().then_some(Seconds(0.1)),
            Self::Generator { .. } => self.is_away().then_some(Fade::SHORTEST),
        }
    }

    /// Of a voice that is not in the mixer. It tells of a generator's fault.
    pub fn outcome(&self, now: Seconds) -> Option<Outcome> {
        match self {
            Self::Input(ring) => ring.is_spent(now).then_some(Outcome::Finished),
            Self::Generator { factory, home, .. } => {
                match lock(home).as_ref()?.end.as_ref()? {
                    End::Finished => return Some(Outcome::Finished),
                    End::NotFinite => factory.warn("gave a sample that is NaN or infinite"),
                    End::Panicked(panic) => factory.warn(format_args!("panicked: {panic}")),
                }
                Some(Outcome::Failed)
            }
        }
    }

    /// Tells a generator of a param's value, if that is new. It is in the mixer if it has a slot.
    pub fn set(&mut self, name: &str, value: f32, slot: Option<Slot>, slots: &mut SlotTable) {
        if let Self::Generator { params, .. } = self
            && params.get(name) != Some(&value)
        {
            let name: Arc<str> = name.into();
            params.insert(name.clone(), value);
            slot.inspect(|&slot| slots.set(slot, name, value));
        }
    }

    pub fn source(
        &self,
        (format, region): (Format, Region),
        played: Frames,
        now: Seconds,
    ) -> Option<Box<dyn Source>> {
        Some(match self {
            Self::Input(ring) => {
                let reader = InputReader::new(ring.clone(), ring.present(now));
                Box::new(LiveSource::new(reader, format, region, played))
            }
            Self::Generator { home, params, .. } => {
                let running =
                    Running::new(home, params.clone().into_iter().collect(), format.rate)?;
                Box::new(LiveSource::new(running, format, region, played))
            }
        })
    }
}
