//! Benchmarks of Tagtone beside its peers.

fn main() {}
