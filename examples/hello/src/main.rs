//! The smallest program with sound.

fn main() {}
