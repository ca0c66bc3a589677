//! Each effect beside kira's, a desk of them, and a long convolution.

use std::fmt::Write;
use std::time::{Duration, Instant};

use kira::effect::compressor::CompressorBuilder;
use kira::effect::delay::DelayBuilder;
use kira::effect::distortion::{DistortionBuilder, DistortionKind};
use kira::effect::eq_filter::{EqFilterBuilder, EqFilterKind};
use kira::effect::filter::{FilterBuilder, FilterMode};
use kira::effect::reverb::ReverbBuilder;
use kira::track::TrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Mix};
use tagtone::prelude::*;
use tagtone::{Audio, Tag};

use crate::peers::kira::{Offline, sound};
use crate::peers::tagtone::write_wav;
use crate::scenes::{BUFFER_FRAMES, RATE};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::tone::Clip;
use crate::{Result, Run};

const ROUNDS: usize = 41;
const FRAMES: usize = 16 * BUFFER_FRAMES;
const BUSES: usize = 16;

type Add = fn(TrackBuilder) -> TrackBuilder;
/// Renders so many frames.
type Desk = Box<dyn FnMut(&mut [[f32; 2]])>;

fn filter(track: TrackBuilder, mode: FilterMode) -> TrackBuilder {
    track.with_effect(FilterBuilder::new().mode(mode).cutoff(1_000.0))
}

fn equaliser(track: TrackBuilder, kind: EqFilterKind) -> TrackBuilder {
    track.with_effect(EqFilterBuilder::new(kind, 1_000.0, -6.0, 0.707))
}

/// Each changes the level of the tone.
const EFFECTS: [(&str, &str, Option<Add>); 13] = [
    (
        "lowpass",
        "hz = 1000",
        Some(|track| filter(track, FilterMode::LowPass)),
    ),
    (
        "highpass",
        "hz = 1000",
        Some(|track| filter(track, FilterMode::HighPass)),
    ),
    (
        "bandpass",
        "hz = 1000",
        Some(|track| filter(track, FilterMode::BandPass)),
    ),
    (
        "notch",
        "hz = 1000",
        Some(|track| filter(track, FilterMode::Notch)),
    ),
    (
        "peak",
        "hz = 1000, gain_db = -6",
        Some(|track| equaliser(track, EqFilterKind::Bell)),
    ),
    (
        "low_shelf",
        "hz = 1000, gain_db = -6",
        Some(|track| equaliser(track, EqFilterKind::LowShelf)),
    ),
    (
        "high_shelf",
        "hz = 1000, gain_db = -6",
        Some(|track| equaliser(track, EqFilterKind::HighShelf)),
    ),
    (
        "compressor",
        "threshold_db = -60",
        Some(|track| track.with_effect(CompressorBuilder::new().threshold(-60.0).ratio(4.0))),
    ),
    (
        "delay",
        "time = 0.25, feedback = 0.5, mix = 0.5",
        Some(|track| {
            track.with_effect(
                DelayBuilder::new()
                    .delay_time(Duration::from_millis(250))
                    .feedback(-6.0)
                    .mix(Mix(0.5)),
            )
        }),
    ),
    (
        "reverb",
        "mix = 0.5",
        Some(|track| track.with_effect(ReverbBuilder::new().mix(Mix(0.5)))),
    ),
    (
        "distortion",
        "drive_db = 12",
        Some(|track| {
            track.with_effect(
                DistortionBuilder::new()
                    .kind(DistortionKind::SoftClip)
                    .drive(12.0),
            )
        }),
    ),
    ("limiter", "ceiling_db = -60", None),
    ("chorus", "mix = 0.5", None),
];

/// All buses together stay under full scale.
fn clip() -> Clip {
    Clip::new(1_500, 0.012, RATE)
}

/// So many buses, each with a loop and these effects.
fn tagtone(buses: usize, effects: &[(&str, &str)]) -> Result<Desk> {
    let (folder, mut rules) = (tempfile::tempdir()?, String::new());
    write_wav(&folder.path().join("tone.wav"), &clip())?;
    write_response(&folder.path().join("hall.wav"))?;
    for (kind, keys) in effects {
        writeln!(rules, "effect.{kind} = {{ type = '{kind}', {keys} }}")?;
    }
    let names = Vec::from_iter(effects.iter().map(|effect| effect.0));
    for bus in 0..buses {
        writeln!(
            rules,
            "bus.b{bus}.effects = {names:?}\non.B{bus} = {{ play = 'tone.wav', bus = 'b{bus}' }}"
        )?;
    }
    std::fs::write(folder.path().join("catalog.toml"), rules)?;
    let (audio, mut renderer) = Audio::builder().catalog(folder.path()).offline(RATE)?;
    for bus in 0..buses {
        audio_event!(start AMBIENCE; on = bus, with = Tag::named(&format!("B{bus}")), to = &audio);
    }
    Ok(Box::new(move |frames| {
        let _kept = (&audio, &folder);
        renderer.render(frames.as_flattened_mut());
    }))
}

/// Three seconds of stereo noise that dies away.
fn write_response(path: &std::path::Path) -> Result {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let (mut writer, mut state) = (hound::WavWriter::create(path, spec)?, 1_u32);
    for at in 0..6 * RATE {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        writer.write_sample(
            0.05 * (state as f32 / u32::MAX as f32 - 0.5) * (-(at as f32) / RATE as f32).exp(),
        )?;
    }
    Ok(writer.finalize()?)
}

