//! Things by key, so that no check goes through all sites for each rule, or the other way round.

use std::collections::HashMap;
use std::hash::Hash;

/// Places in a list, in their order.
pub(super) struct Index<K>(HashMap<K, Vec<usize>>);

impl<K: Eq + Hash> Index<K> {
    pub fn new<'a, T, I: IntoIterator<Item = K>>(list: &'a [T], keys: impl Fn(&'a T) -> I) -> Self {
        let mut places = HashMap::<_, Vec<_>>::new();
        for (place, item) in list.iter().enumerate() {
            for key in keys(item) {
                places.entry(key).or_default().push(place);
            }
        }
        Self(places)
    }

    pub fn get(&self, key: &K) -> impl Iterator<Item = usize> + use<'_, K> {
        self.0.get(key).into_iter().flatten().copied()
    }
}
