//! Puts an engine together.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::{Audio, Renderer, live};
use crate::capture::Capture;
use crate::catalog::{CatalogSource, Recipe};
use crate::command::Queue;
use crate::diagnostic::{Diagnostic, Error};
use crate::engine::{Engine, Parts};
use crate::host::output::Destination;
use crate::limits;
use crate::mixer::{BLOCK, Mixer};
use crate::reload::{self, Watcher};
use crate::units::{Rate, Seconds};

/// The choices for an [`Audio`]. Each has a default that suits a game.
///
/// ```no_run
/// let audio = tagtone::Audio::builder().catalog("audio").seed(7).build()?;
/// tagtone::install(audio.clone());
/// # Ok::<(), tagtone::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    catalog: CatalogSource,
    packs: Vec<PathBuf>,
    seed: Option<u64>,
    workers: Option<usize>,
    clip_budget: usize,
    hot_reload: bool,
    pub(crate) capture: Option<PathBuf>,
    device: Option<String>,
    buffer: Option<Duration>,
}

/// An engine with its mixer, before anything runs them.
pub(crate) struct Assembly {
    pub engine: Engine,
    pub mixer: Box<Mixer>,
    pub queue: Arc<Queue>,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self {
            catalog: CatalogSource::starter(),
            packs: Vec::new(),
            seed: None,
            workers: None,
            clip_budget: 256 << 20,
            hot_reload: cfg!(debug_assertions),
            capture: std::env::var_os("TAGTONE_CAPTURE")
                .filter(|path| !path.is_empty())
                .map(PathBuf::from),
            device: None,
            buffer: None,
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
    /// builds.
    pub fn hot_reload(mut self, is_on: bool) -> Self {
        self.hot_reload = is_on;
        self
    }

    /// Records every command to this file, as `TAGTONE_CAPTURE` does, for `tagtone render`.
    pub fn capture(mut self, path: impl Into<PathBuf>) -> Self {
        self.capture = Some(path.into());
        self
    }

    /// The device to start with, by its ID or its name; see [`Audio::set_device`].
    #[cfg(feature = "device")]
    pub fn device(mut self, device: impl Into<String>) -> Self {
        self.device = Some(device.into());
        self
    }

    /// How much sound the device is asked to hold: 20 ms by default, and from 2 ms to 1 s. Less is
    /// heard sooner, and drops out more easily. Underruns still grow it for a while, and
    /// [`Stats::latency`](crate::Stats::latency) tells what the device made of it.
    #[cfg(feature = "device")]
    pub fn buffer(mut self, buffer: Duration) -> Self {
        self.buffer = Some(buffer);
        self
    }

    /// Loads the catalog and starts to play, without installing the result.
    ///
    /// # Errors
    /// If the catalog is missing or wrong, or a file named in `TAGTONE_OUTPUT` or `TAGTONE_CAPTURE`
    /// cannot be written. A missing sound card or sound file is only a warning.
    pub fn build(mut self) -> Result<Audio, Error> {
        let (mut destination, device) = (Destination::from_environment()?, self.device.take());
        if let Destination::Card { buffer } = &mut destination {
            *buffer = self.buffer;
        }
        let recipe = self.recipe()?;
        live::start(self.assemble(recipe, None)?, destination, device)
    }

    /// Loads the catalog for rendering into your own buffers, at `rate` frames a second.
    ///
    /// # Errors
    /// If the catalog is missing or wrong, or the rate is not from 1,000 to 768,000.
    pub fn offline(self, rate: u32) -> Result<(Audio, Renderer), Error> {
        let rate = offline_rate(rate)?;
        let recipe = self.recipe()?;
        Ok(Renderer::new(self.assemble(recipe, Some(rate))?))
    }

    fn recipe(&self) -> Result<Recipe, Error> {
        let mut recipe = Recipe::new(
            self.catalog.clone(),
            tagtone_registry::registry().weights().clone(),
        )?;
        recipe.packs.clone_from(&self.packs);
        Ok(recipe)
    }

    /// Without a rate, for playing live.
    pub(crate) fn assemble(self, recipe: Recipe, offline: Option<Rate>) -> Result<Assembly, Error> {
        let queue = Arc::new(Queue::new(limits::QUEUED_COMMANDS));
        let watcher = self
            .hot_reload
            .then(|| Watcher::start(&recipe, queue.clone()))
            .flatten();
        let rate = offline.unwrap_or(Rate::STANDARD);
        // The first mixer works out the resampler's filters, which takes some milliseconds.
        let (catalog, (mixer, link)) = thread::scope(|scope| {
            let early = thread::Builder::new().spawn_scoped(scope, || Mixer::new(rate));
            let catalog = reload::load(&recipe);
            let early = early.ok().and_then(|thread| thread.join().ok());
            (catalog, early.unwrap_or_else(|| Mixer::new(rate)))
        });
        let catalog = catalog?;
        catalog.report_problems(None);
        let capture = self
            .capture
            .map(|path| Capture::create(&path, &recipe.packs, offline.is_some()))
            .transpose()?;

        // Workers mostly wait for the disk, so even few cores get four.
        let cores = || thread::available_parallelism().map_or(2, usize::from);
        let engine = Engine::new(Parts {
            catalog,
            recipe,
            queue: queue.clone(),
            link,
            watcher,
            capture,
            is_live: offline.is_none(),
            lead: rate.time_of(3 * BLOCK as u64).max(Seconds(0.03)),
            seed: self
                .seed
                .or(offline.map(|_| 0))
                .unwrap_or_else(|| RandomState::new().hash_one(())),
            workers: self.workers.unwrap_or_else(|| cores().clamp(4, 8)),
            clip_budget: self.clip_budget,
        });
        Ok(Assembly {
            engine,
            mixer,
            queue,
        })
    }
}

pub(crate) fn offline_rate(rate: u32) -> Result<Rate, Diagnostic> {
    Rate::new(rate).ok_or_else(|| {
        Diagnostic::invalid(format!("cannot render at {rate} frames a second")).help(format!(
            "the rate must be from {} to {}",
            Rate::RANGE.start(),
            Rate::RANGE.end()
        ))
    })
}
