//! Starts a live engine: on an output of its own, or for the game's callback.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Audio, Shared, lock};
use crate::command::Queue;
use crate::diagnostic::Error;
use crate::host::Assembly;
use crate::host::callback::{Callback, SplitFrame};
use crate::host::output::{Control, Destination, OutputThread};
use crate::host::threaded::Threaded;
use crate::mixer::Mixer;

#[cfg_attr(target_family = "wasm", allow(dead_code))]
pub(crate) fn start(
    assembly: Assembly,
    destination: Destination,
    device: Option<String>,
) -> Result<Audio, Error> {
    let play = |mixer, control: &Arc<Control>| {
        control.choose(device);
        Ok((
            Some(OutputThread::start(mixer, destination, control.clone())?),
            (),
        ))
    };
    spawn(assembly, play).map(|(audio, ())| audio)
}

/// Starts the engine's thread. `play` takes the mixer, and gives the thread that runs it, if any.
fn spawn<T>(
    assembly: Assembly,
    play: impl FnOnce(Box<Mixer>, &Arc<Control>) -> Result<(Option<OutputThread>, T), Error>,
) -> Result<(Audio, T), Error> {
    let mut shared = Shared::new(&assembly);
    shared.is_live = true;
    shared.gauges.go_live();
    shared.output.set_layout(assembly.layout);
    let (output, rest) = play(assembly.mixer, &shared.output)?;
    let host = Threaded {
        engine: assembly.engine,
        queue: assembly.queue,
        workers: assembly.workers,
        control: shared.output.clone(),
        output,
    };
    *lock(&shared.thread) = Some(host.spawn()?);
    Ok((Audio(Arc::new(shared)), rest))
}

/// The sound of a live [`Audio`], for a callback that the game already has. It comes from
/// [`Builder::output`](crate::Builder::output).
///
/// Time passes for the engine as [`fill`](Self::fill) takes frames. Once that has not been called
/// for two seconds, new one-shots are dropped, and [`Audio::finish`] does not wait.
///
/// Dropping this closes the engine. That frees memory, so do it after the callback has stopped.
///
/// ```
/// use tagtone::prelude::*;
///
/// let (audio, mut output) = tagtone::Audio::builder().output(48_000)?;
/// audio_event!(GUI, BUTTON, OK; to = &audio);
///
/// let mut callback = move |samples: &mut [f32]| output.fill(samples);
/// # callback(&mut [0.0; 512]);
/// # Ok::<(), tagtone::Error>(())
/// ```
pub struct Output {
    callback: Callback,
    split_frame: SplitFrame,
    control: Arc<Control>,
    queue: Arc<Queue>,
}

impl Output {
    pub(super) fn start(assembly: Assembly) -> Result<(Audio, Self), Error> {
        let queue = assembly.queue.clone();
        spawn(assembly, |mixer, control| {
            let output = Self {
                split_frame: SplitFrame::new(mixer.channels()),
                callback: Callback::new(mixer),
                control: control.clone(),
                queue,
            };
            Ok((None, output))
        })
    }

    /// The samples in a frame: 2, unless the builder had another [layout](crate::Builder::layout).
    pub fn channels(&self) -> usize {
        self.split_frame.channels
    }

    /// Overwrites `samples`, of any length, with the next of the sound, frame by frame: in stereo, left,
    /// right, left, right.
    ///
    /// It never allocates, frees, locks, logs or panics, so it is safe on a real-time thread.
    pub fn fill(&mut self, samples: &mut [f32]) {
        // Before the clock moves, so that the engine knows why it has jumped.
        if let Some(mixer) = self.callback.mixer() {
            let micros = (samples.len() / self.channels()) as u64 * 1_000_000
                / u64::from(mixer.rate().get());
            mixer.gauges().set_latency(Duration::from_micros(micros));
            // The buffer before this one has yet to play.
            mixer.gauges().note_delay(Duration::from_micros(micros));
        }
        self.split_frame
            .fill(samples, |frames| self.callback.fill(frames));
        match self.callback.mixer() {
            Some(_) => self.callback.end_if_abandoned(),
            None => self.control.has_failed.store(true, Ordering::Release),
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.control.close();
        self.queue.nudge();
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").finish_non_exhaustive()
    }
}
