//! The engine: a handful of parts, each the owner of its state, and [`Engine::tick`], which passes
//! the data from one to the next. A host steps it, on one thread at a time. It may allocate and log,
//! but reads no clock and no file.
//!
//! Imports run down this list: `events`, `handles`, `voices`, `directors`, `tick`, `clips`, `routing`, `world`,
//! `report`, `jobs`.

/// Lends the parts that a [`Tick`](tick::Tick) holds, and leaves the others free.
macro_rules! tick {
    ($engine:ident, $loader:ident) => {
        &mut $crate::engine::tick::Tick {
            timing: $engine.timing,
            setup: $engine.routing.setup(),
            layout: $engine.routing.layout(),
            catalog: &$engine.catalogs.current,
            world: &$engine.world,
            buses: &$engine.routing.buses,
            clips: &mut $engine.clips.cache,
            report: &mut $engine.report,
            rng: &mut $engine.rng,
            loader: &mut *$loader,
        }
    };
}

mod catalogs;
mod clips;
mod commands;
mod directors;
mod events;
#[cfg(test)]
mod fixture;
mod handles;
mod ids;
#[cfg(feature = "tools")]
mod inspection;
mod intake;
pub(crate) mod jobs;
mod music;
mod report;
mod request;
mod rng;
mod routing;
mod tick;
mod views;
mod voices;
mod world;

use std::sync::Arc;
use std::sync::atomic::Ordering;

pub(crate) use catalogs::Catalogs;
pub(crate) use clips::Factory;
use clips::{Clips, Supplies};
use directors::Directors;
use events::Events;
use handles::Handles;
use intake::Intake;
use jobs::{Done, Loader};
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) use report::Passage;
use report::Reporter;
pub(crate) use report::Status;
#[cfg(feature = "tools")]
pub(crate) use report::insight;
pub use report::{BusState, Music, Shape, Stats, Voice};
use rng::Rng;
pub(crate) use routing::EffectFactory;
use routing::{Routing, Surroundings};
pub(crate) use tick::Timing;
pub(crate) use views::Views;
use voices::{Ended, Voices};
use world::{Room, World};

use crate::capture::Capture;
use crate::command::{Command, Queue};
use crate::limits;
use crate::mixer::{Gauges, Link};
use crate::spatial::Head;
use crate::units::Seconds;

/// What an engine is made from.
pub(crate) struct Config {
    pub catalogs: Catalogs,
    pub queue: Arc<Queue>,
    pub link: Link,
    pub capture: Option<Capture>,
    pub seed: u64,
    pub clip_budget: usize,
    pub generators: Vec<Arc<Factory>>,
    pub effects: Vec<Arc<EffectFactory>>,
    pub head: Option<Arc<Head>>,
    pub preloads_at_once: usize,
}

/// When the engine next needs a tick, if no command or result comes first.
pub(crate) enum Demand {
    Steady,
    At(Seconds),
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Running,
    /// It takes no commands, and its one-shots ring out.
    Finishing,
    /// The same, with no time to ring out.
    Closing,
}

pub(crate) struct Engine {
    timing: Timing,
    phase: Phase,
    /// Since when it has waited for nothing but tails, to finish.
    silent_since: Option<Seconds>,
    intake: Intake,
    pub catalogs: Catalogs,
    clips: Clips,
    world: World,
    directors: Directors,
    events: Events,
    voices: Voices,
    handles: Handles,
    routing: Routing,
    link: Link,
    report: Reporter,
    rng: Rng,
}

impl Engine {
    pub fn new(config: Config) -> Self {
        Self {
            timing: Timing::default(),
            phase: Phase::Running,
            silent_since: None,
            intake: Intake::new(config.queue, config.capture),
            routing: Routing::new(
                &config.catalogs.current,
                &config.link.setup(),
                config.effects,
                config.head,
            ),
            catalogs: config.catalogs,
            clips: Clips::new(
                config.clip_budget,
                config.preloads_at_once,
                Supplies::new(config.generators),
            ),
            world: World::default(),
            directors: Directors::default(),
            events: Events::default(),
            voices: Voices::default(),
            handles: Handles::default(),
            link: config.link,
            report: Reporter::default(),
            rng: Rng::new(config.seed),
        }
    }

