//! What a small game costs to build, on Tagtone's light build and on its peers.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::outside::{self, Game, output};
use crate::targets::Bound;
use crate::{Result, Run};

const AMPLITUDE: f32 = 0.25;

struct Cost {
    crates: usize,
    cpu_seconds: f64,
    bytes: u64,
}

pub fn small_games(run: &mut Run) -> Result {
    println!("\n## A light build\n");
    if !cfg!(unix) || output(Command::new("ffmpeg").arg("-version")).is_err() {
        println!("Skipped: it needs a POSIX shell and ffmpeg.");
        return Ok(());
    }
    let only = |features| format!("default-features = false, features = {features}");
    let peer = |name, version, features| {
        format!("{name} = {{ version = '{version}', {} }}", only(features))
    };
    let games = [
        (
            "small_tagtone",
            outside::tagtone(&only("['playback', 'card', 'ogg']")),
            include_str!("../../programs/small_tagtone.rs"),
        ),
        (
            "small_kira",
            peer("kira", "0.12", "['cpal', 'ogg', 'vorbis']"),
            include_str!("../../programs/small_kira.rs"),
        ),
        (
            "small_rodio",
            peer("rodio", "0.23", "['playback', 'vorbis']"),
            include_str!("../../programs/small_rodio.rs"),
        ),
    ];
    println!("| game          | crates | CPU-seconds | stripped, MB |");
    println!("|---------------|-------:|------------:|-------------:|");
    let mut times = Vec::new();
    for (name, dependency, source) in games {
        let game = Game::depending_on(name, &dependency)?;
        game.write_main(source)?;
        let cost = cost(&game, name)?;
        let (crates, time, size) = (cost.crates, cost.cpu_seconds, cost.bytes as f64 / 1e6);
        println!("| {name:13} | {crates:6} | {time:11.0} | {size:12.2} |");
        times.push(time);
    }
    let what = "a clean light build: Tagtone over kira";
    (run.targets).figure(what, times[0] / times[1], Bound::AtMost(1.5));
    Ok(())
}

fn cost(game: &Game, name: &str) -> Result<Cost> {
    let cargo = |arguments: &str| output(game.command(env!("CARGO")).args(arguments.split(' ')));
    cargo("fetch")?;
    let tree = cargo("tree --offline --edges=normal,build --prefix=none --no-dedupe")?;
    let scratch = tempfile::tempdir()?;
    // The shell's `times` prints the user and system time of its children last.
    let build = r#""$0" build --release --offline && times"#;
    let times = output(
        (game.command("sh").args(["-c", build, env!("CARGO")]))
            .env("CARGO_TARGET_DIR", scratch.path())
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_RELEASE_STRIP", "symbols"),
    )?;
    let program = scratch.path().join("release").join(name);
    assert_plays(&program, scratch.path())?;
    Ok(Cost {
        crates: BTreeSet::from_iter(tree.lines().skip(1)).len(),
        cpu_seconds: (times.split_whitespace().rev().take(2).map(seconds)).sum::<Result<_>>()?,
        bytes: program.metadata()?.len(),
    })
}

/// From the form `1m2.5s`.
fn seconds(time: &str) -> Result<f64> {
    let parts = time.trim_end_matches('s').split_once('m');
    let (minutes, seconds) = parts.ok_or_else(|| format!("`times` printed `{time}`"))?;
    Ok(minutes.parse::<f64>()? * 60.0 + seconds.replace(',', ".").parse::<f64>()?)
}

fn assert_plays(program: &Path, folder: &Path) -> Result {
    let (audio, wav) = (folder.join("audio"), folder.join("heard.wav"));
    let Some(mut game) = outside::on_virtual_device(&wav, program) else {
        return Ok(());
    };
    std::fs::create_dir(&audio)?;
    std::fs::write(audio.join("catalog.toml"), "on.DOOR.play = 'door.ogg'")?;
    let tone = format!("aevalsrc={AMPLITUDE}*sin(2*PI*440*t):s=48000:d=2");
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-f", "lavfi", "-i", &tone, "-c:a", "libvorbis"]);
    output(ffmpeg.arg(audio.join("door.ogg")))?;
    output(game.current_dir(folder))?;
    let heard = outside::recording(&wav)?;
    // A sine is above half of its amplitude for two thirds of the time.
    let loud = heard
        .iter()
        .filter(|[left, _]| left.abs() > AMPLITUDE / 2.0);
    match loud.count() > 40_000 {
        true => Ok(()),
        false => Err(format!("{program:?} did not play its sound").into()),
    }
}
