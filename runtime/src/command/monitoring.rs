//! What a monitor asks of the engine. None of it is the game's doing, so no capture has it.

use crate::catalog::BusId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    Mute,
    Solo,
}

/// A number in it is that of the monitor.
pub(crate) enum Monitoring {
    Switch(u64, Switch, BusId, bool),
    /// Turns all its switches off.
    Leave(u64),
    #[cfg(feature = "tools")]
    Audition(Box<(super::Firing, crate::catalog::Settings)>),
    EndAudition,
}