    /// Steps to `timing.now`. Returns whether the mixer got messages.
    pub fn tick(&mut self, timing: Timing, loader: &mut dyn Loader) -> bool {
        self.timing = timing;
        self.clips.set_time(timing.now);
        self.take_replies(loader);
        self.take_results(loader);
        self.drain_commands(loader);
        if self.routing.buses.take_new_speed() {
            self.voices.follow_paces(&self.routing.buses, timing.now);
        }
        if self.phase == Phase::Running {
            self.retry_failed(loader);
            self.direct(loader);
        } else {
            // The music has gone, so what has waited its turn has no point to wait for.
            self.voices.take_stingers().for_each(drop);
        }
        let changes = self
            .world
            .update(&self.catalogs.current, timing.now, loader);
        self.voices.follow_world(changes);
        // While the mixer has no room, messages would only pile up. What is touched stays so.
        if !self.link.is_behind() {
            // A sound's send has the gains of the buses in it.
            if self.catalogs.current.has_rule_sends {
                self.steer_buses(loader);
                if self.routing.buses.take_new_share() {
                    self.voices.touch_sending();
                }
            }
            self.voices.place(tick!(self, loader));
            self.steer_buses(loader);
            self.limit_tails();
        }
        self.pass_on_endings();
        self.report_music();
        // Buses first: a voice must find its bus as it should be.
        let has_sent = self
            .link
            .send([self.routing.outbox(), self.voices.outbox()]);
        if self.catalogs.is_settled() {
            self.world.language.check(&self.catalogs.current);
            let (level_waits, rate) = (self.world.is_loading(), self.link.gauges().rate());
            self.clips.advance_preloads(level_waits, rate, loader);
        }
        self.clips.tend(loader);
        self.publish();
        has_sent
    }

    fn take_replies(&mut self, loader: &mut dyn Loader) {
        while let Some(reply) = self.link.next_reply() {
            self.voices.take_reply(reply, tick!(self, loader));
        }
        if self.link.setup() != self.routing.setup() {
            self.compile_graph();
        }
    }

    fn compile_graph(&mut self) {
        self.routing
            .follow(&self.catalogs.current, &self.link.setup(), self.timing.now);
        self.voices.touch_all();
    }

    fn take_results(&mut self, loader: &mut dyn Loader) {
        for done in loader.take_results() {
            match done {
                Done::Loaded(asset, loaded) => {
                    self.voices
                        .touch(self.clips.loaded(asset, loaded, self.timing.now))
                }
                Done::Meanwhile(asset, stream) => self
                    .voices
                    .touch(self.clips.cache.stream_meanwhile(asset, stream)),
                Done::Knots(asset, clips, level, knots) => {
                    self.clips.cache.keep_knots(&asset, clips, level, knots)
                }
                Done::Opened(ticket, file, opened) => {
                    self.voices
                        .take_stream(ticket, file, opened, tick!(self, loader))
                }
                Done::Refilled(ticket, writer) => {
                    self.voices
                        .keep_filling(ticket, writer, tick!(self, loader))
                }
                Done::RefillFailed(ticket, file, problem) => {
                    self.voices.lose_stream(ticket, tick!(self, loader));
                    self.clips.cache.warn_once(file, Some(problem));
                }
                Done::Rays(results) => self.voices.take_rays(results, self.timing.now),
                Done::Model(number, meshes, problems) => {
                    self.world.take_model(number, meshes, problems)
                }
                Done::Echoes(reflections) => self.world.take_reflections(reflections),
                Done::Response(file, rate, loaded) => {
                    self.routing.take_response(file, rate, loaded)
                }
                Done::Prepared => {}
                Done::Catalog(reloaded) => {
                    self.catalogs.packs_loaded();
                    self.take_catalog(*reloaded, loader);
                    self.check_level_name();
                }
            }
        }
    }

    fn has_failed_files(&self) -> bool {
        self.phase == Phase::Running
            && (self.events.has_failed_loops() || self.directors.music.has_given_up())
    }

    /// Looks whether the files of loops and music that could not begin are back.
    fn retry_failed(&mut self, loader: &mut dyn Loader) {
        if self.has_failed_files() && self.clips.take_turn_to_retry(self.timing.now) {
            self.directors
                .music
                .retry_if(|file| self.clips.cache.plays(file, None, loader));
            self.events
                .retry_failed(&mut self.voices, tick!(self, loader));
        }
    }

    fn direct(&mut self, loader: &mut dyn Loader) {
        let Timing { now, lead, .. } = self.timing;
        // Speakers wait for the level's geometry, or they would begin as if there were no walls.
        while !self.world.is_loading()
            && let Some(request) = self
                .directors
                .speakers
                .next_request(now, lead, &mut self.rng)
        {
            self.carry_out([request], loader);
        }
        let requests = self.directors.blocks.requests(self.world.space());
        self.carry_out(requests, loader);

        self.direct_music(loader);
    }

    fn steer_buses(&mut self, loader: &mut dyn Loader) {
        let (catalog, space, now) = (&*self.catalogs.current, self.world.space(), self.timing.now);
        let around = Surroundings {
            now,
            catalog,
            context: &space.context,
            param: &|name| space.game_param(name, catalog, now),
            room: match self.phase {
                Phase::Closing => Room::default(),
                _ => self.world.room(catalog),
            },
        };
        self.routing.steer(around, self.voices.sounding(), loader);
    }

