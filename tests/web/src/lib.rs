//! Scenes for a browser. Each is an export that `tests/tests/web` calls; what the game can read is
//! asserted here, and what is heard, there.
#![cfg(target_family = "wasm")]
#![allow(missing_docs, reason = "each is named for its test")]

mod answers;
mod page;
mod scenes;
mod tour;
