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

    /// The player's volume, which adds to the catalog's `volume_db`. Minus infinity is silence.
    pub fn set_volume_db(&self, decibels: f32) {
        self.change(BusChange {
            volume: Some(Decibels(decibels)),
            ..BusChange::default()
        });
    }

    /// [`set_volume_db`](Self::set_volume_db) for a slider from 0, silent, to 1: 40 log₁₀ of it, so
    /// that the middle is 12 dB down.
    pub fn set_slider(&self, position: f32) {
        self.set_volume_db(40.0 * position.clamp(0.0, 1.0).log10());
    }

    /// Slow motion, from 1/16 to 4: multiplies the pitch of all that plays on the bus, music
    /// included, and the pace of its delays and fades.
    pub fn set_speed(&self, speed: f32) {
        self.change(BusChange {
            speed: Some(speed),
            ..BusChange::default()
        });
    }

    /// Fades out all that the game has fired on the bus, also what is paused or waits, with no
    /// `play_on_stop`. Music, speakers and blocks go on.
    pub fn stop(&self) {
        self.change(BusChange {
            stop: true,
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
