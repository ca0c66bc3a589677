//! How much of one sound gets through the geometry, smoothed from ray to ray.

use crate::engine::jobs::Passing;
use crate::geometry::Shares;
use crate::units::Seconds;
use crate::units::vector::Vector;

pub(super) const CLEAR: Passing = [Shares::ALL; _];

/// The time in which a change is two thirds done.
const SMOOTHING: Seconds = Seconds(0.025);

/// The sound's place, and the [view](crate::engine::world::World::view).
type Sight = (Vector, [u64; 2]);

#[derive(Default)]
pub(crate) struct Occlusion {
    /// What gets through now, and what the last ray found. None before the first ray, and while the
    /// sound is out of earshot.
    pub(super) known: Option<[Passing; 2]>,
    pub(super) as_of: Seconds,
    /// What the latest ray was cast for, and what the next one must be.
    pub(super) cast: Option<Sight>,
    pub(super) wanted: Option<Sight>,
    pub(super) is_queued: bool,
}

impl Occlusion {
    /// None while the first ray is awaited.
    pub fn passing(&self) -> Option<Passing> {
        self.known
            .map(|[now, _]| now)
            .or(self.wanted.is_none().then_some(CLEAR))
    }

    /// Returns whether it has further to go.
    pub(super) fn smooth(&mut self, now: Seconds) -> bool {
        let kept = (-(now - std::mem::replace(&mut self.as_of, now)).0 / SMOOTHING.0).exp() as f32;
        let Some([current, found]) = &mut self.known else {
            return false;
        };
        let pairs = current.iter_mut().zip(&*found);
        for (current, found) in pairs.flat_map(|(current, found)| {
            [
                (&mut current.direct, found.direct),
                (&mut current.reverb, found.reverb),
            ]
        }) {
            let left = (*current - found) * kept;
            *current = if left.abs() < 2e-3 {
                found
            } else {
                found + left
            };
        }
        current != found
    }
}
