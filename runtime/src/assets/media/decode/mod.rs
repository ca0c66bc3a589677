//! Decodes a sound file packet by packet, into one rate and one or two channels.
//!
//! [`container`] tells the format, whose module splits the file into [`part`]s. A [`cursor`] decodes
//! one part at a time. Most of the codecs are symphonia's.

mod adpcm;
mod aiff;
mod bytes;
mod codec;
mod comments;
mod container;
mod cursor;
mod downmix;
mod feature;
mod flac;
mod mended;
mod mpeg;
mod ogg;
#[cfg(feature = "opus")]
mod opus;
mod part;
mod refusal;
mod sampler;
#[cfg(feature = "ogg")]
mod surround;
mod tags;
mod upsample;
mod vorbis;
mod wav;

pub(super) use downmix::planes_of;

use std::sync::Arc;

use self::bytes::Bytes;
use self::cursor::Cursor;
use self::feature::Feature;
use self::part::{Flaw, Layout, Part};
use super::{Depth, LoopPoints, Planes, bad_file};
use crate::assets::files::File;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::units::{Frames, Pair, Rate};

/// It opens its file once, and keeps the handle.
pub(super) struct Decoder {
    file: Arc<File>,
    bytes: Bytes,
    parts: Vec<Part>,
    /// The index of the part that `cursor` is in.
    current: usize,
    cursor: Cursor,
    flaw: Option<Flaw>,
    /// The highest of any part.
    pub rate: Rate,
    /// Whether any part has more than one channel.
    pub is_stereo: bool,
    /// What it gives of a file with more than two.
    pub pair: Pair,
    /// The finest of any part.
    pub depth: Depth,
    /// The length that the file states, if it does.
    pub declared: Option<Frames>,
    pub loop_points: LoopPoints,
    /// The frame that the next `read` starts with.
    pub position: Frames,
}

impl Decoder {
    /// For a job. Only a browser needs a zip's file unpacked bit by bit.
    pub async fn open_in_slices(file: &Arc<File>) -> Result<Self, Diagnostic> {
        #[cfg(target_family = "wasm")]
        let _unpacked = file
            .unpack()
            .await
            .map_err(|error| unreadable(file, error))?;
        Self::open(file)
    }

    pub fn open(file: &Arc<File>) -> Result<Self, Diagnostic> {
        let bytes = file.open().and_then(Bytes::new);
        let bytes = bytes.map_err(|error| unreadable(file, error))?;
        let refuse = |cause: String| refusal(file, bytes.clone(), &cause);
        let Layout {
            parts,
            flaw,
            loop_points,
        } = container::layout(bytes.clone()).map_err(refuse)?;
        let rates = parts.iter().map(|part| part.rate);
        let rate = rates
            .max_by_key(|rate| rate.get())
            .unwrap_or(Rate::STANDARD);
        let is_stereo = parts.iter().any(|part| part.channels > 1);
        let add = |sum: Frames, part| Some(sum.saturating_add(length(part, rate)?));
        let codec = parts[0].track.codec().map_err(refuse)?;
        let decoder = Self {
            file: file.clone(),
            bytes,
            current: 0,
            cursor: Cursor::new(&parts[0], codec, rate, is_stereo, 0),
            flaw,
            rate,
            is_stereo,
            pair: Pair::All,
            depth: parts
                .iter()
                .fold(Depth::Lossy, |depth, part| depth.max(part.depth)),
            declared: parts.iter().try_fold(0, add).filter(|&frames| frames > 0),
            loop_points: loop_points.map(|frame| upsample::length(frame, parts[0].rate, rate)),
            position: 0,
            parts,
        };
        decoder.allow(decoder.declared.unwrap_or(0))?;
        Ok(decoder)
    }

