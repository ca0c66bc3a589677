//! A stereo WAV file of 32-bit floats.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::diagnostic::Diagnostic;
use crate::units::Rate;

pub(crate) struct WavFile {
    writer: WavWriter<BufWriter<File>>,
    path: PathBuf,
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::invalid(format!("cannot write `{}`: {cause}", path.display()))
}

impl WavFile {
    /// What fits the format's 32-bit sizes: three hours at 48 kHz.
    pub const MAX_FRAMES: u64 = (u32::MAX as u64 - 1024) / 8;

    /// Messages call it `shown`.
    pub fn create(path: &Path, shown: &Path, rate: Rate) -> Result<Self, Diagnostic> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: rate.get(),
            bits_per_sample: 32,
            sample_format: SampleFormat::Float,
        };
        let writer = WavWriter::create(path, spec).map_err(|error| refusal(shown, error))?;
        Ok(Self {
            writer,
            path: shown.to_owned(),
        })
    }

    pub fn write(&mut self, frames: &[[f32; 2]]) -> Result<(), Diagnostic> {
        if u64::from(self.writer.duration()) + frames.len() as u64 > Self::MAX_FRAMES {
            return Err(refusal(&self.path, "a WAV file holds at most 4 GiB"));
        }
        let mut samples = frames.as_flattened().iter();
        samples
            .try_for_each(|&sample| self.writer.write_sample(sample))
            .map_err(|error| refusal(&self.path, error))
    }

    /// Leaves a whole file, however the program ends.
    pub fn flush(&mut self) -> Result<(), Diagnostic> {
        self.writer
            .flush()
            .map_err(|error| refusal(&self.path, error))
    }
}
