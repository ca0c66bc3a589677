//! What has come from each relay, so that the engine can tell a packet that is late or repeated.
//!
//! Its memory is bounded. To forget a packet is to refuse all of that relay's that are as old,
//! so forgetting never lets a duplicate play.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::engine::ids::Key;
use crate::limits;

/// What one relay has said of one key, by the numbers of its packets.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// The newest packet that was applied, one-shots apart.
    pub latest: u64,
    /// The newest `stop`.
    pub stopped: u64,
    /// The `began` of a loop that the client has left, and that no mere update brings back.
    pub left: Option<u64>,
    used: u64,
}

#[derive(Default)]
struct Sender {
    highest: u64,
    /// Up to these numbers: all is from before a disconnection, marks are forgotten, and one-shots are.
    closed: u64,
    forgotten_marks: u64,
    forgotten_shots: u64,
    used: u64,
}

#[derive(Default)]
pub(crate) struct Arrivals {
    /// Counts packets. Each `used` is a reading of it, so no two in one map are equal.
    clock: u64,
    senders: HashMap<u32, Sender>,
    marks: HashMap<(u32, Key), Mark>,
    shots: HashSet<(u32, u64)>,
    shots_in_order: VecDeque<(u32, u64)>,
}

impl Arrivals {
    pub fn clock(&self) -> u64 {
        self.clock
    }

    /// Notes a packet, and returns whether it is newer than the last disconnection. The marks for
    /// which `is_running` holds are never forgotten.
    pub fn admit(
        &mut self,
        relay: u32,
        number: u64,
        is_running: impl Fn(u32, Key) -> bool,
    ) -> bool {
        self.clock += 1;
        if self.marks.len() >= limits::REMOTE_LOOPS + limits::REMOTE_STOPS {
            self.forget_marks(is_running);
        }
        if self.senders.len() >= limits::RELAYS && !self.senders.contains_key(&relay) {
            let oldest = self.senders.values().map(|sender| sender.used).min();
            self.senders.retain(|_, sender| Some(sender.used) != oldest);
        }
        let sender = self.senders.entry(relay).or_default();
        (sender.highest, sender.used) = (sender.highest.max(number), self.clock);
        number > sender.closed
    }

    /// Whether this one-shot has not come before, and no later `stop` has, which would have cut it.
    pub fn is_new_shot(&mut self, relay: u32, number: u64, key: Key) -> bool {
        let forgotten = self
            .senders
            .get(&relay)
            .map_or(0, |sender| sender.forgotten_shots);
        let stopped = self.marks.get(&(relay, key)).map_or(0, |mark| mark.stopped);
        if number <= forgotten.max(stopped) || !self.shots.insert((relay, number)) {
            return false;
        }
        self.shots_in_order.push_back((relay, number));
        if self.shots.len() > limits::REMOTE_SHOTS
            && let Some((relay, number)) = self.shots_in_order.pop_front()
        {
            self.shots.remove(&(relay, number));
            if let Some(sender) = self.senders.get_mut(&relay) {
                sender.forgotten_shots = sender.forgotten_shots.max(number);
            }
        }
        true
    }

    /// For the key of the packet that was admitted last.
    pub fn mark(&mut self, relay: u32, key: Key) -> &mut Mark {
        let forgotten = self
            .senders
            .get(&relay)
            .map_or(0, |sender| sender.forgotten_marks);
        let mark = self.marks.entry((relay, key)).or_insert(Mark {
            latest: forgotten,
            stopped: 0,
            left: None,
            used: 0,
        });
        mark.used = self.clock;
        mark
    }

    pub fn leave(&mut self, relay: u32, key: Key, began: u64) {
        if let Some(mark) = self.marks.get_mut(&(relay, key)) {
            mark.left = Some(began);
        }
    }

    /// Refuses from now on all that is no newer than what has come.
    pub fn close(&mut self) {
        for sender in self.senders.values_mut() {
            sender.closed = sender.highest;
        }
    }

    /// Forgets the older half.
    fn forget_marks(&mut self, is_running: impl Fn(u32, Key) -> bool) {
        let idle = self
            .marks
            .iter()
            .filter(|&(&(relay, key), _)| !is_running(relay, key));
        let mut idle: Vec<_> = idle.map(|(&name, mark)| (mark.used, name)).collect();
        idle.sort_unstable();
        for (_, name) in &idle[..idle.len() / 2] {
            if let Some(mark) = self.marks.remove(name)
                && let Some(sender) = self.senders.get_mut(&name.0)
            {
                sender.forgotten_marks = sender.forgotten_marks.max(mark.latest);
            }
        }
    }
}
