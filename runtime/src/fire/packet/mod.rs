//! Packets: remote events as bytes. A server's game threads write them, and a client reads them.
//! `docs/multiplayer.md` specifies the format.

mod checksum;
#[cfg(feature = "playback")]
mod read;
mod write;

use std::borrow::Cow;
use std::sync::Arc;

use tagtone_registry::SiteId;

use crate::fire::event::EmitterId;

const VERSION: u8 = 1;

/// The bits of the second byte.
const HAS_AT: u8 = 0x08;
const HAS_ON: u8 = 0x10;
const HAS_SUB: u8 = 0x20;
const HAS_PARAMS: u8 = 0x40;
const HAS_EXTENSIONS: u8 = 0x80;

/// The type of the extension that is a line.
const LINE: u8 = 1;

/// The longest name of a tag or a param.
pub(crate) const NAME_BYTES: usize = 100;
/// The most params of a loop, which gathers them from all its updates.
pub(crate) const LOOP_PARAMS: usize = 32;

/// One remote event, as a [`Relay`](crate::Relay) gives it. Clones share the bytes.
#[derive(Clone, Debug)]
pub struct Packet {
    bytes: Arc<[u8]>,
    on: Option<EmitterId>,
    at: Option<[f32; 3]>,
    kind: Kind,
}

impl Packet {
    /// What to send, as one message, for the client's `Audio::receive`.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The emitter given as `on`.
    pub fn on(&self) -> Option<EmitterId> {
        self.on
    }

    /// The place given as `at`; for a loop, the latest. With none, the sound follows its emitter.
    pub fn at(&self) -> Option<[f32; 3]> {
        self.at
    }

    /// Whether the packet begins or ends a loop. Send those reliably, and to every client that may
    /// come within earshot. The rest, one-shots and updates, may be lost or left out.
    pub fn is_essential(&self) -> bool {
        self.kind.is_essential()
    }
}

/// What a packet does. The numbers are the format's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Once = 0,
    Start = 1,
    /// An `update` of a loop that the relay runs.
    Change = 2,
    /// A loop, for a late joiner.
    Running = 3,
    /// An `update` of a key that the relay does not run. The client may have started it itself.
    Update = 4,
    Stop = 5,
    /// Ends a loop as `despawn` does.
    Dismiss = 6,
}

impl Kind {
    pub fn is_essential(self) -> bool {
        !matches!(self, Self::Once | Self::Change | Self::Update)
    }

    /// Whether the packet has all that is known of a loop, and so needs none before it.
    fn is_whole_loop(self) -> bool {
        matches!(self, Self::Start | Self::Change | Self::Running)
    }
}

/// What a packet says. Its tags are names, because making a `Tag` of one keeps it for ever.
#[derive(Clone, Debug)]
pub(crate) struct Message<'a> {
    pub kind: Kind,
    /// Drawn by each relay, so that a restarted server's numbers are not taken for old ones.
    pub relay: u32,
    /// Counts the relay's packets, from 1.
    pub number: u64,
    /// The number of the packet that began the loop; outside a loop, `number`.
    pub began: u64,
    pub id: SiteId,
    pub tags: Vec<&'a str>,
    pub with: Vec<&'a str>,
    pub at: Option<[f32; 3]>,
    pub on: Option<EmitterId>,
    pub sub: u32,
    pub params: Vec<(&'a str, f32)>,
    pub line: Option<Cow<'a, str>>,
}
