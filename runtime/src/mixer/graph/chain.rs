//! A bus's effects, in their order. They come, go and change places by fading, and keep their state.

use super::WINDOW;
use super::insert::Insert;
use crate::dsp::Buffer;
use crate::limits;

/// A new order for a chain. The mixer hands it back with what is to be freed.
#[expect(
    clippy::vec_box,
    reason = "the audio thread moves them, and they are large"
)]
#[derive(Default)]
pub(crate) struct ChainEdit {
    /// The IDs of the inserts that are wanted.
    pub order: Vec<u32>,
    /// Those that the chain lacks. It has room for all that the chain has, too.
    pub inserts: Vec<Box<Insert>>,
    /// Room for each channel, if the chain has none yet.
    pub dry: Box<[Buffer<WINDOW>]>,
}

#[expect(
    clippy::vec_box,
    reason = "the audio thread moves them, and they are large"
)]
#[derive(Default)]
pub(super) struct Chain {
    pub inserts: Vec<Box<Insert>>,
    pub dry: Box<[Buffer<WINDOW>]>,
    /// Whether one is not yet where it is wanted.
    is_changing: bool,
}

impl Chain {
    pub fn edit(&mut self, edit: &mut ChainEdit) {
        if self.dry.is_empty() {
            std::mem::swap(&mut self.dry, &mut edit.dry);
        }
        let room = edit.inserts.capacity() - edit.inserts.len();
        let kept = self.inserts.extract_if(.., |insert| !insert.is_spent());
        edit.inserts.extend(kept.take(room));
        std::mem::swap(&mut self.inserts, &mut edit.inserts);
        for insert in &mut self.inserts {
            insert.rank = edit.order.iter().position(|&id| id == insert.id);
        }
        self.is_changing = true;
    }

    pub fn get(&mut self, id: u32) -> Option<&mut Insert> {
        self.inserts
            .iter_mut()
            .map(|insert| &mut **insert)
            .find(|insert| insert.id == id)
    }

    /// Between blocks. One that is out of order fades out, and then in again at its place.
    #[inline]
    pub fn arrange(&mut self) {
        if !self.is_changing {
            return;
        }
        // An effect that the game lacks has a rank, and no insert.
        for rank in 0..limits::CHAIN {
            let is_free = |insert: &Insert| insert.rank == Some(rank) && insert.is_absent();
            if let Some(from) = self.inserts.iter().position(|insert| is_free(insert)) {
                let insert = self.inserts.remove(from);
                let later = self
                    .inserts
                    .iter()
                    .position(|other| other.rank > Some(rank));
                self.inserts
                    .insert(later.unwrap_or(self.inserts.len()), insert);
            }
        }
        let mut highest = None;
        for insert in &mut self.inserts {
            insert.set_present(insert.rank > highest);
            highest = highest.max(insert.rank);
        }
        self.is_changing = self.inserts.iter().any(|insert| insert.is_fading());
    }

    /// Jumps to what is wanted, since nothing sounds through it.
    pub fn settle(&mut self) {
        // Out, in, and then to tell of those that are spent.
        for _ in 0..3 {
            self.arrange();
            self.inserts.iter_mut().for_each(|insert| insert.settle());
        }
    }

    pub fn is_ringing(&self) -> bool {
        self.inserts.iter().any(|insert| insert.is_ringing())
    }
}
