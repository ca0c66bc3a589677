//! Puts an engine together.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use tagtone_registry::dump::Weights;

#[cfg(all(feature = "card", target_family = "wasm"))]
use super::web;
use super::{Audio, Output, Renderer};
use crate::capture::Capture;
use crate::catalog::{CatalogSource, Recipe};
use crate::command::{Command, LocaleChange, Progress, Queue};
use crate::diagnostic::{Diagnostic, Error};
use crate::effect::{Effect, Setup};
use crate::engine::{Catalogs, Config, EffectFactory, Engine, Factory};
use crate::host::{Assembly, polled};
use crate::limits;
use crate::mixer::{Generator, Mixer};
use crate::reload::{self, Watcher};
use crate::spatial::{Head, Layout};
use crate::units::Rate;

/// The choices for an [`Audio`]. Each has a default that suits a game.
///
/// ```no_run
/// let audio = tagtone::Audio::builder().catalog("audio").seed(7).build()?;
/// tagtone::install(audio.clone());
/// # Ok::<(), tagtone::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(all(not(feature = "card"), target_family = "wasm"), expect(dead_code))]
pub struct Builder {
    catalog: CatalogSource,
    packs: Vec<PathBuf>,
    seed: Option<u64>,
    workers: Option<usize>,
    clip_budget: usize,
    hot_reload: bool,
    is_suspended: bool,
    locale: Option<String>,
    layout: Layout,
    #[cfg(feature = "sofa")]
    hrtf: Option<PathBuf>,
    pub(crate) capture: Option<PathBuf>,
    capture_waits: bool,
    device: Option<String>,
    buffer: Option<Duration>,
    generators: Vec<Arc<Factory>>,
    effects: Vec<Arc<EffectFactory>>,
    #[cfg(all(feature = "card", target_family = "wasm"))]
    twins: (web::Twins<Factory>, web::Twins<EffectFactory>),
}

impl Builder {
    pub(super) fn new() -> Self {
        Self {
            catalog: CatalogSource::starter(),
            packs: Vec::new(),
            seed: None,
            workers: None,
            clip_budget: 256 << 20,
            hot_reload: cfg!(all(
                debug_assertions,
                feature = "reload",
                not(target_family = "wasm")
            )),
            capture: std::env::var_os("TAGTONE_CAPTURE")
                .filter(|path| !path.is_empty())
                .map(PathBuf::from),
            is_suspended: false,
            locale: None,
            layout: Layout::Stereo,
            #[cfg(feature = "sofa")]
            hrtf: None,
            capture_waits: false,
            device: None,
            buffer: None,
            generators: Vec::new(),
            effects: Vec::new(),
            #[cfg(all(feature = "card", target_family = "wasm"))]
            twins: (web::Twins::new(), web::Twins::new()),
        }
    }

    /// The catalog: a folder, or what [`embed!`](crate::embed) gives. Without one, the starter
    /// catalog plays.
    ///
    /// A relative path is looked for in the working directory, then in `CARGO_MANIFEST_DIR`, then
    /// beside the executable.
    pub fn catalog(mut self, catalog: impl Into<CatalogSource>) -> Self {
        self.catalog = catalog.into();
        self
    }

    /// The sound packs to start with; see [`Audio::set_packs`].
    pub fn packs(mut self, packs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.packs = packs.into_iter().map(Into::into).collect();
        self
    }

    /// Fixes every random choice. The default is a new seed for each run, and 0 offline.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// How many threads load and stream, up to 64. The default follows the cores, from 4 to 8. With
    /// 0, the engine does that work itself, and other sounds wait for it.
    pub fn workers(mut self, workers: usize) -> Self {
        self.workers = Some(workers.min(64));
        self
    }

    /// How many bytes of decoded clips to keep; 256 MiB by default, and 1.5 GiB at most. Past it, those used least
    /// recently are dropped, but none that is playing.
    pub fn memory_budget(mut self, bytes: usize) -> Self {
        // At the limit of the process nothing more loads, so nothing would ever be dropped.
        self.clip_budget = bytes.min((limits::ALL_CLIPS_BYTES / 4 * 3) as usize);
        self
    }

