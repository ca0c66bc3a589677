//! The signal graph. Voices add to its nodes' inputs a block ahead, but a node runs only on the
//! frames that are being output. So a new voice can still join, and no effect need be linear.

mod binaural;
mod chain;
mod forecast;
mod forks;
mod insert;
mod node;
#[cfg(feature = "tools")]
mod tap;

use std::collections::VecDeque;
use std::ops::Range;

pub(crate) use binaural::Binaural;
pub(super) use binaural::{Field, MARGIN};
pub(crate) use chain::ChainEdit;
use forks::{Forks, Ways};
pub(crate) use insert::{Insert, InsertState};
use node::Channels;
pub(crate) use node::{Meter, Node, Rewiring, Send};
#[cfg(feature = "tools")]
pub(crate) use tap::Tap;

use crate::dsp::simd::Simd;
use crate::dsp::{BLOCK, Buffer, Slope};
use crate::effect::Setup;
use crate::effect::stage::Param;
use crate::effect::stage::downmix::Downmix;
use crate::units::{Frames, Gain, Rate, Seconds};

/// The frames of a node's input: the block that the voices mixed last, and the one before it.
pub(super) const WINDOW: usize = 2 * BLOCK;
/// Of a send's gain.
const RAMP: Seconds = Seconds(0.01);
/// How many changes may wait for their block.
const DEFERRED: usize = 2048;

/// A node's place in the graph, which it keeps from one schedule to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    /// What is sent here is output. The mixer makes this node.
    pub const OUTPUT: Self = Self(0);
}

/// A new value for a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    /// Of its send to this node.
    Gain {
        to: NodeId,
        gain: Gain,
    },
    Stage {
        param: Param,
        value: f32,
    },
    /// `key` is an index into the insert's.
    Insert {
        id: u32,
        key: u8,
        value: f32,
    },
}

/// A whole graph, as the engine compiles it.
pub(crate) struct Schedule {
    /// By ID. One that is in `order` and none here is taken over, with its state, from the last.
    pub nodes: Vec<Option<Box<Node>>>,
    /// Each node before those that it sends to, and so the output last.
    pub order: Vec<NodeId>,
    /// The nodes at which the voices' sends end. While no stage there is active, voices send nothing.
    pub returns: Vec<NodeId>,
}

impl Schedule {
    #[inline]
    fn get(&mut self, id: NodeId) -> Option<&mut Node> {
        self.nodes.get_mut(id.0 as usize)?.as_deref_mut()
    }

    fn hear(&mut self, (id, block): (NodeId, usize), ears: [&[f32]; 2]) {
        if let Some(node) = self.get(id) {
            node.hear(block, ears);
        }
    }

    fn all(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().flatten().map(|node| &**node)
    }

    fn all_mut(&mut self) -> impl Iterator<Item = &mut Box<Node>> {
        self.nodes.iter_mut().flatten()
    }

    /// Visits in order the nodes that `is_wanted`, each with the rest of the graph.
    fn visit(
        &mut self,
        is_wanted: impl Fn(&Node) -> bool,
        mut visit: impl FnMut(&mut Node, &mut Self),
    ) {
        for step in 0..self.order.len() {
            let index = self.order[step].0 as usize;
            if let Some(mut node) = self.nodes[index].take_if(|node| is_wanted(node)) {
                visit(&mut node, self);
                self.nodes[index] = Some(node);
            }
        }
    }
}

pub(super) struct Graph {
    schedule: Box<Schedule>,
    /// Each with the frame from which it holds, oldest first.
    deferred: VecDeque<(Frames, NodeId, Change)>,
    forks: Forks,
    /// Once there have been headphones.
    pub binaural: Option<Box<Binaural>>,
}

impl Graph {
    pub fn new(setup: &Setup) -> Self {
        let mut graph = Self {
            schedule: Box::new(Schedule {
                nodes: vec![None],
                order: vec![NodeId::OUTPUT],
                returns: Vec::new(),
            }),
            deferred: VecDeque::with_capacity(DEFERRED),
            forks: Forks::default(),
            binaural: None,
        };
        graph.set_output(setup);
        graph
    }

