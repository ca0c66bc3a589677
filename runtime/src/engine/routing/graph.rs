//! Compiles the buses into the mixer's graph. A bus that is as it was keeps its nodes, and so their state.

use std::sync::Arc;

use super::nodes::Nodes;
use super::order::Ways;
use super::rack::Workshop;
use super::strip::Strip;
use crate::assets::files::File;
use crate::catalog::{BusId, Catalog};
use crate::effect::Setup;
use crate::engine::world::Room;
use crate::mixer::{Inputs, Message, NodeId, Outbox, Rewiring};
use crate::units::Seconds;

/// The engine's picture of the mixer's graph.
#[derive(Default)]
pub(super) struct GraphPlan {
    /// Each after its parent.
    strips: Vec<Strip>,
    /// The strip of each of the catalog's buses, by its index here.
    current: Vec<usize>,
    nodes: Nodes,
}

impl GraphPlan {
    /// Gives each of the catalog's buses its strip, and returns their inputs. [`Self::wire`] must come next.
    pub fn follow(&mut self, catalog: &Catalog, setup: &Setup, now: Seconds) -> Vec<Inputs> {
        self.drop_faded_out(now);
        self.current.clear();
        for bus in &catalog.buses {
            let id = BusId::named(&bus.name);
            let parent = bus
                .parent
                .map(|parent| self.strips[self.current[parent]].inputs);
            let known = (self.strips.iter())
                .position(|strip| (strip.bus, strip.parent, strip.setup) == (id, parent, *setup));
            self.current.push(known.unwrap_or(self.strips.len()));
            if known.is_none() {
                self.strips
                    .push(Strip::new(id, parent, setup, &mut self.nodes));
            }
        }
        for (index, strip) in self.strips.iter_mut().enumerate() {
            strip.retired_at =
                (!self.current.contains(&index)).then(|| strip.retired_at.unwrap_or(now));
        }
        self.current
            .iter()
            .map(|&strip| self.strips[strip].inputs)
            .collect()
    }

    fn drop_faded_out(&mut self, now: Seconds) {
        for index in (0..self.strips.len()).rev() {
            let input = self.strips[index].inputs.bus;
            let feeds = |strip: &Strip| {
                strip.output() == input || strip.outlets.targets().any(|to| to == input)
            };
            if self.strips[index].has_faded_out(now) && !self.strips.iter().any(feeds) {
                self.strips.remove(index);
            }
        }
    }

