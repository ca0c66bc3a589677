//! The handle of an editor or an overlay on the engine. Its calls run on that tool's thread.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use super::{Audio, Shared, lock};
use crate::catalog::{BusId, Recipe};
use crate::command::{Command, Monitoring, Queue, Switch};
use crate::engine::{BusState, Catalogs, Engine, Views, Voice};
use crate::mixer::Gauges;
use crate::reload::Watcher;
use crate::sys::time::Instant;

/// A mixing desk for an editor or a debug overlay, from [`Audio::monitor`]: meters, mute and solo.
///
/// The mixer measures only while a monitor lives, and dropping one undoes all that it did. It does
/// not keep the engine open. Reading from it waits for the engine to end its tick.
///
/// ```
/// use tagtone::prelude::*;
///
/// let (audio, mut renderer) = tagtone::Audio::builder().offline(48_000)?;
/// let monitor = audio.monitor();
/// audio_event!(GUI, BUTTON, OK; to = &audio);
/// renderer.render(&mut [0.0; 9_600]);
///
/// let master = &monitor.buses()[0];
/// assert!(master.peak[0] > 0.01);
/// monitor.set_muted(&master.name, true);
/// # Ok::<(), tagtone::Error>(())
/// ```
pub struct Monitor {
    number: u64,
    audio: Weak<Shared>,
    engine: Weak<Mutex<dyn Views>>,
    queue: Arc<Queue>,
    gauges: Arc<Gauges>,
    watcher: OnceLock<Option<Arc<Watcher>>>,
    /// When the load was last read, and how long the mixer had worked by then.
    last_load: Mutex<(Instant, Duration)>,
}

impl Audio {
    /// Attaches an editor or a debug overlay.
    pub fn monitor(&self) -> Monitor {
        static NUMBERS: AtomicU64 = AtomicU64::new(0);
        self.0.gauges.monitors.fetch_add(1, Ordering::Relaxed);
        Monitor {
            number: NUMBERS.fetch_add(1, Ordering::Relaxed),
            audio: Arc::downgrade(&self.0),
            engine: self.0.engine.clone(),
            queue: self.0.queue.clone(),
            gauges: self.0.gauges.clone(),
            watcher: OnceLock::new(),
            last_load: Mutex::new((Instant::now(), self.0.gauges.busy())),
        }
    }
}

impl Monitor {
    fn read<T>(&self, read: impl FnOnce(&mut dyn Views) -> T) -> Option<T> {
        self.engine
            .upgrade()
            .map(|engine| read(&mut *lock(&engine)))
    }

    pub(crate) fn engine<T>(&self, read: impl FnOnce(&mut Engine) -> T) -> Option<T> {
        self.read(|views| views.engine().map(read))?
    }

    fn catalogs<T>(&self, read: impl FnOnce(&mut Catalogs) -> T) -> Option<T> {
        self.engine(|engine| read(&mut engine.catalogs))
    }

    /// The mixer's clock.
    #[cfg(feature = "tools")]
    pub(crate) fn now(&self) -> crate::units::Seconds {
        self.gauges.now()
    }

    pub(crate) fn send(&self, command: Monitoring) {
        self.queue.send(Command::Monitor(command));
    }

    pub(crate) fn recipe(&self) -> Option<Recipe> {
        self.catalogs(|catalogs| catalogs.recipe().clone())
    }

    /// The game's handle, for its stats, voices and shapes; none once the game has dropped it.
    pub fn audio(&self) -> Option<Audio> {
        self.audio.upgrade().map(Audio)
    }

    /// Where the catalog was found. None if it is embedded or the starter, or the engine has closed.
    pub fn catalog_folder(&self) -> Option<PathBuf> {
        self.recipe()?.folder
    }

    /// The sound packs that the game has set.
    pub fn packs(&self) -> Vec<PathBuf> {
        self.recipe().map(|recipe| recipe.packs).unwrap_or_default()
    }

    /// Turns hot reload on for as long as this monitor lives, in any build.
    pub fn watch_catalog(&self) {
        self.watcher.get_or_init(|| {
            self.catalogs(|catalogs| catalogs.watcher())?.or_else(|| {
                let watcher = Arc::new(Watcher::start(&self.recipe()?, self.queue.clone())?);
                self.catalogs(|catalogs| catalogs.borrow_watcher(&watcher));
                watcher.catch_up();
                Some(watcher)
            })
        });
    }

    /// The master, and then each bus after its parent.
    pub fn buses(&self) -> Vec<BusState> {
        self.read(|engine| engine.bus_states()).unwrap_or_default()
    }

    /// At most so many of [`Audio::voices`], the mixed before the virtual. With thousands of
    /// sounds, this holds the engine up far less.
    pub fn voices(&self, most: usize) -> Vec<Voice> {
        self.read(|engine| engine.voices(Some(most)))
            .unwrap_or_default()
    }

    /// Silences a bus and those below it, whatever the player has set.
    pub fn set_muted(&self, bus: &str, is_muted: bool) {
        let bus = BusId::named(bus);
        self.send(Monitoring::Switch(self.number, Switch::Mute, bus, is_muted));
    }

    /// While any bus is solo, only the sounds on such buses and below them are heard, and those that
    /// are sent there.
    pub fn set_solo(&self, bus: &str, is_solo: bool) {
        let bus = BusId::named(bus);
        self.send(Monitoring::Switch(self.number, Switch::Solo, bus, is_solo));
    }

    /// Ends the sounds that a tool is trying out.
    pub fn end_audition(&self) {
        self.send(Monitoring::EndAudition);
    }

    /// The share of the time since the last call that went into mixing. At 1 the sound drops out.
    pub fn mixer_load(&self) -> f32 {
        let mut last = lock(&self.last_load);
        let now = (Instant::now(), self.gauges.busy());
        let (then, busy_then) = std::mem::replace(&mut *last, now);
        (now.1 - busy_then).as_secs_f32() / (now.0 - then).as_secs_f32().max(1e-3)
    }

    /// A number that changes whenever [`Audio::debug_geometry`] would.
    pub fn geometry_version(&self) -> u64 {
        self.read(|engine| engine.geometry_version()).unwrap_or(0)
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.gauges.monitors.fetch_sub(1, Ordering::Relaxed);
        self.send(Monitoring::Leave(self.number));
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}
