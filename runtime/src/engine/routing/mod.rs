//! The buses and their states, and the mixer's graph that is made from them. On the engine's thread.

mod buses;
mod graph;
#[cfg(test)]
mod tests;

pub(super) use buses::{Buses, Route};
use graph::GraphPlan;

use super::report::BusState;
use super::world::Room;
use crate::catalog::tables::TagSet;
use crate::catalog::{BusId, Catalog};
use crate::effect::Setup;
use crate::mixer::{Message, Outbox};
use crate::units::{Gain, Seconds};

/// −60 dB at the listener: a quieter sound ducks nothing.
const FAINTEST_DUCKER: Gain = Gain(1e-3);

pub(super) struct Routing {
    pub buses: Buses,
    graph: GraphPlan,
    setup: Setup,
    outbox: Outbox,
}

impl Routing {
    pub fn new(catalog: &Catalog, setup: &Setup) -> Self {
        let mut routing = Self {
            buses: Buses::default(),
            graph: GraphPlan::default(),
            setup: *setup,
            outbox: Outbox::new(),
        };
        routing.follow(catalog, setup, Seconds::ZERO);
        routing
    }

    /// After a change of catalog or of rate. Every sound must then be placed anew.
    pub fn follow(&mut self, catalog: &Catalog, setup: &Setup, now: Seconds) {
        self.setup = *setup;
        let inputs = self.graph.compile(catalog, setup, now, &mut self.outbox);
        self.buses.follow(catalog, inputs);
    }

    /// Pauses every bus, and has the mixer's clock stand. Every sound must then be placed anew.
    pub fn set_suspended(&mut self, is_suspended: bool) {
        self.buses.set_suspended(is_suspended);
        self.outbox.push(Message::Suspend(is_suspended));
    }

    /// What the graph was made for.
    pub fn setup(&self) -> Setup {
        self.setup
    }

    /// Moves ducks and snapshots on to `now`, and tells the graph what has changed. `voices` gives
    /// the bus and the loudness of each voice in the mix.
    pub fn steer(
        &mut self,
        now: Seconds,
        context: &TagSet,
        param: impl Fn(&str) -> f32,
        room: Room,
        voices: impl Iterator<Item = (BusId, Gain)>,
    ) {
        let sounding =
            voices.filter_map(|(bus, loudness)| (loudness >= FAINTEST_DUCKER).then_some(bus));
        self.buses.advance(now, context, sounding);
        for (bus, mix) in self.buses.mixes(param).enumerate() {
            self.graph.set_mix(bus, mix, &mut self.outbox);
        }
        self.graph.set_room(room, &mut self.outbox);
    }

    pub fn outbox(&mut self) -> &mut Outbox {
        &mut self.outbox
    }

    /// `catalog` is the one that it follows.
    pub fn states(&self, catalog: &Catalog) -> Vec<BusState> {
        self.buses.states(catalog, &self.graph)
    }
}
