//! What an effect or a generator is made for.

use std::fmt;

use crate::spatial::Speakers;
use crate::units::Rate;

/// The output that a [`Generator`](crate::Generator) or an [`Effect`](crate::Effect) is made for.
#[derive(Clone, Copy, PartialEq)]
pub struct Setup {
    pub(crate) rate: Rate,
    pub(crate) speakers: Speakers,
}

impl Setup {
    /// Frames in a second.
    pub fn rate(&self) -> u32 {
        self.rate.get()
    }

    /// How many channels the mix has: 2, 4, 6 or 8, in the order of a [`Layout`](crate::Layout)'s.
    pub fn channels(&self) -> usize {
        self.speakers.channels()
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Setup").field("rate", &self.rate()))
            .field("channels", &self.channels())
            .finish()
    }
}
