//! A game with 20,000 lines in 10 locales, beside one with 200.

use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

use tagtone::prelude::*;
use tagtone::{Audio, Notice, Renderer};
use tempfile::TempDir;

use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::{Result, Run};

const LOCALES: [&str; 10] = [
    "en", "fr", "de", "es", "it", "ja", "ko", "pl", "pt-BR", "zh",
];
const ROUNDS: usize = 11;
/// How many lines are spoken in a round.
const SPOKEN: usize = 200;

fn name(line: usize) -> String {
    format!("guard_{}.line_{line:05}", line % 40)
}

fn write_catalog(lines: usize) -> Result<TempDir> {
    let folder = TempDir::new()?;
    let rules = "world.lines = 'vo/*.csv'\non.VOICE.play = 'vo/{locale}/{line}.wav'";
    fs::write(folder.path().join("catalog.toml"), rules)?;
    let mut wav = io::Cursor::new(Vec::new());
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 48_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::new(&mut wav, format)?;
    (0..16).try_for_each(|_| writer.write_sample(100_i16))?;
    writer.finalize()?;
    for locale in LOCALES {
        let voices = folder.path().join("vo").join(locale);
        fs::create_dir_all(&voices)?;
        (0..lines)
            .try_for_each(|line| fs::write(voices.join(name(line) + ".wav"), wav.get_ref()))?;
    }
    let mut table = format!("line,{}", LOCALES.join(","));
    for line in 0..lines {
        write!(table, "\n{}", name(line))?;
        (LOCALES.iter()).try_for_each(|locale| {
            write!(table, ",\"Halt, you there! This is {line} in {locale}.\"")
        })?;
    }
    fs::write(folder.path().join("vo/lines.csv"), table)?;
    Ok(folder)
}

/// Each file's path and size, by the standard library alone.
fn list(folder: &Path, files: &mut Vec<(std::path::PathBuf, u64)>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        match entry.metadata()? {
            found if found.is_dir() => list(&entry.path(), files)?,
            found => files.push((entry.path(), found.len())),
        }
    }
    Ok(())
}

fn start(folder: &TempDir) -> Result<(Audio, Renderer)> {
    Ok(Audio::builder()
        .catalog(folder.path())
        .locale("fr-CA")
        .workers(0)
        .offline(48_000)?)
}

/// Speaks lines from all over the catalog, and checks their files and texts.
fn speak((audio, renderer): &mut (Audio, Renderer), lines: usize, rounds: &mut Rounds) -> Result {
    let (notices, step) = (audio.subscribe(&[]), lines / SPOKEN);
    let names = Vec::from_iter((0..SPOKEN).map(|line| name(line * step)));
    rounds.time(SPOKEN, || {
        names
            .iter()
            .for_each(|name| audio_event!(VOICE; line = name, to = &*audio));
        renderer.render(&mut [0.0; 2048]);
    });
    let right = notices.drain().filter(|notice| match notice {
        Notice::Started {
            cause,
            file,
            subtitle: Some(text),
            ..
        } => {
            *file == format!("vo/fr/{}.wav", cause.line().unwrap_or_default())
                && text.ends_with("in fr.")
        }
        _ => false,
    });
    match (right.count(), audio.stats().clip_bytes) {
        (SPOKEN, bytes) if bytes <= SPOKEN << 10 => Ok(()),
        (count, bytes) => Err(format!(
            "{count} of {SPOKEN} lines were right, and {bytes} bytes are loaded"
        )
        .into()),
    }
}

pub fn few_and_many_lines(run: &mut Run) -> Result {
    let (small, large) = (write_catalog(SPOKEN)?, write_catalog(20_000)?);
    let mut starts = ["listing the files", "Tagtone"].map(Rounds::new);
    for _ in 0..ROUNDS {
        let mut files = Vec::new();
        starts[0].time(1_000_000, || list(large.path(), &mut files))?;
        starts[1].time(1_000_000, || start(&large))?;
    }
    timing::print_heading("Milliseconds to start with 20,000 lines in 10 locales");
    timing::print_case("init", &starts);

    let mut games = [(start(&small)?, SPOKEN), (start(&large)?, 20_000)];
    let mut times = ["among 200", "among 20,000"].map(Rounds::new);
    for _ in 0..20 * ROUNDS {
        for ((game, lines), rounds) in games.iter_mut().zip(&mut times) {
            speak(game, *lines, rounds)?;
        }
    }
    timing::print_heading("Nanoseconds to speak a line, with its subtitle");
    timing::print_case("line", &times);
    (run.targets).ratio(
        "start-up with dialogue over listing its files",
        &starts[1],
        &starts[0],
        Bound::AtMost(2.0),
    );
    (run.targets).ratio(
        "a hundred times the lines: one line",
        &times[1],
        &times[0],
        Bound::AtMost(1.5),
    );
    Ok(())
}
