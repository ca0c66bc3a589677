//! What the numbers of each effect are now, by its curves and its `when`s.

use std::sync::Arc;

use foldhash::HashMap;

use super::fading::Presence;
use crate::catalog::tables::TagSet;
use crate::catalog::{Catalog, EffectSettings};
use crate::units::Seconds;

struct State {
    settings: Arc<EffectSettings>,
    /// Of its snapshots.
    presences: Vec<Presence>,
    /// Of its dials.
    values: Vec<f32>,
}

pub(super) struct Dials {
    /// By name. All the buses that list one share its numbers.
    effects: HashMap<Arc<str>, State>,
    /// Beats in a minute: the music's, or the last that it had.
    pub tempo: f32,
    as_of: Seconds,
}

impl Default for Dials {
    fn default() -> Self {
        Self {
            effects: HashMap::default(),
            tempo: 120.0,
            as_of: Seconds::ZERO,
        }
    }
}

impl Dials {
    /// [`Self::advance`] must come next.
    pub fn follow(&mut self, catalog: &Catalog) {
        let before = std::mem::take(&mut self.effects);
        for settings in catalog.buses.iter().flat_map(|bus| &bus.effects) {
            let presence = |(tags, _): &(TagSet, _)| {
                let old = before.get(&settings.name)?;
                Some(
                    old.presences[old
                        .settings
                        .snapshots
                        .iter()
                        .position(|old| old.0 == *tags)?],
                )
            };
            let presences = settings
                .snapshots
                .iter()
                .map(|snapshot| presence(snapshot).unwrap_or_default());
            let state = State {
                settings: settings.clone(),
                presences: presences.collect(),
                values: Vec::new(),
            };
            self.effects.insert(settings.name.clone(), state);
        }
    }

    /// With `at_once`, no `when` fades.
    pub fn advance(
        &mut self,
        now: Seconds,
        context: &TagSet,
        param: &dyn Fn(&str) -> f32,
        at_once: bool,
    ) {
        let elapsed = now - std::mem::replace(&mut self.as_of, now);
        for State {
            settings,
            presences,
            values,
        } in self.effects.values_mut()
        {
            if settings.is_fixed() && !values.is_empty() {
                continue;
            }
            let levels =
                presences
                    .iter_mut()
                    .zip(&settings.snapshots)
                    .map(|(presence, (tags, fade))| {
                        presence.advance(
                            elapsed,
                            tags.is_within(context),
                            [if at_once { Seconds::ZERO } else { *fade }; 2],
                        )
                    });
            let levels: smallvec::SmallVec<[f32; 8]> = levels.collect();
            values.clear();
            values.extend(settings.dials.iter().map(|dial| dial.value(param, &levels)));
        }
    }

    /// Those of an effect's dials, and then the tempo.
    pub fn values(&self, name: &str) -> impl Iterator<Item = f32> {
        let values = self
            .effects
            .get(name)
            .into_iter()
            .flat_map(|state| &state.values);
        values.copied().chain([self.tempo])
    }
}
