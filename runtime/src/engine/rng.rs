//! All that is random: which variation plays, and where in its range a value falls. On the engine's thread.

use foldhash::HashMap;

use crate::catalog::Layer;
use crate::catalog::tables::values::Pick;
use crate::limits;

/// Shares from 0 to 1 of the ranges of volume, pitch and delay. A sound keeps them, so that its
/// values follow a change of the ranges.
#[derive(Clone, Copy)]
pub(crate) struct Draw {
    pub volume: f32,
    pub pitch: f32,
    pub delay: f32,
}

impl Draw {
    /// From bits of the volume's share that are too fine to hear. A draw of its own would change what
    /// a seed gives a catalog with no `pan`.
    pub fn pan(self) -> f32 {
        (self.volume * 1_024.0).fract()
    }
}

#[derive(Default)]
struct Turn {
    /// What is left of the shuffle.
    bag: Vec<usize>,
    last: Option<usize>,
}

pub(crate) struct Rng {
    random: fastrand::Rng,
    turns: HashMap<u64, Turn>,
    /// Each line takes its own turns in a layer.
    line_turns: HashMap<[u64; 2], Turn>,
}

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            turns: HashMap::default(),
            line_turns: HashMap::default(),
        }
    }

    pub fn draw(&mut self) -> Draw {
        let [volume, pitch, delay] = [(); 3].map(|()| self.random.f32());
        Draw {
            volume,
            pitch,
            delay,
        }
    }

    /// The index of the layer's next variation: the `wanted` one, if there is that. `line` is a
    /// [`line_key`](crate::catalog::line_key).
    pub fn pick(&mut self, layer: &Layer, line: u64, wanted: Option<usize>) -> usize {
        let count = layer.variations.len();
        if count == 1 {
            return 0;
        }
        if self.line_turns.len() > limits::LINE_TURNS {
            self.line_turns.clear();
        }
        let turn = match line {
            0 => self.turns.entry(layer.id).or_default(),
            line => self.line_turns.entry([layer.id, line]).or_default(),
        };
        if let Some(wanted) = wanted.filter(|&wanted| wanted < count) {
            return *turn.last.insert(wanted);
        }
        let index = match layer.pick {
            Pick::Sequence => turn.last.map_or(0, |last| (last + 1) % count),
            Pick::Random => self.random.usize(..count),
            Pick::Shuffle => {
                // A reload may have shortened the list.
                turn.bag.retain(|&index| index < count);
                if turn.bag.is_empty() {
                    turn.bag.extend(0..count);
                    self.random.shuffle(&mut turn.bag);
                }
                // By file and not by index: a list may name one twice.
                let last = turn
                    .last
                    .and_then(|last| layer.variations.get(last))
                    .map(|asset| asset.id());
                let differs = |&index: &usize| Some(layer.variations[index].id()) != last;
                match turn.bag.iter().position(differs) {
                    Some(at) => turn.bag.swap_remove(at),
                    None => (0..count).find(differs).unwrap_or(0),
                }
            }
        };
        turn.last = Some(index);
        index
    }
}