    /// Which of [`Pair::OTHERS`] the file has. Only before the first `read`.
    pub fn other_pairs(&mut self) -> [bool; 3] {
        if self.parts[0].channels <= 2 {
            return [false; 3];
        }
        self.cursor.read(Pair::All, &mut Planes::default());
        self.cursor.seek(&self.parts[0], 0);
        let places = &self.cursor.decoded.places;
        Pair::OTHERS.map(|pair| {
            places
                .iter()
                .any(|&place| downmix::pair_of(place).0 == pair)
        })
    }

    /// The length of a file that states none, from the packets' headers alone.
    pub fn count_frames(&self) -> Result<Frames, Diagnostic> {
        let mut frames: Frames = 0;
        let parts = self.parts.iter().filter(|part| part.frames.is_none());
        for packet in parts.flat_map(|part| part.track.packets(0)) {
            frames = frames.saturating_add(packet.frames);
            self.allow(frames)?;
        }
        Ok(frames)
    }

    /// Refuses a length past the limit. A few megabytes of FLAC can hold months of silence.
    pub fn allow(&self, frames: Frames) -> Result<(), Diagnostic> {
        let most = limits::SOUND_HOURS;
        if frames > most * 3600 * u64::from(self.rate.get()) {
            let cause = format!("is longer than {most} hours, or its header says so");
            return Err(bad_file(&self.file, &cause).help("export it again, or in parts"));
        }
        Ok(())
    }

    /// Appends the next packet's frames. Returns false at the end.
    pub fn read(&mut self, planes: &mut Planes) -> bool {
        let before = planes[0].len();
        let has_read = self.cursor.read(self.pair, planes);
        for plane in planes.iter_mut() {
            self.depth
                .round(plane.get_mut(before..).unwrap_or_default());
        }
        self.position += (planes[0].len() - before) as Frames;
        if std::mem::take(&mut self.cursor.is_damaged) {
            self.note_damage();
        }
        has_read || self.enter(self.current + 1, 0)
    }

    /// Makes the next `read` start exactly at `frame`.
    pub fn seek(&mut self, frame: Frames) -> Result<(), Diagnostic> {
        if frame == self.position {
            return Ok(());
        }
        let (mut index, mut within) = (0, frame);
        while index + 1 < self.parts.len()
            && let Some(length) = length(&self.parts[index], self.rate)
            && within >= length
        {
            (index, within) = (index + 1, within - length);
        }
        if index == self.current {
            self.cursor.seek(&self.parts[index], within);
        } else if !self.enter(index, within) {
            self.cursor.close();
            self.current = self.parts.len();
        }
        self.position = frame;
        (self.bytes.error()).map_or(Ok(()), |error| Err(unreadable(&self.file, error)))
    }

    /// Goes to `frame` of a part, or else to the start of the next that can be decoded.
    fn enter(&mut self, index: usize, mut frame: Frames) -> bool {
        for index in index..self.parts.len() {
            let part = &self.parts[index];
            if let Ok(codec) = part.track.codec() {
                self.cursor = Cursor::new(part, codec, self.rate, self.is_stereo, frame);
                self.current = index;
                return true;
            }
            self.note_damage();
            frame = 0;
        }
        false
    }

    fn note_damage(&mut self) {
        if matches!(self.flaw, None | Some(Flaw::CutOff)) {
            self.flaw = Some(Flaw::Damaged);
        }
    }

