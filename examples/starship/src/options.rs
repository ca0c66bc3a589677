//! Reads the command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub const USAGE: &str = "\
Usage: starship [--auto SECONDS] [--catalog DIR] [--no-editor]

  --auto SECONDS   play itself for that long; needs no terminal
  --catalog DIR    take the sounds from this folder, not from ./audio or the sources
  --no-editor      do not serve the live editor
  --check-device   play nothing, and fail if no sound card opens

With TAGTONE_OUTPUT=game.wav, the sound goes to that file.";

#[derive(Debug, PartialEq)]
pub enum Task {
    Play(Options),
    CheckDevice,
    Help,
}

#[derive(Debug, PartialEq)]
pub struct Options {
    /// How many seconds the game plays itself.
    pub auto: Option<f32>,
    pub catalog: PathBuf,
    pub has_editor: bool,
}

pub fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Task, String> {
    let mut options = Options {
        auto: None,
        catalog: own_catalog(),
        has_editor: true,
    };
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "--auto" => {
                let seconds = arguments.next().and_then(|text| seconds(text.to_str()?));
                options.auto = Some(seconds.ok_or("--auto needs seconds, as in `--auto 10`")?);
            }
            "--catalog" => {
                options.catalog = arguments.next().ok_or("--catalog needs a folder")?.into();
            }
            "--no-editor" => options.has_editor = false,
            "--check-device" => return Ok(Task::CheckDevice),
            "--help" | "-h" => return Ok(Task::Help),
            other => return Err(format!("unknown argument `{other}`")),
        }
    }
    Ok(Task::Play(options))
}

fn seconds(text: &str) -> Option<f32> {
    let seconds: f32 = text.parse().ok()?;
    (seconds.is_finite() && seconds >= 0.0).then_some(seconds)
}

/// A designer's copy in the working directory, or else the one beside the sources. In a game that was
/// shipped, Tagtone finds `audio` beside the program.
fn own_catalog() -> PathBuf {
    let beside_sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("audio");
    if beside_sources.is_dir() && !Path::new("audio/ship.toml").is_file() {
        beside_sources
    } else {
        "audio".into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Task, String> {
        parse(line.split(' ').map(OsString::from))
    }

    #[test]
    fn options_are_read_in_any_order() {
        let expected = Options {
            auto: Some(2.5),
            catalog: "mine".into(),
            has_editor: false,
        };
        assert_eq!(
            read("--catalog mine --no-editor --auto 2.5"),
            Ok(Task::Play(expected))
        );
    }

    #[test]
    fn a_wrong_call_is_refused() {
        for line in [
            "--auto",
            "--auto -1",
            "--auto inf",
            "--auto NaN",
            "--catalog",
            "4",
        ] {
            assert!(read(line).is_err(), "{line}");
        }
    }
}
