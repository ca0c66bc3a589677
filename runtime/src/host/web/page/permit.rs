//! Whether the engine is to be suspended: the game may ask for that, and the browser may refuse to play.

use std::time::Duration;

use super::device::{Device, is_activated};
use crate::sys::time::Instant;

/// How long a device that has been allowed to start may take. Sounds wait for it meanwhile, so that
/// the first click is heard.
pub(super) const STARTING: Duration = Duration::from_secs(1);
/// From the mixer's last frame until the device is released.
const DRAINING: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Permit {
    is_suspended_by_game: bool,
    resumed_at: Option<Instant>,
    standing_since: Option<Instant>,
    /// Whether the device was suspended for the game's sake.
    is_released: bool,
}

impl Permit {
    /// Whether the browser plays, or is about to.
    pub fn is_given(&self, device: &Device) -> bool {
        device.is_running() || self.resumed_at.is_some_and(|at| at.elapsed() < STARTING)
    }

    pub fn is_suspended(&self, device: &Device) -> bool {
        self.is_suspended_by_game || !self.is_given(device)
    }

    /// Starts the device, if that may be allowed now. A gamepad allows it with no event.
    pub fn try_for(&mut self, device: &Device, is_gesture: bool) {
        let is_due = is_gesture || !self.is_given(device);
        if is_due
            && !self.is_released
            && !device.is_running()
            && is_activated().unwrap_or(is_gesture)
        {
            self.resume(device);
        }
    }

    pub fn set_suspended(&mut self, is_suspended: bool, device: &Device) {
        self.is_suspended_by_game = is_suspended;
        if !is_suspended && std::mem::take(&mut self.is_released) {
            self.resume(device);
        }
    }

    fn resume(&mut self, device: &Device) {
        device.resume();
        self.resumed_at = Some(Instant::now());
    }

    /// Releases the device once the game's suspension has faded out.
    pub fn note_mixer(&mut self, is_standing: bool, device: &Device) {
        if !is_standing || !self.is_suspended_by_game {
            self.standing_since = None;
        } else if self
            .standing_since
            .get_or_insert_with(Instant::now)
            .elapsed()
            > DRAINING
            && !self.is_released
            && device.is_running()
        {
            device.suspend();
            self.is_released = true;
        }
    }
}
