//! Keeps what the world was like while a capture rendered, to draw it from above.

mod outline;
mod svg;

use std::collections::{BTreeMap, BTreeSet};

use crate::audio::Audio;
use crate::command::Command;
use crate::engine::Shape;

/// X and Z. A picture's Y runs down, so −Z is up.
type Spot = [f64; 2];

fn spot([x, _, z]: [f32; 3]) -> Spot {
    [x.into(), z.into()]
}

/// The places where something has been, in order. Never empty.
struct Trail(Vec<Spot>);

impl Trail {
    fn go(&mut self, to: Spot) {
        if self.end() != to {
            self.0.push(to);
        }
    }

    fn end(&self) -> Spot {
        self.0[self.0.len() - 1]
    }
}

/// A voice as it was last seen.
struct VoiceTrail {
    trail: Trail,
    min: f32,
    max: f32,
    occlusion: f32,
    colour: [f32; 3],
}

pub(super) struct Map {
    listeners: Vec<(Trail, Spot)>,
    portals: BTreeMap<String, Spot>,
    /// By serial: the last way through portals that each sound took.
    ways: BTreeMap<u64, Trail>,
    zones: Vec<(String, [Spot; 2])>,
    /// By serial, file, and the number of earlier layers with that file.
    voices: BTreeMap<(u64, String, usize), VoiceTrail>,
    /// The bits of each triangle's corners.
    triangles: BTreeSet<[[u32; 3]; 3]>,
    /// A level has very many triangles, so they are listed only when there may be new ones.
    expects_mesh: bool,
}

impl Map {
    pub fn new() -> Self {
        Self {
            listeners: Vec::new(),
            portals: BTreeMap::new(),
            ways: BTreeMap::new(),
            zones: Vec::new(),
            voices: BTreeMap::new(),
            triangles: BTreeSet::new(),
            expects_mesh: false,
        }
    }

    /// Before the command is sent.
    pub fn expect(&mut self, command: &Command) {
        self.expects_mesh |= match command {
            Command::Level(..) | Command::Packs(_) => true,
            Command::Geometry(_, change) => change.vertices.is_some() || change.triangles.is_some(),
            _ => false,
        };
    }

    /// After each step of the engine, or a short sound is missed.
    pub fn look(&mut self, audio: &Audio) {
        if std::mem::take(&mut self.expects_mesh) {
            self.take(audio.debug_geometry());
        }
        self.take(audio.debug_shapes());
    }

    /// The picture, with the geometry also where it has ended up.
    pub fn finish(mut self, audio: &Audio, units_per_metre: f32) -> String {
        self.take(audio.debug_geometry());
        svg::draw(&self, units_per_metre.into())
    }

    fn take(&mut self, shapes: Vec<Shape>) {
        let mut layers = Vec::<(u64, String)>::new();
        for shape in shapes {
            match shape {
                Shape::Portal { name, at, .. } => drop(self.portals.insert(name, spot(at))),
                Shape::Path { serial, points } => {
                    self.ways
                        .insert(serial, Trail(points.into_iter().map(spot).collect()));
                }
                Shape::Listener { index, at, facing } => {
                    if index == self.listeners.len() {
                        self.listeners.push((Trail(vec![spot(at)]), spot(facing)));
                    }
                    let listener = &mut self.listeners[index];
                    listener.0.go(spot(at));
                    listener.1 = spot(facing);
                }
                Shape::Zone { name, low, high } => {
                    let zone = (name, [low, high].map(spot));
                    if !self.zones.contains(&zone) {
                        self.zones.push(zone);
                    }
                }
                Shape::Triangle { corners, .. } => {
                    let mut bits = corners.map(|corner| corner.map(|x| (x + 0.0).to_bits()));
                    bits.sort_unstable();
                    self.triangles.insert(bits);
                }
                Shape::Voice {
                    serial,
                    file,
                    at,
                    min,
                    max,
                    occlusion,
                    colour,
                } => {
                    layers.retain(|(earlier, _)| *earlier == serial);
                    let twins = layers.iter().filter(|(_, name)| *name == file).count();
                    layers.push((serial, file.clone()));
                    let key = (serial, file, twins);
                    let before = self.voices.remove(&key);
                    let mut trail = before.map_or_else(|| Trail(vec![spot(at)]), |old| old.trail);
                    trail.go(spot(at));
                    let voice = VoiceTrail {
                        trail,
                        min,
                        max,
                        occlusion,
                        colour,
                    };
                    self.voices.insert(key, voice);
                }
            }
        }
    }
}
