//! A voice's own level over time. The engine and the mixer each keep one for a voice, and move it alike.

use std::f64::consts::FRAC_PI_2;

use crate::units::Seconds;

/// The length and the shape of a fade between silence and full level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fade {
    pub length: Seconds,
    /// For crossfades. Otherwise the amplitude changes in a straight line.
    is_equal_power: bool,
}

impl Fade {
    /// The shortest fade-out, and the fade of a voice that enters or leaves in mid-sound.
    pub const SHORTEST: Seconds = Seconds(0.005);

    pub fn linear(length: Seconds) -> Self {
        Self {
            length,
            is_equal_power: false,
        }
    }

    pub fn crossfade(length: Seconds) -> Self {
        Self {
            length,
            is_equal_power: true,
        }
    }

    /// At a position on its curve, from 0 for silence to 1.
    pub fn level(&self, position: f64) -> f32 {
        match self.is_equal_power {
            true => (position * FRAC_PI_2).sin() as f32,
            false => position as f32,
        }
    }
}

/// A new run for a [`Fader`], from the level that it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fading {
    /// A linear fade takes its whole length. A crossfade takes the part of its curve that is left.
    Out(Fade),
    /// Back up the curve of a crossfade of this length.
    In(Seconds),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fader {
    /// On the curve, from 0 for silence to 1.
    position: f64,
    /// Of the position, in a second.
    velocity: f64,
    /// The level at position 1.
    top: f64,
    is_equal_power: bool,
}

impl Fader {
    pub const FULL: Self = Self {
        position: 1.0,
        velocity: 0.0,
        top: 1.0,
        is_equal_power: false,
    };

    /// A fade-in that has come as far as `position`.
    pub fn fading_in(fade: Fade, position: f64) -> Self {
        if fade.length <= Seconds::ZERO || position >= 1.0 {
            return Self::FULL;
        }
        Self {
            position: position.max(0.0),
            velocity: fade.length.0.recip(),
            top: 1.0,
            is_equal_power: fade.is_equal_power,
        }
    }

    pub fn after(self, time: Seconds) -> Self {
        match self.position + self.velocity * time.0 {
            1.0.. if self.velocity > 0.0 => Self::FULL,
            position => Self {
                position: position.max(0.0),
                ..self
            },
        }
    }

    /// How many times faster it may go before it is shorter than the shortest fade.
    pub fn highest_pace(&self) -> f64 {
        (self.velocity.abs() * Fade::SHORTEST.0).recip().max(1.0)
    }

    pub fn level(&self) -> f32 {
        match self.is_equal_power {
            true => (self.position * FRAC_PI_2).sin() as f32,
            false => (self.position * self.top) as f32,
        }
    }

    /// Where its level lies on the curve of a crossfade. Those of a crossfade's two sides add up to 1.
    pub fn crossfade_position(&self) -> f64 {
        match self.is_equal_power {
            true => self.position,
            false => (self.position * self.top).asin() / FRAC_PI_2,
        }
    }

    /// A fade-out never makes one that is under way last longer.
    pub fn turn(&mut self, fading: Fading) {
        let position = self.crossfade_position();
        let fade = match fading {
            Fading::In(length) => {
                return *self = Self::fading_in(Fade::crossfade(length), position);
            }
            Fading::Out(fade) => fade,
        };
        let (position, top) = match fade.is_equal_power {
            true => (position, 1.0),
            false => (1.0, self.level().into()),
        };
        let turned = Self {
            position,
            velocity: -fade.length.max(Fade::SHORTEST).0.recip(),
            top,
            is_equal_power: fade.is_equal_power,
        };
        if self
            .time_to_silence()
            .is_none_or(|left| Some(left) > turned.time_to_silence())
        {
            *self = turned;
        }
    }

    /// None unless it is fading out.
    pub fn time_to_silence(&self) -> Option<Seconds> {
        (self.velocity < 0.0).then(|| Seconds(self.position / -self.velocity))
    }

    pub fn has_faded_out(&self) -> bool {
        self.velocity < 0.0 && self.position == 0.0
    }
}