    /// Allocates, so not for the audio thread.
    pub fn set_output(&mut self, setup: &Setup) {
        let downmix = Box::new(Downmix::new(setup));
        self.schedule.nodes[0] = Some(Node::new(setup.channels(), vec![downmix], &[]));
    }

    /// Where to add these frames of the window, to have them heard through the head. They reach the node
    /// at [`Self::gather`].
    #[inline]
    pub fn field(&mut self, id: NodeId, frames: &Range<usize>) -> Option<&mut Field> {
        let give = |owner, ears: [&[f32]; 2]| self.schedule.hear(owner, ears);
        Some(
            self.binaural
                .as_mut()?
                .field((id, frames.start / BLOCK), give),
        )
    }

    /// Stands for a bus and a steady send from it, as a [stereo input](Self::stereo_input). What is added
    /// there reaches them at [`Self::gather`].
    #[inline]
    pub fn fork(&mut self, ways: Ways) -> Option<NodeId> {
        self.forks.find(ways)
    }

    /// After voices have been added.
    pub fn gather(&mut self) {
        let simd = Simd::detect();
        self.forks.drain(|(bus, to, gain), sum| {
            for (id, gain) in [(bus, 1.0), (to, gain)] {
                let inputs = self
                    .schedule
                    .get(id)
                    .map_or(&mut [][..], |node| node.input_block(1));
                for (sum, input) in sum.iter().zip(inputs) {
                    simd.add(
                        &sum.0,
                        Slope::between(gain, gain, BLOCK),
                        &mut input.0[BLOCK..],
                    );
                }
            }
        });
        if let Some(binaural) = &mut self.binaural {
            binaural.decode(0, |owner, ears| self.schedule.hear(owner, ears));
        }
    }

    /// Returns the old schedule, with the nodes that the new one has no use for.
    pub fn replace(&mut self, mut schedule: Box<Schedule>) -> Box<Schedule> {
        for id in &schedule.order {
            let old = self.schedule.nodes.get_mut(id.0 as usize);
            if let (new @ None, Some(old)) = (&mut schedule.nodes[id.0 as usize], old) {
                *new = old.take();
            }
        }
        std::mem::replace(&mut self.schedule, schedule)
    }

    pub fn rewire(&mut self, id: NodeId, rewiring: &mut Rewiring) {
        if let Some(node) = self.schedule.get(id) {
            node.rewire(rewiring);
        }
    }

    /// The change holds from `frame`, in step with the voices. A node that sleeps takes it at once,
    /// so that a sound which wakes it finds it as it should be.
    pub fn change(&mut self, id: NodeId, change: Change, frame: Frames, rate: Rate) {
        let Some(node) = self.schedule.get(id) else {
            return;
        };
        if node.is_asleep() && node.deferred == 0 {
            return node.apply(change, 0);
        }
        node.deferred += 1;
        if self.deferred.len() == DEFERRED {
            self.apply_oldest(rate);
        }
        self.deferred.push_back((frame, id, change));
    }

    fn apply_oldest(&mut self, rate: Rate) {
        if let Some((_, id, change)) = self.deferred.pop_front()
            && let Some(node) = self.schedule.get(id)
        {
            node.deferred = node.deferred.saturating_sub(1);
            node.apply(change, RAMP.frames(rate) as usize);
        }
    }

    /// Where to add these frames of the window, which lie within one block. Empty if the node is gone.
    #[inline]
    pub fn input(&mut self, id: NodeId, frames: &Range<usize>) -> &mut [Buffer<WINDOW>] {
        let node = self.schedule.get(id);
        node.map_or(&mut [], |node| node.input_block(frames.start / BLOCK))
    }

