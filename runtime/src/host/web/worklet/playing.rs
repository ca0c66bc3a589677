//! The engine and the mixer in the worklet.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use super::budget::BlockBudget;
use super::hush::Hush;
use super::post::tell;
use super::proxies::Proxies;
use crate::catalog::Recipe;
use crate::command::Queue;
use crate::diagnostic::Error;
use crate::dsp::{self, MAX_CHANNELS};
use crate::effect::Setup;
use crate::engine::{Catalogs, Config, Engine, Stats, Status, Views};
use crate::host::stepper::Stepper;
use crate::host::web::protocol::{News, Order, Plan, State, View};
use crate::host::web::statics::Twin;
use crate::host::{Assembly, polled};
use crate::limits;
use crate::mixer::{Gauges, Mixer};
use crate::spatial::{Head, Layout, Speakers};
use crate::sys::lock::lock;
use crate::units::{Rate, Seconds};

/// Between two states for the page: while anything changes, and at most.
const REPORTS: [Seconds; 2] = [Seconds(0.01), Seconds(0.25)];
/// As many files as a browser fetches from one server at once.
const PRELOADS_AT_ONCE: usize = 6;
/// Memory grows by 64 KiB, and each growth stops the thread for a moment. So it begins with this much.
const FIRST_MEMORY: usize = 32 << 20;

pub(super) struct Playing {
    stepper: Stepper,
    queue: Arc<Queue>,
    status: Arc<Status>,
    gauges: Arc<Gauges>,
    proxies: Proxies,
    hush: Hush,
    /// Those that the page has asked for.
    speakers: Speakers,
    /// Interleaved frames that have yet to be output.
    mixed: Vec<f32>,
    planes: Vec<f32>,
    /// The browser's time of the next frame.
    time: Seconds,
    reported: (Seconds, Stats),
    finished_at: Option<Seconds>,
}

