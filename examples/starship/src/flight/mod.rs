//! One flight, from the launch to the loss of the ship: what is in the field, and what hits what.

mod beam;
mod enemy;
mod ship;
mod space;
mod waves;

pub use beam::Beam;
pub use enemy::{Enemy, Kind};
pub use ship::Ship;
pub use space::{COLUMNS, Point, ROWS};
use tagtone::{Audio, EmitterId};
use waves::Waves;

use crate::input::Input;

const SHELL: Point = Point { x: 0.0, y: -24.0 };
const SHELL_DAMAGE: f32 = 1.0;
const BOMB_ROWS_PER_SECOND: f32 = 8.0;
/// An enemy that gets past is heard for this many rows more, as its pitch drops.
const ROWS_ASTERN: f32 = 6.0;
/// Seconds from the loss of the ship to the menu.
const WRECK_SECONDS: f32 = 2.0;

pub struct Bomb {
    pub at: Point,
    velocity: Point,
}

pub struct Blast {
    pub at: Point,
    /// In seconds.
    pub age: f32,
}

pub struct Flight {
    pub ship: Ship,
    pub enemies: Vec<Enemy>,
    pub shells: Vec<Point>,
    pub bombs: Vec<Bomb>,
    pub blasts: Vec<Blast>,
    pub waves: Waves,
    pub score: u32,
    /// In rows.
    pub travelled: f32,
    audio: Audio,
    /// The ship is emitter 0.
    last_emitter: u64,
    wrecked_for: f32,
}

impl Flight {
    pub fn launch(audio: Audio, random: fastrand::Rng) -> Self {
        Self {
            ship: Ship::launch(),
            enemies: Vec::new(),
            shells: Vec::new(),
            bombs: Vec::new(),
            blasts: Vec::new(),
            waves: Waves::new(random),
            score: 0,
            travelled: 0.0,
            audio,
            last_emitter: 0,
            wrecked_for: 0.0,
        }
    }

    pub fn in_combat(&self) -> bool {
        self.waves.is_on()
    }

    pub fn is_over(&self) -> bool {
        self.wrecked_for >= WRECK_SECONDS
    }

    pub fn handle(&mut self, input: Input) {
        match input {
            _ if !self.ship.is_alive() => {}
            Input::Left => self.ship.steer(-1.0),
            Input::Right => self.ship.steer(1.0),
            Input::Up => self.ship.push_throttle(0.25),
            Input::Down => self.ship.push_throttle(-0.25),
            Input::Beam(slot) => self.ship.beams[slot].toggle(),
            Input::Confirm => {
                let has_fired = self.ship.fire_cannon(&self.audio);
                self.shells.extend(has_fired.then_some(self.ship.at));
            }
            Input::Pause | Input::Quit => {}
        }
    }

    pub fn update(&mut self, seconds: f32) {
        if self.ship.is_alive() {
            self.ship.update(&self.audio, seconds);
            self.spawn(seconds);
        } else {
            self.wrecked_for += seconds;
        }
        self.move_all(seconds);
        self.hit_enemies(seconds);
        self.hit_ship();
        self.clear_away();
    }

    /// Stops every loop of the flight.
    pub fn end(mut self) {
        self.ship.shut_down();
        for enemy in self.enemies {
            enemy.remove(&self.audio);
        }
    }

    /// The index of the enemy that a beam in this column meets first.
    pub fn in_line(&self, column: f32) -> Option<usize> {
        let ahead = self.enemies.iter().enumerate().filter(|(_, enemy)| {
            (enemy.at.x.round() - column.round()).abs() <= 1.0 && enemy.at.y < self.ship.at.y
        });
        let nearest = ahead.max_by(|(_, a), (_, b)| a.at.y.total_cmp(&b.at.y));
        nearest.map(|(index, _)| index)
    }

    fn spawn(&mut self, seconds: f32) {
        if let Some((kind, column)) = self.waves.update(self.enemies.is_empty(), seconds) {
            self.last_emitter += 1;
            let emitter = EmitterId::new(self.last_emitter);
            self.enemies
                .push(Enemy::spawn(&self.audio, emitter, kind, column));
        }
    }

    fn move_all(&mut self, seconds: f32) {
        let closing = 2.5 * self.ship.thrust;
        self.travelled += (1.0 + 4.0 * closing) * seconds;
        for enemy in &mut self.enemies {
            enemy.fly(&self.audio, closing, seconds);
            let rows = self.ship.at.y - enemy.at.y;
            if rows > 4.0 && enemy.try_to_fire() {
                let velocity = Point {
                    x: (self.ship.at.x - enemy.at.x) * BOMB_ROWS_PER_SECOND / rows,
                    y: BOMB_ROWS_PER_SECOND,
                };
                self.bombs.push(Bomb {
                    at: enemy.at,
                    velocity,
                });
            }
        }
        for shell in &mut self.shells {
            shell.advance(SHELL, seconds);
        }
        for bomb in &mut self.bombs {
            bomb.at.advance(bomb.velocity, seconds);
        }
        for blast in &mut self.blasts {
            blast.age += seconds;
        }
    }

    fn hit_enemies(&mut self, seconds: f32) {
        for beam in self.ship.beams.iter().filter(|beam| beam.is_on()) {
            if let Some(index) = self.in_line(self.ship.at.x + beam.offset) {
                self.enemies[index].take_hit(seconds);
            }
        }
        self.shells.retain(|shell| {
            let target = self
                .enemies
                .iter_mut()
                .find(|enemy| shell.touches(enemy.at));
            target.map(|enemy| enemy.take_hit(SHELL_DAMAGE)).is_none()
        });
    }

    fn hit_ship(&mut self) {
        if !self.ship.is_alive() {
            return;
        }
        let at = self.ship.at;
        for _ in self.bombs.extract_if(.., |bomb| bomb.at.touches(at)) {
            self.ship.take_hit();
        }
        for enemy in self.enemies.iter_mut().filter(|enemy| enemy.at.touches(at)) {
            enemy.take_hit(f32::INFINITY);
            self.ship.take_hit();
        }
        if !self.ship.is_alive() {
            self.blasts.push(Blast { at, age: 0.0 });
        }
    }

    fn clear_away(&mut self) {
        let is_gone = |enemy: &mut Enemy| !enemy.is_alive() || enemy.at.y > ROWS + ROWS_ASTERN;
        for enemy in self.enemies.extract_if(.., is_gone) {
            if !enemy.is_alive() {
                // Flying fast is harder, and pays more.
                self.score += 10 + (40.0 * self.ship.throttle) as u32;
                self.blasts.push(Blast {
                    at: enemy.at,
                    age: 0.0,
                });
            }
            enemy.remove(&self.audio);
        }
        self.shells.retain(|shell| shell.y > -1.0);
        self.bombs.retain(|bomb| bomb.at.y < ROWS);
        self.blasts.retain(|blast| blast.age < 0.5);
    }
}
