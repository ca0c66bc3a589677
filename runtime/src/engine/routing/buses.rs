//! The buses as the engine steers them: their tree, the player's controls, and a monitor's switches.

use std::sync::Arc;

use foldhash::HashMap;

use super::graph::GraphPlan;
use super::shaping::Shaping;
use super::strip::BusMix;
use crate::catalog::tables::TagSet;
use crate::catalog::{BusId, Catalog};
use crate::command::{BusChange, Switch};
use crate::diagnostic::did_you_mean;
use crate::engine::report::BusState;

use crate::mixer::{Inputs, NodeId};
use crate::sys::log;
use crate::units::{Decibels, Gain, Hertz, Seconds};

/// What a sound needs to know of its bus, with all the buses above it.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub inputs: Inputs,
    /// Without ducking and snapshots, which pass.
    pub gain: Gain,
    /// The factor on its sounds' pitch, and on how fast their delays and fades go.
    pub pace: f32,
    pub is_paused: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Controls {
    volume: Decibels,
    speed: Option<f32>,
    is_muted: bool,
    is_paused: bool,
}

struct Bus {
    id: BusId,
    parent: Option<usize>,
    volume: Decibels,
    shaping: Shaping,
    sends: Vec<BusId>,
    /// From the player's controls and the catalog's volume, for this bus alone.
    gain: Gain,
    /// With its ducks, snapshots and curves, as it was last steered.
    mix: BusMix,
    /// Whether the player has paused this very bus.
    is_paused: bool,
    route: Route,
    /// Whether a solo elsewhere silences its own sounds. Those of a solo bus below it still pass.
    is_left_out: bool,
}

#[derive(Default)]
pub(crate) struct Buses {
    /// In the catalog's order, and never empty once it follows one.
    tree: Vec<Bus>,
    indices: HashMap<BusId, usize>,
    /// For each bus, whether anything plays on it or below it. Known only while a bus ducks.
    sounding: Vec<bool>,
    /// Kept for undeclared buses too: a pack or a reload may declare them.
    controls: HashMap<BusId, Controls>,
    /// The switches that are on, each with its monitor's number.
    switches: Vec<(u64, Switch, BusId)>,

    is_suspended: bool,
    has_new_speed: bool,
    has_new_share: bool,
    shares_version: u64,
    as_of: Seconds,
}

impl Buses {
    /// `inputs` are those of the catalog's buses in the graph.
    pub(super) fn follow(&mut self, catalog: &Catalog, inputs: Vec<Inputs>) {
        self.shares_version += 1;
        let tree = catalog.buses.iter().zip(inputs).map(|(bus, inputs)| {
            let (id, keys) = (BusId::named(&bus.name), &bus.keys);
            let old = self
                .indices
                .get(&id)
                .map(|&index| &self.tree[index].shaping);
            Bus {
                id,
                parent: bus.parent,
                volume: keys.volume_db.or(Decibels(0.0)),
                shaping: Shaping::new(keys, old),
                sends: (keys.send.iter())
                    .filter_map(|(name, _, gain)| gain.or(None).map(|_| BusId::named(name)))
                    .collect(),
                gain: Gain(1.0),
                mix: BusMix {
                    gain: Gain(1.0),
                    lowpass: Hertz::OPEN,
                    highpass: Hertz::LOWEST,
                },
                is_paused: false,
                route: Route {
                    inputs,
                    gain: Gain(1.0),
                    pace: 1.0,
                    is_paused: false,
                },
                is_left_out: false,
            }
        });
        let tree: Vec<_> = tree.collect();

        self.indices = tree
            .iter()
            .enumerate()
            .map(|(index, bus)| (bus.id, index))
            .collect();
        self.tree = tree;
        self.reroute();
    }

    /// Returns whether anything changed.
    pub fn control(&mut self, name: &Arc<str>, change: BusChange, catalog: &Catalog) -> bool {
        self.shares_version += 1;
        let id = BusId::named(name);
        if !self.indices.contains_key(&id) && !self.controls.contains_key(&id) {
            let mend = did_you_mean(name, catalog.buses.iter().map(|bus| &*bus.name));
            let mend = mend.unwrap_or_else(|| format!("add `[bus.{name}]`"));
            log::warn(format_args!(
                "the game sets the bus `{name}`, which the catalog does not declare: {mend}"
            ));
        }
        let controls = self.controls.entry(id).or_default();
        let changed = Controls {
            volume: change.volume.unwrap_or(controls.volume),
            speed: change.speed.or(controls.speed),
            is_muted: change.muted.unwrap_or(controls.is_muted),
            is_paused: change.paused.unwrap_or(controls.is_paused),
        };
        self.has_new_speed |= changed.speed != controls.speed;
        let has_changed = std::mem::replace(controls, changed) != changed;
        if has_changed {
            self.reroute();
        }
        has_changed
    }

