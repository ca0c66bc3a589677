//! The sound cards that the system has.

use std::sync::{Once, mpsc};
use std::thread;

use rodio::cpal;
use rodio::cpal::traits::{DeviceTrait, HostTrait};

/// A sound card, or whatever else the system offers as one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// Stays the same from run to run: save this in the player's settings.
    pub id: String,
    /// For people.
    pub name: String,
    /// Whether the system plays on it unless told otherwise.
    pub is_default: bool,
}

/// The devices that can play sound now, for a settings menu. This asks the system, and takes a moment.
///
/// ```no_run
/// for device in tagtone::devices() {
///     println!("{}: {}", device.id, device.name);
/// }
/// ```
pub fn devices() -> Vec<Device> {
    let list = || {
        silence_alsa();
        let host = self::host();
        let default = host
            .default_output_device()
            .and_then(|device| id_of(&device));
        let described = host
            .output_devices()
            .into_iter()
            .flatten()
            .filter_map(|device| {
                let id = id_of(&device)?;
                Some(Device {
                    name: device.description().ok()?.name().to_owned(),
                    is_default: default.as_ref() == Some(&id),
                    id,
                })
            });
        // ALSA's `null` takes samples as fast as they come.
        described
            .filter(|device| device.id != "alsa:null")
            .collect()
    };
    // On a thread of its own, to leave the caller's ALSA handler and COM state alone.
    thread::Builder::new()
        .spawn(list)
        .ok()
        .and_then(|thread| thread.join().ok())
        .unwrap_or_default()
}

/// On Windows, cpal keeps one COM object for the process, which dies with the thread that made it.
/// Ours all end, so there it is made on one that stays.
fn host() -> cpal::Host {
    static KEEPER: Once = Once::new();
    if cfg!(windows) {
        KEEPER.call_once(|| {
            let (made, is_made) = mpsc::channel::<()>();
            let keep = move || {
                let _ = cpal::default_host().default_output_device();
                drop(made);
                loop {
                    thread::park();
                }
            };
            let _ = thread::Builder::new()
                .name("tagtone-com".into())
                .spawn(keep);
            let _ = is_made.recv();
        });
    }
    cpal::default_host()
}

pub(super) fn id_of(device: &cpal::Device) -> Option<String> {
    device.id().ok().map(|id| id.to_string())
}

/// The device with this ID or name.
pub(super) fn find(choice: &str) -> Option<cpal::Device> {
    let is_named = |device: &cpal::Device| {
        device
            .description()
            .is_ok_and(|description| description.name() == choice)
    };
    host()
        .output_devices()
        .ok()?
        .find(|device| id_of(device).as_deref() == Some(choice) || is_named(device))
}

pub(super) fn default() -> Option<cpal::Device> {
    host().default_output_device()
}

/// ALSA prints a few lines at each try of a missing device. This sends those of this thread to a
/// buffer, which the next call frees.
pub(super) fn silence_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}
