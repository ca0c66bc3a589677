//! Decodes a sound file packet by packet. This uses symphonia directly, because rodio's decoders
//! hide both the errors and the channel layout.

use std::io::Read;
use std::sync::Arc;

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::container::{self, foreign_kind};
use super::riff::Mended;
use super::{Planes, bad_file, downmix};
use crate::diagnostic::Diagnostic;
use crate::files::File;
use crate::limits;
use crate::units::{Frames, Rate};

/// How far before its target a seek lands: MP3 and Vorbis need the packets before.
const PRE_ROLL: Frames = 16_384;
/// How many unreadable packets in a row end a file.
const PATIENCE: usize = 256;

pub(super) struct Decoder {
    file: Arc<File>,
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    /// The timestamp of the first frame: not 0 in an Ogg that was cut from a longer one.
    origin: i64,
    /// The packet that was read to learn the origin.
    first: Option<Packet>,
    /// The timestamp at which the next packet starts, if none is lost.
    expected: Option<i64>,
    is_cut: bool,
    pub rate: Rate,
    pub is_stereo: bool,
    /// The length that the file states, if it does.
    pub declared: Option<Frames>,
    /// The frame that the next `read` starts with.
    pub position: Frames,
    /// Whether what is decoded may start before `position`.
    is_seeking: bool,
    is_damaged: bool,
    packet: Vec<Vec<f32>>,
}

impl Decoder {
    pub fn open(file: &Arc<File>) -> Result<Self, Diagnostic> {
        Self::open_as(file, true)
    }

    fn open_as(file: &Arc<File>, is_seekable: bool) -> Result<Self, Diagnostic> {
        let unreadable =
            |error: std::io::Error| bad_file(file, &format!("cannot be read: {error}"));
        let mut source = file
            .open()
            .and_then(|file| Mended::new(file, is_seekable))
            .map_err(unreadable)?;
        let mut head = Vec::new();
        source
            .by_ref()
            .take(container::HEAD)
            .read_to_end(&mut head)
            .map_err(unreadable)?;
        let is_cut = container::is_cut_ogg(&head, &mut source).map_err(unreadable)?;
        std::io::Seek::rewind(&mut source).map_err(unreadable)?;
        let refuse = |cause: &dyn std::fmt::Display| refusal(file, &head, cause);
        // The probe would search these for MP3 frames, and may find some by chance.
        if foreign_kind(&head).is_some() {
            return Err(refuse(&""));
        }

        let stream = MediaSourceStream::new(Box::new(source), Default::default());
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&Hint::new(), stream, Default::default(), Default::default());
        let reader = reader.map_err(|error| refuse(&error))?;
        let track = reader.default_track(TrackType::Audio);
        let found = track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)));
        let (track, params) =
            found.ok_or_else(|| refuse(&"it has no sound in a known encoding"))?;
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(params, &AudioDecoderOptions::default());
        let codec = codec.map_err(|error| refuse(&error))?;
        let params = codec.codec_params();
        let rate = params.sample_rate.and_then(Rate::new);
        // For an MP3 with no encoder's header, symphonia guesses a length from the first frames and
        // cuts the sound there, unless it believes that it cannot seek.
        if is_seekable && params.codec == CODEC_ID_MP3 && track.delay.is_none() {
            return Self::open_as(file, false);
        }
        let mut decoder = Self {
            file: file.clone(),
            track: track.id,
            rate: rate.ok_or_else(|| refuse(&"its sample rate is out of range"))?,
            is_stereo: params.channels.as_ref().map_or(2, Channels::count) > 1,
            declared: track.num_frames.filter(|&frames| frames > 0),
            origin: 0,
            first: None,
            expected: None,
            is_cut,
            position: 0,
            is_seeking: false,
            is_damaged: false,
            packet: Vec::new(),
            reader,
            codec,
        };
        decoder.allow(decoder.declared.unwrap_or(0))?;
        decoder.first = decoder.next_packet();
        decoder.origin = decoder
            .first
            .as_ref()
            .map_or(0, |first| span(first).start.max(0));
        Ok(decoder)
    }

    fn next_packet(&mut self) -> Option<Packet> {
        if let Some(first) = self.first.take() {
            return Some(first);
        }
        for _ in 0..PATIENCE {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                Ok(packet) => {
                    // The readers skip a damaged page or frame in silence.
                    let span = span(packet.as_ref()?);
                    self.is_damaged |= self
                        .expected
                        .replace(span.end)
                        .is_some_and(|expected| span.start > expected.max(0));
                    return packet;
                }
                Err(Error::DecodeError(_)) => self.is_damaged = true,
                // Whether this end is early shows against the declared length.
                Err(Error::IoError(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                    return None;
                }
                Err(_) => break,
            }
        }
        self.is_damaged = true;
        None
    }

    /// The length of the rest, from the packets' headers alone.
    pub fn count_frames(mut self) -> Result<Frames, Diagnostic> {
        let mut frames: Frames = 0;
        while let Some(packet) = self.next_packet() {
            frames = frames.saturating_add(packet.dur.get());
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
        for _ in 0..PATIENCE {
            let Some(packet) = self.next_packet() else {
                return false;
            };
            let Ok(decoded) = self.codec.decode(&packet) else {
                // The first packets after a seek lack what went before them.
                self.is_damaged |= !self.is_seeking;
                continue;
            };
            decoded.copy_to_vecs_planar(&mut self.packet);
            if self.is_seeking {
                // Not the span's end: an MP3 packet's duration includes the frames that are trimmed.
                let start = span(&packet).start.saturating_sub(self.origin);
                let end = start.saturating_add(decoded.frames() as i64);
                let wanted = end
                    .saturating_sub_unsigned(self.position)
                    .clamp(0, decoded.frames() as i64) as usize;
                self.packet
                    .iter_mut()
                    .for_each(|channel| drop(channel.drain(..channel.len() - wanted)));
                self.is_seeking = wanted == 0;
            }
            let before = planes[0].len();
            downmix::append(
                &mut self.packet,
                decoded.spec().channels(),
                self.is_stereo,
                planes,
            );
            self.position += (planes[0].len() - before) as Frames;
            return true;
        }
        false
    }

    /// Makes the next `read` start exactly at `frame`.
    pub fn seek(&mut self, frame: Frames) -> Result<(), Diagnostic> {
        if frame == self.position {
            return Ok(());
        }
        // Failing all else, `read` gets there by decoding from the start.
        if !self.land_before(frame) {
            *self = Self::open(&self.file)?;
            if frame >= PRE_ROLL && !self.land_before(frame) {
                *self = Self::open(&self.file)?;
            }
        }
        (self.position, self.is_seeking) = (frame, frame > 0);
        Ok(())
    }

    fn land_before(&mut self, frame: Frames) -> bool {
        let Some(before) = frame.checked_sub(PRE_ROLL) else {
            return false;
        };
        let to = SeekTo::Timestamp {
            ts: Timestamp::new(self.origin.saturating_add_unsigned(before)),
            track_id: self.track,
        };
        self.codec.reset();
        (self.first, self.expected) = (None, None);
        self.reader.seek(SeekMode::Accurate, to).is_ok()
    }

    /// What was wrong with the file so far; `at_end` if `read` has returned false.
    pub fn damage(&self, at_end: bool) -> Option<Diagnostic> {
        let seconds = |frames| self.rate.time_of(frames).0;
        let missing = self
            .declared
            .filter(|&declared| at_end && seconds(declared) - seconds(self.position) > 0.001);
        let cause = match missing {
            Some(declared) => format!(
                "is damaged or cut off: {:.3} of its {:.3} seconds play",
                seconds(self.position),
                seconds(declared)
            ),
            None if self.is_cut && at_end => {
                format!("is cut off after {:.3} seconds", seconds(self.position))
            }
            None if self.is_damaged => "is damaged: a part of it is skipped".into(),
            None => return None,
        };
        Some(bad_file(&self.file, &cause).help("export it again from its original"))
    }
}

