//! What a listener gets, measured in samples that are rendered offline.

mod adaptive;
mod buses;
mod clicks;
mod controls;
mod cookbook;
mod decoding;
mod determinism;
mod dialogue;
mod effects;
mod fades;
mod faults;
mod filters;
mod generators;
mod handles;
mod inputs;
mod keys;
mod layers;
mod limits;
mod loop_points;
mod memory;
mod mixing;
mod music;
mod notices;
mod opus;
mod overwriting;
mod params;
mod resampling;
mod scenes;
mod slow_motion;
mod space;
mod streaming;
mod supplying;
mod suspending;
mod trims;
mod waiting;

use std::path::Path;
use std::process::Command;

use tagtone::{Ending, Notice, Subscription};

/// Converts a sound with ffmpeg.
fn convert(from: &Path, options: &[&str], to: &Path) {
    tagtone_tests::succeed(
        Command::new("ffmpeg")
            .args(["-v", "error", "-y", "-i"])
            .arg(from)
            .args(options)
            .arg(to),
    );
}

/// The files of the sounds that have started since the last look.
fn started(notices: &Subscription) -> Vec<String> {
    let files = notices.drain().filter_map(|notice| match notice {
        Notice::Started { file, .. } => Some(file),
        _ => None,
    });
    files.collect()
}

/// Why sounds have ended since the last look.
fn endings(notices: &Subscription) -> Vec<Ending> {
    let endings = notices.drain().filter_map(|notice| match notice {
        Notice::Ended { why, .. } => Some(why),
        _ => None,
    });
    endings.collect()
}

/// Those of the `candidates` that sound.
fn tones(sound: &tagtone_tests::signal::Stereo, candidates: &[u32]) -> Vec<u32> {
    candidates
        .iter()
        .copied()
        .filter(|&hertz| sound.amplitude(hertz.into()) > 1e-3)
        .collect()
}

/// Noise that never is zero, at half of full scale.
fn noise(frames: usize, seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..frames)
        .map(|_| (random.f32() * 0.49 + 0.01) * if random.bool() { 1.0 } else { -1.0 })
        .collect()
}
