//! A server's service: keeps remote events as they are fired, and turns them into packets on the
//! thread that asks for those.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tagtone_registry::{Mode, Tag};

use super::Service;
use crate::fire::event::{EmitterId, Event, IntoEmitter, Line};
use crate::fire::packet::{Kind, LOOP_PARAMS, Message, NAME_BYTES, Packet};
use crate::sys::log::{Level, report};

/// The most packets that wait for `drain`.
const WAITING: usize = 65_536;

/// A sound's `on`, the hash of its written tags, and its `sub`.
type Key = (Option<EmitterId>, u64, u32);

/// Turns `remote` events into packets for a game to send, and ignores all others. It needs no
/// feature, and so no audio library. Clones are cheap and share the packets.
///
/// ```
/// use tagtone::prelude::*;
///
/// let relay = tagtone::Relay::new();
/// tagtone::install(relay.clone());
/// audio_event!(remote start ALARM; on = 7, at = [4.0, 0.0, 0.0]);
/// audio_event!(GUI, OK);
///
/// let packets: Vec<_> = relay.drain().collect();
/// assert_eq!(packets.len(), 1);
/// assert_eq!(packets[0].at(), Some([4.0, 0.0, 0.0]));
/// assert_eq!(relay.running().len(), 1);
/// ```
#[derive(Clone)]
pub struct Relay(Arc<Shared>);

struct Shared {
    id: u32,
    state: Mutex<State>,
    /// Whether each warning has been given.
    has_told_of_local: AtomicBool,
    has_told_of_name: AtomicBool,
    has_told_of_backlog: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Not yet turned into packets. Its room is made once, so firing does not allocate.
    fired: Vec<Event>,
    /// The number of the last packet. At a billion a second, it lasts five centuries.
    number: u64,
    waiting: Vec<Packet>,
    loops: BTreeMap<Key, Message<'static>>,
    dropped: u64,
}

impl Relay {
    /// A relay with no loops.
    pub fn new() -> Self {
        Self(Arc::new(Shared {
            id: RandomState::new().hash_one(()) as u32,
            state: Mutex::new(State {
                fired: Vec::with_capacity(WAITING + 1),
                ..State::default()
            }),
            has_told_of_local: AtomicBool::new(false),
            has_told_of_name: AtomicBool::new(false),
            has_told_of_backlog: AtomicBool::new(false),
        }))
    }

    /// Takes the packets that were made since the last call, oldest first.
    pub fn drain(&self) -> impl ExactSizeIterator<Item = Packet> + use<> {
        self.caught_up(|state| std::mem::take(&mut state.waiting))
            .into_iter()
    }

    /// A packet for each loop that runs, with its latest values, oldest loop first. Ask anew for
    /// each client that joins. A client that already plays a loop only takes the values.
    pub fn running(&self) -> impl ExactSizeIterator<Item = Packet> + use<> {
        self.caught_up(|State { number, loops, .. }| {
            let mut loops: Vec<_> = loops.values_mut().collect();
            loops.sort_unstable_by_key(|running| running.began);
            // New numbers, or a client that has been here before would take them for duplicates.
            let packets = loops.into_iter().map(|running| {
                *number += 1;
                (running.kind, running.number) = (Kind::Running, *number);
                running.write()
            });
            packets.collect::<Vec<_>>().into_iter()
        })
    }

    /// Ends an emitter's remote loops, here and on the clients. As with `Audio::despawn`, its
    /// one-shots ring out and no `play_on_stop` plays.
    pub fn despawn<Via>(&self, emitter: impl IntoEmitter<Via>) {
        let on = Some(emitter.into_emitter());
        self.caught_up(|state| {
            let keys = (on, 0, 0)..=(on, u64::MAX, u32::MAX);
            let ended: Vec<_> = state.loops.extract_if(keys, |_, _| true).collect();
            for (_, ended) in ended {
                state.number += 1;
                let message = Message {
                    kind: Kind::Dismiss,
                    number: state.number,
                    with: Vec::new(),
                    params: Vec::new(),
                    line: None,
                    ..ended
                };
                state.push(message.write());
            }
        });
    }

    /// How many packets were lost because 65,536 waited for [`drain`](Self::drain), or had a name
    /// of over 100 bytes.
    pub fn dropped(&self) -> u64 {
        self.caught_up(|state| state.dropped)
    }

