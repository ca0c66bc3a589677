//! The answer to each of the page's requests. They run on a few threads of the server's, and may
//! wait for the disk or for the engine's tick.

pub mod editing;
pub mod engine;
pub mod rules;

use serde::Deserialize;

/// The arguments of a request that has none.
#[derive(Deserialize)]
pub struct Nothing {}

/// An `f32` without the digits that widening it would add.
fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1e4).round() / 1e4
}