    /// Whether a bus has got one since the last call.
    pub fn take_new_speed(&mut self) -> bool {
        std::mem::take(&mut self.has_new_speed)
    }

    pub fn is_suspended(&self) -> bool {
        self.is_suspended
    }

    pub(super) fn set_suspended(&mut self, is_suspended: bool) {
        self.shares_version += 1;
        self.is_suspended = is_suspended;
        self.reroute();
    }

    pub fn switch(&mut self, monitor: u64, switch: Switch, bus: BusId, is_on: bool) {
        self.switches.retain(|&on| on != (monitor, switch, bus));
        self.switches
            .extend(is_on.then_some((monitor, switch, bus)));
        self.reroute();
    }

    pub fn forget_switches(&mut self, monitor: u64) {
        self.switches.retain(|on| on.0 != monitor);
        self.reroute();
    }

    fn is_on(&self, switch: Switch, bus: BusId) -> bool {
        self.switches.iter().any(|on| (on.1, on.2) == (switch, bus))
    }

    /// `catalog` is the one that it follows.
    pub(super) fn states(&self, catalog: &Catalog, graph: &GraphPlan) -> Vec<BusState> {
        let states = self.tree.iter().zip(&catalog.buses).map(|(bus, declared)| {
            let controls = self.controls.get(&bus.id).copied().unwrap_or_default();
            BusState {
                name: declared.name.clone(),
                parent: bus.parent.map(|parent| catalog.buses[parent].name.clone()),
                volume_db: bus.volume.0,
                player_db: controls.volume.0,
                is_muted: controls.is_muted,
                is_paused: bus.route.is_paused,
                is_muted_by_monitor: self.is_on(Switch::Mute, bus.id),
                is_solo: self.is_on(Switch::Solo, bus.id),
                peak: graph.take_peaks(bus.route.inputs),
            }
        });
        states.collect()
    }

    /// With no effects yet. `catalog` is the one that it follows.
    #[cfg(feature = "tools")]
    pub(super) fn channels(&self, catalog: &Catalog) -> Vec<crate::engine::insight::Channel> {
        let channels = self.tree.iter().zip(&catalog.buses);
        let channels = channels.map(|(bus, declared)| crate::engine::insight::Channel {
            name: declared.name.clone(),
            effects: Vec::new(),
            modifiers: bus.shaping.holding(catalog),
            lowpass_hz: bus.mix.lowpass.0,
            highpass_hz: bus.mix.highpass.0,
            left_out: bus.is_left_out,
        });
        channels.collect()
    }

    /// A bus that only takes sends would be silent alone, so what feeds a solo is heard with it.
    fn leave_out(&mut self) {
        let has_solo = self.tree.iter().any(|bus| self.is_on(Switch::Solo, bus.id));
        (self.tree.iter_mut()).for_each(|bus| bus.is_left_out = has_solo);
        while let Some(index) = self.tree.iter().position(|bus| {
            bus.is_left_out
                && (self.is_on(Switch::Solo, bus.id)
                    || bus.parent.is_some_and(|at| !self.tree[at].is_left_out)
                    || bus.sends.iter().any(|&to| self.is_heard(to)))
        }) {
            self.tree[index].is_left_out = false;
        }
    }

    fn is_heard(&self, bus: BusId) -> bool {
        (self.indices.get(&bus)).is_some_and(|&index| !self.tree[index].is_left_out)
    }

    /// The gain of a [route](Self::route) for a sound with these sends, which may feed a solo.
    #[cold]
    pub fn gain_with_sends(&self, bus: BusId, sends: &[(BusId, Gain)]) -> Gain {
        let feeds = sends.iter().any(|send| self.is_heard(send.0));
        let own = self.indices.get(&bus).filter(|_| feeds);
        own.map_or(Gain(0.0), |&index| self.tree[index].route.gain)
    }

