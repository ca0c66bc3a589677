//! The game scene in WebAssembly, from the benchmark's own files. Its catalog is written beside the manifest.
#![allow(dead_code, reason = "the rest of the benchmark uses it")]

#[path = "../src/peers"]
mod peers {
    mod interface;
    pub mod kira;

    use interface::hear_out;
    pub use interface::{Mixer, Peer, Starter};
}
#[path = "../src/scenes/mod.rs"]
mod scenes;
#[path = "../src/tone.rs"]
mod tone;

use peers::{Mixer, Peer};
use scenes::{BUFFER_FRAMES, Position, RATE, Scene};
use tagtone::prelude::*;
use tagtone::{Audio, Pose, Renderer, Tag};
use wasm_bindgen::prelude::*;

type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Only `play` is timed, so the copies in and out are apart from it.
#[wasm_bindgen]
pub struct Player {
    mixer: Box<dyn Mixer>,
    voices: usize,
    path: Vec<Position>,
    frames: Vec<[f32; 2]>,
}

#[wasm_bindgen]
impl Player {
    #[wasm_bindgen(constructor)]
    pub fn new(library: &str, voices: usize) -> Result<Self, JsError> {
        let scene = scenes::game::scene(voices);
        let mixer = match library {
            "tagtone" => Tagtone::mixer(&scene),
            "kira" => peers::kira::Kira.mixer(&scene),
            _ => Err(format!("there is no library `{library}`").into()),
        };
        Ok(Self {
            mixer: mixer.map_err(|cause| JsError::new(&cause.to_string()))?,
            voices,
            path: Vec::new(),
            frames: Vec::new(),
        })
    }

    /// Each voice's position, for each of the next buffers.
    pub fn set_path(&mut self, numbers: &[f32]) {
        self.path = numbers.as_chunks().0.to_vec();
        self.frames = vec![[1.0; 2]; self.path.len() / self.voices * BUFFER_FRAMES];
    }

    pub fn play(&mut self) {
        let buffers = self.frames.chunks_mut(BUFFER_FRAMES);
        for (positions, buffer) in self.path.chunks(self.voices).zip(buffers) {
            self.mixer.move_all(positions);
            self.mixer.render(buffer);
        }
    }

    pub fn samples(&self) -> Vec<f32> {
        self.frames.as_flattened().to_vec()
    }
}

/// As in `peers/tagtone.rs`, which needs files.
struct Tagtone(Audio, Renderer);

impl Tagtone {
    fn mixer(scene: &Scene) -> Result<Box<dyn Mixer>> {
        let builder = Audio::builder().catalog(tagtone::embed!("audio"));
        let (audio, renderer) = builder.offline(RATE)?;
        for (voice, position) in scene.positions(0).into_iter().enumerate() {
            audio.set_emitter(voice, Pose::at(position));
            let tag = Tag::named(&format!("V{voice}"));
            audio_event!(start AMBIENCE; on = voice, with = tag, to = &audio);
        }
        Ok(Box::new(Self(audio, renderer)))
    }
}

impl Mixer for Tagtone {
    fn move_all(&mut self, positions: &[Position]) {
        for (emitter, &position) in positions.iter().enumerate() {
            self.0.set_emitter(emitter, Pose::at(position));
        }
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        self.1.render(frames.as_flattened_mut());
    }
}
