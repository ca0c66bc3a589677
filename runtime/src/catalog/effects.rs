//! The effects that buses list, and what each of their numbers comes to.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use tagtone_registry::dump::Weights;

use super::linker::Linker;
use super::read::{Key, Named};
use super::tables::effect::{EffectKeys, EffectType, ValueKeys};
use super::tables::values::{Curve, Input};
use super::tables::{Tables, TagSet};
use super::{BusId, cascade};
use crate::assets::files::File;
use crate::effect::{MIX, Number};
use crate::units::Seconds;

pub(crate) struct EffectSettings {
    pub name: Arc<str>,
    pub r#type: EffectType,
    /// `mix` first.
    pub dials: Vec<Dial>,
    /// Its `when`s with their fades, the weakest first.
    pub snapshots: Vec<(TagSet, Seconds)>,
    pub sidechain: Option<BusId>,
    pub response: Option<Arc<File>>,
}

/// One of an effect's numbers.
pub(crate) struct Dial {
    pub key: Arc<str>,
    is_pitch: bool,
    value: f32,
    /// With its param.
    curve: Option<(String, Curve<Input>)>,
    /// For each snapshot.
    overrides: Vec<Option<f32>>,
}

impl Dial {
    /// `levels` say how far each snapshot has faded in.
    pub fn value(&self, param: impl Fn(&str) -> f32, levels: &[f32]) -> f32 {
        let own = self
            .curve
            .as_ref()
            .map_or(self.value, |(name, curve)| curve.at(param(name)));
        let overrides = self.overrides.iter().zip(levels);
        overrides.fold(own, |below, (&over, &level)| match over {
            Some(over) if level == 1.0 => over,
            Some(over) if self.is_pitch => below * (over / below).powf(level),
            Some(over) => below + (over - below) * level,
            None => below,
        })
    }

    /// The most that it can come to.
    pub fn most(&self) -> f32 {
        let heights = self.curve.iter().flat_map(|(_, curve)| curve.heights());
        let others = heights
            .map(|height| height as f32)
            .chain(self.overrides.iter().flatten().copied());
        others.fold(self.value, f32::max)
    }
}

impl EffectSettings {
    /// Whether it has no curve and no `when`.
    pub fn is_fixed(&self) -> bool {
        self.snapshots.is_empty() && self.dials.iter().all(|dial| dial.curve.is_none())
    }

    pub fn dial(&self, key: &str) -> Option<&Dial> {
        self.dials.iter().find(|dial| &*dial.key == key)
    }

    fn new(name: &str, keys: &EffectKeys, weights: &Weights, linker: &mut Linker) -> Option<Self> {
        let r#type = keys.r#type.get()?.clone();
        let mut whens = Vec::from_iter(keys.when.iter().map(|(tags, _, when)| (tags, when)));
        whens
            .sort_by_cached_key(|(tags, _)| (Reverse(tags.len()), cascade::breadth(tags, weights)));
        whens.reverse();
        // A built-in effect's number, or else one under `set`.
        let dial = |key: &str, number: Option<&Number>| {
            let value =
                |keys: &ValueKeys| Some(either(number, keys.numbers.get(key), &keys.set, key)?.0);
            let mut curves = keys.by.param.iter().filter_map(|(param, _, keys)| {
                Some((
                    param.clone(),
                    either(number, keys.numbers.get(key), &keys.set, key)?.clone()?,
                ))
            });
            Dial {
                key: key.into(),
                is_pitch: number.is_some_and(|number| number.is_pitch),
                value: value(&keys.values)
                    .or(number.map(|number| number.default))
                    .unwrap_or(0.0),
                curve: curves.next(),
                overrides: whens.iter().map(|(_, when)| value(&when.values)).collect(),
            }
        };
        let numbers = [&MIX]
            .into_iter()
            .chain(r#type.kind().into_iter().flat_map(|kind| kind.numbers));
        let numbers = numbers.map(|number| dial(number.name, Some(number)));
        let response = keys.response.given();
        Some(Self {
            name: name.into(),
            dials: numbers
                .chain(game_keys(keys).into_iter().map(|key| dial(key, None)))
                .collect(),
            snapshots: whens
                .iter()
                .map(|&(tags, when)| (tags.clone(), when.fade.or(Seconds::ZERO)))
                .collect(),
            sidechain: keys
                .sidechain
                .get()
                .and_then(|bus| Some(BusId::named(bus.as_ref()?.trim()))),
            response: response.and_then(|path| linker.file(&path.value.0, &path.written.place)),
            r#type,
        })
    }
}

fn either<'a, T>(
    number: Option<&Number>,
    own: Option<&'a Key<T>>,
    set: &'a Named<String, Key<T>>,
    key: &str,
) -> Option<&'a T> {
    number.map_or(set.get(key), |_| own)?.get()
}

/// The names under `set` that have a value or a curve, in order.
pub(super) fn game_keys(keys: &EffectKeys) -> Vec<&str> {
    let curves = keys
        .by
        .param
        .iter()
        .flat_map(|(_, _, curves)| curves.set.iter());
    let curves = curves.filter(|(_, _, curve)| curve.get().is_some_and(Option::is_some));
    let mut names = Vec::from_iter(
        keys.values
            .set
            .iter()
            .map(|set| &**set.0)
            .chain(curves.map(|curve| &**curve.0)),
    );
    names.sort_unstable();
    names.dedup();
    names
}

/// By name.
pub(super) fn effects<'a>(
    tables: &'a Tables,
    weights: &Weights,
    linker: &mut Linker,
) -> HashMap<&'a str, Arc<EffectSettings>> {
    let all = tables.effect.iter();
    all.filter_map(|(name, _, keys)| {
        Some((
            &**name,
            Arc::new(EffectSettings::new(name, keys, weights, linker)?),
        ))
    })
    .collect()
}
