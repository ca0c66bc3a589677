//! The engine's end of the queue: it holds back groups until they are whole, and keeps the capture.

use std::sync::{Arc, Weak};

use foldhash::HashMap;

use crate::capture::Capture;
use crate::command::{Command, Group, Queue};

pub(super) struct Intake {
    pub queue: Arc<Queue>,
    /// The commands of each call of `together` that has not yet returned.
    groups: HashMap<Group, Vec<Command>>,
    capture: Option<Capture>,
    life: Arc<()>,
}

impl Intake {
    pub fn new(queue: Arc<Queue>, capture: Option<Capture>) -> Self {
        Self {
            queue,
            groups: HashMap::default(),
            capture,
            life: Arc::default(),
        }
    }

    pub fn life(&self) -> Weak<()> {
        Arc::downgrade(&self.life)
    }

    pub fn hold(&mut self, group: Group, command: Command) {
        self.groups.entry(group).or_default().push(command);
    }

    pub fn release(&mut self, group: Group) -> Vec<Command> {
        self.groups.remove(&group).unwrap_or_default()
    }

    #[inline]
    pub fn record(&self, write: impl FnOnce(&Capture)) {
        if let Some(capture) = &self.capture {
            write(capture);
        }
    }
}

impl Drop for Intake {
    fn drop(&mut self) {
        self.queue.close_with(Command::Close);
        self.queue.drain(|command, _| self.queue.discard(command));
        let held = self.groups.drain().flat_map(|(_, commands)| commands);
        held.for_each(|command| self.queue.discard(command));
    }
}
