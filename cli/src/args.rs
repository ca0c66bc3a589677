//! The command line. The doc comments here are its help.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueHint, value_parser};
use tagtone::Tag;

use crate::import::Import;

/// Give a game its sound: list its events, check its catalog, and hear the result.
#[derive(Parser)]
#[command(
    name = "tagtone",
    version,
    after_help = "\
Examples:
  tagtone init                          write a catalog to start from
  tagtone dump                          list the game's sites in audio/events.toml
  tagtone check --strict                fail if anything is silent by mistake
  tagtone explain GUI BUTTON OK         see what would play, and why
  tagtone render run.jsonl -o run.wav   hear a recorded play-through

The exit status is 0, 1 for a finding or a failure, or 2 for a wrong call."
)]
pub struct Call {
    /// The catalog's folder
    #[arg(long, global = true, value_name = "DIR", default_value = "audio", value_hint = ValueHint::DirPath, display_order = 100)]
    pub catalog: PathBuf,
    /// A sound pack to lay over the catalog; later ones win
    #[arg(long = "pack", global = true, value_name = "PATH", display_order = 101)]
    pub packs: Vec<PathBuf>,
    #[command(subcommand)]
    pub verb: Verb,
}

#[derive(Subcommand)]
pub enum Verb {
    /// Write the starter catalog and its schemas; overwrites nothing
    #[command(after_help = "Examples:\n  tagtone init\n  tagtone init --catalog assets/sound")]
    Init,
    /// List the game's sites in events.toml, and keep each override with its site
    #[command(after_help = "\
Examples:
  tagtone dump                        build the Cargo project and read it
  tagtone dump target/release/game    read a program, without running it
  tagtone dump --check                in CI: fail if events.toml is out of date")]
    Dump(Dump),
    /// Find what is silent, unused or broken
    #[command(
        after_help = "Examples:\n  tagtone check --strict\n  tagtone check --json --pack retro.zip\n  tagtone check --locale fr --locale de"
    )]
    Check {
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
        /// Print an array of {severity, code, message, help, file, line}
        #[arg(long)]
        json: bool,
        /// Also tell of each recording and text that this locale lacks
        #[arg(long = "locale", value_name = "LOCALE", value_delimiter = ',')]
        locales: Vec<String>,
    },
    /// Show what an event would play, and the rule that each key comes from
    #[command(after_help = "\
Examples:
  tagtone explain GUI BUTTON OK
  tagtone explain FOOTSTEP --with GRASS --context UNDERWATER
  tagtone explain 3fa1c2d4e5f60718 --json")]
    Explain {
        #[command(flatten)]
        event: Event,
        /// Print {bound, tags, files, keys}
        #[arg(long)]
        json: bool,
    },
    /// Play an event
    #[command(after_help = "\
Examples:
  tagtone play GUI BUTTON OK
  tagtone play WORLD EXPLOSION --at -20,0,-5
  tagtone play VOICE --line guard.halt --locale fr
  tagtone play SHIP ENGINE --hold 3 --param throttle=0.8")]
    Play(Play),
    /// Render a capture to a WAV file
    #[command(after_help = "\
Examples:
  TAGTONE_CAPTURE=run.jsonl cargo run
  tagtone render run.jsonl -o run.wav --log decisions.jsonl
  tagtone render run.jsonl -o run.wav --map run.svg
  tagtone render run.jsonl -o run.wav --layout 5.1")]
    Render(Render),
    /// Open the editor in a browser, without a game
    #[command(
        after_help = "Examples:\n  tagtone edit\n  tagtone edit --no-open --catalog assets/sound"
    )]
    Edit {
        /// Only print the address, and start no browser
        #[arg(long)]
        no_open: bool,
    },
    /// Write each `retag` into the Rust source
    #[command(after_help = "Examples:\n  tagtone apply --dry-run\n  tagtone apply")]
    Apply {
        /// Show the diff, and change nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        build: Build,
    },
    /// Check a sound pack and zip it
    #[command(after_help = "Example:\n  tagtone pack packs/retro -o retro.zip")]
    Pack {
        /// The pack's folder
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
        /// The zip to write
        #[arg(short, long, value_name = "PACK.zip")]
        output: PathBuf,
    },
    /// Write what ships: the catalog, the files that it can play, and an index
    #[command(after_help = "\
Examples:
  tagtone bundle -o dist/audio
  tagtone bundle -o dist/audio --pack mods/retro.zip    also a pack that is in audio/mods")]
    Bundle {
        /// The folder to write: a new or empty one, or an earlier bundle
        #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
        output: PathBuf,
    },
    /// Turn another game's sound catalog or map into files of the catalog
    #[command(after_help = "\
