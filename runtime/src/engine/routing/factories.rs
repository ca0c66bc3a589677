//! The game's ways to make an effect, each for a `game:NAME`.

use std::fmt;
use std::sync::{Arc, Mutex};

use foldhash::HashSet;

use crate::diagnostic::did_you_mean;
use crate::effect::{Effect, Guarded, Setup, Verdict};
use crate::sys::contain::contain;
use crate::sys::lock::lock;
use crate::sys::log;

type Make = dyn FnMut(&Setup) -> Box<dyn Effect> + Send;

pub(crate) struct EffectFactory {
    name: Arc<str>,
    make: Mutex<Box<Make>>,
}

impl EffectFactory {
    pub fn new<E: Effect>(name: &str, mut make: impl FnMut(&Setup) -> E + Send + 'static) -> Self {
        Self {
            name: name.into(),
            make: Mutex::new(Box::new(move |setup| Box::new(make(setup)))),
        }
    }
}

impl fmt::Debug for EffectFactory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

#[derive(Default)]
pub(super) struct Factories {
    all: Vec<Arc<EffectFactory>>,
    /// Of the effects that are alive.
    verdicts: Vec<(Arc<str>, Verdict)>,
    warned: HashSet<Arc<str>>,
}

impl Factories {
    pub fn new(all: Vec<Arc<EffectFactory>>) -> Self {
        Self {
            all,
            ..Self::default()
        }
    }

    /// None, with a warning, if that goes wrong.
    pub fn make(&mut self, name: &Arc<str>, setup: &Setup) -> Option<Guarded> {
        let Some(factory) = self.all.iter().rfind(|factory| factory.name == *name) else {
            let mend = did_you_mean(name, self.all.iter().map(|factory| &*factory.name));
            let mend = mend.unwrap_or_else(|| "the game supplies it with `Builder::effect`".into());
            self.warn(
                name,
                format_args!("is not supplied, so the sound passes it by: {mend}"),
            );
            return None;
        };
        // Outside, since a trap in wasm would leave it locked.
        let mut make = lock(&factory.make);
        let effect = contain(|| make(setup));
        drop(make);
        let effect = effect.map_err(|panic| {
            self.warn(
                name,
                format_args!("is taken out, because it panicked as it was made: {panic}"),
            )
        });
        let verdict = Verdict::default();
        self.verdicts.push((name.clone(), verdict.clone()));
        Some(Guarded::new(effect.ok()?, verdict))
    }

    /// Warns of those that have failed and have come back.
    pub fn hear_verdicts(&mut self) {
        let gone = self
            .verdicts
            .extract_if(.., |(_, verdict)| Arc::strong_count(verdict) == 1);
        for (name, verdict) in Vec::from_iter(gone) {
            verdict.get().inspect(|cause| {
                self.warn(&name, format_args!("is taken out, because it {cause}"))
            });
        }
    }

    fn warn(&mut self, name: &Arc<str>, what: fmt::Arguments) {
        if self.warned.insert(name.clone()) {
            log::warn(format_args!("the game's effect `{name}` {what}"));
        }
    }
}