    /// Whether saved changes to the catalog and its sounds are heard at once. This is on in debug
    /// builds. It needs the feature `reload`; without that, turning it on only warns.
    pub fn hot_reload(mut self, is_on: bool) -> Self {
        self.hot_reload = is_on;
        self
    }

    /// Starts [suspended](Audio::set_suspended), with no device open, so that the game can apply its
    /// saved settings before the first sample.
    pub fn suspended(mut self, suspended: bool) -> Self {
        self.is_suspended = suspended;
        self
    }

    /// The language to start with, in place of the catalog's `world.locale`; see [`Audio::set_locale`].
    pub fn locale(mut self, locale: impl Into<String>) -> Self {
        self.locale = Some(locale.into());
        self
    }

    /// What the player listens on; see [`Audio::set_layout`]. This also fixes the channels of a
    /// [`Renderer`], of an [`Output`] and of the file in `TAGTONE_OUTPUT`.
    pub fn layout(mut self, layout: Layout) -> Self {
        self.layout = layout;
        self
    }

    /// A SOFA file with the player's own head, for [`Layout::Headphones`]. It is read as the engine is
    /// built, which takes about a second. If it is missing or broken, that warns, and the built-in one plays.
    #[cfg(feature = "sofa")]
    pub fn hrtf(mut self, path: impl Into<PathBuf>) -> Self {
        self.hrtf = Some(path.into());
        self
    }

    /// Has `game:NAME` play a [`Generator`]. `make` is called for each voice, on the engine's thread.
    /// A clip, a file or an input of the same name comes first. In a browser, `make` may capture nothing.
    pub fn generator<G: Generator>(
        mut self,
        name: impl Into<String>,
        make: impl FnMut(&Setup) -> G + Send + 'static,
    ) -> Self {
        let name = &name.into();
        #[cfg(all(feature = "card", target_family = "wasm"))]
        self.twins.0.add(name, &make);
        self.generators.push(Arc::new(Factory::new(name, make)));
        self
    }

    /// Has an effect of `type = "game:NAME"` be an [`Effect`]. `make` is called for each bus that lists
    /// it, on the engine's thread, and again at a change of the device's rate or channels. In a browser, it
    /// may capture nothing.
    pub fn effect<E: Effect>(
        mut self,
        name: impl Into<String>,
        make: impl FnMut(&Setup) -> E + Send + 'static,
    ) -> Self {
        let name = &name.into();
        #[cfg(all(feature = "card", target_family = "wasm"))]
        self.twins.1.add(name, &make);
        self.effects.push(Arc::new(EffectFactory::new(name, make)));
        self
    }

    /// Records every command to this file, as `TAGTONE_CAPTURE` does, for `tagtone render`.
    pub fn capture(mut self, path: impl Into<PathBuf>) -> Self {
        self.capture = Some(path.into());
        self
    }

    /// The device to start with, by its ID or its name; see [`Audio::set_device`].
    #[cfg(feature = "card")]
    pub fn device(mut self, device: impl Into<String>) -> Self {
        self.device = Some(device.into());
        self
    }

    /// How much sound the device is asked to hold: 20 ms by default, and from 2 ms to 1 s. Less is
    /// heard sooner, and drops out more easily. Underruns still grow it for a while, and
    /// [`Stats::latency`](crate::Stats::latency) tells what the device made of it.
    #[cfg(feature = "card")]
    pub fn buffer(mut self, buffer: Duration) -> Self {
        self.buffer = Some(buffer);
        self
    }

    /// Loads the catalog and starts to play, without installing the result.
    ///
    /// # Errors
    /// If the catalog is missing or wrong, or a file named in `TAGTONE_OUTPUT` or `TAGTONE_CAPTURE`
    /// cannot be written. A missing sound card or sound file is only a warning. So is all that is wrong with a
    /// catalog that a browser fetches, since this returns at once there.
    pub fn build(self) -> Result<Audio, Error> {
        self.start()
    }

    #[cfg(not(target_family = "wasm"))]
    fn start(mut self) -> Result<Audio, Error> {
        use crate::host::output::Destination;
        let (mut destination, device) = (Destination::from_environment()?, self.device.take());
        if let Destination::Card { buffer } = &mut destination {
            *buffer = self.buffer;
        }
        let recipe = self.recipe()?;
        super::live::start(self.assemble(recipe, Rate::STANDARD)?, destination, device)
    }

