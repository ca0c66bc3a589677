//! What is mixed, told in no library's terms.

mod flat;
#[cfg(not(target_family = "wasm"))]
pub mod full;
pub mod game;
mod room;
mod wide;

use std::f32::consts::TAU;

use crate::tone::Clip;

/// Each makes its scene with so many voices.
pub const ALL: &[fn(usize) -> Scene] = &[flat::scene, game::scene, wide::scene, room::scene];

/// Of the output, which is stereo.
pub const RATE: u32 = 48_000;
pub const BUFFER_FRAMES: usize = 512;
const CLIPS: usize = 64;
/// Metres from the listener, who is at the origin and faces −Z.
pub const RADIUS: f32 = 5.0;

pub type Position = [f32; 3];

pub struct Scene {
    pub name: &'static str,
    pub clips: Vec<Clip>,
    pub voices: Vec<Voice>,
    /// How fast the voices circle the listener. Unless it is 0, each is moved before each buffer.
    pub turns_per_second: f32,
    /// By what share a tone's amplitude may be off. One missing voice must be more than this.
    pub tolerance: f64,
    /// Whether every voice sends to a reverb. That returns so little that it hides no tone.
    pub has_reverb: bool,
    /// How many times faster than the fastest peer Tagtone is to be.
    pub lead: f64,
}

/// A looping clip.
pub struct Voice {
    pub clip: usize,
    pub gain: f32,
    /// A factor of the speed.
    pub pitch: f32,
    /// In hertz.
    pub lowpass: Option<f32>,
}

impl Scene {
    pub fn is_moving(&self) -> bool {
        self.turns_per_second != 0.0
    }

    /// Of each voice, during the buffer with this number.
    pub fn positions(&self, buffer: usize) -> Vec<Position> {
        let seconds = (buffer * BUFFER_FRAMES) as f32 / RATE as f32;
        let position = |voice: usize| {
            let turns = (voice as f32 * 0.618_034).fract() + seconds * self.turns_per_second;
            let (sin, cos) = (TAU * turns).sin_cos();
            [RADIUS * sin, 0.0, -RADIUS * cos]
        };
        (0..self.voices.len()).map(position).collect()
    }
}

/// So quiet that all voices together stay under full scale.
fn clips(rate: u32, voices: usize) -> Vec<Clip> {
    let clip = |index: usize| Clip::new(1_000 + 100 * index as u32, 0.8 / voices as f64, rate);
    (0..CLIPS).map(clip).collect()
}

/// From 0.5 to 1.
fn gain(voice: usize) -> f32 {
    0.5 + (voice % 11) as f32 / 20.0
}
