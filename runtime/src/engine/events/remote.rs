//! Turns received packets into events, and keeps the loops that they start.

use std::collections::BTreeMap;

use tagtone_registry::{Mode, SiteId};

use super::arrivals::Arrivals;
use crate::engine::ids::Key;
use crate::engine::report::Reporter;
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::fire::packet::{Kind, Message};
use crate::limits;

/// What a packet comes to.
pub(crate) enum Action {
    Fire(Firing),
    /// Ends the loop with this event's key, with no `play_on_stop`.
    Dismiss(Firing),
}

/// What the client knows, and a server cannot.
pub(super) struct Client<'a> {
    /// Whether a `start` of this event has no loop, and so is long over.
    pub ends_by_itself: &'a mut dyn FnMut(&Firing) -> bool,
    pub is_sounding: &'a dyn Fn(Key) -> bool,
    pub report: &'a mut Reporter,
}

/// A loop that a relay runs. Its sound may have ended, or never begun.
struct Loop {
    relay: u32,
    began: u64,
    id: SiteId,
    has_with: bool,
    has_line: bool,
    used: u64,
    /// The event that stops it.
    stop: Firing,
}

#[derive(Default)]
pub(crate) struct Remote {
    arrivals: Arrivals,
    loops: BTreeMap<Key, Loop>,
    actions: Vec<Action>,
}

impl Remote {
    /// The game has despawned the emitter, which ended its loops.
    pub fn forget_emitter(&mut self, emitter: EmitterId) {
        for (key, left) in self.loops.extract_if(Key::all_on(emitter), |_, _| true) {
            self.arrivals.leave(left.relay, key, left.began);
        }
    }

    /// What the packets since the last call come to, in order.
    pub fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }

    fn fire(&mut self, firing: Firing) {
        self.actions.push(Action::Fire(firing));
    }

    pub fn receive(&mut self, bytes: &[u8], client: &mut Client) {
        // `Audio::receive` has refused those that are flawed.
        let Ok(message) = Message::read(bytes) else {
            return;
        };
        let (relay, number) = (message.relay, message.number);
        let Self {
            arrivals, loops, ..
        } = self;
        let is_running = |relay, key| loops.get(&key).is_some_and(|known| known.relay == relay);
        if !arrivals.admit(relay, number, is_running) {
            return;
        }
        let mut firing = Firing::from(&message);
        client.report.count_invalid(firing.sanitise());
        let key = Key::of(&firing);

        let Self {
            arrivals, loops, ..
        } = self;
        if message.kind == Kind::Once {
            if arrivals.is_new_shot(relay, number, key) {
                self.fire(firing);
            }
            return;
        }
        let mark = arrivals.mark(relay, key);
        let is_newest = number > mark.latest;
        let owner = loops.get(&key).map(|known| known.relay);
        let is_running = owner == Some(relay);
        match message.kind {
            Kind::Stop => {
                // It is not for another relay's loop, nor for that of a start that overtook it.
                let is_due = number > mark.stopped && (owner.is_none() || is_running && is_newest);
                (mark.stopped, mark.latest) = (mark.stopped.max(number), mark.latest.max(number));
                if is_due {
                    loops.remove(&key);
                    self.fire(firing);
                }
            }
            _ if !is_newest => {}
            Kind::Dismiss => {
                mark.latest = number;
                if is_running {
                    self.leave(key);
                }
            }
            Kind::Update => {
                mark.latest = number;
                match is_running {
                    true => self.make_up_for_stop(key),
                    false => self.fire(firing),
                }
            }
            _ => self.follow_loop(&message, key, firing, client),
        }
    }

    /// Each packet of a loop has all of it, so whichever comes first starts it.
    fn follow_loop(
        &mut self,
        message: &Message,
        key: Key,
        mut firing: Firing,
        client: &mut Client,
    ) {
        let &Message {
            kind, relay, began, ..
        } = message;
        let known = self.loops.get(&key);
        if let Some(known) = known.filter(|known| known.relay == relay) {
            // Only a `start` changes the site or clears `with` or the line, so such a change shows a missed one.
            let is_start = kind == Kind::Start
                || known.id != message.id
                || known.has_with && firing.with.is_empty()
                || known.has_line && firing.line.is_none();
            if known.began != began {
                self.make_up_for_stop(key);
            } else if !is_start {
                firing.mode = Mode::Update;
            }
        } else if kind == Kind::Running && (client.ends_by_itself)(&firing) {
            return self.arrivals.leave(relay, key, began);
        } else if kind == Kind::Change && self.arrivals.mark(relay, key).left == Some(began) {
            return;
        } else {
            self.make_room_for_loop(client);
        }
        let mark = self.arrivals.mark(relay, key);
        (mark.latest, mark.left) = (message.number, None);
        let running = Loop {
            relay,
            began,
            id: message.id,
            has_with: !firing.with.is_empty(),
            has_line: firing.line.is_some(),
            used: self.arrivals.clock(),
            stop: Firing {
                on: firing.on,
                sub: firing.sub,
                unknown_tags: firing.unknown_tags.clone(),
                ..Firing::bare(Mode::Stop, &firing.tags)
            },
        };
        // The updates of a relay that has lost the key to this one do not take it back.
        let before = self.loops.insert(key, running);
        if let Some(lost) = before.filter(|before| before.relay != relay) {
            self.arrivals.leave(lost.relay, key, lost.began);
        }
        self.fire(firing);
    }

    /// A later packet shows that the loop's `stop` is lost or late.
    fn make_up_for_stop(&mut self, key: Key) {
        if let Some(ended) = self.loops.remove(&key) {
            self.fire(ended.stop);
        }
    }

    /// When full, ends many: those with no sound first, and those longest without a packet.
    fn make_room_for_loop(&mut self, client: &mut Client) {
        if self.loops.len() < limits::REMOTE_LOOPS {
            return;
        }
        let loops = self.loops.iter();
        let mut loops: Vec<_> = loops
            .map(|(&key, known)| ((client.is_sounding)(key), known.used, key))
            .collect();
        loops.sort_unstable();
        for &(.., key) in &loops[..limits::REMOTE_LOOPS / 8] {
            client.report.stats.stolen += u64::from((client.is_sounding)(key));
            self.leave(key);
        }
    }

    pub fn disconnect(&mut self) {
        self.arrivals.close();
        while let Some((&key, _)) = self.loops.first_key_value() {
            self.leave(key);
        }
    }

    fn leave(&mut self, key: Key) {
        if let Some(left) = self.loops.remove(&key) {
            self.arrivals.leave(left.relay, key, left.began);
            self.actions.push(Action::Dismiss(left.stop));
        }
    }
}
