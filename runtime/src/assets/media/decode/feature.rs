//! The features that formats need. Every build tells every format, to name the feature that it lacks.

use super::refusal::Refusal;
use crate::sys::feature::needs;

#[derive(Clone, Copy)]
pub(super) struct Feature {
    name: &'static str,
    format: &'static str,
    pub is_on: bool,
}

macro_rules! features {
    ($($constant:ident: $name:literal plays $format:literal;)*) => {
        impl Feature {
            const ALL: &[Self] = &[$(Self::$constant),*];
            $(pub const $constant: Self = Self {
                name: $name,
                format: $format,
                is_on: cfg!(feature = $name),
            };)*
        }
    };
}

features! {
    AIFF: "aiff" plays "AIFF";
    FLAC: "flac" plays "FLAC";
    OGG: "ogg" plays "Ogg Vorbis";
    OPUS: "opus" plays "Ogg Opus";
    MP3: "mp3" plays "MP3";
}

impl Feature {
    /// Inlined, so that what follows a refusal is left out of the program.
    #[inline(always)]
    pub fn require(self) -> Result<(), Refusal> {
        match self.is_on {
            true => Ok(()),
            false => Err(self.refusal()),
        }
    }

    pub fn refusal(self) -> Refusal {
        needs(self.name)
    }
}

/// Says which formats this build plays.
pub(super) fn what_plays() -> String {
    let on = Feature::ALL.iter().filter(|feature| feature.is_on);
    let formats = Vec::from_iter(std::iter::once("WAV").chain(on.map(|feature| feature.format)));
    match &formats[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {last} play", others.join(", "))
        }
        _ => "WAV plays".into(),
    }
}