    /// The same for two nodes. None if either is gone.
    #[inline]
    pub fn inputs(
        &mut self,
        ids: [NodeId; 2],
        frames: &Range<usize>,
    ) -> Option<[&mut [Buffer<WINDOW>]; 2]> {
        let indices = ids.map(|id| id.0 as usize);
        let [first, second] = self.schedule.nodes.get_disjoint_mut(indices).ok()?;
        let block = frames.start / BLOCK;
        Some([
            first.as_mut()?.input_block(block),
            second.as_mut()?.input_block(block),
        ])
    }

    /// The newer block of a node that has two channels.
    #[inline]
    pub fn stereo_input(&mut self, id: NodeId) -> Option<[&mut [f32; BLOCK]; 2]> {
        let Some(node) = self.schedule.get(id) else {
            return self.forks.sum(id);
        };
        let [left, right] = node.input_block(1) else {
            return None;
        };
        Some([left.0.last_chunk_mut()?, right.0.last_chunk_mut()?])
    }

    /// The same for two nodes.
    #[inline]
    pub fn stereo_inputs(&mut self, ids: [NodeId; 2]) -> Option<[&mut [f32; BLOCK]; 4]> {
        let [[a, b], [c, d]] = self.inputs(ids, &(BLOCK..WINDOW))? else {
            return None;
        };
        Some([
            a.0.last_chunk_mut()?,
            b.0.last_chunk_mut()?,
            c.0.last_chunk_mut()?,
            d.0.last_chunk_mut()?,
        ])
    }

    /// Makes room in the window for the voices' next block.
    pub fn slide(&mut self, cursor: usize) {
        self.schedule.all_mut().for_each(|node| node.slide(cursor));
    }

    /// Runs the nodes on these frames of the window, which lie within one block, and returns the
    /// output. `frame` is the clock's count at the first.
    pub fn run(
        &mut self,
        frames: Range<usize>,
        frame: Frames,
        rate: Rate,
        is_metered: bool,
    ) -> Channels<'_> {
        let block = frames.start / BLOCK;
        if frames.start.is_multiple_of(BLOCK) {
            self.schedule
                .all_mut()
                .for_each(|node| node.begin_block(block));
            while self.deferred.front().is_some_and(|&(due, ..)| due <= frame) {
                self.apply_oldest(rate);
            }
        }
        self.schedule.visit(
            |node| node.has_input[block],
            |node, rest| {
                let key = |id: NodeId| {
                    let node = rest.nodes.get(id.0 as usize).and_then(Option::as_ref);
                    node.filter(|node| node.has_input[block])
                        .map_or(&[][..], |node| &node.input)
                };
                let done = node.run((block, frames.end), key, is_metered);
                for send in node.sends.iter().filter(|send| !send.slope.is_silent()) {
                    let sums = rest
                        .get(send.to)
                        .map_or(&mut [][..], |to| to.input_block(block));
                    for (output, sum) in node.input.iter().zip(sums) {
                        send.slope.add(
                            &output.0[done.clone()],
                            done.start % BLOCK,
                            &mut sum.0[done.clone()],
                        );
                    }
                }
            },
        );
        node::channels(self.input(NodeId::OUTPUT, &frames), &frames)
    }

    /// See [`forecast::over`].
    pub fn forecast(&mut self, cursor: usize, level: f32) -> Channels<'_> {
        forecast::over(level, &mut self.schedule, cursor..WINDOW)
    }

    /// Whether anything would come of the voices' sends.
    pub fn takes_sends(&self) -> bool {
        let nodes = self
            .schedule
            .returns
            .iter()
            .filter_map(|id| self.schedule.nodes.get(id.0 as usize)?.as_ref());
        nodes
            .flat_map(|node| &node.stages)
            .any(|stage| stage.is_active())
    }

    /// Whether no tail rings, and the inputs are silent from `cursor` on.
    pub fn is_drained(&self, cursor: usize) -> bool {
        !self
            .schedule
            .all()
            .any(|node| node.is_ringing() || node.spilled > 0)
            && self
                .schedule
                .all()
                .all(|node| node.input_peak(&(cursor..WINDOW)) == 0.0)
    }
}
