//! What a new kind of event costs the engine, with few rules and with ten times as many.

use std::fmt::Write;

use tagtone::prelude::*;
use tagtone::{Audio, Tag};
use tempfile::TempDir;

use crate::peers::tagtone::write_wav;
use crate::scenes::RATE;
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::tone::Clip;
use crate::{Result, Run};

const SIZES: [(&str, usize); 2] = [("200 rules", 200), ("2,000 rules", 2_000)];
const ROUNDS: usize = 21;
const EVENTS: usize = 100;

/// Rules of three to five keys, with a file to every four. A tenth of them play a glob.
pub fn write_catalog(rules: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let mut clip = Clip::new(1_000, 0.001, RATE);
    clip.samples = clip.samples[..480].into();
    write_wav(&folder.path().join("last.wav"), &clip)?;
    let mut toml = String::from("[bus.effects]\n");
    for rule in 0..rules {
        let (group, file) = (rule / 100, rule / 4);
        let path = format!("group{group}/sound{file:03}.wav");
        if rule % 4 == 0 {
            std::fs::create_dir_all(folder.path().join(format!("group{group}")))?;
            write_wav(&folder.path().join(&path), &clip)?;
        }
        let play = match rule {
            _ if rule == rules - 1 => "last.wav".into(),
            _ if rule % 10 == 5 => format!("group{group}/sound{:02}?.wav", file / 10),
            _ => path,
        };
        writeln!(toml, "\n[on.\"SHIP KIND{rule}\"]\nplay = \"{play}\"")?;
        writeln!(toml, "volume_db = -{}\nbus = \"effects\"", rule % 7)?;
        toml += [
            "",
            "pitch_semitones = [-1, 1]\n",
            "distance = [2, 80]\nlimit = 4\n",
        ][rule % 3];
    }
    std::fs::write(folder.path().join("catalog.toml"), toml)?;
    Ok(folder)
}

pub fn few_and_many(run: &mut Run) -> Result {
    let catalogs = [write_catalog(SIZES[0].1)?, write_catalog(SIZES[1].1)?];
    let mut times = SIZES.map(|(name, _)| Rounds::new(name));
    let kinds: Vec<_> = (0..EVENTS)
        .map(|kind| Tag::named(&format!("KIND{kind}")))
        .collect();
    for _ in 0..ROUNDS {
        for (catalog, rounds) in catalogs.iter().zip(&mut times) {
            // A kind is matched once for each engine.
            let (audio, mut renderer) = Audio::builder().catalog(catalog.path()).offline(RATE)?;
            kinds.iter().for_each(|&kind| drop(audio.preload(&[kind])));
            renderer.render(&mut [0.0; 1_024]);
            rounds.time(EVENTS, || {
                for (emitter, &kind) in kinds.iter().enumerate() {
                    audio_event!(start SHIP; on = emitter, with = kind, to = &audio);
                }
                renderer.render(&mut [0.0; 2]);
            });
            let gains = audio.voices().into_iter().map(|voice| voice.gain);
            let decibels = gains.map(|gain| (-20.0 * gain.log10()).round() as usize);
            if !decibels.eq((0..EVENTS).map(|kind| kind % 7)) {
                return Err("an event did not get its own rule's volume".into());
            }
        }
    }
    timing::print_heading("Nanoseconds to match and start a new kind of event");
    timing::print_case("first firing", &times);
    let what = "ten times the rules: a first firing";
    run.targets
        .ratio(what, &times[1], &times[0], Bound::AtMost(12.0));
    Ok(())
}
