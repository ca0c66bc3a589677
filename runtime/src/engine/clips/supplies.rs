//! What the game has supplied for the rules that play `game:NAME`.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::generators::Factory;
use crate::assets::media::{InputRing, Supply};
use crate::diagnostic::did_you_mean;
use crate::fire::event::EmitterId;
use crate::sys::log;
use crate::units::Seconds;

/// What is made as it plays, and so is not in the cache.
pub(crate) enum LiveSupply {
    Input(Arc<InputRing>),
    Generator(Arc<Factory>),
}

#[derive(Default)]
pub(crate) struct Supplies {
    /// Clips and files.
    by_name: HashMap<Arc<str>, Supply>,
    /// By their emitters, if they have one. A name stays once it is known.
    inputs: HashMap<Arc<str>, BTreeMap<Option<EmitterId>, Arc<InputRing>>>,
    /// For the names that have nothing else.
    generators: HashMap<Arc<str>, Arc<Factory>>,
    /// The names that were refused or missed. Each is told once.
    told: HashSet<Arc<str>>,
}

impl Supplies {
    pub fn new(generators: Vec<Arc<Factory>>) -> Self {
        let named = |factory: Arc<Factory>| (factory.name.clone(), factory);
        Self {
            generators: generators.into_iter().map(named).collect(),
            ..Self::default()
        }
    }

    /// Returns whether the name has another clip or file now, or none. If the supply is refused, the
    /// name keeps what it had.
    pub(super) fn set(&mut self, name: Arc<str>, supply: Result<Supply, String>) -> bool {
        match supply {
            Ok(Supply::Input(on, ring)) => {
                let had_other = on.is_none() && self.by_name.remove(&name).is_some();
                let replaced = self.inputs.entry(name).or_default().insert(on, ring);
                replaced.inspect(|ring| ring.close());
                had_other
            }
            Ok(supply) => {
                let inputs = self.inputs.get_mut(&name);
                (inputs.and_then(|inputs| inputs.remove(&None))).inspect(|ring| ring.close());
                self.by_name.insert(name, supply);
                true
            }
            Err(cause) => {
                if self.told.insert(name.clone()) {
                    log::warn(format_args!("the game's `{name}` is ignored: {cause}"));
                }
                false
            }
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Supply> {
        self.by_name.get(name)
    }

    /// What a sound on this emitter plays, if that is no clip or file.
    pub fn live(&self, name: &str, on: Option<EmitterId>, now: Seconds) -> Option<LiveSupply> {
        let input = |on| (self.inputs.get(name)?.get(&on)).filter(|ring| !ring.is_spent(now));
        match input(on).or_else(|| input(None)) {
            Some(ring) => Some(LiveSupply::Input(ring.clone())),
            None if self.by_name.contains_key(name) => None,
            None => (self.generators.get(name).cloned()).map(LiveSupply::Generator),
        }
    }

    pub fn has_generators(&self) -> bool {
        !self.generators.is_empty()
    }

    /// Frees the inputs that the game has dropped, and that have nothing left.
    pub fn drop_spent(&mut self, now: Seconds) {
        (self.inputs.values_mut()).for_each(|inputs| inputs.retain(|_, ring| !ring.is_spent(now)));
    }

    pub fn forget_emitter(&mut self, emitter: EmitterId) {
        let inputs = self.inputs.values_mut();
        (inputs.filter_map(|inputs| inputs.remove(&Some(emitter)))).for_each(|ring| ring.close());
    }

    /// A sound needs it. Inputs come and go, so one that was ever there is not missed.
    pub(super) fn miss(&mut self, name: &Arc<str>) {
        if !self.inputs.contains_key(name) && self.told.insert(name.clone()) {
            let known =
                (self.by_name.keys().chain(self.inputs.keys())).chain(self.generators.keys());
            let mut known = Vec::from_iter(known.map(|known| &**known));
            known.sort_unstable();
            let mend = did_you_mean(name, known).unwrap_or("it is silent until then".into());
            log::warn(format_args!(
                "the game has not supplied `game:{name}`: {mend}"
            ));
        }
    }
}
