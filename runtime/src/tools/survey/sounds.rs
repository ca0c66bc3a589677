//! The sounds that there are to choose from, and their outlines.

use super::Survey;
use crate::assets::files::is_sound;
use crate::assets::media::{self, Origin, builtin};
use crate::diagnostic::{Diagnostic, Error, code};

/// A sound's outline, to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Waveform {
    /// Its length.
    pub seconds: f64,
    /// Its frames a second.
    pub rate: u32,
    /// Whether it plays as two channels, or as one.
    pub is_stereo: bool,
    /// The highest sample of each equal part of it.
    pub peaks: Vec<f32>,
    pub(in crate::tools) loop_points: Option<[f64; 2]>,
}

/// The peaks of a sound of unknown length, in bounded memory.
struct Outline {
    peaks: Vec<f32>,
    frames_each: usize,
    frames: usize,
}

impl Outline {
    const MOST: usize = 1 << 15;

    fn add(&mut self, [left, right]: [&[f32]; 2]) {
        for (index, sample) in left.iter().enumerate() {
            if self.frames == Self::MOST * self.frames_each {
                let pairs = self.peaks.chunks(2).map(highest);
                (self.peaks, self.frames_each) = (pairs.collect(), 2 * self.frames_each);
            }
            let at = self.frames / self.frames_each;
            self.peaks.resize(at + 1, 0.0);
            let other = right.get(index).unwrap_or(sample);
            self.peaks[at] = self.peaks[at].max(sample.abs()).max(other.abs());
            self.frames += 1;
        }
    }

    fn in_parts(&self, parts: usize) -> Vec<f32> {
        let edge = |part: usize| part * self.peaks.len() / parts;
        let span = |part| edge(part)..edge(part + 1).max(edge(part) + 1);
        let peak = |part| self.peaks.get(span(part)).map_or(0.0, highest);
        (0..parts).map(peak).collect()
    }
}

fn highest(peaks: &[f32]) -> f32 {
    peaks.iter().copied().fold(0.0, f32::max)
}

impl Survey {
    /// The catalog's sound files and then the built-in sounds, as `play` names them.
    pub fn sounds(&self) -> Vec<String> {
        let files = self.catalog.files.iter().map(|file| file.path.clone());
        let builtins = builtin::names().map(|name| format!("builtin:{name}"));
        (files.filter(|path| is_sound(path)).chain(builtins)).collect()
    }

    /// Whether a rule, a speaker or a playlist plays this sound, by its name or by a glob.
    pub fn is_played(&self, sound: &str) -> bool {
        self.catalog.assets().any(|asset| asset.name() == sound)
    }

    /// Decodes one of [`sounds`](Self::sounds), and gives its peaks in so many parts.
    ///
    /// # Errors
    /// If there is no such sound, or it is broken.
    pub fn waveform(&self, sound: &str, parts: usize) -> Result<Waveform, Error> {
        let mut outline = Outline {
            peaks: Vec::new(),
            frames_each: 1,
            frames: 0,
        };
        let mut loop_points = None;
        let (rate, is_stereo) = match self.origin(sound)? {
            Origin::File(file) => {
                let format = media::scan(&file, |[left, right]| outline.add([left, right]))?;
                let stated = format
                    .loop_points
                    .within(outline.frames as u64)
                    .ok()
                    .flatten();
                loop_points =
                    stated.map(|(from, to)| [from, to].map(|at| format.rate.time_of(at).0));
                (format.rate.get(), format.is_stereo)
            }
            Origin::Builtin(name) => {
                outline.add([&builtin::synthesise(name).unwrap_or_default(), &[]]);
                (builtin::RATE, false)
            }
            Origin::Game(_) | Origin::Silence(_) => {
                return Err(
                    Diagnostic::invalid(format!("only the game has the sound `{sound}`")).into(),
                );
            }
        };
        Ok(Waveform {
            seconds: outline.frames as f64 / f64::from(rate),
            rate,
            is_stereo,
            peaks: outline.in_parts(parts),
            loop_points,
        })
    }

    /// Only what is listed, or what a rule plays: the name never goes to the file system.
    pub(in crate::tools) fn origin(&self, sound: &str) -> Result<Origin, Diagnostic> {
        let builtin = builtin::names().find(|&name| sound.strip_prefix("builtin:") == Some(name));
        let listed = || (self.catalog.files.iter()).find(|file| file.path == sound);
        let played = || self.catalog.assets().find(|asset| asset.name() == sound);
        (builtin.map(Origin::Builtin))
            .or_else(|| {
                listed()
                    .filter(|_| is_sound(sound))
                    .cloned()
                    .map(Origin::File)
            })
            .or_else(|| played().map(|asset| asset.origin))
            .ok_or_else(|| {
                let message = format!("the catalog has no sound `{sound}`");
                Diagnostic::error(code::MISSING_FILE, message)
            })
    }
}
