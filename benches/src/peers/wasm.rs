//! Another peer in WebAssembly, in a process of Node.js. It knows only the game scene.
//!
//! `programs/web_mixer.rs` is the module, and `programs/web_mixer.cjs` the other end of the pipes.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::Mixer;
use crate::Result;
use crate::outside::root;
use crate::scenes::{BUFFER_FRAMES, Position, Scene};

pub struct InNode {
    node: Child,
    positions: Vec<Position>,
}

impl InNode {
    /// `folder` has the module and its glue. `library` is `tagtone` or `kira`.
    pub fn start(folder: &Path, library: &str, scene: &Scene) -> Result<Self> {
        let node = Command::new("node")
            .arg(root().join("benches/programs/web_mixer.cjs"))
            .arg(folder.join("game.js"))
            .args([library, &scene.voices.len().to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let positions = scene.positions(0);
        Ok(Self { node, positions })
    }

    /// A buffer for each of the path's steps. Gives the nanoseconds that they took.
    fn play(&mut self, path: &[Vec<Position>], frames: &mut [[f32; 2]]) -> Result<f64> {
        let numbers = path.iter().flatten().flatten();
        let request = Vec::from_iter(numbers.flat_map(|number| number.to_le_bytes()));
        let pipes = self.node.stdin.as_mut().zip(self.node.stdout.as_mut());
        let (requests, replies) = pipes.ok_or("there are no pipes")?;
        requests.write_all(&u32::try_from(request.len())?.to_le_bytes())?;
        requests.write_all(&request)?;

        let (mut time, mut samples) = ([0; 8], vec![0; path.len() * BUFFER_FRAMES * 8]);
        replies.read_exact(&mut time)?;
        replies.read_exact(&mut samples)?;
        let samples = samples.as_chunks().0;
        for (sample, &bytes) in frames.as_flattened_mut().iter_mut().zip(samples) {
            *sample = f32::from_le_bytes(bytes);
        }
        Ok(f64::from_le_bytes(time))
    }
}

impl Mixer for InNode {
    fn move_all(&mut self, positions: &[Position]) {
        self.positions = positions.to_vec();
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        let path = vec![self.positions.clone(); frames.len().div_ceil(BUFFER_FRAMES)];
        self.play(&path, frames).expect("Node.js has failed");
    }

    fn time_elsewhere(&mut self, path: &[Vec<Position>]) -> Option<f64> {
        Some(self.play(path, &mut []).expect("Node.js has failed"))
    }
}

impl Drop for InNode {
    /// Waiting closes its input, at which it ends.
    fn drop(&mut self) {
        let _ = self.node.wait();
    }
}
