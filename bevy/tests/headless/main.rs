//! Headless Bevy apps that render offline.

mod disabling;
mod frames;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hosting;
mod lifetimes;
mod places;
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../../../tests/src/signal.rs"]
mod signal;
