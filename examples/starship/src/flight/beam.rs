//! One of the ship's beams. Both have the same tags and emitter, so `sub` tells their sounds apart.

use tagtone::prelude::*;
use tagtone::{EmitterId, Tag};

use crate::tags::{OVERHEAT, PORT, STARBOARD};

const SECONDS_TO_OVERHEAT: f32 = 3.0;
const SECONDS_TO_COOL: f32 = 2.5;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Off,
    On,
    /// Off until it is cold.
    Overheated,
}

pub struct Beam {
    /// From 0 to 1.
    pub heat: f32,
    /// Columns to the right of the ship's middle.
    pub offset: f32,
    ship: EmitterId,
    slot: u32,
    side: Tag,
    state: State,
}

impl Beam {
    pub fn pair(ship: EmitterId) -> [Self; 2] {
        [(0, PORT, -1.0), (1, STARBOARD, 1.0)].map(|(slot, side, offset)| Self {
            heat: 0.0,
            offset,
            ship,
            slot,
            side,
            state: State::Off,
        })
    }

    pub fn is_on(&self) -> bool {
        self.state == State::On
    }

    pub fn is_overheated(&self) -> bool {
        self.state == State::Overheated
    }

    pub fn toggle(&mut self) {
        match self.state {
            State::Off => {
                self.state = State::On;
                audio_event!(start WEAPON, BEAM;
                    on = self.ship, sub = self.slot, with = self.side, params(heat = self.heat));
            }
            State::On => self.switch_off(),
            State::Overheated => audio_event!(WEAPON, LOCKED; on = self.ship),
        }
    }

    pub fn switch_off(&mut self) {
        if self.is_on() {
            self.state = State::Off;
            audio_event!(stop WEAPON, BEAM; on = self.ship, sub = self.slot);
        }
    }

    pub fn update(&mut self, seconds: f32) {
        if !self.is_on() {
            self.heat = (self.heat - seconds / SECONDS_TO_COOL).max(0.0);
            if self.heat == 0.0 {
                self.state = State::Off;
            }
            return;
        }
        self.heat = (self.heat + seconds / SECONDS_TO_OVERHEAT).min(1.0);
        audio_event!(update WEAPON, BEAM; on = self.ship, sub = self.slot, params(heat = self.heat));
        if self.heat == 1.0 {
            self.switch_off();
            self.state = State::Overheated;
            audio_event!(VOICE, OVERHEAT; line = "computer.overheat");
        }
    }
}

#[cfg(test)]
mod tests {
    use tagtone::Mode;

    use super::*;

    #[test]
    fn two_beams_on_one_ship_stop_separately() {
        let [mut port, mut starboard] = Beam::pair(EmitterId::new(7));
        let fired = tagtone::record(|| {
            port.toggle();
            starboard.toggle();
            port.toggle();
        });
        let found: Vec<_> = fired
            .iter()
            .map(|event| (event.mode(), event.sub()))
            .collect();
        assert_eq!(found, [(Mode::Start, 0), (Mode::Start, 1), (Mode::Stop, 0)]);
        assert!(starboard.is_on());
    }

    #[test]
    fn a_beam_held_too_long_is_locked_until_it_is_cold() {
        let [mut beam, _] = Beam::pair(EmitterId::new(7));
        beam.toggle();
        let fired = tagtone::record(|| beam.update(SECONDS_TO_OVERHEAT / 2.0));
        assert_eq!(fired[0].param("heat"), Some(0.5));
        assert!(tagtone::record(|| beam.update(SECONDS_TO_OVERHEAT)).contains(&[OVERHEAT]));
        assert!(tagtone::record(|| beam.toggle()).contains(&[LOCKED]));
        beam.update(SECONDS_TO_COOL);
        assert!(tagtone::record(|| beam.toggle()).contains(&[BEAM, PORT]));
    }
}
