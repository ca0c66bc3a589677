//! The engine's end of the mixer. All the allocating and freeing for the mixer happens here.

use std::sync::Arc;

use rtrb::{Consumer, Producer};

use super::message::{Message, Reply};
use super::{Gauges, RING};
use crate::effect::Setup;

/// Messages that are not yet handed over.
pub(crate) type Outbox = Vec<Message>;

pub(crate) struct Link {
    pub(super) messages: Producer<Message>,
    pub(super) replies: Consumer<Reply>,
    pub(super) gauges: Arc<Gauges>,
    pub(super) is_behind: bool,
}

impl Link {
    pub fn gauges(&self) -> &Arc<Gauges> {
        &self.gauges
    }

    /// What effects must be made for now.
    pub fn setup(&self) -> Setup {
        Setup {
            rate: self.gauges.rate(),
            speakers: self.gauges.speakers(),
        }
    }

    /// Hands the messages over in one piece, so that the mixer sees all of them or none, unless the
    /// ring could never hold them. Returns whether any went.
    pub fn send(&mut self, [first, second]: [&mut Outbox; 2]) -> bool {
        let (count, room) = (first.len() + second.len(), self.messages.slots());
        let room = if count > room && count <= RING {
            0
        } else {
            room
        };
        let of_first = first.len().min(room);
        let of_second = second.len().min(room - of_first);
        if let Ok(chunk) = self.messages.write_chunk_uninit(of_first + of_second) {
            match of_first {
                // Mostly so, and twice as quick.
                0 => chunk.fill_from_iter(second.drain(..of_second)),
                _ => chunk.fill_from_iter(first.drain(..of_first).chain(second.drain(..of_second))),
            };
        }
        self.is_behind = !first.is_empty() || !second.is_empty();
        of_first + of_second > 0
    }

    /// Whether the mixer had no room for all of the last messages.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn next_reply(&mut self) -> Option<Reply> {
        self.replies.pop().ok()
    }
}