    /// Sends the graph, with the effects, the sends and the level's `responses`.
    pub fn wire(
        &mut self,
        catalog: &Catalog,
        responses: &[Arc<File>],
        workshop: &mut Workshop,
        now: Seconds,
        outbox: &mut Outbox,
    ) {
        let faded = Vec::from_iter(
            self.strips
                .iter_mut()
                .map(|strip| strip.outlets.drop_faded(now)),
        );
        let mut rewirings = Vec::from_iter(self.strips.iter().map(|_| Rewiring::default()));
        let mut ways = self.ways();
        let index_of = |id| {
            catalog
                .buses
                .iter()
                .position(|bus| BusId::named(&bus.name) == id)
        };
        for (bus, &own) in catalog.buses.iter().zip(&self.current) {
            let sends = bus.keys.send.iter().filter_map(|(name, _, gain)| {
                let to = index_of(BusId::named(name))?;
                let (node, gain) = (
                    self.strips[self.current[to]].inputs.bus,
                    gain.or(None)?.gain(),
                );
                let is_known = self.strips[own]
                    .outlets
                    .targets()
                    .any(|known| known == node);
                (is_known || ways.try_to_add(own, self.current[to])).then_some((node, to, gain))
            });
            self.strips[own].sends = sends.collect();
        }
        for (bus, &own) in catalog.buses.iter().zip(&self.current) {
            let effects = bus.effects.iter().map(|effect| {
                let sidechain = effect.sidechain.and_then(index_of).map(|from| {
                    let from = self.current[from];
                    ways.try_to_add(from, own);
                    *(self.strips[from].key).get_or_insert_with(|| {
                        self.nodes.add(workshop.setup.channels(), None, &[]).0
                    })
                });
                (&**effect, sidechain)
            });
            let effects = Vec::from_iter(effects);
            rewirings[own].chain = self.strips[own].rack.follow(effects.into_iter(), workshop);
        }
        let mut messages = Vec::new();
        for (index, ((strip, mut rewiring), has_faded)) in
            self.strips.iter_mut().zip(rewirings).zip(faded).enumerate()
        {
            if strip.retired_at.is_some() {
                // Nothing steers it any more, so no tail of its own may go on.
                rewiring.chain = strip.rack.follow(std::iter::empty(), workshop);
                strip
                    .returns
                    .iter_mut()
                    .for_each(|returns| returns.steer(Room::default(), &mut messages));
            }
            // A send to the parent is part of the way there.
            let sends = strip
                .sends
                .iter()
                .map(|send| send.0)
                .filter(|&to| to != strip.output());
            let has_new = strip.retired_at.is_none()
                && strip
                    .outlets
                    .follow(&Vec::from_iter(sends.chain(strip.key)), now);
            rewiring.sends = (has_new || has_faded).then(|| strip.outlets.sends());
            if rewiring.sends.is_some() || rewiring.chain.is_some() {
                messages.push(Message::Rewire(strip.inputs.bus, Box::new(rewiring)));
            }
            if let Some(returns) = strip.returns.as_mut().filter(|_| index == self.current[0]) {
                messages.extend(returns.follow(responses, workshop, &mut self.nodes, now));
            }
        }

        let leaves_first = || self.strips.iter().rev();
        let buses = ways.order().into_iter().map(|strip| &self.strips[strip]);
        let order = (leaves_first().map(|strip| strip.inputs.send))
            .chain(leaves_first().flat_map(Strip::returns))
            .chain(buses.flat_map(|strip| [strip.inputs.bus].into_iter().chain(strip.key)))
            .chain([NodeId::OUTPUT]);
        let schedule = (self.nodes).schedule(
            order.collect(),
            self.strips[self.current[0]].returns().collect(),
        );
        outbox.push(Message::Graph(Box::new(schedule)));
        outbox.extend(messages);
    }

    /// Those that the mixer has, and those to the parents of new strips, into which none leads yet.
    fn ways(&self) -> Ways {
        let mut ways = Ways::new(self.strips.len());
        for (from, strip) in self.strips.iter().enumerate() {
            let nodes = [strip.output()].into_iter().chain(strip.outlets.targets());
            let targets = nodes.filter_map(|node| {
                self.strips
                    .iter()
                    .position(|strip| strip.inputs.bus == node)
            });
            targets.for_each(|to| ways.add(from, to));
        }
        ways
    }

    /// Whether wiring it anew would free something.
    pub fn has_leftovers(&mut self, now: Seconds) -> bool {
        self.current.iter().any(|&strip| {
            let strip = &mut self.strips[strip];
            strip.rack.has_spent()
                || strip.outlets.has_faded(now)
                || strip
                    .returns
                    .as_ref()
                    .is_some_and(|returns| returns.has_faded(now))
        })
    }

    /// `bus` is an index into the catalog's.
    pub fn strip(&mut self, bus: usize) -> &mut Strip {
        &mut self.strips[self.current[bus]]
    }

    #[cfg(feature = "tools")]
    pub fn get(&self, bus: usize) -> &Strip {
        &self.strips[self.current[bus]]
    }

    pub fn take_peaks(&self, inputs: Inputs) -> [f32; 2] {
        let strip = self.strips.iter().find(|strip| strip.inputs == inputs);
        strip.map_or([0.0; 2], |strip| strip.meters[0].take_peaks())
    }
}
