//! The engine's end of the queue: it holds back groups until they are whole, and keeps the capture.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use foldhash::HashMap;

use crate::capture::Capture;
use crate::command::{Command, Group, Queue};
use crate::fire::event::{BareEvent, Event, Line};

/// Each thread has one line on its way at most. Any others have lost their events to a full queue.
const LINES: usize = 1_024;

pub(super) struct Intake {
    pub queue: Arc<Queue>,
    /// The commands of each call of `together` that has not yet returned.
    groups: HashMap<Group, Vec<Command>>,
    /// By their tickets, until their events come.
    lines: VecDeque<(u32, Line)>,
    capture: Option<Capture>,
    life: Arc<()>,
}

impl Intake {
    pub fn new(queue: Arc<Queue>, capture: Option<Capture>) -> Self {
        Self {
            queue,
            groups: HashMap::default(),
            lines: VecDeque::new(),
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

    pub fn keep_line(&mut self, ticket: u32, line: Line) {
        self.lines.truncate(LINES - 1);
        self.lines.push_front((ticket, line));
    }

    /// The event with its line. If a full queue has dropped that, the event is dropped too.
    #[inline]
    pub fn complete(&mut self, bare: BareEvent) -> Option<Event> {
        if bare.line_ticket == 0 {
            return Some(Event { bare, line: None });
        }
        let Some(at) = self
            .lines
            .iter()
            .position(|kept| kept.0 == bare.line_ticket)
        else {
            self.queue.discard(Command::Event(bare));
            return None;
        };
        let line = self.lines.remove(at).map(|kept| kept.1);
        Some(Event { bare, line })
    }

    #[inline]
    pub fn record(&self, write: impl FnOnce(&Capture)) {
        // A browser has no files, and would only download the code.
        if let Some(capture) = self
            .capture
            .as_ref()
            .filter(|_| !cfg!(target_family = "wasm"))
        {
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
