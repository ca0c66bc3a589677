//! What a settings menu knows of the devices.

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
/// On Linux these are the system's default, and each output of each card. A browser gives none.
///
/// ```no_run
/// for device in tagtone::devices() {
///     println!("{}: {}", device.id, device.name);
/// }
/// ```
pub fn devices() -> Vec<Device> {
    #[cfg(target_family = "wasm")]
    return Vec::new();
    #[cfg(not(target_family = "wasm"))]
    super::devices::playable()
}