    #[cfg(all(feature = "card", target_family = "wasm"))]
    fn start(self) -> Result<Audio, Error> {
        let is_embedded = matches!(self.catalog.0, crate::catalog::Location::Embedded(_));
        if is_embedded {
            // For its errors. The worklet loads it again, with the packs, and gives the warnings.
            reload::load(&Recipe::new(self.catalog.clone(), Weights::default())?)?;
        }
        let lacks = [
            (self.hot_reload, "hot reload"),
            (self.capture.is_some(), "a capture"),
            (self.device.is_some(), "a choice of device"),
            #[cfg(feature = "sofa")]
            (self.hrtf.is_some(), "the player's own HRTF"),
        ];
        for (_, what) in lacks.iter().filter(|lack| lack.0) {
            crate::sys::log::warn(format_args!(
                "{what} does not work in a browser, and is left out"
            ));
        }
        let queue = Arc::new(Queue::new(limits::QUEUED_COMMANDS));
        self.send_choices(&queue);
        let plan = crate::host::web::Plan {
            catalog: self.catalog.0,
            packs: self.packs,
            weights: declared_weights().iter().collect(),
            seed: self
                .seed
                .unwrap_or_else(|| js_sys::Math::random().to_bits()),
            clip_budget: self.clip_budget,
            generators: self.twins.0.into_supplied("generator"),
            effects: self.twins.1.into_supplied("effect"),
        };
        Ok(web::start(plan, self.buffer, queue))
    }

    #[cfg(all(not(feature = "card"), target_family = "wasm"))]
    fn start(self) -> Result<Audio, Error> {
        crate::sys::log::warn(format_args!(
            "sound in a browser {}",
            crate::sys::feature::needs("card")
        ));
        Ok(Audio::silent())
    }

    /// Loads the catalog and starts a live engine whose sound the game takes itself, at `rate`
    /// frames a second: for SDL, Godot, Fyrox, macroquad, or any other owner of the sound card.
    /// `TAGTONE_OUTPUT` does not apply.
    ///
    /// # Errors
    /// If the catalog is missing or wrong, or the rate is not from 1,000 to 768,000; and in a browser.
    pub fn output(self, rate: u32) -> Result<(Audio, Output), Error> {
        if cfg!(target_family = "wasm") {
            let error =
                Diagnostic::invalid("`Builder::output` needs threads, which a browser lacks");
            return Err(error.help("use `Builder::build` there").into());
        }
        let (rate, recipe) = (checked_rate(rate)?, self.recipe()?);
        Output::start(self.assemble(recipe, rate)?)
    }

    /// Loads the catalog for rendering into your own buffers, at `rate` frames a second.
    ///
    /// # Errors
    /// If the catalog is missing or wrong, or the rate is not from 1,000 to 768,000.
    pub fn offline(self, rate: u32) -> Result<(Audio, Renderer), Error> {
        let (rate, recipe) = (checked_rate(rate)?, self.recipe()?);
        Ok(Renderer::new(self.assemble_offline(recipe, rate)?))
    }

    /// As [`offline`](Self::offline), but with no thread, and no waiting: before each block, loads get
    /// so many slices. For the tests of the polled host, and not promised.
    #[doc(hidden)]
    pub fn polled(mut self, rate: u32, slices: usize) -> Result<(Audio, Renderer), Error> {
        (self.workers, self.hot_reload, self.capture) = (Some(0), false, None);
        let (rate, recipe) = (checked_rate(rate)?, self.recipe()?);
        let assembly = self.assemble_offline(recipe, rate)?;
        Ok(Renderer::with_host(assembly, |assembly| {
            polled::host(assembly, polled::Slices::new(slices))
        }))
    }

    fn recipe(&self) -> Result<Recipe, Error> {
        let mut recipe = Recipe::new(self.catalog.clone(), declared_weights())?;
        recipe.packs.clone_from(&self.packs);
        Ok(recipe)
    }

