//! The player's controls of one bus.

use std::sync::Arc;

use super::Audio;
use crate::command::{BusChange, Command};
use crate::units::Decibels;

/// The controls of one bus, from [`Audio::bus`]. They act on sounds that already play, and on all
/// the buses below.
#[derive(Clone, Debug)]
pub struct Bus {
    pub(super) audio: Audio,
    pub(super) name: Arc<str>,
}

impl Bus {
    fn change(&self, change: BusChange) {
        self.audio.send(Command::Bus(self.name.clone(), change));
    }

    /// The player's slider, which adds to the catalog's `volume_db`. Minus infinity is silence.
    pub fn set_volume_db(&self, decibels: f32) {
        self.change(BusChange {
            volume: Some(Decibels(decibels)),
            ..BusChange::default()
        });
    }

    /// Silences the bus. Its sounds go on in time.
    pub fn set_muted(&self, muted: bool) {
        self.change(BusChange {
            muted: Some(muted),
            ..BusChange::default()
        });
    }

    /// Freezes all that plays or waits on the bus. Its new one-shots are dropped.
    pub fn set_paused(&self, paused: bool) {
        self.change(BusChange {
            paused: Some(paused),
            ..BusChange::default()
        });
    }
}
