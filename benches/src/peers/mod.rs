//! The libraries that are measured, behind one interface.

mod rodio;
pub mod tagtone;

use crate::Result;
use crate::scenes::{Position, Scene};
use crate::tone::Clip;

/// The ratios are to the first.
pub const ALL: &[&dyn Peer] = &[&tagtone::Tagtone, &rodio::Rodio];

pub trait Peer {
    fn name(&self) -> &'static str;

    /// The gains on the left and the right that the library means a sound at this place to have.
    fn gains(&self, position: Position) -> [f32; 2];

    /// Starts all voices of the scene on the same frame, offline.
    fn mixer(&self, scene: &Scene) -> Result<Box<dyn Mixer>>;

    /// Gets ready to play `one_shot`, while the voices of `background` loop.
    fn starter(&self, background: &Scene, one_shot: &Clip) -> Result<Box<dyn Starter>>;
}

pub trait Mixer {
    /// Takes a position for each voice.
    fn move_all(&mut self, positions: &[Position]);

    /// Overwrites the frames with the next of the mix.
    fn render(&mut self, frames: &mut [[f32; 2]]);
}

pub trait Starter {
    /// Starts the one-shot so many times, in the cheapest way that the library has.
    fn start(&mut self, count: usize);

    /// Lets those play to their end, and fails unless all of them did.
    fn settle(&mut self, count: usize) -> Result;
}
