//! The sound cards that the system has.

use std::thread;

use cpal::traits::{DeviceTrait, HostTrait};

use super::{Device, menu};

pub(super) fn playable() -> Vec<Device> {
    let list = || host().map(|host| list(&host)).unwrap_or_default();
    // On a thread of its own, to leave the caller's ALSA handler and COM state alone.
    thread::Builder::new()
        .spawn(list)
        .ok()
        .and_then(|thread| thread.join().ok())
        .unwrap_or_default()
}

fn list(host: &cpal::Host) -> Vec<Device> {
    let default = host.default_output_device();
    let default_id = default.as_ref().and_then(id_of);
    let mut named = named(host);
    // ALSA has a `default` even where there is no card, and does not say where it leads.
    let can_play = |device: &cpal::Device| match device.default_output_config() {
        Ok(_) => true,
        Err(error) => error.kind() == cpal::ErrorKind::DeviceBusy,
    };
    if is_alsa(host) && default.as_ref().is_some_and(can_play) {
        named.splice(..0, default_id.clone().zip(Some("System default".into())));
    }
    let devices = named.into_iter().map(|(id, name)| Device {
        is_default: default_id.as_ref() == Some(&id),
        id,
        name,
    });
    devices.collect()
}

/// The ID and the name of each device for a menu. This opens none.
fn named(host: &cpal::Host) -> Vec<(String, String)> {
    let all = host.output_devices().into_iter().flatten();
    let all: Vec<_> = all
        .filter_map(|device| id_of(&device).zip(name_of(&device)))
        .collect();
    match is_alsa(host) {
        true => menu::outputs(&all),
        false => all,
    }
}

fn is_alsa(host: &cpal::Host) -> bool {
    host.id().name() == "ALSA"
}

/// The system's sound API, or why it cannot be used.
#[cfg(target_os = "linux")]
pub(super) fn host() -> Result<cpal::Host, String> {
    // ALSA prints a few lines at each try of a missing device. This sends those of this thread to
    // a buffer, which the next call frees.
    let printed = alsa::Output::local_error_handler();
    // `default_host` tries the same ones, but panics at a mistake in ALSA's configuration.
    let mut cause = String::new();
    for id in cpal::available_hosts() {
        match (id.name() != "JACK").then(|| cpal::host_from_id(id)) {
            Some(Ok(host)) => return Ok(host),
            Some(Err(error)) => cause = error.to_string(),
            None => {}
        }
    }
    // Only these lines name the file, and the place in it.
    let printed = printed.map_or(String::new(), |lines| lines.borrow().to_string());
    let causes: Vec<_> = [&*cause]
        .into_iter()
        .chain(printed.lines().take(2))
        .collect();
    Err(causes.join("; "))
}

/// On Windows, cpal keeps one COM object for the process, which dies with the thread that made it.
/// Ours all end, so there it is made on one that stays.
#[cfg(not(target_os = "linux"))]
pub(super) fn host() -> Result<cpal::Host, String> {
    use std::sync::{Once, mpsc};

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
    Ok(cpal::default_host())
}

pub(super) fn id_of(device: &cpal::Device) -> Option<String> {
    device.id().ok().map(|id| id.to_string())
}

fn name_of(device: &cpal::Device) -> Option<String> {
    Some(device.description().ok()?.name().to_owned())
}

/// The device with this ID or name, even one that [`devices`] leaves out.
pub(super) fn find(host: &cpal::Host, choice: &str) -> Option<cpal::Device> {
    let with = |key: fn(&cpal::Device) -> Option<String>, value: &str| {
        let mut all = host.output_devices().ok()?;
        all.find(|device| key(device).as_deref() == Some(value))
    };
    with(id_of, choice).or_else(
        || match named(host).iter().find(|(_, name)| name == choice) {
            Some((id, _)) => with(id_of, id),
            None => with(name_of, choice),
        },
    )
}