    /// Turns what has been fired into packets, and then does `work` under the same lock.
    fn caught_up<T>(&self, work: impl FnOnce(&mut State) -> T) -> T {
        let (mut state, mut has_dropped, mut local_stop) = (self.state(), false, None);
        let mut fired = std::mem::take(&mut state.fired);
        for event in fired.drain(..) {
            let key = (event.on(), event.site().tag_hash(), event.sub());
            if event.site().is_remote() {
                has_dropped |= state.send(key, self.message(&event));
            } else if state.loops.contains_key(&key) {
                local_stop.get_or_insert(event);
            }
        }
        state.fired = fired;
        let result = work(&mut state);
        // A logger may fire events, so the lock is gone before it runs.
        drop(state);
        if has_dropped {
            warn_once(
                &self.0.has_told_of_backlog,
                format_args!("a relay drops its oldest packets, because nothing calls `drain`"),
            );
        }
        // A `stop` that lacks `remote` by mistake leaves a loop on every client for good.
        if let Some(event) = local_stop {
            let (file, line) = (event.site().file(), event.site().line());
            warn_once(
                &self.0.has_told_of_local,
                format_args!(
                    "`{event}` at {file}:{line} is not remote, so the clients' loop goes on; to end it, write `remote stop`"
                ),
            );
        }
        result
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With no number yet. What is NaN or infinite is left out, so that a loop keeps its last value.
    fn message(&self, event: &Event) -> Message<'static> {
        let names = |tags: &[Tag]| {
            let mut names: Vec<_> = tags
                .iter()
                .map(|tag| tag.name())
                .filter(|name| fits(name))
                .collect();
            names.sort_unstable();
            names.dedup();
            names
        };
        Message {
            kind: match event.mode() {
                Mode::Start => Kind::Start,
                Mode::Update => Kind::Update,
                Mode::Stop => Kind::Stop,
                _ => Kind::Once,
            },
            relay: self.0.id,
            number: 0,
            began: 0,
            id: event.site().id(),
            tags: names(event.site().written_tags()),
            with: names(event.with()),
            at: event.at().filter(|at| at.iter().all(|x| x.is_finite())),
            on: event.on(),
            sub: event.sub(),
            params: event
                .params()
                .filter(|param| param.1.is_finite() && fits(param.0))
                .collect(),
            line: (event.line.filter(|line| !line.is_cut))
                .map(|line| line.as_str().to_owned().into()),
        }
    }
}

fn fits(name: &str) -> bool {
    name.len() <= NAME_BYTES
}

/// A name that the format has no room for, and that the packet cannot do without. A `stop` needs
/// only its key, and must go out, or the loop would never end.
fn overlong_name(event: &Event) -> Option<&str> {
    let params = event.params().filter(|param| param.1.is_finite());
    let others = event
        .with()
        .iter()
        .map(|tag| tag.name())
        .chain(params.map(|param| param.0));
    let written = event.site().written_tags().iter().map(|tag| tag.name());
    let line = event
        .line
        .as_ref()
        .filter(|line| line.is_cut && event.mode() != Mode::Stop);
    written
        .chain(others.filter(|_| event.mode() != Mode::Stop))
        .find(|name| !fits(name))
        .or(line.map(Line::as_str))
}

impl Service for Relay {
    fn fire(&self, event: &Event) {
        let site = event.site();
        if !site.is_remote() {
            if event.mode() != Mode::Stop || self.0.has_told_of_local.load(Ordering::Relaxed) {
                return;
            }
        } else if let Some(name) = overlong_name(event) {
            self.state().dropped += 1;
            let (file, line) = (site.file(), site.line());
            return warn_once(
                &self.0.has_told_of_name,
                format_args!(
                    "the event at {file}:{line} is not sent: `{name}` is longer than {NAME_BYTES} bytes"
                ),
            );
        }
        let mut state = self.state();
        state.fired.push(event.clone());
        let is_full = state.fired.len() + state.waiting.len() > WAITING;
        drop(state);
        if is_full {
            self.caught_up(|_| {});
        }
    }
}

impl State {
    /// Returns whether older packets were dropped.
    fn send(&mut self, key: Key, mut message: Message<'static>) -> bool {
        self.number += 1;
        (message.number, message.began) = (self.number, self.number);
        let packet = match (message.kind, self.loops.get_mut(&key)) {
            (Kind::Start | Kind::Update, Some(running)) => {
                merge(running, message);
                running.write()
            }
            (Kind::Start, None) => self.loops.entry(key).or_insert(message).write(),
            (Kind::Stop, Some(running)) => {
                message.at = message.at.or(running.at);
                self.loops.remove(&key);
                message.write()
            }
            _ => message.write(),
        };
        self.push(packet)
    }

    /// When full, makes room for many: the oldest go, and the essential ones last. Returns whether
    /// it did.
    fn push(&mut self, packet: Packet) -> bool {
        const ROOM: usize = WAITING / 8;
        let is_full = self.waiting.len() >= WAITING;
        if is_full {
            let lesser = self.waiting.extract_if(.., |packet| !packet.is_essential());
            let gone = lesser.take(ROOM).count();
            self.waiting.drain(..ROOM - gone);
            self.dropped += ROOM as u64;
        }
        self.waiting.push(packet);
        is_full
    }
}

/// Does to a loop what the engine does to a started sound.
fn merge(running: &mut Message<'static>, newer: Message<'static>) {
    let is_start = newer.kind == Kind::Start;
    running.kind = if is_start { Kind::Start } else { Kind::Change };
    running.number = newer.number;
    running.at = newer.at.or(running.at);
    if is_start && (newer.with != running.with || newer.line != running.line) {
        running.id = newer.id;
    }
    if is_start || newer.line.is_some() {
        running.line = newer.line;
    }
    if is_start || !newer.with.is_empty() {
        running.with = newer.with;
    }
    for (name, value) in newer.params {
        let has_room = running.params.len() < LOOP_PARAMS;
        match running.params.iter_mut().find(|param| param.0 == name) {
            Some(param) => param.1 = value,
            None if has_room => running.params.push((name, value)),
            None => {}
        }
    }
}

fn warn_once(has_told: &AtomicBool, message: fmt::Arguments) {
    if !has_told.swap(true, Ordering::Relaxed) {
        report(Level::Warn, message);
    }
}

impl Default for Relay {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Relay").finish_non_exhaustive()
    }
}
