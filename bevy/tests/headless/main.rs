//! Headless Bevy apps that render offline.

mod disabling;
mod frames;
#[cfg(all(feature = "lifecycle", feature = "reflect"))]
mod frozen;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hosting;
#[cfg(feature = "lifecycle")]
mod lifecycle;
mod lifetimes;
mod pace;
mod params;
mod places;
#[cfg(feature = "reflect")]
mod reflection;
#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../../../tests/src/signal.rs"]
mod signal;
mod sounds;
mod supplying;
