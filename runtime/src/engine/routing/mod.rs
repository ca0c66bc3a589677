//! The buses with their effects and their states, and the mixer's graph that is made from them. On
//! the engine's thread.

mod buses;
mod dials;
mod factories;
mod fading;
mod graph;
mod listening;
mod nodes;
mod order;
mod outlets;
mod rack;
mod responses;
mod returns;
mod shaping;
mod strip;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(super) use buses::{Buses, Route};
pub(crate) use factories::EffectFactory;
use factories::Factories;
use graph::GraphPlan;
use listening::Listening;
use rack::Workshop;

use super::jobs::Loader;
use super::report::BusState;
use super::world::Room;
use crate::assets::files::{File, FileId};
use crate::catalog::tables::TagSet;
use crate::catalog::{BusId, Catalog};
use crate::diagnostic::Diagnostic;
use crate::dsp::Response;
use crate::effect::Setup;
use crate::mixer::{Message, Outbox};
use crate::spatial::{Head, Layout};
use crate::units::{Gain, Rate, Seconds};

/// −60 dB at the listener: a quieter sound ducks nothing.
const FAINTEST_DUCKER: Gain = Gain(1e-3);

/// What the buses follow.
pub(super) struct Surroundings<'a> {
    pub now: Seconds,
    pub catalog: &'a Catalog,
    pub context: &'a TagSet,
    /// Gives those of the game.
    pub param: &'a dyn Fn(&str) -> f32,
    pub room: Room,
}

pub(super) struct Routing {
    pub buses: Buses,
    graph: GraphPlan,
    listening: Listening,
    workshop: Workshop,
    /// Those of the level's zones.
    responses: Vec<Arc<File>>,
    /// Whether the graph is to be wired anew when it is next steered.
    is_stale: bool,
    outbox: Outbox,
}

impl Routing {
    pub fn new(
        catalog: &Catalog,
        setup: &Setup,
        effects: Vec<Arc<EffectFactory>>,
        head: Option<Arc<Head>>,
    ) -> Self {
        let mut routing = Self {
            buses: Buses::default(),
            graph: GraphPlan::default(),
            listening: Listening::new(head),
            workshop: Workshop {
                setup: *setup,
                dials: Default::default(),
                responses: Default::default(),
                factories: Factories::new(effects),
            },
            responses: Vec::new(),
            is_stale: true,
            outbox: Outbox::new(),
        };
        routing.follow(catalog, setup, Seconds::ZERO);
        routing
    }

    /// After a change of catalog or of output. Every sound must then be placed anew.
    pub fn follow(&mut self, catalog: &Catalog, setup: &Setup, now: Seconds) {
        if std::mem::replace(&mut self.workshop.setup, *setup) != *setup {
            self.listening.follow(setup, &mut self.outbox);
        }
        self.is_stale = true;
        self.buses
            .follow(catalog, self.graph.follow(catalog, setup, now));
        self.workshop.dials.follow(catalog);
    }

    /// Every sound must then be placed anew.
    pub fn set_layout(&mut self, layout: Layout) {
        self.listening.chosen = layout;
        self.listening
            .follow(&self.workshop.setup, &mut self.outbox);
    }

    pub fn layout(&self) -> Layout {
        self.listening.layout
    }

    /// After a change of level or of catalog.
    pub fn set_level_responses(&mut self, responses: Vec<Arc<File>>) {
        self.is_stale |= !responses.is_empty() || !self.responses.is_empty();
        self.responses = responses;
    }

    pub fn take_response(
        &mut self,
        file: FileId,
        rate: Rate,
        loaded: Result<Arc<Response>, Diagnostic>,
    ) {
        self.workshop.responses.take(file, rate, loaded);
        self.is_stale = true;
    }

    /// The music's beats in a minute.
    pub fn set_tempo(&mut self, tempo: f64) {
        self.workshop.dials.tempo = tempo as f32;
    }

    /// Pauses every bus, and has the mixer's clock stand. Every sound must then be placed anew.
    pub fn set_suspended(&mut self, is_suspended: bool) {
        self.buses.set_suspended(is_suspended);
        self.outbox.push(Message::Suspend(is_suspended));
    }

    /// Fades all out, tails too, for good.
    pub fn cut_tails(&mut self) {
        self.outbox.push(Message::Suspend(true));
    }

    /// What the graph was made for.
    pub fn setup(&self) -> Setup {
        self.workshop.setup
    }

    /// Moves ducks and snapshots on, and tells the graph what has changed. `voices` gives the bus and
    /// the loudness of each voice in the mix.
    pub fn steer(
        &mut self,
        around: Surroundings,
        voices: impl Iterator<Item = (BusId, Gain)>,
        loader: &mut dyn Loader,
    ) {
        let Surroundings {
            now,
            catalog,
            context,
            param,
            room,
        } = around;
        let sounding =
            voices.filter_map(|(bus, loudness)| (loudness >= FAINTEST_DUCKER).then_some(bus));
        self.buses.advance(now, context, param, sounding);
        (self.workshop.dials).advance(now, context, param, self.buses.is_suspended());
        self.workshop.factories.hear_verdicts();
        if std::mem::take(&mut self.is_stale) || self.graph.has_leftovers(now) {
            let effects = catalog.buses.iter().flat_map(|bus| &bus.effects);
            let wanted = effects
                .flat_map(|effect| &effect.response)
                .chain(&self.responses);
            (self.workshop.responses).follow(wanted, self.workshop.setup.rate, loader);
            (self.graph).wire(
                catalog,
                &self.responses,
                &mut self.workshop,
                now,
                &mut self.outbox,
            );
        }
        for (bus, mix) in self.buses.mixes().enumerate() {
            let (strip, outbox) = (self.graph.strip(bus), &mut self.outbox);
            strip.steer(mix, |to| self.buses.share(bus, to), outbox);
            let node = strip.inputs.bus;
            (strip.rack).steer(&self.workshop.dials, |change| {
                outbox.push(Message::Node(node, change))
            });
        }
        if let Some(returns) = &mut self.graph.strip(0).returns {
            returns.steer(room, &mut self.outbox);
        }
    }

    pub fn outbox(&mut self) -> &mut Outbox {
        &mut self.outbox
    }

    /// `catalog` is the one that it follows.
    pub fn states(&self, catalog: &Catalog) -> Vec<BusState> {
        self.buses.states(catalog, &self.graph)
    }

    #[cfg(feature = "tools")]
    pub fn channels(&self, catalog: &Catalog) -> Vec<super::insight::Channel> {
        let mut channels = self.buses.channels(catalog);
        for (bus, channel) in channels.iter_mut().enumerate() {
            channel.effects = self.graph.get(bus).rack.slots();
        }
        channels
    }

    /// `bus` is an index into the catalog's.
    #[cfg(feature = "tools")]
    pub fn meter(&self, bus: usize) -> Arc<crate::mixer::Meter> {
        self.graph.get(bus).meters[0].clone()
    }
}