    /// `finish` waits only so long for them, and closing not at all.
    fn limit_tails(&mut self) {
        /// Room for the fade.
        const MARGIN: f64 = 0.05;
        let patience = match self.phase {
            Phase::Finishing => limits::TAIL_SECONDS as f64 - MARGIN,
            Phase::Closing if self.has_effects() => 0.0,
            _ => return,
        };
        if self.is_silent()
            && (self.timing.now - *self.silent_since.get_or_insert(self.timing.now)).0 >= patience
        {
            self.routing.cut_tails();
            self.silent_since = Some(Seconds(f64::MAX));
        }
    }

    fn has_effects(&self) -> bool {
        (self.catalogs.current.buses.iter()).any(|bus| !bus.effects.is_empty())
    }

    fn pass_on_endings(&mut self) {
        for ended in self.voices.take_ended() {
            match ended {
                Ended::Track(id, why) => self.directors.music.track_ended(id, why),
                Ended::FailedLoop(firing, file) => self.events.keep_failed(*firing, file),
            }
        }
    }

    fn publish(&mut self) {
        self.handles.publish(&self.voices, self.timing.now);
        let stats = &mut self.report.stats;
        stats.real_voices = self.voices.mixed();
        stats.virtual_voices = self.voices.len() - self.voices.mixed();
        stats.emitters = self.world.space().emitters();
        stats.clip_bytes = self.clips.cache.bytes();
        stats.resolutions = self.events.resolutions();
        self.report.publish(self.voices.shake(self.timing.now));
    }
}

/// What a host asks.
impl Engine {
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// And not closing.
    pub fn is_suspended(&self) -> bool {
        self.phase == Phase::Running && self.routing.buses.is_suspended()
    }

    fn speakers_due(&self) -> Option<Seconds> {
        let may_play = self.phase == Phase::Running && !self.world.is_loading();
        self.directors
            .speakers
            .next_due()
            .filter(|_| may_play)
            .map(|due| due - self.timing.lead)
    }

    pub fn demand(&self) -> Demand {
        if self.phase != Phase::Running
            || self.link.is_behind()
            || self.is_sounding()
            || self.voices.is_busy()
            || self.world.is_busy()
        {
            return Demand::Steady;
        }
        let retry = self.has_failed_files().then(|| self.clips.retry_at());
        let times = [
            self.voices.next_alarm(),
            self.speakers_due(),
            retry,
            self.music_due(),
        ];
        times
            .into_iter()
            .flatten()
            .reduce(Seconds::min)
            .map_or(Demand::None, Demand::At)
    }

    /// Whether another tick would do more at this same moment.
    pub fn has_work_left(&self) -> bool {
        self.link.is_behind() || self.voices.has_touched()
    }

    /// Whether no sound is alive, is planned, or is fading out in the mixer.
    pub fn is_silent(&self) -> bool {
        self.voices.is_silent() && self.speakers_due().is_none()
    }

    /// A bus may still have to fade over a tail, when no sound is alive.
    fn is_sounding(&self) -> bool {
        self.link.gauges().is_sounding.load(Ordering::Relaxed)
    }

    pub fn has_finished(&self) -> bool {
        match self.phase {
            Phase::Running => false,
            Phase::Finishing => self.is_silent() && !self.is_sounding(),
            Phase::Closing => self.is_silent() && !(self.has_effects() && self.is_sounding()),
        }
    }

    /// Sets the time at which dropping the engine ends its capture.
    pub fn close_at(&mut self, now: Seconds) {
        self.timing.now = now;
    }
}

/// What the game and its tools ask.
impl Engine {
    /// These can be read without waiting for a tick.
    pub fn instruments(&self) -> (Arc<Status>, Arc<Gauges>) {
        (self.report.status().clone(), self.link.gauges().clone())
    }

    /// Tells, by its count, whether the engine is still there.
    pub fn life(&self) -> std::sync::Weak<()> {
        self.intake.life()
    }

    /// For a host that would be held up by them later: makes the built-in sounds that the catalog names.
    #[cfg(all(feature = "card", target_family = "wasm"))]
    pub fn synthesise_builtins(&mut self, rate: crate::units::Rate) {
        self.clips
            .cache
            .synthesise(self.catalogs.current.assets(), rate);
    }

    #[cfg(feature = "tools")]
    pub fn take_decisions(&mut self) -> Vec<report::Decision> {
        self.report.take_decisions(self.timing.now)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if self.phase == Phase::Running {
            self.intake
                .record(|capture| capture.command(self.timing.now, &Command::Close));
        }
    }
}
