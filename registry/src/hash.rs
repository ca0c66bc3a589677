//! The hash behind site IDs. Users store its results, so it never changes; `docs/events.md`
//! specifies it.

use std::hash::{BuildHasherDefault, Hasher};

/// A map whose keys are made of these hashes already, and are fixed when the program is built.
pub(crate) type Map<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<Unchanged>>;

#[derive(Default)]
pub(crate) struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = self.0.rotate_left(8) ^ word;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// `wrapping_mul` without the call, which the compiler would interpret for each byte of each site.
macro_rules! times {
    ($a:expr, $b:literal) => {
        ($a as u128 * $b) as u64
    };
}

/// The SplitMix64 finaliser: every input bit reaches every output bit.
pub const fn mix(mut x: u64) -> u64 {
    x = times!(x ^ (x >> 30), 0xbf58_476d_1ce4_e5b9);
    x = times!(x ^ (x >> 27), 0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// 64-bit FNV-1a of the UTF-8 bytes, then [`mix`].
pub const fn text(text: &str) -> u64 {
    joined(&[text])
}

/// [`text`] of the parts, one after the other.
pub(crate) const fn joined(mut parts: &[&str]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    while let [part, later @ ..] = parts {
        let mut rest = part.as_bytes();
        while let [byte, tail @ ..] = rest {
            hash = times!(hash ^ *byte as u64, 0x0000_0100_0000_01b3);
            rest = tail;
        }
        parts = later;
    }
    mix(hash)
}

/// Folds a further hash into `hash`; the order matters.
pub const fn chain(hash: u64, next: u64) -> u64 {
    mix(hash ^ next)
}
