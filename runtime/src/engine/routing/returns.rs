//! The nodes at which the zones' sends end: the reverb, the echoes, and the zones' responses.

use std::sync::Arc;

use super::nodes::Nodes;
use super::outlets::Outlets;
use super::rack::Workshop;
use super::responses::Entry;
use crate::assets::files::{File, FileId};
use crate::effect::Setup;
use crate::effect::stage::Param;
use crate::effect::stage::echoes::Echoes;
use crate::effect::stage::reverb::{DAMPING, DECAY, Reverb, WET};
use crate::effect::stage::room::SampledRoom;
use crate::engine::world::Room;
use crate::mixer::{Change, Message, Meter, NodeId, Outbox, Rewiring};
use crate::units::{Gain, Seconds};

struct Sampled {
    file: FileId,
    node: NodeId,
    /// What the mixer was told last.
    wet: f32,
}

pub(super) struct Returns {
    /// Takes the sends of all buses.
    pub input: NodeId,
    outlets: Outlets,
    master: NodeId,
    reverb: NodeId,
    echoes: NodeId,
    sampled: Vec<Sampled>,
    /// What the mixer was told last.
    room: Room,
}

impl Returns {
    /// Adds the meters of its first nodes.
    pub fn new(
        master: NodeId,
        setup: &Setup,
        nodes: &mut Nodes,
        meters: &mut Vec<Arc<Meter>>,
    ) -> Self {
        let mut keep = |(id, meter)| {
            meters.push(meter);
            id
        };
        let reverb = keep(nodes.add(
            setup.channels(),
            Some(Box::new(Reverb::new(setup))),
            &[master],
        ));
        let echoes = keep(nodes.add(
            setup.channels(),
            Some(Box::new(Echoes::new(setup))),
            &[master],
        ));
        Self {
            input: keep(nodes.add(1, None, &[reverb, echoes])),
            outlets: Outlets::new(&[reverb, echoes]),
            master,
            reverb,
            echoes,
            sampled: Vec::new(),
            room: Room::default(),
        }
    }

    /// But for the input.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        [self.reverb, self.echoes]
            .into_iter()
            .chain(self.sampled.iter().map(|sampled| sampled.node))
    }

    pub fn has_faded(&self, now: Seconds) -> bool {
        self.outlets.has_faded(now)
    }

    /// Gives a node to each of the level's responses that has loaded.
    pub fn follow(
        &mut self,
        files: &[Arc<File>],
        workshop: &Workshop,
        nodes: &mut Nodes,
        now: Seconds,
    ) -> Option<Message> {
        let (setup, has_dropped) = (&workshop.setup, self.outlets.drop_faded(now));
        self.sampled
            .retain(|sampled| self.outlets.targets().any(|to| to == sampled.node));
        for file in files {
            if let Entry::Ready(response) = workshop.responses.get(file, setup.rate)
                && self.sampled.iter().all(|sampled| sampled.file != file.id)
            {
                let stage = Box::new(SampledRoom::new(response.clone(), setup));
                let (node, _) = nodes.add(setup.channels(), Some(stage), &[self.master]);
                self.sampled.push(Sampled {
                    file: file.id,
                    node,
                    wet: 0.0,
                });
            }
        }
        let wanted = self
            .sampled
            .iter()
            .filter(|sampled| files.iter().any(|file| file.id == sampled.file));
        let has_new = self
            .outlets
            .follow(&Vec::from_iter(wanted.map(|sampled| sampled.node)), now);
        let rewiring = || Rewiring {
            chain: None,
            sends: Some(self.outlets.sends()),
        };
        (has_dropped || has_new).then(|| Message::Rewire(self.input, Box::new(rewiring())))
    }

    pub fn steer(&mut self, room: Room, outbox: &mut Outbox) {
        let set = |node, param, value| Message::Node(node, Change::Stage { param, value });
        let params = |room: &Room| {
            (room.reverb).map_or([0.0; 3], |reverb| {
                [reverb.wet, reverb.decay.0 as f32, reverb.damping]
            })
        };
        if params(&self.room) != params(&room) {
            let values = [WET, DECAY, DAMPING].into_iter().zip(params(&room));
            outbox.extend(values.map(|(param, value)| set(self.reverb, param, value)));
        }
        if self.room.echoes != room.echoes {
            let values = (0..).zip(room.echoes.as_flattened());
            outbox.extend(values.map(|(param, &value)| set(self.echoes, Param(param), value)));
        }
        for sampled in &mut self.sampled {
            let heard = room.responses.iter().find(|heard| heard.0 == sampled.file);
            let wet = heard.map_or(0.0, |heard| heard.1);
            if std::mem::replace(&mut sampled.wet, wet) != wet {
                outbox.push(set(sampled.node, WET, wet));
            }
        }
        // One that is not heard gets no input, and so falls asleep.
        let is_heard = |node| {
            self.sampled
                .iter()
                .any(|sampled| sampled.node == node && sampled.wet > 0.0)
        };
        (self.outlets).steer(
            |node| Gain(is_heard(node).into()),
            |change| outbox.push(Message::Node(self.input, change)),
        );
        self.room = room;
    }
}