fn kira(effects: &[Add]) -> Result<Desk> {
    let settings = AudioManagerSettings {
        internal_buffer_size: BUFFER_FRAMES,
        ..Default::default()
    };
    let (mut manager, mut tracks) = (AudioManager::<Offline>::new(settings)?, Vec::new());
    for _ in 0..BUSES {
        let mut track = manager.add_sub_track(
            effects
                .iter()
                .fold(TrackBuilder::new(), |track, add| add(track)),
        )?;
        track.play(sound(&clip()).loop_region(..))?;
        tracks.push(track);
    }
    Ok(Box::new(move |frames| {
        let (_kept, renderer) = (
            &tracks,
            manager.backend_mut().0.as_mut().expect("it has started"),
        );
        renderer.on_start_processing();
        renderer.process(frames.as_flattened_mut(), 2);
    }))
}

/// The nanoseconds for a frame, and its power.
fn round(desk: &mut Desk) -> (f64, f32) {
    let (mut frames, since) = (vec![[1.0; 2]; FRAMES], Instant::now());
    frames.chunks_mut(BUFFER_FRAMES).for_each(&mut *desk);
    let time = since.elapsed().as_secs_f64() * 1e9 / FRAMES as f64;
    (
        time,
        frames
            .as_flattened()
            .iter()
            .map(|sample| sample * sample)
            .sum(),
    )
}

/// For one bus, and less what the same desk costs with no effect.
fn compare(case: &str, ours: &[(&str, &str)], theirs: Option<Vec<Add>>) -> Result<Vec<Rounds>> {
    let mut desks = vec![(
        Rounds::new("Tagtone"),
        [tagtone(BUSES, ours)?, tagtone(BUSES, &[])?],
    )];
    if let Some(theirs) = theirs {
        desks.push((Rounds::new("kira 0.12"), [kira(&theirs)?, kira(&[])?]));
    }
    for number in 0..ROUNDS + 4 {
        for (rounds, desks) in &mut desks {
            let [(time, power), (bare_time, bare_power)] = desks.each_mut().map(round);
            if number >= 4 {
                rounds.add((time - bare_time) / BUSES as f64);
            }
            let is_at_work = power > 0.0 && (power / bare_power - 1.0).abs() > 0.01;
            if number == ROUNDS && !is_at_work {
                return Err(format!(
                    "{case}: the power is {power} with the effect, and {bare_power} without"
                )
                .into());
            }
        }
    }
    let times = Vec::from_iter(desks.into_iter().map(|desk| desk.0));
    timing::print_case(case, &times);
    Ok(times)
}

pub fn beside_kiras(run: &mut Run) -> Result {
    timing::print_heading("Nanoseconds that an effect adds to a stereo frame");
    for (kind, keys, add) in EFFECTS {
        if let [ours, theirs] = &compare(kind, &[(kind, keys)], add.map(|add| vec![add]))?[..] {
            run.targets.ratio(
                &format!("{kind}: kira over Tagtone"),
                theirs,
                ours,
                Bound::AtLeast(1.0),
            );
        }
    }
    let strip = [1, 4, 6, 7].map(|at| EFFECTS[at]);
    let times = compare(
        "a bus of the desk",
        &strip.map(|effect| (effect.0, effect.1)),
        strip.iter().map(|effect| effect.2).collect(),
    )?;
    (run.targets).ratio(
        "a desk of 16 buses: kira over Tagtone",
        &times[1],
        &times[0],
        Bound::AtLeast(2.0),
    );
    convolve(run)
}

/// The work repeats every eight blocks. A block's time is the median of its turn in those, which leaves
/// out what the machine does meanwhile.
fn convolve(run: &mut Run) -> Result {
    const BLOCK: usize = 256;
    let mut desk = tagtone(1, &[("convolution", "response = 'hall.wav'")])?;
    let (mut turns, mut all) = ([(); 8].map(|()| Rounds::new("")), Rounds::new("Tagtone"));
    let mut block = [[0.0; 2]; BLOCK];
    (0..600).for_each(|_| desk(&mut block));
    for number in 0..8_000 {
        let time = turns[number % 8].time(1_000, || {
            let since = Instant::now();
            desk(&mut block);
            since.elapsed()
        });
        all.add(time.as_secs_f64() * 1e6);
    }
    if !block
        .as_flattened()
        .iter()
        .any(|sample| sample.abs() > 1e-4)
    {
        return Err("the convolution is silent".into());
    }
    let (medians, median) = (turns.each_ref().map(Rounds::median), all.median());
    let share = 100.0 * medians.iter().sum::<f64>() / 8e6 / (BLOCK as f64 / f64::from(RATE));
    println!(
        "\nWith a stereo response of 3 s, a block takes {median:.1} microseconds, and the eight turns {medians:.1?}."
    );
    run.targets.figure(
        "convolution of 3 s: percent of the time played",
        share,
        Bound::AtMost(2.0),
    );
    let slowest = medians.into_iter().fold(0.0, f64::max);
    run.targets.figure(
        "convolution: the slowest turn over the median",
        slowest / median,
        Bound::AtMost(3.0),
    );
    run.targets.figure(
        "convolution: the slowest block in a thousand over the median",
        all.quantile(0.999) / median,
        Bound::AtMost(3.0),
    );
    Ok(())
}
