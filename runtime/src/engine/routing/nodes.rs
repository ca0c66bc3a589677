//! Hands out the IDs of the mixer's nodes, and keeps the new nodes until a schedule takes them.

use std::sync::Arc;

use foldhash::HashSet;

use crate::effect::stage::Stage;
use crate::mixer::{Meter, Node, NodeId, Schedule};

#[derive(Default)]
pub(super) struct Nodes {
    unsent: Vec<(NodeId, Box<Node>)>,
    free: Vec<NodeId>,
    highest: u32,
}

impl Nodes {
    pub fn add(
        &mut self,
        channels: usize,
        stage: Option<Box<dyn Stage>>,
        sends: &[NodeId],
    ) -> (NodeId, Arc<Meter>) {
        let id = self.free.pop().unwrap_or_else(|| {
            self.highest += 1;
            NodeId(self.highest)
        });
        let node = Node::new(channels, Vec::from_iter(stage), sends);
        let meter = node.meter().clone();
        self.unsent.push((id, node));
        (id, meter)
    }

    pub fn schedule(&mut self, order: Vec<NodeId>, returns: Vec<NodeId>) -> Schedule {
        // An ID is free once the mixer has a schedule without it, so from the next one on.
        let used = HashSet::from_iter(order.iter().copied());
        self.free = (1..=self.highest)
            .map(NodeId)
            .filter(|id| !used.contains(id))
            .collect();
        let mut nodes: Vec<_> = (0..=self.highest).map(|_| None).collect();
        for (id, node) in self.unsent.drain(..) {
            nodes[id.0 as usize] = used.contains(&id).then_some(node);
        }
        Schedule {
            nodes,
            order,
            returns,
        }
    }
}
