//! Runs an effect of the game's, and keeps its faults from the mix.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::{Effect, Unit};
use crate::dsp::{MAX_CHANNELS, peak};
use crate::sys::contain::{Panic, abandon, contain};

/// How it failed. That is set when it is dropped, which is on the engine's thread.
pub(crate) type Verdict = Arc<OnceLock<String>>;

pub(crate) struct Guarded {
    /// Some until it is dropped.
    effect: Option<Box<dyn Effect>>,
    /// With none inside, it gave a sample that is not finite.
    fault: Option<Option<Panic>>,
    tail: f32,
    verdict: Verdict,
}

impl Guarded {
    pub fn new(effect: Box<dyn Effect>, verdict: Verdict) -> Self {
        Self {
            effect: Some(effect),
            fault: None,
            tail: 0.0,
            verdict,
        }
    }

    fn call(&mut self, body: impl FnOnce(&mut dyn Effect)) {
        let Some(effect) = self.effect.as_mut().filter(|_| self.fault.is_none()) else {
            return;
        };
        let tail = contain(|| {
            body(&mut **effect);
            effect.tail()
        });
        match tail {
            Ok(tail) => self.tail = if tail > 0.0 { tail.min(600.0) } else { 0.0 },
            Err(panic) => {
                abandon(&mut self.effect);
                self.fault = Some(Some(panic));
            }
        }
    }
}

impl Effect for Guarded {
    fn set(&mut self, key: &str, value: f32) {
        self.call(|effect| effect.set(key, value));
    }

    fn tail(&self) -> f32 {
        self.tail
    }

    fn process(&mut self, channels: &mut [&mut [f32]]) {
        // The game may swap or shorten the slices that it is given.
        let mut lent: SmallVec<[_; MAX_CHANNELS]> =
            channels.iter_mut().map(|channel| &mut **channel).collect();
        self.call(|effect| effect.process(&mut lent));
        drop(lent);
        if !channels.iter().all(|channel| peak(channel).is_finite()) {
            self.fault.get_or_insert(None);
        }
    }
}

impl Unit for Guarded {
    fn has_failed(&self) -> bool {
        self.fault.is_some()
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        if let Some(fault) = self.fault.take() {
            let not_finite = || "gave a sample that is not finite".into();
            let _ = (self.verdict)
                .set(fault.map_or_else(not_finite, |panic| format!("panicked: {panic}")));
        }
        let _ = contain(|| drop(self.effect.take()));
    }
}