    fn reroute(&mut self) {
        self.leave_out();
        for index in 0..self.tree.len() {
            let is_muted = self.is_on(Switch::Mute, self.tree[index].id);
            let above = self.tree[index]
                .parent
                .map(|parent| self.tree[parent].route);
            let bus = &mut self.tree[index];
            let controls = self.controls.get(&bus.id).copied().unwrap_or_default();
            let gain = if controls.is_muted || is_muted {
                0.0
            } else {
                Decibels(bus.volume.0 + controls.volume.0).gain().0
            };
            // A chain of loud buses must not overflow.
            let gain_above = above.map_or(1.0, |above| above.gain.0);
            bus.gain = Gain(gain.min(1e5 / gain_above));
            bus.is_paused = controls.is_paused;
            bus.route = Route {
                inputs: bus.route.inputs,
                gain: Gain(bus.gain.0 * gain_above),
                pace: (controls.speed.unwrap_or(1.0) * above.map_or(1.0, |above| above.pace))
                    .clamp(1.0 / 64.0, 16.0),
                is_paused: controls.is_paused
                    || above.map_or(self.is_suspended, |above| above.is_paused),
            };
        }
    }

    /// A sound whose bus has gone with a reload plays on the master.
    pub fn route(&self, bus: BusId) -> Route {
        match self.indices.get(&bus).map(|&index| &self.tree[index]) {
            Some(bus) if bus.is_left_out => Route {
                gain: Gain(0.0),
                ..bus.route
            },
            Some(bus) => bus.route,
            None => Route {
                is_paused: self.is_suspended
                    || self.tree[0].route.is_paused && bus != BusId::UNLISTED,
                ..self.tree[0].route
            },
        }
    }

    /// Whether the sounds of `bus` pass through `outer`.
    pub fn is_within(&self, bus: BusId, outer: BusId) -> bool {
        let own = self.indices.get(&bus).copied().unwrap_or(0);
        std::iter::successors(Some(own), |&index| self.tree[index].parent)
            .any(|index| self.tree[index].id == outer)
    }

    /// Moves the modifiers on to `now`. `sounding` gives the bus
    /// of each voice that is heard; it is read only if a bus ducks.
    pub(super) fn advance(
        &mut self,
        now: Seconds,
        context: &TagSet,
        param: &dyn Fn(&str) -> f32,
        sounding: impl Iterator<Item = BusId>,
    ) {
        let elapsed = now - std::mem::replace(&mut self.as_of, now);
        if self.tree.iter().any(|bus| bus.shaping.ducks()) {
            self.mark_sounding(sounding);
        }
        let is_sounding = |id| (self.indices.get(&id)).is_some_and(|&index| self.sounding[index]);
        for bus in &mut self.tree {
            (bus.shaping).advance(elapsed, context, is_sounding, self.is_suspended);
            let mix = bus.shaping.mix(bus.gain, param);
            self.has_new_share |= std::mem::replace(&mut bus.mix, mix).gain != mix.gain;
        }
    }

    /// In the catalog's order.
    pub(super) fn mixes(&self) -> impl Iterator<Item = BusMix> {
        self.tree.iter().map(|bus| bus.mix)
    }

    /// The gain of the buses from `from` up to where its way joins that of `to`. A send obeys those.
    pub(super) fn share(&self, mut from: usize, mut to: usize) -> Gain {
        let mut gain = 1.0_f32;
        while from != to {
            let bus = &self.tree[from.max(to)];
            if from > to {
                gain = (gain * bus.mix.gain.0 * f32::from(!bus.is_paused)).min(1e5);
            }
            *(if from > to { &mut from } else { &mut to }) = bus.parent.unwrap_or(0);
        }
        Gain(gain)
    }

    /// Where a sound's send goes, and its [share](Self::share). None if that bus has gone with a reload.
    #[inline]
    pub fn send(&self, from: BusId, to: BusId) -> Option<(NodeId, Gain)> {
        let (from, to) = (
            self.indices.get(&from).copied().unwrap_or(0),
            *self.indices.get(&to)?,
        );
        Some((self.tree[to].route.inputs.bus, self.share(from, to)))
    }

    /// Whether a share may have changed since the last call.
    pub fn take_new_share(&mut self) -> bool {
        self.shares_version += u64::from(self.has_new_share);
        std::mem::take(&mut self.has_new_share)
    }

    /// While this stays, so does what [`Self::send`] gives. None while it has changed unseen.
    #[inline]
    pub fn shares_version(&self) -> Option<u64> {
        (!self.has_new_share).then_some(self.shares_version)
    }

    fn mark_sounding(&mut self, sounding: impl Iterator<Item = BusId>) {
        self.sounding.clear();
        self.sounding.resize(self.tree.len(), false);
        for id in sounding {
            let mut next = self.indices.get(&id).copied();
            while let Some(index) = next.filter(|&index| !self.sounding[index]) {
                (self.sounding[index], next) = (true, self.tree[index].parent);
            }
        }
    }
}
