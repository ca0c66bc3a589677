//! Whether filters and the reverb slow down as what is in them decays towards zero.

use std::time::Instant;

use tagtone::prelude::*;
use tagtone::{Audio, Renderer};
use tempfile::TempDir;

use crate::peers::tagtone::write_wav;
use crate::scenes::RATE;
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::tone::Clip;
use crate::{Result, Run};

const VOICES: usize = 8;
const ROUNDS: usize = 15;
/// Of a quarter of a second each. The reverb falls 50 dB in one, and denormals start at −760 dB.
const STRETCHES: usize = 24;
const STRETCH_FRAMES: usize = RATE as usize / 4;

const CATALOG: &str = "[bus.dull]
lowpass_hz = 300
[on.WORLD]
play = 'tone.wav'
lowpass_hz = 200
bus = 'dull'";
const LEVEL: &str = "[zone.all]
box = [[-50, -50, -50], [50, 50, 50]]
decay = 0.3";

pub fn decaying_and_steady(run: &mut Run) -> Result {
    let catalogs = [catalog(STRETCHES + 1)?, catalog(1)?];
    let mut times: Vec<_> = (0..STRETCHES)
        .map(|_| ["steady", "decaying"].map(Rounds::new))
        .collect();
    let mut frames = vec![[1.0; 2]; STRETCH_FRAMES];
    for _ in 0..ROUNDS {
        let mut takes = [start(&catalogs[0])?, start(&catalogs[1])?];
        let mut peaks = [Vec::new(), Vec::new()];
        for stretch in &mut times {
            for (index, (_, renderer)) in takes.iter_mut().enumerate() {
                let since = Instant::now();
                renderer.render(frames.as_flattened_mut());
                stretch[index].add(since.elapsed().as_secs_f64() * 1e9 / STRETCH_FRAMES as f64);
                // The later half, in which a filter alone would have fallen silent.
                let late = frames[STRETCH_FRAMES / 2..].as_flattened().iter();
                peaks[index].push(late.fold(0.0, |peak, sample| sample.abs().max(peak)));
            }
        }
        let ([steady, decaying], last) = (&peaks, STRETCHES - 1);
        let is_mixed = takes
            .iter()
            .all(|(audio, _)| audio.stats().real_voices == VOICES);
        let rings = (1e-4..0.2).contains(&(decaying[1] / decaying[0]));
        if !(is_mixed && rings && steady[last] > 1e-3 && decaying[last] < 1e-15) {
            return Err(format!("the steady and the decaying peaks are {peaks:?}").into());
        }
    }
    let ratio = |[steady, decaying]: &&[Rounds; 2]| decaying.median() / steady.median();
    let worst = times[1..]
        .iter()
        .max_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let worst = worst.ok_or("no stretch was timed")?;
    timing::print_heading("Nanoseconds for one frame through filters and the reverb");
    timing::print_case("the worst stretch", worst);
    let what = "a decaying reverb and filters over steady ones";
    run.targets
        .ratio(what, &worst[1], &worst[0], Bound::AtMost(1.2));
    Ok(())
}

/// Its file is a tone for so many stretches, and then zeros, which keep the voices' filters running.
fn catalog(sounding: usize) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let mut clip = Clip::new(100, 0.05, RATE);
    let tone = clip
        .samples
        .iter()
        .copied()
        .cycle()
        .take(sounding * STRETCH_FRAMES);
    let whole = tone.chain(std::iter::repeat(0.0));
    clip.samples = whole.take((STRETCHES + 1) * STRETCH_FRAMES).collect();
    write_wav(&folder.path().join("tone.wav"), &clip)?;
    std::fs::write(folder.path().join("catalog.toml"), CATALOG)?;
    std::fs::create_dir(folder.path().join("levels"))?;
    std::fs::write(folder.path().join("levels/room.toml"), LEVEL)?;
    Ok(folder)
}

fn start(catalog: &TempDir) -> Result<(Audio, Renderer)> {
    let (audio, mut renderer) = Audio::builder().catalog(catalog.path()).offline(RATE)?;
    audio.load_level("room");
    renderer.render(&mut vec![0.0; RATE as usize]);
    for voice in 0..VOICES {
        audio_event!(WORLD; at = [voice as f32, 0.0, -2.0], to = &audio);
    }
    Ok((audio, renderer))
}