/// The timestamps of the frames that a packet gives.
fn span(packet: &Packet) -> std::ops::Range<i64> {
    let start = packet
        .pts
        .get()
        .saturating_add_unsigned(packet.trim_start.get());
    start..start.saturating_add_unsigned(packet.dur.get())
}

fn refusal(file: &File, head: &[u8], cause: &dyn std::fmt::Display) -> Diagnostic {
    if head.is_empty() {
        return bad_file(file, "is empty");
    }
    if head.starts_with(b"version https://git-lfs") {
        return bad_file(file, "is a Git LFS pointer, not a sound").help("run `git lfs pull`");
    }
    let cause = match foreign_kind(head) {
        Some(kind) => format!("is {kind}, which Tagtone does not play"),
        None => match container::wav_encoding(head) {
            Some(encoding) => format!("is a WAV in {encoding}, and cannot be decoded: {cause}"),
            None => format!("cannot be decoded: {cause}"),
        },
    };
    let stem = file
        .path
        .rsplit_once('.')
        .map_or(&*file.path, |(stem, _)| stem);
    bad_file(file, &cause).help(format!(
        "WAV, AIFF, FLAC, Ogg Vorbis and MP3 play; to convert: ffmpeg -i \"{}\" \"{stem}-new.flac\"",
        file.path
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{Files, Folder, Index};

    #[test]
    fn every_outside_file_decodes_to_its_frames_and_level() {
        let Some(data) = std::env::var_os("TAGTONE_TEST_DATA") else {
            let note = b"skipped media::decode: TAGTONE_TEST_DATA is not set\n";
            return std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
        };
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
            // `packet` has every channel, before they are mixed down.
            while decoder.read(&mut Planes::default()) {
                energy += decoder
                    .packet
                    .iter()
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
