//! The player's ship. Its emitter never gets a position, so its own sounds are not panned.

use tagtone::prelude::*;
use tagtone::{Audio, EmitterId, Pose};

use super::beam::Beam;
use super::space::{COLUMNS, Point, ROWS};

const EMITTER: EmitterId = EmitterId::new(0);
/// From this much hull down, the alarm rings.
const CRITICAL_HULL: u8 = 2;
const SECONDS_TO_RELOAD: f32 = 0.7;
const COLUMNS_PER_KEY: f32 = 2.0;
const COLUMNS_PER_SECOND: f32 = 40.0;

pub struct Ship {
    pub at: Point,
    /// From 0 to 1, as the player set it.
    pub throttle: f32,
    /// What the engine gives: it follows the throttle with a lag.
    pub thrust: f32,
    pub hull: u8,
    pub beams: [Beam; 2],
    /// The column that it glides to.
    course: f32,
    /// Seconds until the cannon can fire.
    reloading: f32,
}

impl Ship {
    pub const FULL_HULL: u8 = 6;

    #[fires(start SHIP, ENGINE; on = EMITTER)]
    pub fn launch() -> Self {
        Self {
            at: Point {
                x: COLUMNS / 2.0,
                y: ROWS - 1.0,
            },
            throttle: 0.25,
            thrust: 0.0,
            hull: Self::FULL_HULL,
            beams: Beam::pair(EMITTER),
            course: COLUMNS / 2.0,
            reloading: 0.0,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.hull > 0
    }

    pub fn is_loaded(&self) -> bool {
        self.reloading <= 0.0
    }

    /// −1 is to the left, and 1 to the right.
    pub fn steer(&mut self, side: f32) {
        self.course = (self.at.x.round() + side * COLUMNS_PER_KEY).clamp(1.0, COLUMNS - 2.0);
    }

    pub fn push_throttle(&mut self, by: f32) {
        self.throttle = (self.throttle + by).clamp(0.0, 1.0);
    }

    /// Whether it fired.
    pub fn fire_cannon(&mut self, audio: &Audio) -> bool {
        if !self.is_loaded() {
            return false;
        }
        self.reloading = SECONDS_TO_RELOAD;
        // The catalog delays the second, and can count on both starting from the same sample.
        audio.together(|| {
            audio_event!(WEAPON, CANNON, FIRE; on = EMITTER);
            audio_event!(WEAPON, CANNON, RELOAD; on = EMITTER);
        });
        true
    }

    pub fn take_hit(&mut self) {
        if !self.is_alive() {
            return;
        }
        self.hull -= 1;
        audio_event!(SHIP, HURT; on = EMITTER);
        if self.hull == CRITICAL_HULL {
            audio_event!(start SHIP, ALARM; on = EMITTER);
        } else if !self.is_alive() {
            self.shut_down();
            audio_event!(SHIP, EXPLOSION; at = self.at);
        }
    }

    pub fn update(&mut self, audio: &Audio, seconds: f32) {
        let reach = COLUMNS_PER_SECOND * seconds;
        self.at.x += (self.course - self.at.x).clamp(-reach, reach);
        self.thrust += (self.throttle - self.thrust).clamp(-seconds, seconds);
        self.reloading -= seconds;
        self.beams.iter_mut().for_each(|beam| beam.update(seconds));
        audio_event!(update SHIP, ENGINE; on = EMITTER, params(throttle = self.thrust));
        audio.set_listener(Pose::at(self.at));
    }

    pub fn shut_down(&mut self) {
        self.beams.iter_mut().for_each(Beam::switch_off);
        audio_event!(stop SHIP, ENGINE; on = EMITTER);
        audio_event!(stop SHIP, ALARM; on = EMITTER);
    }
}

#[cfg(test)]
mod tests {
    use tagtone::Mode;

    use super::*;

    fn audio() -> Audio {
        Audio::builder().offline(48_000).unwrap().0
    }

    #[test]
    fn the_engine_follows_the_throttle_with_a_lag() {
        let (mut ship, audio) = (Ship::launch(), audio());
        ship.push_throttle(5.0);
        let fired = tagtone::record(|| (0..3).for_each(|_| ship.update(&audio, 0.5)));
        let heard: Vec<_> = fired
            .iter()
            .filter_map(|event| event.param("throttle"))
            .collect();
        assert_eq!(heard, [0.5, 1.0, 1.0]);
    }

    #[test]
    fn the_cannon_is_silent_while_it_reloads() {
        let (mut ship, audio) = (Ship::launch(), audio());
        assert!(tagtone::record(|| ship.fire_cannon(&audio)).contains(&[CANNON, FIRE]));
        assert!(tagtone::record(|| ship.fire_cannon(&audio)).is_empty());
    }

    #[test]
    fn the_alarm_rings_from_a_critical_hull_until_the_ship_explodes() {
        let mut ship = Ship::launch();
        let fired = tagtone::record(|| (0..10).for_each(|_| ship.take_hit()));
        let alarm = fired.iter().filter(|event| event.has(&[ALARM]));
        let modes: Vec<_> = alarm.map(|event| event.mode()).collect();
        assert_eq!(modes, [Mode::Start, Mode::Stop]);
        assert_eq!((fired.count(&[HURT]), fired.count(&[EXPLOSION])), (6, 1));
    }
}
