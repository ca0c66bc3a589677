//! The game's own tags, beside the standard ones of `tagtone::prelude`.

tagtone::tags! {
    /// In the context while the pause menu is open.
    pub PAUSED = 80;
    /// On the emitter of a light, quick enemy.
    pub SCOUT = 70;
    /// On the emitter of a heavy enemy that shoots.
    pub BOMBER = 70;
    /// Made of blocks, on the deck.
    pub REACTOR = 70;
    /// A group of enemies.
    pub WAVE = 60;
    /// A beam was held for too long.
    pub OVERHEAT = 40;
    /// Danger is on its way.
    pub WARNING = 20;
    /// The floor around the reactor.
    pub GRATING = 10;
    /// The ship's left side.
    pub PORT = 10;
    /// The ship's right side.
    pub STARBOARD = 10;
}
