//! Velocity from successive positions: arithmetic, with no knowledge of the game's units.

use bevy_math::Vec3;

/// The seconds without a move after which a thing is at rest. Fixed steps leave shorter gaps.
const REST: f32 = 0.1;
/// A move is a teleport if it is this many times as fast as the one before.
const LEAP: f32 = 4.0;
/// The seconds over which the unevenness of frames and fixed steps is smoothed.
const SMOOTHING: f32 = 0.05;

/// The default is rest.
#[derive(Default)]
pub(crate) struct Motion {
    velocity: Option<Vec3>,
    /// None at rest.
    last: Option<Move>,
}

struct Move {
    /// Unknown for the first move, which may have taken any time.
    speed: Option<f32>,
    seconds_ago: f32,
}

impl Motion {
    /// Takes in a frame of so many seconds, in which the thing was displaced by `step`.
    pub fn advance(&mut self, step: Vec3, seconds: f32) {
        if seconds <= 0.0 {
            return;
        }
        let Some(last) = &mut self.last else {
            self.last = (step != Vec3::ZERO).then_some(Move {
                speed: None,
                seconds_ago: 0.0,
            });
            return;
        };
        last.seconds_ago += seconds;
        if step == Vec3::ZERO {
            if last.seconds_ago > REST {
                *self = Self::default();
            }
            return;
        }
        let took = std::mem::take(&mut last.seconds_ago);
        let velocity = step / took;
        let speed = velocity.length();
        // If the next move is as fast, it was no teleport, and that one counts.
        let before = last.speed.replace(speed);
        if before.is_some_and(|before| speed <= LEAP * before) && speed.is_finite() {
            let share = 1.0 - (-took / SMOOTHING).exp();
            self.velocity = Some(
                self.velocity
                    .map_or(velocity, |old| old.lerp(velocity, share)),
            );
        }
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity.unwrap_or_default()
    }

    pub fn is_at_rest(&self) -> bool {
        self.last.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The speed along X after each of these steps.
    fn speeds(steps: impl IntoIterator<Item = f32>, frame: f32) -> Vec<f32> {
        let mut motion = Motion::default();
        let speeds = steps.into_iter().map(|step| {
            motion.advance(Vec3::X * step, frame);
            motion.velocity().x
        });
        speeds.collect()
    }

    #[test]
    fn a_teleport_changes_no_speed() {
        let frame = 1.0 / 64.0;
        assert_eq!(speeds([0.0, 900.0, 0.0, 0.0], frame), [0.0; 4]);
        assert_eq!(speeds([1.0, 1.0, 1.0, -900.0, 1.0], frame)[2..], [64.0; 3]);
        for steps in [[900.0, 1.0, 1.0, 1.0], [1.0, 900.0, 1.0, 1.0]] {
            let speeds = speeds(steps, frame);
            assert!(speeds.iter().all(|speed| *speed <= 64.0) && speeds[3] == 64.0);
        }
    }

    #[test]
    fn a_dash_is_no_teleport() {
        let speeds = speeds([[1.0; 16], [10.0; 16]].concat(), 1.0 / 64.0);
        assert!((speeds[31] - 640.0).abs() < 10.0, "{speeds:?}");
    }

    #[test]
    fn fixed_steps_give_a_steady_speed_at_any_frame_rate() {
        for rate in [8, 30, 60, 144, 240] {
            let steps =
                (0..2 * rate).map(|frame| ((frame + 1) * 64 / rate - frame * 64 / rate) as f32);
            for speed in &speeds(steps, 1.0 / rate as f32)[rate..] {
                assert!((speed / 64.0 - 1.0).abs() < 0.3, "{speed} at {rate} Hz");
            }
        }
    }

    #[test]
    fn a_frame_of_no_time_changes_nothing() {
        let mut motion = Motion::default();
        for seconds in [0.5, 0.5, 0.5, 0.0] {
            motion.advance(Vec3::X, seconds);
        }
        assert_eq!(motion.velocity(), 2.0 * Vec3::X);
    }
}
