//! Sound that the game makes or finds, for the rules that play `game:NAME`.

use std::path::Path;

use super::Audio;
use crate::assets::media::Supply;
use crate::command::Command;

impl Audio {
    /// Supplies the samples that `game:NAME` plays: interleaved, at `rate` frames a second, in 1 to 8
    /// channels. They are copied during the call, and stay in memory until the name gets others.
    /// Sounds that play what it had before go on with that.
    ///
    /// ```
    /// # let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// let blip = (0..4_800).map(|frame| 0.2 * (frame as f32 * 0.1).sin());
    /// audio.set_clip("blip", 48_000, 1, blip.collect());
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    pub fn set_clip(&self, name: &str, rate: u32, channels: usize, samples: Vec<f32>) {
        let supply = Supply::clip(rate, channels, &samples);
        self.send(Command::Supply(name.into(), supply));
    }

    /// Has `game:NAME` play a sound file from anywhere, such as the player's own music. It is loaded
    /// or streamed as a catalog's file is. Sounds that play what the name had before go on with that.
    pub fn set_file(&self, name: &str, path: impl AsRef<Path>) {
        let supply = Supply::file(name, path.as_ref());
        self.send(Command::Supply(name.into(), Ok(supply)));
    }
}
