//! What changes a bus by itself: its ducks, its `when` snapshots and its curves.

use super::fading::Presence;
use super::strip::BusMix;
use crate::catalog::BusId;
use crate::catalog::tables::{BusInputKeys, BusKeys, TagSet};
use crate::units::{Decibels, Gain, Hertz, Seconds};

#[derive(PartialEq)]
enum Trigger {
    /// Something plays on this bus.
    Bus(BusId),
    Context(TagSet),
}

/// A duck or a snapshot: a change to a bus that fades in while its trigger holds.
struct Modifier {
    trigger: Trigger,
    volume: Decibels,
    /// In place of the bus's low-pass and high-pass.
    cutoffs: [Option<Hertz>; 2],
    /// How long it takes to go, and to come.
    fades: [Seconds; 2],
    presence: Presence,
}

pub(super) struct Shaping {
    /// Of its low-pass and its high-pass.
    cutoffs: [Hertz; 2],
    modifiers: Vec<Modifier>,
    curves: BusInputKeys,
}

impl Shaping {
    /// What was fading in `old` goes on from there.
    pub fn new(keys: &BusKeys, old: Option<&Self>) -> Self {
        let modifier = |trigger, volume, cutoffs, fades| {
            let mut known = old.iter().flat_map(|old| &old.modifiers);
            let known = known.find(|old| old.trigger == trigger);
            Modifier {
                trigger,
                volume,
                cutoffs,
                fades,
                presence: known.map(|old| old.presence).unwrap_or_default(),
            }
        };
        let ducks = keys.duck.iter().map(|(name, _, duck)| {
            let fades = [duck.release.or(Seconds(0.5)), duck.attack.or(Seconds(0.05))];
            modifier(
                Trigger::Bus(BusId::named(name)),
                duck.volume_db.or(Decibels(-12.0)),
                [None; 2],
                fades,
            )
        });
        let snapshots = keys.when.iter().map(|(tags, _, when)| {
            let cutoffs = [
                (when.lowpass_hz.get()).map(|hertz| hertz.unwrap_or(Hertz::OPEN)),
                (when.highpass_hz.get()).map(|hertz| hertz.unwrap_or(Hertz::LOWEST)),
            ];
            modifier(
                Trigger::Context(tags.clone()),
                when.volume_db.or(Decibels(0.0)),
                cutoffs,
                [when.fade.or(Seconds::ZERO); 2],
            )
        });
        Self {
            cutoffs: [
                keys.lowpass_hz.or(None).unwrap_or(Hertz::OPEN),
                keys.highpass_hz.or(None).unwrap_or(Hertz::LOWEST),
            ],
            modifiers: ducks.chain(snapshots).collect(),
            curves: keys.by.clone(),
        }
    }

    pub fn ducks(&self) -> bool {
        (self.modifiers.iter()).any(|modifier| matches!(modifier.trigger, Trigger::Bus(_)))
    }

    pub fn advance(
        &mut self,
        elapsed: Seconds,
        context: &TagSet,
        is_sounding: impl Fn(BusId) -> bool,
        is_suspended: bool,
    ) {
        for modifier in &mut self.modifiers {
            let (is_on, fades) = match &modifier.trigger {
                Trigger::Bus(id) => (is_sounding(*id), modifier.fades),
                // What the game sets while suspended holds from the first sample after.
                Trigger::Context(tags) if is_suspended => {
                    (tags.is_within(context), [Seconds::ZERO; 2])
                }
                Trigger::Context(tags) => (tags.is_within(context), modifier.fades),
            };
            modifier.presence.advance(elapsed, is_on, fades);
        }
    }

    fn active(&self) -> impl Iterator<Item = &Modifier> {
        (self.modifiers.iter()).filter(|modifier| modifier.presence.level > 0.0)
    }

    /// `gain` is the bus's own.
    pub fn mix(&self, gain: Gain, param: impl Fn(&str) -> f32) -> BusMix {
        let mut volume: f32 = (self.active())
            .map(|modifier| modifier.volume.0 * modifier.presence.level)
            .sum();
        // In octaves, as the ear goes.
        let snapshots = |pass: usize| {
            let base = self.cutoffs[pass].min(Hertz::OPEN).0;
            self.active().filter_map(move |modifier| {
                Some(Hertz(
                    base * (modifier.cutoffs[pass]?.0 / base).powf(modifier.presence.level),
                ))
            })
        };
        let mut lowpass = snapshots(0).reduce(Hertz::min).unwrap_or(self.cutoffs[0]);
        let mut highpass = snapshots(1).reduce(Hertz::max).unwrap_or(self.cutoffs[1]);
        for (name, _, curves) in self.curves.param.iter() {
            if let Some(Some(curve)) = curves.volume_db.get() {
                volume += curve.at(param(name));
            }
            if let Some(Some(curve)) = curves.lowpass_hz.get() {
                lowpass = lowpass.min(Hertz(curve.at(param(name))));
            }
            if let Some(Some(curve)) = curves.highpass_hz.get() {
                highpass = highpass.max(Hertz(curve.at(param(name))));
            }
        }
        BusMix {
            gain: Gain(gain.0 * Decibels(volume).gain().0),
            lowpass,
            highpass,
        }
    }

    #[cfg(feature = "tools")]
    pub fn holding(
        &self,
        catalog: &crate::catalog::Catalog,
    ) -> Vec<crate::engine::insight::Modifier> {
        let all = self.active().map(|modifier| {
            let (kind, cause) = match &modifier.trigger {
                Trigger::Bus(id) => ("duck", catalog.bus(*id).name.clone()),
                Trigger::Context(tags) => ("when", crate::catalog::tables::spell(tags)),
            };
            crate::engine::insight::Modifier {
                kind,
                cause,
                volume_db: modifier.volume.0 * modifier.presence.level,
            }
        });
        all.collect()
    }
}