Examples:
  tagtone import veloren sfx.ron
  tagtone import map keep.map --dialect doom3 --shaders sound")]
    Import(Import),
    /// Print the catalog's JSON Schema
    #[command(
        after_help = "Examples:\n  tagtone schema > audio/catalog.schema.json\n  tagtone schema --level > audio/level.schema.json"
    )]
    Schema {
        /// Print the schema of a level's file
        #[arg(long)]
        level: bool,
    },
    /// Print a shell's completions for this command
    #[command(after_help = "Example:\n  source <(tagtone completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Dump {
    /// Built programs or dynamic libraries; with none, the Cargo project is built
    #[arg(value_name = "BINARY", conflicts_with = "Build")]
    pub binaries: Vec<PathBuf>,
    /// Write to this file, or with `-` to stdout, and leave the catalog alone
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write nothing, and fail if sites were added, removed or changed
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub build: Build,
}

#[derive(Args)]
pub struct Build {
    /// The Cargo project's manifest
    #[arg(long, value_name = "PATH", help_heading = CARGO)]
    pub manifest_path: Option<PathBuf>,
    /// Build this package
    #[arg(short, long, value_name = "NAME", help_heading = CARGO)]
    pub package: Vec<String>,
    /// Build every package of the workspace
    #[arg(long, help_heading = CARGO)]
    pub workspace: bool,
    /// Build only this program
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    pub bin: Vec<String>,
    /// Build only this example
    #[arg(long, value_name = "NAME", help_heading = CARGO)]
    pub example: Vec<String>,
    /// Turn these features on
    #[arg(short = 'F', long, help_heading = CARGO)]
    pub features: Vec<String>,
    /// Turn every feature on
    #[arg(long, help_heading = CARGO)]
    pub all_features: bool,
    /// Turn the default features off
    #[arg(long, help_heading = CARGO)]
    pub no_default_features: bool,
    /// Build in the release profile
    #[arg(long, help_heading = CARGO)]
    pub release: bool,
}

const CARGO: &str = "Options for Cargo";

#[derive(Args)]
pub struct Event {
    /// Tags; or a site's ID, or its pinned name
    #[arg(value_name = "TAG", required = true)]
    pub subject: Vec<String>,
    /// Tags that the event adds at run time
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    pub with: Vec<Tag>,
    /// Tags of its emitter and of the context
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    pub context: Vec<Tag>,
    /// The line that it speaks
    #[arg(long, value_name = "NAME")]
    pub line: Option<String>,
    /// The language, in place of `world.locale`
    #[arg(long)]
    pub locale: Option<String>,
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub event: Event,
    /// Where it is; you face -Z, with +X on your right
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    pub at: Option<[f32; 3]>,
    /// One of its params
    #[arg(long, value_name = "NAME=VALUE", value_parser = param)]
    pub param: Vec<(String, f32)>,
    /// Start it as a loop, and stop it after so long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub hold: Option<Duration>,
    /// Fix the random choices
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Render {
    /// JSON Lines, recorded with TAGTONE_CAPTURE or written by hand
    pub capture: PathBuf,
    /// The WAV file to write, of 32-bit floats
    #[arg(short, long, value_name = "OUT.wav")]
    pub output: PathBuf,
    /// Frames a second
    #[arg(long, value_name = "HZ", default_value_t = 48_000, value_parser = value_parser!(u32).range(1_000..=768_000))]
    pub rate: u32,
    /// The seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Threads that load and stream; the result is the same with any number
    #[arg(long, value_name = "N")]
    pub workers: Option<usize>,
    /// Write a JSON line {t, what, tags, file} for each decision; a change of music adds its bar and beat
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Draw the geometry, the zones, the portals, the listeners' paths and the voices from above
    #[arg(long, value_name = "OUT.svg")]
    pub map: Option<PathBuf>,
    /// The language to start with
    #[arg(long)]
    pub locale: Option<String>,
    /// What to render for; without it, the file is stereo and the capture chooses
    #[arg(long, ignore_case = true, value_parser = ["stereo", "mono", "headphones", "quad", "5.1", "7.1"])]
    pub layout: Option<String>,
    /// A head for headphones, in place of the built-in one
    #[arg(long, value_name = "FILE.sofa")]
    pub hrtf: Option<PathBuf>,
}

fn number(text: &str) -> Option<f32> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
}

fn position(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("write three numbers, such as 3,0,-2.5")
}

fn param(text: &str) -> Result<(String, f32), &'static str> {
    let parts = text.split_once('=');
    parts
        .and_then(|(name, value)| Some((name.trim().to_owned(), number(value)?)))
        .ok_or("write a name and a number, such as charge=0.7")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    number(text)
        .and_then(|seconds| Duration::try_from_secs_f32(seconds).ok())
        .ok_or("write the seconds as a number, such as 2.5")
}
