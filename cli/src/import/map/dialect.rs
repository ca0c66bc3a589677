//! The two ways to read a map, and how each turns a map's space into the game's.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Dialect {
    /// Doom 3 and The Dark Mod: places in inches, ranges in metres
    Doom3,
    /// All in the map's own units
    Plain,
}

impl Dialect {
    /// Maps are Z-up.
    pub fn place(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let scale = match self {
            Self::Doom3 => 0.0254,
            Self::Plain => 1.0,
        };
        [x, z, -y].map(|coordinate| coordinate * scale)
    }
}
