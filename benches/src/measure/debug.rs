//! Whether a game that is built with no optimisation at all plays without a dropout.

use crate::outside::{self, Game};
use crate::peers::tagtone::write_catalog;
use crate::scenes::{self, RADIUS, RATE, Scene};
use crate::targets::Bound;
use crate::tone::Windowed;
use crate::{Result, Run};

const VOICES: usize = 32;
const SECONDS: usize = 5;

pub fn unoptimised_game(run: &mut Run) -> Result {
    println!("\n## A debug build plays {VOICES} moving voices for {SECONDS} seconds\n");
    let game = Game::new("unoptimised", "default-features = true", "")?;
    game.write_main(include_str!("../../programs/unoptimised.rs"))?;
    let scene = scenes::game::scene(VOICES);
    let (catalog, folder) = (write_catalog(&scene, 256)?, tempfile::tempdir()?);
    let wav = folder.path().join("device.wav");
    let Some(mut command) = outside::on_virtual_device(&wav, &game.build()?) else {
        return Ok(());
    };
    command
        .arg(catalog.path())
        .args([VOICES, SECONDS].map(|number| number.to_string()));
    let [underruns, fewest, speed] = outside::numbers(&mut command)?[..] else {
        return Err("the debug game did not print its three figures".into());
    };
    if fewest != VOICES as f64 {
        return Err(format!("the debug game mixed only {fewest} voices").into());
    }

    let recording = outside::recording(&wav)?;
    let is_sound = |frame: &[f32; 2]| *frame != [0.0; 2];
    let (first, last) = (
        recording.iter().position(is_sound),
        recording.iter().rposition(is_sound),
    );
    let heard = &recording[first.unwrap_or(0)..last.unwrap_or(0)];
    // A device that runs dry plays zeros, which this mix never has several of in a row.
    let gaps = heard
        .split(is_sound)
        .filter(|zeros| zeros.len() >= 8)
        .count();
    println!("| underruns | gaps in the recording | times real time, offline |");
    println!("|----------:|----------------------:|-------------------------:|");
    println!("| {underruns:9} | {gaps:21} | {speed:24.1} |");
    let dropouts = underruns.max(gaps as f64);
    run.targets
        .figure("dropouts of a debug build", dropouts, Bound::AtMost(0.0));
    // A gap shifts the phases, and so hides the tones.
    if gaps == 0 {
        check(&scene, heard)
    } else {
        Ok(())
    }
}

/// Fails unless every voice is at its level in each whole second but the first.
fn check(scene: &Scene, heard: &[[f32; 2]]) -> Result {
    let seconds = heard.chunks_exact(RATE as usize);
    if seconds.len() < SECONDS - 1 {
        return Err(format!("only {} frames of the debug game were heard", heard.len()).into());
    }
    for second in seconds.skip(1).map(Windowed::new) {
        for voice in &scene.voices {
            let clip = &scene.clips[voice.clip];
            let hertz = (clip.hertz as f32 * voice.pitch).round();
            let [left, right] = second.amplitudes(hertz.into());
            let share = left.hypot(right) / (clip.amplitude * f64::from(voice.gain / RADIUS));
            if (share - 1.0).abs() > scene.tolerance {
                return Err(format!("the debug game's {hertz} Hz has {share} of its level").into());
            }
        }
    }
    Ok(())
}
