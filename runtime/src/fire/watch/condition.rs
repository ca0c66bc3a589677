//! Loops from conditions.

use tagtone_registry::Site;

use super::memory::Memory;
use crate::fire::cue::Cue;
use crate::fire::event::IntoEmitter;

/// Holds a loop on each emitter while a condition holds. Dropping the watcher stops them all.
///
/// ```
/// use tagtone::prelude::*;
/// use tagtone::watch::While;
///
/// tagtone::tags! { GLIDE = 40; }
///
/// let (mut gliding, player) = (While::new(audio_site!(GLIDE; params(speed))), 1);
/// let fired = tagtone::record(|| {
///     for speed in [0.0, 8.0, 8.0, 9.0, 0.0] {
///         gliding.watch_with(player, speed > 0.0, |cue| cue.param("speed", speed));
///     }
/// });
/// let modes: Vec<_> = fired.iter().map(|event| event.mode().as_str()).collect();
/// assert_eq!(modes, ["start", "update", "stop"]);
/// ```
#[derive(Debug)]
pub struct While {
    site: &'static Site,
    loops: Memory<Started>,
}

/// A loop, which stops however it comes to be forgotten.
#[derive(Debug)]
struct Started(Cue);

impl Drop for Started {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl While {
    /// A watcher that starts and stops this site.
    pub const fn new(site: &'static Site) -> Self {
        Self {
            site,
            loops: Memory::new(),
        }
    }

    /// Starts the emitter's loop if the condition has come to hold, and stops it if it has ceased to.
    pub fn watch<Via>(&mut self, emitter: impl IntoEmitter<Via>, holds: bool) {
        self.watch_with(emitter, holds, |cue| cue);
    }

    /// As [`watch`](Self::watch). While the condition holds, `describe` adds to a cue on the
    /// emitter, and the loop follows whatever changes in that.
    pub fn watch_with<Via>(
        &mut self,
        emitter: impl IntoEmitter<Via>,
        holds: bool,
        describe: impl FnOnce(Cue) -> Cue,
    ) {
        let emitter = emitter.into_emitter();
        if !holds {
            return self.loops.forget(emitter);
        }
        let cue = describe(Cue::new(self.site).on(emitter));
        if let Some(Started(started)) = self.loops.see(emitter) {
            cue.replace(started);
            *started = cue;
        } else {
            cue.start();
            self.loops.insert(emitter, Started(cue));
        }
    }

    /// Forgets an emitter, and stops its loop.
    pub fn forget<Via>(&mut self, emitter: impl IntoEmitter<Via>) {
        self.loops.forget(emitter.into_emitter());
    }

    /// Forgets the emitters that were not watched since the last sweep, and stops their loops.
    pub fn sweep(&mut self) {
        self.loops.sweep();
    }
}
