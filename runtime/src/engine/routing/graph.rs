//! Compiles the buses into the mixer's graph, and sends its nodes their values.
//!
//! Each bus is two nodes: its own, and a mono twin with the same gain and filter, through which the
//! voices' sends go up the tree. The master's twin has neither. It feeds the reverb and the echoes,
//! and they return into the master.

use std::sync::Arc;

use crate::catalog::{BusId, Catalog};
use crate::effect::echoes::Echoes;
use crate::effect::filter::{Filter, HIGHPASS, LOWPASS};
use crate::effect::reverb::{DAMPING, DECAY, Reverb, WET};
use crate::effect::{Effect, Param, Setup};
use crate::engine::world::Room;
use crate::mixer::{Change, Inputs, Message, Meter, Node, NodeId, Outbox, Schedule};
use crate::units::{Gain, Hertz, Rate, Seconds};

/// How long a strip that no bus has any more stays at least, for its voices to move out.
const RETIREMENT: Seconds = Seconds(1.0);

/// What a bus does to its sound now.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BusMix {
    pub gain: Gain,
    pub lowpass: Hertz,
    pub highpass: Hertz,
}

/// The nodes of a bus under one parent, at one rate. If either changes, the bus gets a new strip,
/// and its voices fade across.
struct Strip {
    bus: BusId,
    parent: Option<Inputs>,
    rate: Rate,
    inputs: Inputs,
    /// Only a master has them: the reverb and the echoes.
    returns: Vec<NodeId>,
    /// Of all its nodes, the bus's own first.
    meters: Vec<Arc<Meter>>,
    retired_at: Option<Seconds>,
    /// What the mixer was told last.
    mix: Option<BusMix>,
    room: Room,
}

impl Strip {
    fn nodes(&self) -> impl Iterator<Item = NodeId> {
        [self.inputs.bus, self.inputs.send]
            .into_iter()
            .chain(self.returns.iter().copied())
    }

    fn has_faded_out(&self, now: Seconds) -> bool {
        self.retired_at.is_some_and(|at| now - at >= RETIREMENT)
            && !self.meters.iter().any(|meter| meter.is_awake())
    }
}

/// The engine's picture of the mixer's graph.
#[derive(Default)]
pub(super) struct GraphPlan {
    /// Each after its parent.
    strips: Vec<Strip>,
    /// The strip of each of the catalog's buses, by its index here.
    current: Vec<usize>,
    /// Nodes that the mixer does not have yet.
    unsent: Vec<(NodeId, Box<Node>)>,
    free: Vec<NodeId>,
    highest: u32,
}

impl GraphPlan {
    /// Sends the graph of this catalog, and returns the inputs of its buses. A bus that is as it
    /// was keeps its nodes, and so their state.
    pub fn compile(
        &mut self,
        catalog: &Catalog,
        setup: &Setup,
        now: Seconds,
        outbox: &mut Outbox,
    ) -> Vec<Inputs> {
        self.drop_faded_out(now);
        self.current.clear();
        for bus in &catalog.buses {
            let (id, parent) = (
                BusId::named(&bus.name),
                bus.parent.map(|parent| self.strip(parent).inputs),
            );
            let known = self.strips.iter().position(|strip| {
                (strip.bus, strip.parent, strip.rate) == (id, parent, setup.rate)
            });
            let index = known.unwrap_or_else(|| self.add_strip(id, parent, setup));
            self.current.push(index);
        }
        for (index, strip) in self.strips.iter_mut().enumerate() {
            strip.retired_at =
                (!self.current.contains(&index)).then(|| strip.retired_at.unwrap_or(now));
        }
        outbox.push(Message::Graph(Box::new(self.schedule())));
        (0..self.current.len())
            .map(|bus| self.strip(bus).inputs)
            .collect()
    }

    fn strip(&self, bus: usize) -> &Strip {
        &self.strips[self.current[bus]]
    }

    /// Their IDs are free once the mixer has a schedule without them, so from the next one on.
    fn drop_faded_out(&mut self, now: Seconds) {
        let used: Vec<_> = self.strips.iter().flat_map(Strip::nodes).collect();
        self.free = (1..=self.highest)
            .map(NodeId)
            .filter(|id| !used.contains(id))
            .collect();
        for index in (0..self.strips.len()).rev() {
            let inputs = Some(self.strips[index].inputs);
            if self.strips[index].has_faded_out(now)
                && self.strips.iter().all(|strip| strip.parent != inputs)
            {
                self.strips.remove(index);
            }
        }
    }

