//! The reactor. The game only says where its blocks are; Tagtone plays a loop for each cluster.

use tagtone::prelude::*;
use tagtone::{Audio, Blocks, EmitterId, Pose};

use super::plan::Tile;
use crate::tags::REACTOR;

/// Far from the flight's emitters, which count up from 0.
const EMITTER: EmitterId = EmitterId::new(1 << 32);
const FIRST_BLOCKS: [Tile; 3] = [Tile::new(4, 6), Tile::new(5, 6), Tile::new(6, 6)];
const HEIGHT: f32 = 0.5;

pub struct Reactor {
    pub blocks: Vec<Tile>,
}

impl Reactor {
    pub fn start(audio: &Audio) -> Self {
        // At the origin and not turned, so that the blocks' own space is the deck's.
        audio.set_emitter(EMITTER, Pose::at([0.0; 3]));
        for tile in FIRST_BLOCKS {
            sounding(audio).add(tile.above(HEIGHT));
        }
        Self {
            blocks: FIRST_BLOCKS.into(),
        }
    }

    /// Puts a block in this socket, or takes out the one that is there.
    pub fn toggle(&mut self, audio: &Audio, socket: Tile) {
        let at = socket.above(HEIGHT);
        if let Some(index) = self.blocks.iter().position(|&block| block == socket) {
            self.blocks.swap_remove(index);
            sounding(audio).remove(at);
            audio_event!(ITEM, PICKUP; at = at);
        } else {
            self.blocks.push(socket);
            sounding(audio).add(at);
            audio_event!(ITEM, DROP; at = at);
        }
    }

    pub fn shut_down(self, audio: &Audio) {
        audio.despawn(EMITTER);
    }
}

fn sounding(audio: &Audio) -> Blocks {
    audio.blocks(EMITTER, audio_site!(REACTOR))
}
