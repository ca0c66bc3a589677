//! What a moving door costs among few pieces of geometry, and among many.

use tagtone::prelude::*;
use tagtone::{Audio, Geometry, Pose, Renderer};
use tempfile::TempDir;

use crate::scenes::{BUFFER_FRAMES, RATE};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::{Result, Run};

const SIZES: [(&str, usize); 2] = [("100 pieces", 100), ("10,000 pieces", 10_000)];
const ROUNDS: usize = 41;
const MOVES_IN_A_ROUND: usize = 50;
const CATALOG: &str = "[on.ENGINE]
play = 'builtin:hum'
distance = [100, 200]
[material.wood]
direct = 0.5";

pub fn among_few_and_many(run: &mut Run) -> Result {
    let mut towns = [Town::build(SIZES[0].1)?, Town::build(SIZES[1].1)?];
    let mut times = SIZES.map(|(size, _)| Rounds::new(size));
    for _ in 0..ROUNDS {
        for (town, rounds) in towns.iter_mut().zip(&mut times) {
            rounds.time(MOVES_IN_A_ROUND, || {
                (0..MOVES_IN_A_ROUND).for_each(|step| town.slide_door(step as f32 / 10.0));
            });
        }
    }
    towns.iter_mut().try_for_each(Town::check)?;
    timing::print_heading("Nanoseconds for a door's move and the next buffer");
    timing::print_case("a sliding door", &times);
    let what = "a moving door among 10,000 pieces over one among 100";
    run.targets
        .ratio(what, &times[1], &times[0], Bound::AtMost(3.0));
    Ok(())
}

/// A hum behind a door, with walls on a grid all around.
struct Town {
    audio: Audio,
    renderer: Renderer,
    door: Geometry,
    _catalog: TempDir,
}

impl Town {
    fn build(pieces: usize) -> Result<Self> {
        let catalog = tempfile::tempdir()?;
        std::fs::write(catalog.path().join("catalog.toml"), CATALOG)?;
        let (audio, mut renderer) = Audio::builder().catalog(catalog.path()).offline(RATE)?;
        let wall = |name: &str, x: f32, z: f32| {
            let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
            let piece = audio.geometry(name);
            piece.set_mesh(
                "wood",
                &corners.map(|[u, y]| [x + u, y, z]),
                &[[0, 1, 2], [0, 2, 3]],
            );
            piece
        };
        let side = pieces.isqrt();
        for index in 0..pieces {
            let [x, z] =
                [index % side, index / side].map(|at| 6.0 * (at as f32 - side as f32 / 2.0) + 3.0);
            wall(&format!("wall_{index}"), x, z);
            if index % 1_000 == 0 {
                renderer.render(&mut [0.0; 2]);
            }
        }
        let door = wall("door", 0.0, -4.0);
        audio.set_emitter(0, Pose::at([0.0, 0.3, -8.0]));
        audio_event!(start ENGINE; on = 0, to = &audio);
        let mut town = Self {
            audio,
            renderer,
            door,
            _catalog: catalog,
        };
        town.check()?;
        Ok(town)
    }

    fn slide_door(&mut self, metres: f32) {
        let mut matrix = std::array::from_fn(|at| f32::from(at % 5 == 0));
        matrix[12] = metres;
        self.door.set_transform(matrix);
        self.renderer.render(&mut [0.0; 2 * BUFFER_FRAMES]);
    }

    /// Fails unless the door halves the hum while it is in the way, and only then.
    fn check(&mut self) -> Result {
        for (metres, expected) in [(0.0, 0.5), (3.0, 1.0)] {
            (0..200).for_each(|_| self.slide_door(metres));
            let gain = self.audio.voices().first().map_or(0.0, |voice| voice.gain);
            if (gain - expected).abs() > 0.01 {
                return Err(format!("the door lets {gain} pass, not {expected}").into());
            }
        }
        Ok(())
    }
}
