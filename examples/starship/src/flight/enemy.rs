//! What comes at the player. Each is an emitter with a position and a velocity, for Doppler.

use tagtone::prelude::*;
use tagtone::{Audio, EmitterId, Pose, Tag};

use super::space::{COLUMNS, Point};
use crate::tags::{BOMBER, SCOUT};

const SECONDS_BETWEEN_BOMBS: f32 = 1.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Scout,
    Bomber,
    Rock,
}

impl Kind {
    /// They surround all of the emitter's events, so one `ENEMY, ENGINE` site serves every kind.
    fn tags(self) -> &'static [Tag] {
        match self {
            Self::Scout => &[SCOUT],
            Self::Bomber => &[BOMBER],
            Self::Rock => &[],
        }
    }

    fn material(self) -> Tag {
        match self {
            Self::Scout | Self::Bomber => METAL,
            Self::Rock => STONE,
        }
    }

    /// In seconds under one beam.
    fn strength(self) -> f32 {
        match self {
            Self::Scout => 0.3,
            Self::Bomber => 1.6,
            Self::Rock => 0.9,
        }
    }

    /// Columns a second at the height of its weaving, and rows a second.
    fn pace(self) -> (f32, f32) {
        match self {
            Self::Scout => (7.0, 3.0),
            Self::Bomber => (3.0, 1.2),
            Self::Rock => (0.0, 2.0),
        }
    }
}

pub struct Enemy {
    pub kind: Kind,
    pub at: Point,
    emitter: EmitterId,
    strength: f32,
    /// In seconds.
    age: f32,
    next_bomb: f32,
}

impl Enemy {
    pub fn spawn(audio: &Audio, emitter: EmitterId, kind: Kind, column: f32) -> Self {
        let at = Point { x: column, y: 0.0 };
        audio.set_emitter(emitter, Pose::at(at).facing(Point { x: 0.0, y: 1.0 }));
        audio.set_emitter_tags(emitter, kind.tags());
        if kind != Kind::Rock {
            audio_event!(start ENEMY, ENGINE; on = emitter);
        }
        Self {
            kind,
            at,
            emitter,
            strength: kind.strength(),
            age: 0.0,
            next_bomb: SECONDS_BETWEEN_BOMBS / 2.0,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.strength > 0.0
    }

    /// `closing` is the ship's own speed, in rows a second.
    pub fn fly(&mut self, audio: &Audio, closing: f32, seconds: f32) {
        let (weave, dive) = self.kind.pace();
        let velocity = Point {
            x: weave * (1.5 * self.age).cos(),
            y: dive + closing,
        };
        self.age += seconds;
        self.at.advance(velocity, seconds);
        self.at.x = self.at.x.clamp(1.0, COLUMNS - 2.0);
        audio.set_emitter(self.emitter, Pose::at(self.at).velocity(velocity));
    }

    /// Whether it fired.
    pub fn try_to_fire(&mut self) -> bool {
        let is_due = self.kind == Kind::Bomber && self.age >= self.next_bomb;
        if is_due {
            self.next_bomb = self.age + SECONDS_BETWEEN_BOMBS;
            audio_event!(ENEMY, FIRE; on = self.emitter);
        }
        is_due
    }

    /// A beam calls this on every frame. The catalog's `cooldown` thins that out.
    #[fires(IMPACT; on = self.emitter, with = self.kind.material())]
    pub fn take_hit(&mut self, damage: f32) {
        self.strength -= damage;
    }

    pub fn remove(self, audio: &Audio) {
        audio_event!(stop ENEMY, ENGINE; on = self.emitter);
        if !self.is_alive() {
            audio_event!(ENEMY, EXPLOSION; on = self.emitter);
        }
        // The explosion rings out where the emitter was.
        audio.despawn(self.emitter);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_tells_the_material_and_only_the_destroyed_explode() {
        let (audio, _renderer) = Audio::builder().offline(48_000).unwrap();
        for (kind, material, explosions) in [(Kind::Rock, STONE, 1), (Kind::Bomber, METAL, 0)] {
            let mut enemy = Enemy::spawn(&audio, EmitterId::new(1), kind, 10.0);
            assert!(tagtone::record(|| enemy.take_hit(1.0)).contains(&[IMPACT, material]));
            let fired = tagtone::record(|| enemy.remove(&audio));
            assert_eq!(fired.count(&[EXPLOSION]), explosions);
        }
    }
}