    /// The same calls give the same sound, and a capture waits for its disk.
    pub(crate) fn assemble_offline(
        mut self,
        recipe: Recipe,
        rate: Rate,
    ) -> Result<Assembly, Error> {
        (self.seed, self.capture_waits) = (self.seed.or(Some(0)), true);
        self.assemble(recipe, rate)
    }

    pub(crate) fn assemble(self, recipe: Recipe, rate: Rate) -> Result<Assembly, Error> {
        // Workers mostly wait for the disk, so even few cores get four.
        let cores = || thread::available_parallelism().map_or(2, usize::from);
        let workers = self.workers.unwrap_or_else(|| cores().clamp(4, 8));
        let queue = Arc::new(Queue::new(limits::QUEUED_COMMANDS));
        let watcher = self
            .hot_reload
            .then(|| Watcher::start(&recipe, queue.clone()))
            .flatten();
        let mixer = || {
            Mixer::new(Setup {
                rate,
                speakers: self.layout.speakers().unwrap_or_default(),
            })
        };
        // The first mixer works out the resampler's filters, which takes some milliseconds.
        let (catalog, (mut mixer, link)) = thread::scope(|scope| {
            let early = (workers > 0).then(|| thread::Builder::new().spawn_scoped(scope, mixer));
            let catalog = reload::load(&recipe);
            (
                catalog,
                early
                    .and_then(|thread| thread.ok()?.join().ok())
                    .unwrap_or_else(mixer),
            )
        });
        let catalog = catalog?;
        catalog.report_problems(None);
        if self.is_suspended {
            mixer.set_suspended(true);
        }
        if self.layout == Layout::Mono {
            mixer.make_mono();
        }
        self.send_choices(&queue);
        let head = self.head();
        let capture = self
            .capture
            .map(|path| Capture::create(&path, &recipe.packs, self.capture_waits))
            .transpose()?;
        let engine = Engine::new(Config {
            catalogs: Catalogs::new(catalog, recipe, watcher),
            queue: queue.clone(),
            link,
            capture,
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
            clip_budget: self.clip_budget,
            generators: self.generators,
            effects: self.effects,
            head,
            // The other workers are for the sounds that are needed now.
            preloads_at_once: workers.saturating_sub(3).max(1),
        });
        Ok(Assembly {
            engine: Arc::new(Mutex::new(engine)),
            mixer,
            queue,
            layout: self.layout,
            workers,
        })
    }

    /// Those that the game can also make later.
    fn send_choices(&self, queue: &Queue) {
        if self.is_suspended {
            queue.send(Command::Suspend(true));
        }
        if self.layout != Layout::Stereo {
            queue.send(Command::Layout(self.layout));
        }
        if self.locale.is_some() {
            let change = LocaleChange {
                voices: self.locale.clone(),
                subtitles: None,
            };
            queue.send(Command::Locale(change, Progress::new()));
        }
    }

    fn head(&self) -> Option<Arc<Head>> {
        #[cfg(feature = "sofa")]
        if let Some(path) = &self.hrtf {
            let bytes = crate::assets::files::read_path(path, limits::SOFA_BYTES);
            let bytes = bytes.map_err(|error| format!("cannot be read: {error}"));
            match bytes.and_then(|bytes| Head::from_sofa(&bytes)) {
                Ok(head) => return Some(head),
                Err(cause) => crate::sys::log::warn(format_args!(
                    "the built-in HRTF plays, because `{}` {cause}",
                    path.display()
                )),
            }
        }
        Head::built_in()
    }
}

/// Those of the program's `tags!`.
fn declared_weights() -> Weights {
    #[cfg(target_family = "wasm")]
    return crate::sys::browser::exported_names()
        .filter_map(|name| tagtone_registry::record::exported_tag(&name))
        .collect();
    #[cfg(not(target_family = "wasm"))]
    tagtone_registry::registry().weights().clone()
}

pub(crate) fn checked_rate(rate: u32) -> Result<Rate, Diagnostic> {
    Rate::new(rate).ok_or_else(|| {
        Diagnostic::invalid(format!("cannot mix at {rate} frames a second")).help(format!(
            "the rate must be from {} to {}",
            Rate::RANGE.start(),
            Rate::RANGE.end()
        ))
    })
}
