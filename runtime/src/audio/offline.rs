//! Rendering into the caller's buffers, on the caller's thread.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Audio, Shared, lock};
use crate::host::callback::SplitFrame;
use crate::host::stepper::Stepper;
use crate::host::{Assembly, offline};

/// Steps an offline [`Audio`] and gives its sound: for tests, tools and recordings.
///
/// Time passes only in [`render`](Self::render), and loads are waited for. A sound starts on the
/// first frame that is rendered after its event. The same calls, catalog and seed give the same
/// samples, whatever the sizes of the buffers and the number of workers.
///
/// ```
/// use tagtone::prelude::*;
///
/// let (audio, mut renderer) = tagtone::Audio::builder().offline(48_000)?;
/// audio_event!(GUI, BUTTON, OK; to = &audio);
///
/// let mut samples = vec![0.0; 2 * 4_800];
/// renderer.render(&mut samples);
/// assert!(samples.iter().any(|sample| sample.abs() > 0.01));
/// # Ok::<(), tagtone::Error>(())
/// ```
pub struct Renderer {
    /// The mutex only makes the renderer `Sync`, as an ECS wants its resources.
    stepper: Mutex<Stepper>,
    split_frame: SplitFrame,
}

impl Renderer {
    pub(crate) fn new(assembly: Assembly) -> (Audio, Self) {
        Self::with_host(assembly, offline::host)
    }

    pub(super) fn with_host(
        assembly: Assembly,
        host: impl FnOnce(Assembly) -> Stepper,
    ) -> (Audio, Self) {
        let audio = Audio(Arc::new(Shared::new(&assembly)));
        (
            audio,
            Self {
                split_frame: SplitFrame::new(assembly.mixer.channels()),
                stepper: Mutex::new(host(assembly)),
            },
        )
    }

    /// The samples in a frame: 2, unless the builder had another [layout](crate::Builder::layout).
    pub fn channels(&self) -> usize {
        self.split_frame.channels
    }

    /// Overwrites `samples` with the next of the sound, frame by frame: in stereo, left, right, left, right.
    pub fn render(&mut self, samples: &mut [f32]) {
        let stepper = self
            .stepper
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        self.split_frame
            .fill(samples, |frames| stepper.render(frames));
    }

    #[cfg(feature = "tools")]
    pub(crate) fn engine(&self) -> Arc<Mutex<crate::engine::Engine>> {
        lock(&self.stepper).engine.clone()
    }

    /// Whether nothing plays or waits to: all that follows is silence, until the next event.
    pub fn is_silent(&self) -> bool {
        lock(&self.stepper).is_silent()
    }
}

impl Audio {
    /// An `Audio` that is already closed: it has no thread, and drops every call. A game whose
    /// catalog did not load can go on with this.
    ///
    /// ```
    /// let audio = tagtone::init("missing").unwrap_or_else(|_| tagtone::Audio::silent());
    /// audio.bus("music").set_volume_db(-6.0);
    /// assert!(audio.preload(&[]).is_done());
    /// ```
    pub fn silent() -> Self {
        let mut builder = Self::builder().workers(0).hot_reload(false);
        builder.capture = None;
        let (audio, _) = builder
            .offline(48_000)
            .expect("the starter catalog is built in, and loads");
        audio.finish();
        audio
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
