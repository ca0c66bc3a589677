//! What a monitor reads of a bus.

/// A bus, as a mixing desk would show it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BusState {
    /// Its name in the catalog.
    pub name: String,
    /// The bus that it plays into. Only the master has none.
    pub parent: Option<String>,
    /// The catalog's `volume_db`.
    pub volume_db: f32,
    /// What the game has added with [`Bus::set_volume_db`](crate::Bus::set_volume_db).
    pub player_db: f32,
    /// Whether the game has muted it.
    pub is_muted: bool,
    /// Whether the game has paused it, or a bus above it.
    pub is_paused: bool,
    /// Whether a monitor has muted it.
    pub is_muted_by_monitor: bool,
    /// Whether a monitor has made it solo.
    pub is_solo: bool,
    /// The highest left and right sample that has left it since the last look, before the limiter.
    pub peak: [f32; 2],
}
