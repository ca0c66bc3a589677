//! What a change costs on a ship of blocks, and on one ten times the size.

use tagtone::prelude::*;
use tagtone::{Audio, Blocks, Pose, Renderer};
use tempfile::TempDir;

use crate::scenes::{Position, RATE};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::{Result, Run};

const SIZES: [(&str, usize); 2] = [("10,000", 10_000), ("100,000", 100_000)];
const ROUNDS: usize = 41;
const STEPS_IN_A_ROUND: usize = 50;
/// One step of the offline renderer.
const STEP_FRAMES: usize = 256;
/// Each block adds 0.0001 dB, so the loop's gain tells how many the engine has.
const CATALOG: &str = "[on.ENGINE]
play = 'builtin:hum'
distance = [10000, 20000]
by.count.volume_db = [[0, -20], [200000, 0]]";

pub fn small_and_large_ships(run: &mut Run) -> Result {
    let mut ships = [
        Ship::build(hull(SIZES[0].1))?,
        Ship::build(hull(SIZES[1].1))?,
    ];
    timing::print_heading("Nanoseconds for one step, by the blocks on the ship");
    case(run, "nothing changes", &mut ships, |_| {})?;
    case(run, "listener moves", &mut ships, Ship::move_listener)?;
    case(run, "add a block", &mut ships, Ship::extend_spar)?;

    timing::print_heading(
        "Nanoseconds for the step that cuts 100,000 blocks in half, or joins them",
    );
    // A gap of one cell, with one block in it.
    let halves = hull(100_000).map(|[x, y, z]| [x, y, if z < 100.0 { z } else { z + 2.0 }]);
    cut(run, "a solid hull", halves, [0.0, 0.0, 101.0])?;
    let along = |index: usize| [2.0 * index as f32, 0.0, 0.0];
    let line = (0..100_000).filter(|&index| index != 50_000);
    cut(
        run,
        "a line, a block to a cell",
        line.map(along),
        along(50_000),
    )
}

/// Solid, 25 by 20 metres across and as long as it takes, with a block to each metre.
fn hull(blocks: usize) -> impl Iterator<Item = Position> {
    (0..blocks).map(|index| [index % 25, index / 25 % 20, index / 500].map(|metres| metres as f32))
}

/// `link` joins the two halves.
fn cut(
    run: &mut Run,
    name: &str,
    halves: impl Iterator<Item = Position>,
    link: Position,
) -> Result {
    let mut ship = Ship::build(halves.chain([link]))?;
    let mut times = ["cut", "joined"].map(Rounds::new);
    for _ in 0..ROUNDS {
        for (rounds, loops) in times.iter_mut().zip([2, 1]) {
            let blocks = ship.engines();
            rounds.time(1, || {
                if loops == 2 {
                    blocks.remove(link)
                } else {
                    blocks.add(link)
                }
                ship.step();
            });
            (0..50).for_each(|_| ship.step());
            if ship.audio.voices().len() != loops {
                return Err(format!("{name} does not sound as {loops} loops").into());
            }
        }
    }
    timing::print_case(name, &times);
    let what = format!("milliseconds to cut {name}");
    run.targets
        .figure(&what, times[0].median() / 1e6, Bound::AtMost(2.0));
    Ok(())
}

fn case(run: &mut Run, name: &str, ships: &mut [Ship], change: fn(&mut Ship)) -> Result {
    let mut times = SIZES.map(|(size, _)| Rounds::new(size));
    for _ in 0..ROUNDS {
        for (ship, rounds) in ships.iter_mut().zip(&mut times) {
            rounds.time(STEPS_IN_A_ROUND, || {
                for _ in 0..STEPS_IN_A_ROUND {
                    change(ship);
                    ship.step();
                }
            });
        }
    }
    ships.iter_mut().try_for_each(Ship::check)?;
    timing::print_case(name, &times);
    let what = format!("ten times the blocks: {name}");
    run.targets
        .ratio(&what, &times[1], &times[0], Bound::AtMost(12.0));
    Ok(())
}

struct Ship {
    audio: Audio,
    renderer: Renderer,
    blocks: usize,
    spar: usize,
    moves: usize,
    _catalog: TempDir,
}

impl Ship {
    fn build(blocks: impl Iterator<Item = Position>) -> Result<Self> {
        let catalog = tempfile::tempdir()?;
        std::fs::write(catalog.path().join("catalog.toml"), CATALOG)?;
        let (audio, renderer) = Audio::builder().catalog(catalog.path()).offline(RATE)?;
        audio.set_emitter(0, Pose::at([0.0; 3]));
        let mut ship = Self {
            audio,
            renderer,
            blocks: 0,
            spar: 0,
            moves: 0,
            _catalog: catalog,
        };
        for (index, block) in blocks.enumerate() {
            ship.add(block);
            if index % 1_000 == 0 {
                ship.step();
            }
        }
        ship.check()?;
        Ok(ship)
    }

    fn engines(&self) -> Blocks {
        self.audio.blocks(0, audio_site!(ENGINE))
    }

    fn add(&mut self, position: [f32; 3]) {
        self.engines().add(position);
        self.blocks += 1;
    }

    /// Each block lands in empty space, as far from the last as one cluster allows.
    fn extend_spar(&mut self) {
        self.spar += 1;
        self.add([0.0, 0.0, -1.9 * self.spar as f32]);
    }

    /// To and fro beside the hull, so that the nearest block keeps changing.
    fn move_listener(&mut self) {
        self.moves += 1;
        let along = (self.moves % 80).abs_diff(40) as f32 / 2.0;
        self.audio.set_listener(Pose::at([-3.0, 10.0, along]));
    }

    fn step(&mut self) {
        self.renderer.render(&mut [0.0; 2 * STEP_FRAMES]);
    }

    /// Fails unless all blocks sound as one loop.
    fn check(&mut self) -> Result {
        (0..200).for_each(|_| self.step());
        let voices = self.audio.voices();
        let counts: Vec<_> = voices
            .iter()
            .map(|voice| (20.0 * f64::from(voice.gain).log10() + 20.0) * 1e4)
            .collect();
        match counts[..] {
            [count] if (count - self.blocks as f64).abs() < 5.0 && !voices[0].is_virtual => Ok(()),
            _ => Err(format!("{} blocks sound as loops of {counts:?}", self.blocks).into()),
        }
    }
}
