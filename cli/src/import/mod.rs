//! `tagtone import`: other games' catalogs and maps. An importer works out all its files first, so
//! nothing is written unless the whole import succeeds.

mod catalog;
mod limits;
mod map;
mod plan;
mod source;
mod spelling;
mod veloren;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueHint};

use catalog::Catalog;
use map::Dialect;
pub use plan::Imported;

#[derive(Args)]
pub struct Import {
    #[command(subcommand)]
    format: Format,
    /// Replace the files of an earlier import
    #[arg(long, global = true)]
    force: bool,
}

#[derive(Subcommand)]
enum Format {
    /// Turn Veloren's sfx.ron into rules, in veloren.toml
    #[command(after_help = "Example:\n  tagtone import veloren assets/voxygen/audio/sfx.ron")]
    Veloren {
        /// The sfx.ron
        file: PathBuf,
    },
    /// Turn a .map into a level, with its speakers and its geometry
    #[command(
        after_help = "Example:\n  tagtone import map maps/keep.map --dialect doom3 --shaders sound"
    )]
    Map {
        /// The .map; the level takes its name
        file: PathBuf,
        /// What the map's units and keys mean
        #[arg(long)]
        dialect: Dialect,
        /// Read the .sndshd files in this folder, and below it
        #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
        shaders: Option<PathBuf>,
    },
}

impl Import {
    /// Imports into the catalog in `folder`. The error is a message, ready to print.
    pub fn run(self, folder: &Path) -> Result<Imported, String> {
        let plan = match self.format {
            Format::Veloren { file } => veloren::import(&file, folder)?,
            Format::Map {
                file,
                dialect,
                shaders,
            } => map::import(&file, dialect, shaders.as_deref(), folder)?,
        };
        plan.write(self.force)
    }
}
