//! What portals add to the engine's tick, in a building of 500 rooms.

use std::fmt::Write;
use std::time::Instant;

use tagtone::prelude::*;
use tagtone::{Audio, Monitor, Pose, Renderer, Shape};
use tempfile::TempDir;

use crate::scenes::{BUFFER_FRAMES, RATE};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::{Result, Run};

const COLUMNS: usize = 25;
const ROWS: usize = 20;
/// Metres across a room.
const WIDTH: f32 = 8.0;
const VOICES: usize = 256;
const ROUNDS: usize = 31;
/// A second, so that each round has its searches.
const BUFFERS: usize = 94;
/// No voice is too quiet to be mixed, with portals or without.
const CATALOG: &str = "on.ENGINE = { play = 'builtin:hum', distance = [400, 800], volume_db = -30 }
material.stone.direct = 0.6
material.wood.direct = 0.5";

pub fn with_and_without(run: &mut Run) -> Result {
    let mut buildings = [Building::new(false)?, Building::new(true)?];
    let mut times = ["no portals", "1,000 portals"].map(Rounds::new);
    for _ in 0..ROUNDS {
        (buildings.iter_mut().zip(&mut times))
            .for_each(|(building, rounds)| rounds.add(building.walk()));
    }
    let ways = buildings.each_ref().map(|building| {
        let shapes = building.audio.debug_shapes().into_iter();
        shapes
            .filter(|shape| matches!(shape, Shape::Path { .. }))
            .count()
    });
    let mixed = buildings
        .each_ref()
        .map(|building| building.audio.stats().real_voices);
    if ways[0] > 0 || ways[1] < VOICES / 2 || mixed != [VOICES; 2] {
        return Err(format!("of {mixed:?} voices, {ways:?} come through portals").into());
    }
    timing::print_heading("Microseconds of the engine's ticks for one buffer");
    timing::print_case("a walk among 500 zones", &times);
    run.targets.ratio(
        "the tick with portals over that without",
        &times[1],
        &times[0],
        Bound::AtMost(2.0),
    );
    Ok(())
}

struct Building {
    audio: Audio,
    renderer: Renderer,
    /// It measures the mixer's share.
    monitor: Monitor,
    buffers: usize,
    _catalog: TempDir,
}

/// The level, and its geometry. Every wall has a portal in its middle, and every tenth of those a door.
fn level(has_portals: bool) -> Result<[String; 2]> {
    let (mut level, mut obj) = (String::from("geometry = 'walls.obj'\n"), String::new());
    for room in 0..COLUMNS * ROWS {
        let (column, row) = (room % COLUMNS, room / COLUMNS);
        let [x, z] = [column, row].map(|at| at as f32 * WIDTH);
        let [far_x, far_z] = [x + WIDTH, z + WIDTH];
        writeln!(
            level,
            "zone.r{room}.box = [[{x}, 0, {z}], [{far_x}, 4, {far_z}]]"
        )?;
        let walls = [
            ((column > 0).then(|| room - 1), [x, far_z]),
            ((row > 0).then(|| room - COLUMNS), [far_x, z]),
        ];
        for (side, (other, [end_x, end_z])) in walls.into_iter().enumerate() {
            let at = |share: f32| [x + (end_x - x) * share, z + (end_z - z) * share];
            let mut quad = |name: &str, material: &str, shares: [f32; 2]| {
                let [[a, b], [c, d]] = shares.map(at);
                writeln!(
                    obj,
                    "o {name}{room}_{side}\nusemtl {material}\nv {a} 0 {b}\nv {a} 4 {b}\nv {c} 4 {d}\nv {c} 0 {d}\nf -4 -3 -2 -1"
                )
            };
            quad("left", "stone", [0.0, 0.45])?;
            quad("right", "stone", [0.55, 1.0])?;
            let ([x, z], has_door) = (at(0.5), room % 10 == 3);
            if has_door {
                quad("door", "wood", [0.45, 0.55])?;
            }
            if has_portals {
                let other = other.map_or(String::new(), |other| format!(", 'r{other}'"));
                let piece = if has_door {
                    format!("'door{room}_{side}'")
                } else {
                    "false".into()
                };
                writeln!(
                    level,
                    "portal.p{room}_{side} = {{ between = ['r{room}'{other}], at = [{x}, 1.5, {z}], piece = {piece} }}"
                )?;
            }
        }
    }
    Ok([level, obj])
}

impl Building {
    fn new(has_portals: bool) -> Result<Self> {
        let (catalog, [level, obj]) = (tempfile::tempdir()?, level(has_portals)?);
        std::fs::create_dir(catalog.path().join("levels"))?;
        for (name, text) in [
            ("catalog.toml", CATALOG),
            ("levels/big.toml", &level),
            ("levels/walls.obj", &obj),
        ] {
            std::fs::write(catalog.path().join(name), text)?;
        }
        let (audio, renderer) = Audio::builder().catalog(catalog.path()).offline(RATE)?;
        audio.load_level("big");
        let mut building = Self {
            monitor: audio.monitor(),
            audio,
            renderer,
            buffers: 0,
            _catalog: catalog,
        };
        building.walk();
        (0..VOICES).for_each(|voice| audio_event!(start ENGINE; on = voice, to = &building.audio));
        building.walk();
        Ok(building)
    }

    /// The listener walks at 3 metres a second, and every voice moves, within three rooms of the middle. A
    /// door swings for a third of each second. Returns the microseconds of the engine for one buffer.
    fn walk(&mut self) -> f64 {
        let (_, mut time) = (self.monitor.mixer_load(), 0.0);
        let began = Instant::now();
        for buffer in self.buffers..self.buffers + BUFFERS {
            let seconds = (buffer * BUFFER_FRAMES) as f32 / RATE as f32;
            let circle = |radius: f32, angle: f32| {
                Pose::at([
                    100.0 + radius * angle.cos(),
                    1.5,
                    84.0 + radius * angle.sin(),
                ])
            };
            self.audio.set_listener(circle(10.0, 0.3 * seconds));
            for voice in 0..VOICES {
                self.audio.set_emitter(
                    voice,
                    circle(
                        4.0 + voice as f32 / 12.0,
                        voice as f32 * 2.4 + 0.05 * seconds,
                    ),
                );
            }
            self.audio
                .geometry("door263_0")
                .set_open(((seconds % 2.0 - 1.0).abs() * 3.0 - 1.0).clamp(0.0, 1.0));
            let since = Instant::now();
            self.renderer.render(&mut [0.0; 2 * BUFFER_FRAMES]);
            time += since.elapsed().as_secs_f64();
        }
        let mixing = f64::from(self.monitor.mixer_load()) * began.elapsed().as_secs_f64();
        self.buffers += BUFFERS;
        (time - mixing) * 1e6 / BUFFERS as f64
    }
}
