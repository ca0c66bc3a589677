//! The engine: a plain struct, stepped by [`Engine::tick`]. Live, a thread of its own steps it;
//! offline, the caller of `render` does. It may allocate and log, but never waits for a file.

mod acoustics;
mod admission;
mod ambience;
mod arrivals;
mod budget;
mod buses;
mod chance;
mod commands;
mod grid;
mod groups;
mod hearing;
mod jobs;
mod level;
mod library;
mod lifecycle;
mod listening;
mod matching;
mod mixed;
mod monitoring;
mod music;
mod occlusion;
mod placing;
mod preloads;
mod remote;
mod resolver;
mod results;
mod scenery;
mod sketch;
mod sound;
mod sounds;
mod space;
mod speakers;
mod status;
mod streams;
mod teller;
mod voice;

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use jobs::Job;
pub use monitoring::BusState;
pub use sketch::Shape;
use sound::{SoundId, Stage};
pub(crate) use status::Status;
pub use status::{Stats, Voice};
#[cfg(feature = "tools")]
pub(crate) use teller::Decision;

use crate::capture::Capture;
use crate::catalog::{Catalog, Recipe};
use crate::command::{Command, Group, Queue};
use crate::host::workers::Workers;
use crate::mixer::{Gauges, Link};
use crate::reload::Watcher;
use crate::units::Seconds;

/// What an engine is made from.
pub(crate) struct Parts {
    pub catalog: Catalog,
    pub recipe: Recipe,
    pub queue: Arc<Queue>,
    pub link: Link,
    pub watcher: Option<Watcher>,
    pub capture: Option<Capture>,
    pub is_live: bool,
    /// How long before its onset a delayed sound goes to the mixer: more than lies between two ticks.
    pub lead: Seconds,
    pub seed: u64,
    pub workers: usize,
    pub clip_budget: usize,
}

/// When the engine next needs a tick, if no command or result comes first.
pub(crate) enum Demand {
    Now,
    /// Voices are in the mixer.
    Steady,
    At(Seconds),
    None,
}

pub(crate) struct Engine {
    now: Seconds,
    is_live: bool,
    lead: Seconds,
    is_finishing: bool,
    /// Finishing, with no time to ring out.
    is_closing: bool,

    queue: Arc<Queue>,
    /// Offline, the commands that wait for a catalog.
    inbox: Vec<(Command, Option<Group>)>,
    /// The commands of each call of `together` that has not yet returned.
    groups: HashMap<Group, Vec<Command>>,
    capture: Option<Capture>,
    remote: remote::Remote,

    catalog: Arc<Catalog>,
    recipe: Recipe,
    watcher: Option<Arc<Watcher>>,
    catalogs_awaited: usize,
    last_refusal: Option<String>,

    space: space::Space,
    /// How far the listener has moved in this tick, if its pose has changed.
    listener_way: Option<f64>,
    resolver: resolver::Resolver,
    matching: matching::Matching,
    cooldowns: admission::Cooldowns,
    chance: chance::Chance,
    music: music::Music,
    buses: buses::Buses,

    level: level::Loaded,
    speakers: speakers::Speakers,
    ambience: ambience::Ambience,
    scenery: scenery::Scenery,
    rays: occlusion::Rays,
    acoustics: acoustics::Acoustics,

    sounds: sounds::Sounds,
    serials: u64,
    /// The sounds of the group that is being released.
    cohort: Option<Vec<SoundId>>,
    /// Sounds that were fired together, and wait until all of them can start.
    cohorts: Vec<Vec<SoundId>>,
    touched: Vec<SoundId>,
    budget: budget::Budget,
    streams: streams::StreamBudget,
    preloads: preloads::Preloads,
    /// When the files of loops and music that failed are tried next.
    retry_at: Seconds,
    mixed: mixed::Mixed,
    link: Link,

    library: library::Library,
    tickets: u64,
    jobs: Vec<Job>,
    workers: Workers<Job>,

    teller: teller::Teller,
    monitored: monitoring::Monitored,
    /// The shapes of sounds that ended before a debug view saw them. None while there is no such view.
    unseen: Option<Vec<Shape>>,
    stats: Stats,
    status: Arc<Status>,
    /// Tells others, by its count, whether the engine is still there.
    life: Arc<()>,
}

impl Engine {
    pub fn new(parts: Parts) -> Self {
        let mut buses = buses::Buses::default();
        buses.follow(&parts.catalog);
        let queue = parts.queue.clone();
        Self {
            now: Seconds::ZERO,
            is_live: parts.is_live,
            lead: parts.lead,
            is_finishing: false,
            is_closing: false,
            queue: parts.queue,
            inbox: Vec::new(),
            groups: HashMap::default(),
            capture: parts.capture,
            remote: Default::default(),
            catalog: Arc::new(parts.catalog),
            recipe: parts.recipe,
            watcher: parts.watcher.map(Arc::new),
            catalogs_awaited: 0,
            last_refusal: None,
            space: space::Space::new(),
            listener_way: None,
            resolver: Default::default(),
            matching: Default::default(),
            cooldowns: Default::default(),
            chance: chance::Chance::new(parts.seed),
            music: Default::default(),
            buses,
            level: Default::default(),
            speakers: Default::default(),
            ambience: Default::default(),
            scenery: Default::default(),
            rays: Default::default(),
            acoustics: Default::default(),
            sounds: Default::default(),
            serials: 0,
            cohort: None,
            cohorts: Vec::new(),
            touched: Vec::new(),
            budget: Default::default(),
            streams: Default::default(),
            preloads: preloads::Preloads::new(parts.workers),
            retry_at: Seconds::ZERO,
            mixed: Default::default(),
            link: parts.link,
            library: library::Library::new(parts.clip_budget, parts.is_live),
            tickets: 0,
            jobs: Vec::new(),
            workers: Workers::new(parts.workers, move || queue.nudge()),
            teller: Default::default(),
            monitored: Default::default(),
            unseen: None,
            stats: Stats::default(),
            status: Arc::default(),
            life: Arc::default(),
        }
    }

