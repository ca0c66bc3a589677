//! Starts that have nothing to play. They play if a reload or a mended file gives them a loop before
//! their `stop`.

use std::collections::BTreeMap;

use crate::assets::media::Asset;
use crate::engine::ids::Key;
use crate::fire::event::EmitterId;
use crate::fire::firing::Firing;

#[derive(Default)]
pub(super) struct Dormant {
    starts: BTreeMap<Key, Firing>,
    /// The files that some of those failed on.
    failed: BTreeMap<Key, Asset>,
}

impl Dormant {
    /// Not one with a handle: that has told the game it is done, and nothing would stop it.
    pub fn keep(&mut self, firing: Firing) {
        if firing.handle.is_none() {
            self.starts.insert(Key::of(&firing), firing);
        }
    }

    pub fn keep_failed(&mut self, firing: Firing, file: Asset) {
        self.failed.insert(Key::of(&firing), file);
        self.keep(firing);
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut Firing> {
        self.starts.get_mut(&key)
    }

    pub fn take(&mut self, key: Key) -> Option<Firing> {
        self.starts.remove(&key)
    }

    pub fn take_all(&mut self) -> Vec<Firing> {
        std::mem::take(&mut self.starts).into_values().collect()
    }

    pub fn has_failed(&self) -> bool {
        !self.failed.is_empty()
    }

    /// Those that failed on a file that plays now.
    pub fn take_mended(
        &mut self,
        mut is_back: impl FnMut(&Asset, Option<EmitterId>) -> bool,
    ) -> Vec<Firing> {
        self.failed.retain(|key, _| self.starts.contains_key(key));
        let back = self
            .failed
            .extract_if(.., |key, file| is_back(file, key.on));
        back.filter_map(|(key, _)| self.starts.remove(&key))
            .collect()
    }

    pub fn forget_emitter(&mut self, emitter: EmitterId) {
        self.starts
            .extract_if(Key::all_on(emitter), |_, _| true)
            .for_each(drop);
    }
}
