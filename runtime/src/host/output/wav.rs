//! A WAV file of 32-bit floats.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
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

/// hound names the first of all speakers that there are, which is right for stereo and 5.1 alone.
fn name_speakers(path: &Path, channels: usize) -> io::Result<()> {
    let mask: u32 = match channels {
        1 => 0x4,
        4 => 0x33,
        6 => 0x3f,
        _ => 0x63f,
    };
    let mut file = File::options().write(true).open(path)?;
    file.seek(SeekFrom::Start(40))?;
    file.write_all(&mask.to_le_bytes())
}

impl WavFile {
    /// What fits the format's 32-bit sizes: three hours of stereo at 48 kHz.
    pub const MAX_SAMPLES: u64 = (u32::MAX as u64 - 1024) / 4;

    /// Messages call it `shown`.
    pub fn create(
        path: &Path,
        shown: &Path,
        rate: Rate,
        channels: usize,
    ) -> Result<Self, Diagnostic> {
        let spec = WavSpec {
            channels: channels as u16,
            sample_rate: rate.get(),
            bits_per_sample: 32,
            sample_format: SampleFormat::Float,
        };
        let writer = WavWriter::create(path, spec).map_err(|error| refusal(shown, error))?;
        let mut file = Self {
            writer,
            path: shown.to_owned(),
        };
        if channels != 2 {
            file.flush()?;
            name_speakers(path, channels).map_err(|error| refusal(shown, error))?;
        }
        Ok(file)
    }

    pub fn write(&mut self, samples: &[f32]) -> Result<(), Diagnostic> {
        if u64::from(self.writer.len()) + samples.len() as u64 > Self::MAX_SAMPLES {
            return Err(refusal(&self.path, "a WAV file holds at most 4 GiB"));
        }
        let mut samples = samples.iter();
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
