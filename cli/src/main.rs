//! The tagtone command.

fn main() {}
