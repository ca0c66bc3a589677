//! The hash behind site IDs. Users store its results, so it never changes; `docs/events.md`
//! specifies it.

/// The SplitMix64 finaliser: every input bit reaches every output bit.
pub const fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// 64-bit FNV-1a of the UTF-8 bytes, then [`mix`].
pub const fn text(text: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut rest = text.as_bytes();
    while let [byte, tail @ ..] = rest {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0000_0100_0000_01b3);
        rest = tail;
    }
    mix(hash)
}

/// Folds a further hash into `hash`; the order matters.
pub const fn chain(hash: u64, next: u64) -> u64 {
    mix(hash ^ next)
}
