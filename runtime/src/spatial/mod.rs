//! Panners: from where a sound is to how loud it is in each channel. Runs on the audio thread.

mod head;
mod layout;
mod panner;
mod ring;
mod speakers;
mod stereo;

pub(crate) use head::{Aim, FIELD, Head, weights};
pub use layout::Layout;
pub(crate) use panner::{Direction, Gains, Pan};
pub(crate) use speakers::Speakers;
