//! One-shots from the distance travelled.

use tagtone_registry::Site;

use super::memory::Memory;
use crate::fire::cue::Cue;
use crate::fire::event::IntoEmitter;

/// Fires a one-shot each time that an emitter has travelled so far along its path. One move fires
/// at most once, so a teleport is no burst.
///
/// ```
/// use tagtone::prelude::*;
/// use tagtone::watch::Every;
///
/// let (mut steps, player) = (Every::new(0.75, audio_site!(FOOTSTEP)), 1);
/// let fired = tagtone::record(|| {
///     for x in [0.0, 0.5, 1.0, 1.5, 2.0] {
///         steps.watch_with(player, [x, 0.0, 0.0], |cue| cue.with(GRASS));
///     }
/// });
/// assert_eq!(fired.count(&[FOOTSTEP, GRASS]), 2);
/// ```
#[derive(Debug)]
pub struct Every {
    site: &'static Site,
    distance: f64,
    paths: Memory<Path>,
}

#[derive(Debug)]
struct Path {
    at: [f32; 3],
    /// Since the site last fired.
    travelled: f64,
}

impl Every {
    /// A watcher that fires this site every `distance`, in the game's own units. With a distance
    /// that is not above 0, every move fires.
    pub const fn new(distance: f32, site: &'static Site) -> Self {
        Self {
            site,
            distance: distance.max(f32::MIN_POSITIVE) as f64,
            paths: Memory::new(),
        }
    }

    /// Fires on the emitter if this position completes the distance. One that is NaN or infinite is
    /// passed over.
    pub fn watch<Via>(&mut self, emitter: impl IntoEmitter<Via>, position: impl Into<[f32; 3]>) {
        self.watch_with(emitter, position, |cue| cue);
    }

    /// As [`watch`](Self::watch). `describe` adds to the cue, and is called only when that fires,
    /// so it may cast a ray for the surface.
    pub fn watch_with<Via>(
        &mut self,
        emitter: impl IntoEmitter<Via>,
        position: impl Into<[f32; 3]>,
        describe: impl FnOnce(Cue) -> Cue,
    ) {
        let (emitter, at) = (emitter.into_emitter(), position.into());
        let path = self.paths.see(emitter);
        if !at.iter().all(|part| part.is_finite()) {
            return;
        }
        let Some(path) = path else {
            return self.paths.insert(emitter, Path { at, travelled: 0.0 });
        };
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(at[axis]) - f64::from(path.at[axis]));
        path.at = at;
        path.travelled += (x * x + y * y + z * z).sqrt();
        if path.travelled >= self.distance {
            // The rest counts towards the next, so the pace does not depend on the frame rate.
            path.travelled %= self.distance;
            describe(Cue::new(self.site).on(emitter)).fire();
        }
    }

    /// Forgets an emitter, so that its next position starts a new path: after a teleport, say.
    pub fn forget<Via>(&mut self, emitter: impl IntoEmitter<Via>) {
        self.paths.forget(emitter.into_emitter());
    }

    /// Forgets the emitters that were not watched since the last sweep.
    pub fn sweep(&mut self) {
        self.paths.sweep();
    }
}
