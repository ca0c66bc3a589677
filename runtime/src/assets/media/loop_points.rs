//! The loop that a sound file states for itself.

use crate::units::Frames;

/// As stated, so they may lie anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum LoopPoints {
    #[default]
    Unstated,
    Unreadable,
    /// From this frame to the file's end.
    From(Frames),
    /// The loop's first frame, and the first after it.
    Between(Frames, Frames),
}

impl LoopPoints {
    /// The loop in a file of so many frames. An error has words that follow the file's name.
    pub fn within(self, frames: Frames) -> Result<Option<(Frames, Frames)>, String> {
        let (from, to) = match self {
            Self::Unstated => return Ok(None),
            Self::Unreadable => return Err("has loop points that cannot be read as frames".into()),
            Self::From(from) => (from, frames),
            Self::Between(from, to) => (from, to),
        };
        if from >= frames {
            Err(format!(
                "has {frames} frames, but its loop starts at frame {from}"
            ))
        } else if to > frames {
            Err(format!(
                "has {frames} frames, but its loop ends at frame {to}"
            ))
        } else if to <= from {
            Err(format!("has an empty loop, from frame {from} to {to}"))
        } else {
            Ok(Some((from, to)))
        }
    }

    /// The same, counted in other frames.
    pub(super) fn map(self, convert: impl Fn(Frames) -> Frames) -> Self {
        match self {
            Self::Unstated | Self::Unreadable => self,
            Self::From(from) => Self::From(convert(from)),
            Self::Between(from, to) => Self::Between(convert(from), convert(to)),
        }
    }
}