    fn add_strip(&mut self, bus: BusId, parent: Option<Inputs>, setup: &Setup) -> usize {
        let mut meters = Vec::new();
        let mut add = |channels, effects: Vec<Box<dyn Effect>>, sends: &[NodeId]| {
            let id = self.free.pop().unwrap_or_else(|| {
                self.highest += 1;
                NodeId(self.highest)
            });
            let node = Node::new(channels, effects, sends);
            meters.push(node.meter().clone());
            self.unsent.push((id, node));
            id
        };
        let (channels, filter) = (setup.channels(), || Box::new(Filter::new(setup)));
        let own = add(
            channels,
            vec![filter()],
            &[parent.map_or(NodeId::OUTPUT, |parent| parent.bus)],
        );
        let (returns, send) = match parent {
            Some(parent) => (Vec::new(), add(1, vec![filter()], &[parent.send])),
            None => {
                let reverb = add(channels, vec![Box::new(Reverb::new(setup))], &[own]);
                let echoes = add(channels, vec![Box::new(Echoes::new(setup))], &[own]);
                (vec![reverb, echoes], add(1, Vec::new(), &[reverb, echoes]))
            }
        };
        self.strips.push(Strip {
            bus,
            parent,
            rate: setup.rate,
            inputs: Inputs { bus: own, send },
            returns,
            meters,
            retired_at: None,
            mix: None,
            room: Room::default(),
        });
        self.strips.len() - 1
    }

    fn schedule(&mut self) -> Schedule {
        let mut nodes: Vec<_> = (0..=self.highest).map(|_| None).collect();
        for (id, node) in self.unsent.drain(..) {
            nodes[id.0 as usize] = Some(node);
        }
        let leaves_first = || self.strips.iter().rev();
        let order = leaves_first()
            .map(|strip| strip.inputs.send)
            .chain(leaves_first().flat_map(|strip| strip.returns.iter().copied()))
            .chain(leaves_first().map(|strip| strip.inputs.bus))
            .chain([NodeId::OUTPUT]);
        Schedule {
            nodes,
            order: order.collect(),
            returns: self.strip(0).returns.clone(),
        }
    }

    /// `bus` is an index into the catalog's.
    pub fn set_mix(&mut self, bus: usize, mix: BusMix, outbox: &mut Outbox) {
        let strip = &mut self.strips[self.current[bus]];
        let before = strip.mix.replace(mix);
        let twin = strip.parent.map(|_| strip.inputs.send);
        for node in [strip.inputs.bus].into_iter().chain(twin) {
            if before.is_none_or(|before| before.gain != mix.gain) {
                outbox.push(Message::Node(
                    node,
                    Change::Gain {
                        send: 0,
                        gain: mix.gain,
                    },
                ));
            }
            if before.is_none_or(|before| before.lowpass != mix.lowpass) {
                outbox.push(set(node, 0, LOWPASS, mix.lowpass.0));
            }
            if before.map_or(Hertz::LOWEST, |before| before.highpass) != mix.highpass {
                outbox.push(set(node, 0, HIGHPASS, mix.highpass.0));
            }
        }
    }

    pub fn set_room(&mut self, room: Room, outbox: &mut Outbox) {
        let master = &mut self.strips[self.current[0]];
        let before = std::mem::replace(&mut master.room, room);
        let (reverb, echoes) = (master.returns[0], master.returns[1]);
        let params = |room: &Room| {
            room.reverb.map_or([0.0; 3], |reverb| {
                [reverb.wet, reverb.decay.0 as f32, reverb.damping]
            })
        };
        if params(&before) != params(&room) {
            let values = [WET, DECAY, DAMPING].into_iter().zip(params(&room));
            outbox.extend(values.map(|(param, value)| set(reverb, 0, param, value)));
        }
        if before.echoes != room.echoes {
            let values = (0..).zip(room.echoes.as_flattened());
            outbox.extend(values.map(|(param, &value)| set(echoes, 0, Param(param), value)));
        }
    }

    pub fn take_peaks(&self, inputs: Inputs) -> [f32; 2] {
        let strip = self.strips.iter().find(|strip| strip.inputs == inputs);
        strip.map_or([0.0; 2], |strip| strip.meters[0].take_peaks())
    }
}

/// `effect` is its place in the node's chain.
fn set(node: NodeId, effect: u8, param: Param, value: f32) -> Message {
    Message::Node(
        node,
        Change::Effect {
            effect,
            param,
            value,
        },
    )
}
