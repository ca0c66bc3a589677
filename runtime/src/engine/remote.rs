//! Part of step 2 of the tick: turns received packets into events, and keeps the loops that they start.

use std::collections::BTreeMap;

use tagtone_registry::{Mode, SiteId};

use super::Engine;
use super::arrivals::Arrivals;
use super::sound::Key;
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;
use crate::fire::packet::{Kind, Message};
use crate::limits;
use crate::notice::Ending;

/// A loop that a relay runs. Its sound may have ended, or never begun.
struct Loop {
    relay: u32,
    began: u64,
    id: SiteId,
    has_with: bool,
    used: u64,
    /// The event that stops it.
    stop: Firing,
}

#[derive(Default)]
pub(super) struct Remote {
    arrivals: Arrivals,
    loops: BTreeMap<Key, Loop>,
}

impl Remote {
    /// The game has despawned the emitter, which ended its loops.
    pub fn forget_emitter(&mut self, emitter: EmitterId) {
        for (key, left) in self.loops.extract_if(Key::all_on(emitter), |_, _| true) {
            self.arrivals.leave(left.relay, key, left.began);
        }
    }
}

impl Engine {
    pub(super) fn receive(&mut self, bytes: &[u8]) {
        // `Audio::receive` has refused those that are flawed.
        let Ok(message) = Message::read(bytes) else {
            return;
        };
        let (relay, number) = (message.relay, message.number);
        let Remote { arrivals, loops } = &mut self.remote;
        let is_running = |relay, key| loops.get(&key).is_some_and(|known| known.relay == relay);
        if !arrivals.admit(relay, number, is_running) {
            return;
        }
        let mut firing = Firing::from(&message);
        self.count_invalid(firing.sanitise());
        let key = Key::of(&firing);

        let Remote { arrivals, loops } = &mut self.remote;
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
                    self.leave_remote(key);
                }
            }
            Kind::Update => {
                mark.latest = number;
                match is_running {
                    true => self.make_up_for_stop(key),
                    false => self.fire(firing),
                }
            }
            _ => self.follow_loop(&message, key, firing),
        }
    }

    /// Each packet of a loop has all of it, so whichever comes first starts it.
    fn follow_loop(&mut self, message: &Message, key: Key, mut firing: Firing) {
        let &Message {
            kind, relay, began, ..
        } = message;
        let known = self.remote.loops.get(&key);
        if let Some(known) = known.filter(|known| known.relay == relay) {
            // Only a `start` changes the site or clears `with`, so such a change shows a missed one.
            let is_start = kind == Kind::Start
                || known.id != message.id
                || known.has_with && firing.with.is_empty();
            if known.began != began {
                self.make_up_for_stop(key);
            } else if !is_start {
                firing.mode = Mode::Update;
            }
        } else if kind == Kind::Running && self.ends_by_itself(&firing) {
            return self.remote.arrivals.leave(relay, key, began);
        } else if kind == Kind::Change && self.remote.arrivals.mark(relay, key).left == Some(began)
        {
            return;
        } else {
            self.make_room_for_loop();
        }
        let mark = self.remote.arrivals.mark(relay, key);
        (mark.latest, mark.left) = (message.number, None);
        let running = Loop {
            relay,
            began,
            id: message.id,
            has_with: !firing.with.is_empty(),
            used: self.remote.arrivals.clock(),
            stop: Firing {
                on: firing.on,
                sub: firing.sub,
                unknown_tags: firing.unknown_tags.clone(),
                ..Firing::bare(Mode::Stop, &firing.tags)
            },
        };
        // The updates of a relay that has lost the key to this one do not take it back.
        let before = self.remote.loops.insert(key, running);
        if let Some(lost) = before.filter(|before| before.relay != relay) {
            self.remote.arrivals.leave(lost.relay, key, lost.began);
        }
        self.fire(firing);
    }

    /// A server has no catalog, so it cannot know that a `start` with `loop = false` is long over.
    fn ends_by_itself(&mut self, firing: &Firing) -> bool {
        let settings = self.resolve(firing);
        !settings.voices.is_empty() && settings.voices.iter().all(|voice| !voice.loops)
    }

    /// A later packet shows that the loop's `stop` is lost or late.
    fn make_up_for_stop(&mut self, key: Key) {
        if let Some(ended) = self.remote.loops.remove(&key) {
            self.fire(ended.stop);
        }
    }

    /// When full, ends many: those with no sound first, and those longest without a packet.
    fn make_room_for_loop(&mut self) {
        if self.remote.loops.len() < limits::REMOTE_LOOPS {
            return;
        }
        let loops = self.remote.loops.iter();
        let mut loops: Vec<_> = loops
            .map(|(&key, known)| (self.sounds.started(key).is_some(), known.used, key))
            .collect();
        loops.sort_unstable();
        for &(.., key) in &loops[..limits::REMOTE_LOOPS / 8] {
            self.stats.stolen += u64::from(self.sounds.started(key).is_some());
            self.leave_remote(key);
        }
    }

    pub(super) fn stop_remote(&mut self) {
        self.remote.arrivals.close();
        while let Some((&key, _)) = self.remote.loops.first_key_value() {
            self.leave_remote(key);
        }
    }

    fn leave_remote(&mut self, key: Key) {
        if let Some(left) = self.remote.loops.remove(&key) {
            self.remote.arrivals.leave(left.relay, key, left.began);
            self.dismiss(&left.stop);
        }
    }

    /// Does to the started sound of one key what `despawn` does to all of an emitter's.
    pub(super) fn dismiss(&mut self, firing: &Firing) {
        self.capture
            .iter()
            .for_each(|capture| capture.dismissal(self.now, firing));
        let key = Key::of(firing);
        self.matching.forget_key(key);
        let Some(id) = self.sounds.started(key) else {
            return;
        };
        // What rings out has no key, so nothing else bounds it.
        let is_full = self.sounds.len() > limits::ONE_SHOTS;
        match is_full || self.sounds.get(id).is_some_and(|sound| sound.loops()) {
            true => self.stop(id, Ending::Stopped, None),
            false => self.sounds.by_key.put(id, None),
        }
    }
}