    /// What was wrong with the file so far; `at_end` if `read` has returned false.
    pub fn damage(&self, at_end: bool) -> Option<Diagnostic> {
        if let Some(error) = self.bytes.error() {
            return Some(unreadable(&self.file, error));
        }
        let seconds = |frames| self.rate.time_of(frames).0;
        let missing = self
            .declared
            .filter(|&declared| at_end && seconds(declared) - seconds(self.position) > 0.001);
        let cause = match (missing, &self.flaw) {
            (Some(declared), _) => format!(
                "is damaged or cut off: {:.3} of its {:.3} seconds play",
                seconds(self.position),
                seconds(declared)
            ),
            (_, Some(Flaw::CutOff)) if at_end => {
                format!("is cut off after {:.3} seconds", seconds(self.position))
            }
            (_, Some(Flaw::Damaged)) => "is damaged: a part of it is skipped".into(),
            (_, Some(Flaw::Overlong)) => {
                "goes on past the end that its header states, and that part does not play".into()
            }
            (_, Some(Flaw::Unsupported(kind))) => {
                format!("has a part in {kind}, which Tagtone does not play")
            }
            (_, Some(Flaw::Needs(feature))) => {
                let cause = format!("has a part that {}", feature.refusal());
                return Some(bad_file(&self.file, &cause));
            }
            _ => return None,
        };
        Some(bad_file(&self.file, &cause).help("export it again from its original"))
    }
}

/// The stated length of a part, at its file's rate.
fn length(part: &Part, rate: Rate) -> Option<Frames> {
    Some(upsample::length(part.frames?, part.rate, rate))
}

fn unreadable(file: &File, error: impl std::fmt::Display) -> Diagnostic {
    bad_file(file, &format!("cannot be read: {error}"))
}

fn refusal(file: &File, mut bytes: Bytes, cause: &str) -> Diagnostic {
    if let Some(error) = bytes.error() {
        return unreadable(file, error);
    }
    if bytes.end == 0 {
        return bad_file(file, "is empty");
    }
    if bytes.has(0, b"version https://git-lfs") {
        return bad_file(file, "is a Git LFS pointer, not a sound").help("run `git lfs pull`");
    }
    let stem = file
        .path
        .rsplit_once('.')
        .map_or(&*file.path, |(stem, _)| stem);
    let extension = if Feature::FLAC.is_on { "flac" } else { "wav" };
    bad_file(file, cause).help(format!(
        "{}; to convert: ffmpeg -i \"{}\" \"{stem}-new.{extension}\"",
        feature::what_plays(),
        file.path
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::files::{Files, Folder, Index};

    #[test]
    #[ignore = "needs TAGTONE_TEST_DATA"]
    fn with_outside_data_every_file_decodes_to_its_frames_and_level() {
        let data = std::env::var_os("TAGTONE_TEST_DATA").expect("TAGTONE_TEST_DATA is not set");
        let folder = std::path::Path::new(&data).join("formats");
        let tree: Arc<dyn Files> = Arc::new(Folder::new(&folder));
        let index = Index::new(&tree, tree.list().unwrap());
        let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
        let mut wrong = Vec::new();
        for row in table.lines().skip(1) {
            let fields: Vec<_> = row.split('\t').collect();
            let [channels, rate, frames, level] =
                [2, 3, 4, 5].map(|at| fields[at].parse::<f64>().unwrap());
            let mut decoder = match Decoder::open(&index.find(fields[0]).files[0]) {
                Ok(decoder) => decoder,
                Err(refusal) => {
                    wrong.push(refusal.to_string());
                    continue;
                }
            };
            let mut energy = 0.0;
            // `decoded` has every channel, before they are mixed down.
            while decoder.read(&mut Planes::default()) {
                energy += (decoder.cursor.decoded.channels.iter())
                    .flatten()
                    .map(|&sample| f64::from(sample).powi(2))
                    .sum::<f64>();
            }
            let found = (
                decoder.rate.per_second(),
                decoder.position as f64,
                10.0 * (energy / frames / channels).log10(),
            );
            if (found.0, found.1) != (rate, frames)
                || (found.2 - level).abs() > 0.01
                || decoder.damage(true).is_some()
            {
                wrong.push(format!(
                    "{found:?} for {row}: {:?}",
                    decoder.damage(true).map(|damage| damage.to_string())
                ));
            }
        }
        assert!(
            wrong.is_empty() && table.lines().count() > 1,
            "{}",
            wrong.join("\n")
        );
    }
}
