//! The nodes of one bus: its own, and a mono twin with the same gain and filters, through which the
//! zones' sends go up the tree. The master's twin has neither, and feeds the [`Returns`].

use std::sync::Arc;

use super::nodes::Nodes;
use super::outlets::Outlets;
use super::rack::Rack;
use super::returns::Returns;
use crate::catalog::BusId;
use crate::effect::Setup;
use crate::effect::stage::filter::{Filter, HIGHPASS, LOWPASS};
use crate::mixer::{Change, Inputs, Message, Meter, NodeId, Outbox};
use crate::units::{Gain, Hertz, Seconds};

/// How long a strip that no bus has any more stays at least, for its voices to move out.
const RETIREMENT: Seconds = Seconds(1.0);

/// What a bus does to its sound now.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BusMix {
    pub gain: Gain,
    pub lowpass: Hertz,
    pub highpass: Hertz,
}

/// It is for one parent and one output. If either changes, the bus gets a new strip, and its voices fade across.
pub(super) struct Strip {
    pub bus: BusId,
    pub parent: Option<Inputs>,
    pub setup: Setup,
    pub inputs: Inputs,
    pub rack: Rack,
    pub outlets: Outlets,
    /// The buses that it sends to, each with its index in the catalog and its gain.
    pub sends: Vec<(NodeId, usize, Gain)>,
    /// Holds its output for the effects that have it as their sidechain, once there has been one.
    pub key: Option<NodeId>,
    /// Only a master has them.
    pub returns: Option<Returns>,
    /// The bus's own first.
    pub meters: Vec<Arc<Meter>>,
    pub retired_at: Option<Seconds>,
    /// What the mixer was told last.
    told: Option<(BusMix, Gain)>,
}

impl Strip {
    pub fn new(bus: BusId, parent: Option<Inputs>, setup: &Setup, nodes: &mut Nodes) -> Self {
        let output = parent.map_or(NodeId::OUTPUT, |parent| parent.bus);
        let (own, meter) = nodes.add(
            setup.channels(),
            Some(Box::new(Filter::new(setup))),
            &[output],
        );
        let mut meters = vec![meter];
        let (returns, send) = match parent {
            Some(parent) => {
                let (twin, meter) =
                    nodes.add(1, Some(Box::new(Filter::new(setup))), &[parent.send]);
                meters.push(meter);
                (None, twin)
            }
            None => {
                let returns = Returns::new(own, setup, nodes, &mut meters);
                let input = returns.input;
                (Some(returns), input)
            }
        };
        Self {
            bus,
            parent,
            setup: *setup,
            inputs: Inputs { bus: own, send },
            rack: Rack::default(),
            outlets: Outlets::new(&[output]),
            sends: Vec::new(),
            key: None,
            returns,
            meters,
            retired_at: None,
            told: None,
        }
    }

    pub fn output(&self) -> NodeId {
        self.parent.map_or(NodeId::OUTPUT, |parent| parent.bus)
    }

    pub fn returns(&self) -> impl Iterator<Item = NodeId> {
        self.returns.iter().flat_map(Returns::nodes)
    }

    pub fn has_faded_out(&self, now: Seconds) -> bool {
        self.retired_at.is_some_and(|at| now - at >= RETIREMENT)
            && !self.meters.iter().any(|meter| meter.is_awake())
    }

    /// `share` gives the gain of the way to a bus, for a send.
    pub fn steer(&mut self, mix: BusMix, share: impl Fn(usize) -> Gain, outbox: &mut Outbox) {
        let (output, own) = (self.output(), self.inputs.bus);
        let sent = |node| {
            let send = self.sends.iter().find(|send| send.0 == node);
            send.map_or(0.0, |&(_, bus, gain)| gain.0 * share(bus).0)
        };
        let direct = Gain(mix.gain.0 + sent(output));
        let gain = |node| {
            if Some(node) == self.key {
                mix.gain
            } else {
                Gain(sent(node))
            }
        };
        (self.outlets).steer(gain, |change| outbox.push(Message::Node(own, change)));

        let told = self.told.replace((mix, direct));
        let before = told.map(|told| told.0);
        let twin = self
            .parent
            .map(|parent| (self.inputs.send, parent.send, mix.gain));
        for (node, to, gain) in [(own, output, direct)].into_iter().chain(twin) {
            let mut tell = |change| outbox.push(Message::Node(node, change));
            if told.is_none_or(|told| (told.0.gain, told.1) != (mix.gain, direct)) {
                tell(Change::Gain { to, gain });
            }
            if before.is_none_or(|before| before.lowpass != mix.lowpass) {
                tell(Change::Stage {
                    param: LOWPASS,
                    value: mix.lowpass.0,
                });
            }
            if before.map_or(Hertz::LOWEST, |before| before.highpass) != mix.highpass {
                tell(Change::Stage {
                    param: HIGHPASS,
                    value: mix.highpass.0,
                });
            }
        }
    }
}
