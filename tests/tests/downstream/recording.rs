//! Compares a recording with ffmpeg's decoding of the files that it should hold.

use std::path::Path;
use std::process::Command;

use tagtone_tests::signal::{RATE, Stereo, db, peak};
use tagtone_tests::succeed;
use tempfile::TempDir;

/// A file as stereo at [`RATE`], with mono on both sides at full level.
fn decoded(file: &Path, gain: f64) -> Stereo {
    let folder = TempDir::new().unwrap();
    let wav = folder.path().join("decoded.wav");
    let filter = format!("pan=stereo|FL=FL+FC|FR=FR+FC,aresample={RATE},volume={gain}");
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-v", "error", "-i"]).arg(file);
    succeed(ffmpeg.args(["-af", &filter, "-c:a", "pcm_f32le"]).arg(&wav));
    Stereo::read(wav)
}

/// Where `sound` starts in `recording`: the lag at which its loudest part differs least.
fn find(sound: &[f32], recording: &[f32]) -> usize {
    const PART: usize = 2048;
    let level = peak(sound);
    let loudest = sound
        .iter()
        .position(|&sample| f64::from(sample.abs()) == level)
        .unwrap();
    let from = loudest.min(sound.len() - PART);
    let part = &sound[from..from + PART];
    let mut best = (part.iter().map(|sample| sample * sample).sum::<f32>(), None);
    for (lag, window) in recording[from..].windows(PART).enumerate() {
        let difference = part.iter().zip(window).try_fold(0.0, |sum, (a, b)| {
            Some(sum + (a - b) * (a - b)).filter(|&sum| sum < best.0)
        });
        best = difference.map_or(best, |difference| (difference, Some(lag)));
    }
    best.1.expect("the sound is not in the recording")
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(&a, &b)| f64::from(a) * f64::from(b))
        .sum()
}

/// Asserts that the recording is these files at this gain, in order and whole, and else silent.
/// Each comes with the decibels by which every sample's error must lie under the file's peak. A
/// dropout cannot pass: it leaves a hole, or shifts all that follows.
#[track_caller]
pub fn assert_holds(wav: &Path, gain: f64, files: &[(impl AsRef<Path>, f64)]) {
    let mut rest = decoded(wav, 1.0);
    let mut previous_end = 0;
    for (file, margin) in files {
        let (sound, name) = (decoded(file.as_ref(), gain), file.as_ref().display());
        let start = find(&sound.left, &rest.left);
        assert!(start >= previous_end, "{name} is out of order");
        previous_end = start + sound.left.len();
        assert!(previous_end <= rest.left.len(), "{name} is cut short");

        for (heard, sound) in [(&mut rest.left, sound.left), (&mut rest.right, sound.right)] {
            // With room for a resampler to ring.
            let around = start.saturating_sub(64)..(previous_end + 64).min(heard.len());
            let part = &mut heard[start..previous_end];
            let correlation = dot(part, &sound) / (dot(part, part) * dot(&sound, &sound)).sqrt();
            part.iter_mut()
                .zip(&sound)
                .for_each(|(heard, sample)| *heard -= sample);
            let error = db(peak(&heard[around.clone()]) / peak(&sound));
            let figures =
                format!("{name}: correlation {correlation:.7}, worst error {error:.1} dB");
            println!("{figures}");
            assert!(correlation > 0.9999 && error < -margin, "{figures}");
            heard[around].fill(0.0);
        }
    }
    assert!(
        rest.is_silent(),
        "the recording holds more than these sounds"
    );
}
