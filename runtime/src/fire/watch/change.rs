//! One-shots from changes of a value.

use tagtone_registry::Site;

use super::memory::Memory;
use crate::fire::cue::Cue;
use crate::fire::event::IntoEmitter;

/// Fires a one-shot when an emitter's value differs from its last. Its first value is no change.
///
/// ```
/// use tagtone::prelude::*;
/// use tagtone::watch::OnChange;
///
/// tagtone::tags! { APPLE = 10; }
///
/// let (mut eating, player) = (OnChange::new(audio_site!(INVENTORY, CONSUME)), 1);
/// let fired = tagtone::record(|| {
///     for apples in [3, 3, 2, 5] {
///         eating.watch_with(player, &apples, |old, new, cue| (new < old).then(|| cue.with(APPLE)));
///     }
/// });
/// assert_eq!(fired.count(&[CONSUME, APPLE]), 1);
/// ```
#[derive(Debug)]
pub struct OnChange<T> {
    site: &'static Site,
    values: Memory<T>,
}

impl<T: Clone + PartialEq> OnChange<T> {
    /// A watcher that fires this site.
    pub const fn new(site: &'static Site) -> Self {
        Self {
            site,
            values: Memory::new(),
        }
    }

    /// Fires on the emitter if its value has changed. The value is cloned only then.
    pub fn watch<Via>(&mut self, emitter: impl IntoEmitter<Via>, value: &T) {
        self.watch_with(emitter, value, |_, _, cue| Some(cue));
    }

    /// If the value has changed, gives `choose` the old one, the new one and a cue on the emitter,
    /// and fires the cues that it returns: an `Option`, or a `Vec` for several.
    pub fn watch_with<Via, Cues: IntoIterator<Item = Cue>>(
        &mut self,
        emitter: impl IntoEmitter<Via>,
        value: &T,
        choose: impl FnOnce(&T, &T, Cue) -> Cues,
    ) {
        let emitter = emitter.into_emitter();
        let Some(old) = self.values.see(emitter) else {
            return self.values.insert(emitter, value.clone());
        };
        // NaN differs from itself, and would fire on every frame.
        let is_nan = |value: &T| T::ne(value, value);
        if *old == *value || is_nan(old) && is_nan(value) {
            return;
        }
        for cue in choose(old, value, Cue::new(self.site).on(emitter)) {
            cue.fire();
        }
        old.clone_from(value);
    }

    /// Forgets an emitter, so that its next value is no change.
    pub fn forget<Via>(&mut self, emitter: impl IntoEmitter<Via>) {
        self.values.forget(emitter.into_emitter());
    }

    /// Forgets the emitters that were not watched since the last sweep.
    pub fn sweep(&mut self) {
        self.values.sweep();
    }
}
