//! A catalog in a temporary folder, and an offline engine that plays it.

use std::path::{Path, PathBuf};

use tagtone::{Audio, Builder, Renderer};
use tempfile::TempDir;

use crate::signal::{self, RATE, Stereo};

/// The amplitude of every tone that [`Folder::tone`] makes.
pub const TONE: f64 = 0.25;

/// A catalog's folder.
pub struct Folder(TempDir);

impl Folder {
    /// A folder with this `catalog.toml`. Each `"NNN.wav"` that it names is made: one second of a
    /// tone of NNN hertz.
    pub fn new(catalog: &str) -> Self {
        crate::warnings::collect();
        let folder = Self(TempDir::new().unwrap());
        folder.write("catalog.toml", catalog);
        for name in catalog.split('"') {
            if let Some(Ok(hertz)) = name.strip_suffix(".wav").map(str::parse) {
                folder.tone(name, hertz, 1.0);
            }
        }
        folder
    }

    /// The folder's path.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The path of one of its files.
    pub fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// Writes one of its files.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        crate::write(self.join(name), content);
    }

    /// Writes a mono tone of amplitude [`TONE`].
    pub fn tone(&self, name: &str, hertz: f64, seconds: f64) {
        signal::write_wav(
            self.join(name),
            RATE,
            &[&signal::sine(hertz, TONE, seconds, RATE)],
        );
    }

    /// What Tagtone has logged about this folder.
    pub fn warnings(&self) -> Vec<String> {
        crate::warnings::containing(&self.path().display().to_string())
    }

    /// A builder for this catalog, without hot reload.
    pub fn builder(&self) -> Builder {
        Audio::builder().catalog(self.path()).hot_reload(false)
    }

    /// An offline engine for this catalog.
    #[track_caller]
    pub fn rig(self) -> Rig {
        self.rig_with(|builder| builder)
    }

    /// An offline engine for this catalog, with further choices.
    #[track_caller]
    pub fn rig_with(self, choose: impl FnOnce(Builder) -> Builder) -> Rig {
        let (audio, renderer) = choose(self.builder()).offline(RATE).unwrap();
        Rig {
            audio,
            renderer,
            folder: self,
        }
    }
}

/// An offline engine. It is a service, so events go `to = &rig`.
pub struct Rig {
    /// The game's side.
    pub audio: Audio,
    /// The output's side.
    pub renderer: Renderer,
    /// The catalog.
    pub folder: Folder,
}

impl Rig {
    /// An engine for [`Folder::new`] of this catalog.
    #[track_caller]
    pub fn new(catalog: &str) -> Self {
        Folder::new(catalog).rig()
    }

    /// The next so many seconds.
    pub fn render(&mut self, seconds: f64) -> Stereo {
        let mut samples = vec![f32::NAN; 2 * signal::frames(seconds)];
        self.renderer.render(&mut samples);
        assert!(
            samples.iter().all(|sample| sample.abs() <= 1.0),
            "a sample is not within ±1"
        );
        Stereo::from_interleaved(&samples)
    }

    /// The next so many seconds of each channel.
    pub fn render_all(&mut self, seconds: f64) -> Vec<Vec<f32>> {
        let channels = self.renderer.channels();
        let mut samples = vec![f32::NAN; channels * signal::frames(seconds)];
        self.renderer.render(&mut samples);
        signal::deinterleave(&samples, channels)
    }

    /// A tenth of a second, after as long for every ramp to end.
    pub fn settled(&mut self) -> Stereo {
        self.render(0.1);
        self.render(0.1)
    }
}

impl tagtone::Service for Rig {
    fn fire(&self, event: &tagtone::Event) {
        self.audio.fire(event);
    }
}