    /// What other threads can read without waiting for a tick.
    pub fn instruments(&self) -> (Arc<Status>, Arc<Gauges>, Weak<()>) {
        let life = Arc::downgrade(&self.life);
        (self.status.clone(), self.link.gauges().clone(), life)
    }

    /// Steps to `now`, the time of the next frame that is output. Returns whether the mixer got orders.
    pub fn tick(&mut self, now: Seconds) -> bool {
        self.now = now;
        self.library.set_time(now);
        self.take_results();
        self.drain_commands();
        if self.listener_way.is_some() {
            self.ambience.note_move(None);
        }
        // Offline, nothing may be decided with a catalog that is about to be replaced.
        if self.is_live || self.catalogs_awaited == 0 {
            self.retry_failed();
            self.play_speakers();
            self.play_ambience();
            self.play_music();
            self.place_voices();
        }
        let has_ordered = self.hand_over();
        self.publish();
        has_ordered
    }

    fn place_voices(&mut self) {
        if !self.level.is_loading() {
            self.scenery.check_names();
        }
        let (has_scene_changed, has_new_mesh) = self.scenery.refresh(&self.catalog);
        self.rays.version += u64::from(has_scene_changed);
        self.jobs.extend(
            self.scenery
                .scene()
                .filter(|_| has_new_mesh)
                .cloned()
                .map(Job::Prepare),
        );
        if let Some(way) = self.listener_way.take() {
            self.sounds.touch_by_listener(way);
        }
        if has_scene_changed {
            self.sounds.touch_all();
        }
        self.probe_for_echoes();
        self.ease_occlusion();
        self.place();
        self.cast_stale_rays();
        self.steer_room();
        let heard = self.mixed.voices().filter_map(|(id, voice)| {
            let sound = self
                .sounds
                .get(id)
                .filter(|sound| sound.stage == Stage::Playing)?;
            let voice = &sound.voices[voice];
            (voice.loudness >= buses::FAINTEST_DUCKER).then_some(voice.settings.bus)
        });
        self.buses
            .steer(self.now, &self.space.context, heard, &mut self.link);
    }

    fn hand_over(&mut self) -> bool {
        let has_ordered = self.link.commit();
        if self.catalogs_awaited == 0 {
            self.preloads
                .advance(&mut self.library, self.level.is_loading(), &mut self.jobs);
        }
        self.library.tend(&mut self.jobs);
        for job in self.jobs.drain(..) {
            match job {
                Job::Rays(..) if !self.is_live => self.workers.run_here(job),
                _ => self.workers.submit(job),
            }
        }
        has_ordered
    }

    pub fn demand(&self) -> Demand {
        let is_mixing = self.link.voices() > 0 || self.link.is_behind() || self.is_finishing;
        let is_unsettled = !self.sounds.shaking.get(()).is_empty()
            || self.sounds.has_dirty()
            || self.rays.is_busy()
            || self.acoustics.is_waiting;
        if self.workers.has_results() {
            Demand::Now
        } else if is_mixing || is_unsettled || self.music.is_between_tracks(&self.sounds) {
            Demand::Steady
        } else {
            let times = self
                .sounds
                .next_alarm()
                .into_iter()
                .chain(self.speakers_due())
                .chain(self.has_failed_loops().then_some(self.retry_at));
            times.reduce(Seconds::min).map_or(Demand::None, Demand::At)
        }
    }

    /// Offline: blocks until the workers are done. Returns whether there is more to do at this
    /// moment, before any frame is mixed.
    pub fn settle(&mut self) -> bool {
        self.workers.wait() || self.link.is_behind() || self.sounds.has_dirty()
    }

    /// Whether no sound is alive, and none is fading out in the mixer.
    pub fn is_silent(&self) -> bool {
        self.sounds.len() == 0 && self.link.voices() == 0 && self.speakers_due().is_none()
    }

    pub fn has_finished(&self) -> bool {
        let is_ringing = self
            .link
            .gauges()
            .is_ringing
            .load(std::sync::atomic::Ordering::Relaxed);
        self.is_finishing && self.is_silent() && (self.is_closing || !is_ringing)
    }

    /// Whether it was told to end at once, not to let its sounds ring out.
    pub fn is_closing(&self) -> bool {
        self.is_closing
    }

    /// Sets the time at which dropping the engine ends its capture.
    pub fn close_at(&mut self, now: Seconds) {
        self.now = now;
    }

    /// Starts the journal, and returns the decisions since the last call.
    #[cfg(feature = "tools")]
    pub fn take_decisions(&mut self) -> Vec<Decision> {
        self.teller.journal.replace(Vec::new()).unwrap_or_default()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.queue.close_with(Command::Close);
        // A monitor may outlive the engine.
        self.watcher().inspect(|watcher| watcher.close());
        self.queue.drain(|command, _| self.queue.discard(command));
        let unapplied = self.inbox.drain(..).map(|(command, _)| command);
        let grouped = self.groups.drain().flat_map(|(_, commands)| commands);
        unapplied
            .chain(grouped)
            .for_each(|command| self.queue.discard(command));
        if !self.is_finishing {
            self.capture
                .iter()
                .for_each(|capture| capture.command(self.now, &Command::Close));
        }
    }
}
