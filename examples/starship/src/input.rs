//! What the player, or the autopilot, can ask for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Left,
    Right,
    Up,
    Down,
    /// Chooses in a menu, uses things on the deck, and fires the cannon in flight.
    Confirm,
    /// Switches the beam in this slot on or off: a terminal does not tell when a key is let go.
    Beam(usize),
    Pause,
    Quit,
}
