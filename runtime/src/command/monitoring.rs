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
    Audition(Box<Audition>),
    EndAudition,
}

/// A sound that a tool tries out.
#[cfg(feature = "tools")]
pub(crate) struct Audition {
    pub firing: super::Firing,
    pub settings: crate::catalog::Settings,
    pub may_loop: bool,
    /// With this, it joins the last auditions within its `limit`, and this is told whether it may.
    /// Without, it ends them.
    pub verdict: Option<std::sync::mpsc::Sender<bool>>,
}

#[cfg(feature = "tools")]
impl Audition {
    pub fn once(firing: super::Firing, settings: crate::catalog::Settings) -> Self {
        Self {
            firing,
            settings,
            may_loop: false,
            verdict: None,
        }
    }
}
