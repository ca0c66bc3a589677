//! An index of sounds, in which each is found, moved and removed in constant time.

use std::hash::Hash;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::engine::ids::SoundId;

/// Sounds under keys, each under one at most.
pub(crate) struct Index<K> {
    members: HashMap<K, SmallVec<[SoundId; 1]>>,
    /// By a sound's index: its key, and its place among that key's members.
    places: Vec<Option<(K, usize)>>,
}

impl<K> Default for Index<K> {
    fn default() -> Self {
        Self {
            members: HashMap::default(),
            places: Vec::new(),
        }
    }
}

impl<K: Copy + Eq + Hash> Index<K> {
    pub fn get(&self, key: K) -> &[SoundId] {
        self.members.get(&key).map_or(&[], |members| members)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn key_of(&self, id: SoundId) -> Option<K> {
        Some(self.places.get(id.index)?.as_ref()?.0)
    }

    /// Moves the sound under `key`, or under none.
    pub fn put(&mut self, id: SoundId, key: Option<K>) {
        self.places
            .resize(self.places.len().max(id.index + 1), None);
        if let Some((old, at)) = self.places[id.index].take()
            && let Some(members) = self.members.get_mut(&old)
        {
            members.swap_remove(at);
            match members.get(at) {
                Some(moved) => self.places[moved.index] = Some((old, at)),
                None if members.is_empty() => drop(self.members.remove(&old)),
                None => {}
            }
        }
        if let Some(key) = key {
            let members = self.members.entry(key).or_default();
            self.places[id.index] = Some((key, members.len()));
            members.push(id);
        }
    }
}
