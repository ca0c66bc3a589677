//! What the fuzz targets share. libFuzzer's panic hook ends the process, so a panic counts even
//! where the engine would catch it.

pub mod game;
#[path = "../../cli/src/import/mod.rs"]
mod import;
pub mod importing;
pub mod scratch;