impl Playing {
    pub fn start(plan: &Plan, recipe: &Recipe, rate: Rate) -> Result<Self, Error> {
        drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_MEMORY)));
        let catalog = crate::reload::load(recipe)?;
        catalog.report_problems(None);
        dsp::design_filters();
        let (speakers, queue) = (
            Speakers::Stereo,
            Arc::new(Queue::new(limits::QUEUED_COMMANDS)),
        );
        let (mixer, link) = Mixer::new(Setup { rate, speakers });
        let mut engine = Engine::new(Config {
            catalogs: Catalogs::new(catalog, recipe.clone(), None),
            queue: queue.clone(),
            link,
            capture: None,
            seed: plan.seed,
            clip_budget: plan.clip_budget,
            generators: plan.generators.iter().map(Twin::make).collect(),
            effects: plan.effects.iter().map(Twin::make).collect(),
            head: Head::built_in(),
            preloads_at_once: PRELOADS_AT_ONCE,
        });
        engine.synthesise_builtins(rate);
        let ((status, gauges), hush) = (engine.instruments(), Hush::new());
        let proxies = Proxies::new(engine.life());
        let assembly = Assembly {
            engine: Arc::new(Mutex::new(engine)),
            mixer,
            queue: queue.clone(),
            layout: Layout::Stereo,
            workers: 0,
        };
        Ok(Self {
            stepper: polled::host(assembly, BlockBudget::new(hush.clone())),
            queue,
            status,
            gauges,
            proxies,
            hush,
            speakers,
            mixed: Vec::new(),
            planes: Vec::new(),
            time: Seconds::ZERO,
            reported: Default::default(),
            finished_at: None,
        })
    }

    pub fn hush(&self) -> &Hush {
        &self.hush
    }

    /// A `together` takes its orders from `rest`.
    pub fn take(&mut self, order: Order, rest: &mut dyn Iterator<Item = Order>) {
        match order {
            Order::Together => self.queue.clone().together(|| {
                while let Some(order) = rest.next().filter(|order| !matches!(order, Order::Release))
                {
                    self.take(order, rest);
                }
            }),
            Order::Work => {
                self.follow_speakers();
                if self.stepper.work() | self.hush.check_for_stop() {
                    tell(News::Busy);
                }
                self.report(true);
            }
            Order::Latency(latency) => {
                self.gauges.set_latency(latency.whole);
                self.hush.set_buffer(Seconds(latency.buffer.as_secs_f64()));
            }
            Order::Speakers(speakers) => self.speakers = speakers,
            Order::Monitored(is_on) => self.gauges.monitors.store(is_on.into(), Ordering::Relaxed),
            Order::Show(view) => self.show(view),
            order => {
                if let Some(command) = self.proxies.command(order, self.gauges.now()) {
                    self.queue.send(command);
                }
            }
        }
    }

    fn show(&self, view: View) {
        let mut engine = lock(&self.stepper.engine);
        tell(match view {
            View::Voices => {
                let stats = self.status.get().0;
                let are_many = stats.real_voices + stats.virtual_voices > limits::SHOWN_VOICES;
                News::Voices(engine.voices(are_many.then_some(limits::SHOWN_VOICES)))
            }
            View::Shapes => News::Shapes(engine.shapes()),
            View::Buses => News::Buses(engine.bus_states()),
            View::Geometry(seen) if seen == engine.geometry_version() => return,
            View::Geometry(_) => News::Geometry(engine.geometry_version(), engine.triangles()()),
        });
    }

    /// What was mixed ahead for the old ones is lost, so this waits for silence.
    fn follow_speakers(&mut self) {
        if self.speakers != self.gauges.speakers() && self.hush.ask() {
            (self.stepper.mixer()).set_output(self.gauges.rate(), self.speakers);
        }
    }

    /// Gives all channels one after another. Those that the mix lacks are silent.
    pub fn render(&mut self, frames: usize, time: Seconds) -> &[f32] {
        let rate = self.gauges.rate();
        if self.mixed.is_empty() {
            self.follow_speakers();
            (self.mixed).resize(frames * self.gauges.speakers().channels(), 0.0);
            self.stepper.render(&mut self.mixed);
        }
        self.planes.clear();
        if !self.hush.hold(rate.time_of(frames as u64)) {
            let channels = self.mixed.len() / frames;
            self.hush.apply(&mut self.mixed, channels, rate);
            for channel in 0..channels {
                (self.planes).extend(self.mixed[channel..].iter().step_by(channels));
            }
            self.mixed.clear();
        }
        self.planes.resize(frames * MAX_CHANNELS, 0.0);
        self.time = time + rate.time_of(frames as u64);
        if self.finished_at.is_none() && lock(&self.stepper.engine).has_finished() {
            self.finished_at = Some(self.time);
        }
        self.report(false);
        &self.planes
    }

    /// And its last frames have been heard.
    pub fn has_finished(&self) -> bool {
        let latency = Seconds(self.gauges.latency().as_secs_f64() + 0.1);
        (self.finished_at).is_some_and(|at| self.time > at + latency)
    }

    fn report(&mut self, is_due: bool) {
        self.proxies.tell_notices();
        let waited = self.time - self.reported.0;
        if !is_due && waited < REPORTS[0] {
            return;
        }
        let (stats, shake) = self.status.get();
        let stats = Stats {
            dropped: self.queue.dropped(),
            stream_underruns: self.gauges.dry_streams.load(Ordering::Relaxed),
            ticks: 0,
            ..stats
        };
        let is_busy = stats.real_voices + stats.virtual_voices > 0 || self.proxies.is_followed();
        if is_due || is_busy || stats != self.reported.1 || waited >= REPORTS[1] {
            self.reported = (self.time, stats);
            tell(News::State(Box::new(State {
                now: self.gauges.now(),
                context_time: self.time,
                is_standing: self.gauges.is_standing.load(Ordering::Relaxed),
                speakers: self.gauges.speakers(),
                stats,
                shake,
                music: self.status.music.passages(),
                busy: self.gauges.busy(),
            })));
            self.proxies.tell_states();
        }
    }
}
