//! The engine's picture of a node's sends, of which some come and go.

use crate::mixer::{Change, NodeId, Send};
use crate::units::{Gain, Seconds};

/// How long a send that is no longer wanted stays, to fade out.
const FADING: Seconds = Seconds(0.1);

struct Outlet {
    to: NodeId,
    /// What the mixer was told last.
    gain: Gain,
    left_at: Option<Seconds>,
}

pub(super) struct Outlets {
    /// Those that the node was made with. They stay.
    fixed: Vec<NodeId>,
    others: Vec<Outlet>,
}

impl Outlets {
    pub fn new(fixed: &[NodeId]) -> Self {
        Self {
            fixed: fixed.to_vec(),
            others: Vec::new(),
        }
    }

    /// Also those that fade out, and not the fixed ones.
    pub fn targets(&self) -> impl Iterator<Item = NodeId> {
        self.others.iter().map(|outlet| outlet.to)
    }

    pub fn has_faded(&self, now: Seconds) -> bool {
        self.others.iter().any(|outlet| outlet.has_faded(now))
    }

    /// Returns whether any had.
    pub fn drop_faded(&mut self, now: Seconds) -> bool {
        self.others
            .extract_if(.., |outlet| outlet.has_faded(now))
            .count()
            > 0
    }

    /// Returns whether one is new. That is silent until it is steered.
    pub fn follow(&mut self, wanted: &[NodeId], now: Seconds) -> bool {
        let count = self.others.len();
        for outlet in &mut self.others {
            outlet.left_at = (!wanted.contains(&outlet.to)).then(|| outlet.left_at.unwrap_or(now));
        }
        for &to in wanted {
            if self.targets().all(|known| known != to) {
                self.others.push(Outlet {
                    to,
                    gain: Gain(0.0),
                    left_at: None,
                });
            }
        }
        self.others.len() > count
    }

    pub fn sends(&self) -> Vec<Send> {
        let all = self.fixed.iter().copied().chain(self.targets());
        all.map(|to| Send::new(to, Gain(0.0))).collect()
    }

    pub fn steer(&mut self, gain: impl Fn(NodeId) -> Gain, mut tell: impl FnMut(Change)) {
        for outlet in &mut self.others {
            let gain = outlet
                .left_at
                .map_or_else(|| gain(outlet.to), |_| Gain(0.0));
            if std::mem::replace(&mut outlet.gain, gain) != gain {
                tell(Change::Gain {
                    to: outlet.to,
                    gain,
                });
            }
        }
    }
}

impl Outlet {
    fn has_faded(&self, now: Seconds) -> bool {
        self.left_at.is_some_and(|at| now - at >= FADING)
    }
}
