//! The engine's picture of one bus's chain of effects.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::dials::Dials;
use super::factories::Factories;
use super::responses::{Entry, Responses};
use crate::catalog::EffectSettings;
use crate::catalog::tables::effect::EffectType;
use crate::dsp::Buffer;
use crate::effect::{Setup, Supplies, TEMPO, Unit};
use crate::limits;
use crate::mixer::{ChainEdit, Change, Insert, InsertState, NodeId};

/// What effects are made with.
pub(super) struct Workshop {
    pub setup: Setup,
    pub dials: Dials,
    pub responses: Responses,
    pub factories: Factories,
}

/// An effect keeps its state for as long as these would be the same.
struct Mounted {
    id: u32,
    name: Arc<str>,
    r#type: EffectType,
    keys: Arc<[Arc<str>]>,
    sidechain: Option<NodeId>,
    supplies: Supplies,
    /// What the mixer was told last, for each key.
    values: Vec<f32>,
    #[cfg(feature = "tools")]
    state: std::sync::Weak<InsertState>,
}

#[derive(Default)]
pub(super) struct Rack {
    mounted: Vec<Mounted>,
    /// Of the inserts that the mixer may keep through the next edit.
    states: Vec<Arc<InsertState>>,
    last_id: u32,
}

impl Rack {
    /// Each of the `wanted` comes with the node of its sidechain. None if nothing has changed.
    pub fn follow<'a>(
        &mut self,
        wanted: impl Iterator<Item = (&'a EffectSettings, Option<NodeId>)>,
        workshop: &mut Workshop,
    ) -> Option<ChainEdit> {
        let (mut before, mut inserts) = (std::mem::take(&mut self.mounted), Vec::new());
        let old_order = Vec::from_iter(before.iter().map(|mounted| mounted.id));
        self.states.retain(|state| Arc::strong_count(state) > 1);
        let has_spent = self
            .states
            .extract_if(.., |state| state.is_spent.load(Relaxed))
            .count()
            > 0;
        for (settings, sidechain) in wanted {
            let (mut new, is_loading) = Mounted::new(settings, sidechain, workshop);
            if let Some(at) = before.iter().position(|old| old.serves(&new, is_loading)) {
                self.mounted.push(before.remove(at));
                continue;
            }
            self.last_id += 1;
            new.id = self.last_id;
            if let Some(insert) = new.make(workshop) {
                #[cfg(feature = "tools")]
                {
                    new.state = Arc::downgrade(insert.state());
                }
                self.states.push(insert.state().clone());
                inserts.push(insert);
            }
            self.mounted.push(new);
        }
        let order = Vec::from_iter(self.mounted.iter().map(|mounted| mounted.id));
        if order == old_order && !has_spent {
            return None;
        }
        inserts.reserve(self.states.len());
        Some(ChainEdit {
            order,
            inserts,
            dry: vec![Buffer::default(); workshop.setup.channels()].into(),
        })
    }

    /// Whether the mixer has effects that it is done with, and has not been asked for them.
    pub fn has_spent(&self) -> bool {
        self.states.iter().any(|state| state.is_spent.load(Relaxed))
    }

    #[cfg(feature = "tools")]
    pub fn slots(&self) -> Vec<crate::engine::insight::Slot> {
        let slots = self.mounted.iter().map(|mounted| {
            let keys = mounted.keys.iter().map(|key| key.to_string());
            let state = mounted.state.upgrade();
            crate::engine::insight::Slot {
                name: mounted.name.to_string(),
                r#type: match &mounted.r#type {
                    EffectType::Game(name) => format!("game:{name}"),
                    built_in => built_in.kind().map_or("", |kind| kind.name).into(),
                },
                values: keys.zip(mounted.values.iter().copied()).collect(),
                reduction_db: f32::from_bits(state.map_or(0, |own| own.reduction.swap(0, Relaxed))),
            }
        });
        slots.collect()
    }

    pub fn steer(&mut self, dials: &Dials, mut tell: impl FnMut(Change)) {
        for mounted in &mut self.mounted {
            for ((key, told), value) in (0..)
                .zip(&mut mounted.values)
                .zip(dials.values(&mounted.name))
            {
                if std::mem::replace(told, value) != value {
                    tell(Change::Insert {
                        id: mounted.id,
                        key,
                        value,
                    });
                }
            }
        }
    }
}

impl Mounted {
    /// Also returns whether its response is loading.
    fn new(
        settings: &EffectSettings,
        sidechain: Option<NodeId>,
        workshop: &Workshop,
    ) -> (Self, bool) {
        let is_built_in = settings.r#type.kind().is_some();
        let most = |key| {
            settings
                .dial(key)
                .filter(|_| is_built_in)
                .map(|dial| dial.most())
        };
        let (time, beats) = (most("time"), most("beats"));
        // The tempo may come to be any.
        let longest = if beats > Some(0.0) {
            limits::DELAY_SECONDS as f32
        } else {
            time.unwrap_or(0.0)
        };
        let response = (settings.response.as_ref())
            .map(|file| workshop.responses.get(file, workshop.setup.rate));
        let keys = settings.dials.iter().map(|dial| dial.key.clone());
        let keys: Arc<[_]> = keys.chain(beats.map(|_| TEMPO.into())).collect();
        let mounted = Self {
            id: 0,
            name: settings.name.clone(),
            r#type: settings.r#type.clone(),
            values: workshop
                .dials
                .values(&settings.name)
                .take(keys.len())
                .collect(),
            #[cfg(feature = "tools")]
            state: Default::default(),
            keys,
            sidechain,
            supplies: Supplies {
                longest,
                has_sidechain: sidechain.is_some(),
                response: match response {
                    Some(Entry::Ready(response)) => Some(response.clone()),
                    _ => None,
                },
            },
        };
        (mounted, matches!(response, Some(Entry::Loading)))
    }

    /// An old response plays on while the new one loads.
    fn serves(&self, new: &Self, is_loading: bool) -> bool {
        let response = |mounted: &Self| mounted.supplies.response.as_ref().map(Arc::as_ptr);
        (&self.name, &self.r#type, &self.keys, self.sidechain)
            == (&new.name, &new.r#type, &new.keys, new.sidechain)
            && self.supplies.longest >= new.supplies.longest
            && (is_loading || response(self) == response(new))
    }

    fn make(&self, workshop: &mut Workshop) -> Option<Box<Insert>> {
        let setup = &workshop.setup;
        let unit: Box<dyn Unit> = match &self.r#type {
            EffectType::Game(name) => Box::new(workshop.factories.make(name, setup)?),
            built_in => (built_in.kind()?.make)(setup, &self.supplies),
        };
        let mut insert = Insert::new(self.id, unit, self.keys.clone(), self.sidechain, setup);
        (self.values.iter().enumerate()).for_each(|(key, &value)| insert.set(key, value));
        insert.settle();
        Some(insert)
    }
}
