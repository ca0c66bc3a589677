//! Music on the beat. Most files are noise, so that each sample shows where it came from.

mod changes;
mod packs;
mod position;
mod random;
mod resuming;
mod stems;
mod stingers;
mod tracks;

use tagtone::Tag;
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::*;

/// The samples of a file that [`score`] has made.
fn file(name: &str, seconds: f64) -> Vec<f32> {
    let seed = name
        .bytes()
        .fold(0, |seed, byte| seed * 131 + u64::from(byte));
    Vec::from_iter(
        crate::noise(frames(seconds), seed)
            .iter()
            .map(|sample| sample / 4.0),
    )
}

/// An engine whose catalog has a `NAME.wav` of each of these lengths. It keeps all that it has played.
struct Score {
    rig: Rig,
    files: Vec<(&'static str, f64)>,
    heard: Vec<f32>,
}

fn score(catalog: &str, files: &[(&'static str, f64)]) -> Score {
    let folder = Folder::new(catalog);
    for &(name, seconds) in files {
        write_wav(
            folder.join(&format!("{name}.wav")),
            RATE,
            &[&file(name, seconds)],
        );
    }
    Score {
        rig: folder.rig(),
        files: files.to_vec(),
        heard: Vec::new(),
    }
}

impl Score {
    fn until(&mut self, time: f64) -> &mut Self {
        let left = (frames(time) - self.heard.len()) as f64 / f64::from(RATE);
        self.heard.extend(self.rig.render(left).left);
        self
    }

    fn context(&mut self, tags: &[Tag]) -> &mut Self {
        self.rig.audio.set_context(tags);
        self
    }

    /// Asserts that between two times it has played just these files, each with the time of its first frame.
    #[track_caller]
    fn assert(&mut self, (from, to): (f64, f64), parts: &[(&str, f64)]) -> &mut Self {
        self.until(to.max(self.heard.len() as f64 / f64::from(RATE)));
        let mut rest = self.heard[frames(from)..frames(to)].to_vec();
        for &(name, start) in parts {
            let length = self.files.iter().find(|file| file.0 == name).unwrap().1;
            let ahead = frames(from) as i64 - (start * f64::from(RATE)).round() as i64;
            let samples = file(name, length);
            let places = rest.iter_mut().skip((-ahead).max(0) as usize);
            (places.zip(samples.iter().skip(ahead.max(0) as usize)))
                .for_each(|(out, sample)| *out -= sample);
        }
        let wrong = rest.iter().position(|sample| sample.abs() > 1e-6);
        let wrong = wrong.map(|at| from + at as f64 / f64::from(RATE));
        assert_eq!(wrong, None, "the time at which it is not {parts:?}");
        self
    }
}

impl tagtone::Service for Score {
    fn fire(&self, event: &tagtone::Event) {
        self.rig.fire(event);
    }
}

/// The frames at which clicks have their peaks.
fn clicks(samples: &[f32], least: f32) -> Vec<usize> {
    let is_peak = |&at: &usize| {
        let near = &samples[at.saturating_sub(40)..(at + 40).min(samples.len())];
        samples[at] > least && near.iter().all(|&other| other <= samples[at])
    };
    (0..samples.len())
        .filter(|&at| samples[at] > least)
        .filter(is_peak)
        .collect()
}

/// Silence, with a click at each of these times.
fn click_track(
    seconds: f64,
    rate: u32,
    times: impl IntoIterator<Item = f64>,
    level: f32,
) -> Vec<f32> {
    let frame = |time: f64| (time * f64::from(rate)).round() as usize;
    let mut samples = vec![0.0; frame(seconds)];
    times
        .into_iter()
        .for_each(|time| samples[frame(time)] = level);
    samples
}
