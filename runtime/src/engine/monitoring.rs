//! What a monitor reads of the engine, and the unsaved things that it does to it.

use std::sync::{Arc, Weak};

use super::Engine;
#[cfg(feature = "tools")]
use super::lifecycle::Launch;
#[cfg(feature = "tools")]
use super::sound::Kind;
use super::sound::SoundId;
use crate::catalog::Recipe;
#[cfg(feature = "tools")]
use crate::catalog::{BusId, Settings};
use crate::command::Monitoring;
#[cfg(feature = "tools")]
use crate::fire::firing::Firing;
use crate::mixer::Fade;
use crate::notice::Ending;
use crate::reload::Watcher;

/// A bus, as a mixing desk would show it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BusState {
    /// Its name in the catalog.
    pub name: String,
    /// The bus that it plays into. Only the master has none.
    pub parent: Option<String>,
    /// The catalog's `volume_db`.
    pub volume_db: f32,
    /// What the game has added with [`Bus::set_volume_db`](crate::Bus::set_volume_db).
    pub player_db: f32,
    /// Whether the game has muted it.
    pub is_muted: bool,
    /// Whether the game has paused it, or a bus above it.
    pub is_paused: bool,
    /// Whether a monitor has muted it.
    pub is_muted_by_monitor: bool,
    /// Whether a monitor has made it solo.
    pub is_solo: bool,
    /// The highest left and right sample that has left it since the last look, before the limiter.
    pub peak: [f32; 2],
}

#[derive(Default)]
pub(super) struct Monitored {
    /// The monitors' own, if the game has none.
    pub watcher: Weak<Watcher>,
    audition: Option<SoundId>,
}

impl Engine {
    pub(super) fn obey_monitor(&mut self, order: Monitoring) {
        match order {
            Monitoring::Switch(monitor, switch, bus, is_on) => {
                self.buses.switch(monitor, switch, bus, is_on);
                self.sounds.touch_all();
            }
            Monitoring::Leave(monitor) => {
                self.buses.forget_switches(monitor);
                self.sounds.touch_all();
            }
            #[cfg(feature = "tools")]
            Monitoring::Audition(audition) => {
                self.end_audition();
                self.audition(audition.0, audition.1);
            }
            Monitoring::EndAudition => self.end_audition(),
        }
    }

    fn end_audition(&mut self) {
        if let Some(id) = self.monitored.audition.take() {
            self.stop(id, Ending::Stopped, Some(Fade::linear(Fade::SHORTEST)));
        }
    }

    /// Plays it once, whatever its limits, the walls or a pause. Its `at` is in the listener's space.
    #[cfg(feature = "tools")]
    fn audition(&mut self, mut firing: Firing, mut settings: Settings) {
        let source = settings.source.clone();
        let Some(source) = source.filter(|source| !source.layers.is_empty()) else {
            return;
        };
        let listener = &self.space.listener;
        let place = |at| {
            listener
                .place(crate::units::vector::Vector(at))
                .map_or(at, |at| at.0)
        };
        (firing.at, firing.owner) = (firing.at.map(place), Firing::AUDITION);
        firing.sanitise();
        (settings.limit, settings.shake, settings.priority) = (None, 0.0, 100);
        for voice in settings.voices.iter_mut().filter_map(Arc::get_mut) {
            voice.is_occluded = false;
            if self.buses.route(voice.bus).is_paused {
                voice.bus = BusId::UNLISTED;
            }
        }
        // Not a one-shot, which is dropped if its file loads slowly.
        let (kind, launch) = (Kind::Started, Launch::of(Kind::OneShot));
        let serial = self.next_serial();
        let sound = self.compose(kind, serial, firing, Arc::new(settings), source, launch);
        self.monitored.audition = Some(self.admit(sound));
    }

    pub fn bus_states(&self) -> Vec<BusState> {
        let meters = &self.link.gauges().meters;
        self.buses.states(&self.catalog, meters)
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Changes whenever the geometry does.
    pub fn geometry_version(&self) -> u64 {
        self.rays.version
    }

    /// The watcher that hot reload has now.
    pub fn watcher(&self) -> Option<Arc<Watcher>> {
        let monitors = || self.monitored.watcher.upgrade();
        self.watcher.clone().or_else(monitors)
    }

    /// Keeps a monitor's watcher up with the packs, for as long as it lives.
    pub fn borrow_watcher(&mut self, watcher: &Arc<Watcher>) {
        watcher.follow(&self.recipe);
        self.monitored.watcher = Arc::downgrade(watcher);
    }
}
