//! Particles on one line of text. The catalog says which an event has; this code knows no spell.

use tagtone::prelude::*;
use tagtone::{Audio, Data, Notice, Subscription};

const WIDTH: usize = 41;
const LIFE: f32 = 0.75;

struct Particle {
    glyph: char,
    x: f32,
    velocity: f32,
    age: f32,
}

pub struct Particles {
    blasts: Subscription,
    alive: Vec<Particle>,
}

impl Particles {
    pub fn new(audio: &Audio) -> Self {
        Self {
            blasts: audio.subscribe(&[EXPLOSION]),
            alive: Vec::new(),
        }
    }

    pub fn step(&mut self, seconds: f32) {
        for notice in self.blasts.drain() {
            if let Notice::Fired { cause, data, .. } = notice
                && let (Some([x, _, _]), Some(data)) = (cause.position(), data)
            {
                self.alive.extend(burst(x, &data).into_iter().flatten());
            }
        }
        self.alive.retain_mut(|particle| {
            particle.x += particle.velocity * seconds;
            particle.age += seconds;
            particle.age <= LIFE
        });
    }

    /// Two columns to a unit, with the origin in the middle.
    pub fn draw(&self) -> String {
        let mut line = [' '; WIDTH];
        for particle in &self.alive {
            let column = (2.0 * particle.x + (WIDTH / 2) as f32).round();
            if (0.0..WIDTH as f32).contains(&column) {
                line[column as usize] = particle.glyph;
            }
        }
        line.iter().collect()
    }
}

/// Mods come from strangers, so the data may be anything.
fn burst(x: f32, data: &Data) -> Option<impl Iterator<Item = Particle> + use<>> {
    let glyph = data.get("particle")?.as_str()?.chars().next();
    let glyph = glyph.filter(|glyph| !glyph.is_control())?;
    let count = data.get("count")?.as_i64()?.clamp(2, 100);
    let speed = data.get("speed")?.as_f64()? as f32;
    Some((0..count).map(move |index| Particle {
        glyph,
        x,
        velocity: speed * (2.0 * index as f32 / (count - 1) as f32 - 1.0),
        age: 0.0,
    }))
}
