//! What the parts that start and steer sounds may use during one tick. On the engine's thread.

use std::sync::Arc;

use super::clips::ClipCache;
use super::jobs::Loader;
use super::report::Reporter;
use super::rng::Rng;
use super::routing::Buses;
use super::world::World;
use crate::catalog::Catalog;
use crate::effect::Setup;
use crate::spatial::Layout;
use crate::units::Seconds;

/// What the host knows of the clock.
#[derive(Clone, Copy, Default)]
pub(crate) struct Timing {
    /// The mixer's clock: the time of the next frame that is output.
    pub now: Seconds,
    /// How long before its onset a sound goes to the mixer: more than the clock moves between two ticks.
    pub lead: Seconds,
    /// How far the clock may run ahead all at once, as a device fills its buffer.
    pub buffer: Seconds,
    /// A sound that is to begin this long from now is sure to reach the mixer in time.
    pub reaction: Seconds,
    /// How long ago the frame that is being heard was output.
    pub delay: Seconds,
    /// Whether the output has stopped taking frames. One-shots would pile up, and all sound at once.
    pub is_stalled: bool,
}

pub(crate) struct Tick<'a> {
    pub timing: Timing,
    pub setup: Setup,
    pub layout: Layout,
    pub catalog: &'a Arc<Catalog>,
    pub world: &'a World,
    pub buses: &'a Buses,
    pub clips: &'a mut ClipCache,
    pub report: &'a mut Reporter,
    pub rng: &'a mut Rng,
    pub loader: &'a mut dyn Loader,
}

impl Tick<'_> {
    pub fn now(&self) -> Seconds {
        self.timing.now
    }
}
