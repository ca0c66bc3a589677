//! Where a live mix goes: the sound card, a WAV file, or nowhere. One thread looks after it, and
//! runs the mixer by the clock whenever no sound card does.
#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "`web` plays there"))]

#[cfg(all(feature = "card", not(target_family = "wasm")))]
mod buffer;
#[cfg(all(feature = "card", not(target_family = "wasm")))]
mod card;
mod control;
#[cfg(feature = "card")]
mod device;
#[cfg(all(feature = "card", not(target_family = "wasm")))]
mod devices;
#[cfg(all(feature = "card", not(target_family = "wasm")))]
mod menu;
mod paced;
#[cfg(all(feature = "card", target_os = "linux"))]
mod priority;
#[cfg(all(feature = "card", not(target_family = "wasm")))]
mod source;
#[cfg(all(feature = "card", not(target_family = "wasm")))]
mod stream;
mod wav;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub(crate) use control::Control;
#[cfg(feature = "card")]
pub use device::{Device, devices};
use paced::Pacer;
pub(crate) use wav::WavFile;

use crate::diagnostic::Diagnostic;
use crate::mixer::Mixer;

/// How long starting waits for the sound card. One that is slower is picked up when it is ready.
const OPENING: Duration = Duration::from_secs(2);

pub(crate) enum Destination {
    Card {
        /// What the game asked for.
        buffer: Option<Duration>,
    },
    Wav(PathBuf),
    Nowhere,
}

impl Destination {
    /// The sound card, unless `TAGTONE_OUTPUT` says otherwise.
    pub fn from_environment() -> Result<Self, Diagnostic> {
        let value = std::env::var_os("TAGTONE_OUTPUT").unwrap_or_default();
        match &*value.to_string_lossy() {
            "" => Ok(Self::Card { buffer: None }),
            word if word.eq_ignore_ascii_case("none") => Ok(Self::Nowhere),
            path if crate::assets::files::has_extension(path, "wav") => Ok(Self::Wav(value.into())),
            other => Err(Diagnostic::invalid(format!("TAGTONE_OUTPUT is `{other}`"))
                .help("it takes `none`, or a path that ends in `.wav`")),
        }
    }
}

/// Dropping it lets the last frames out, and ends the thread.
pub(crate) struct OutputThread {
    control: Arc<Control>,
    thread: Option<JoinHandle<()>>,
}

impl OutputThread {
    pub fn start(
        mut mixer: Box<Mixer>,
        destination: Destination,
        control: Arc<Control>,
    ) -> Result<Self, Diagnostic> {
        let file = match &destination {
            Destination::Wav(path) => {
                Some(WavFile::create(path, path, mixer.rate(), mixer.channels())?)
            }
            _ => None,
        };
        let (opened, has_opened) = mpsc::channel::<()>();
        let own = control.clone();
        let run = move || {
            #[cfg(all(feature = "card", not(target_family = "wasm")))]
            if let Destination::Card { buffer } = destination {
                return card::run(mixer, buffer, &own, opened);
            }
            #[cfg(not(all(feature = "card", not(target_family = "wasm"))))]
            if matches!(destination, Destination::Card { .. }) {
                crate::sys::log::warn(
                    "built without the feature `device`, so the game runs silent",
                );
            }
            let mut pacer = Pacer::new(file);
            drop(opened);
            pacer.run(&mut mixer, &own, None);
            pacer.close(&mut mixer);
        };
        let thread = thread::Builder::new()
            .name("tagtone-output".into())
            .spawn(run);
        let thread = thread
            .map_err(|error| Diagnostic::invalid(format!("cannot start a thread: {error}")))?;
        control.thread.get_or_init(|| thread.thread().clone());
        let _ = has_opened.recv_timeout(OPENING);
        Ok(Self {
            control,
            thread: Some(thread),
        })
    }

    pub fn is_alive(&self) -> bool {
        self.thread
            .as_ref()
            .is_some_and(|thread| !thread.is_finished())
    }
}

impl Drop for OutputThread {
    fn drop(&mut self) {
        self.control.close();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
