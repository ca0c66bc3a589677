//! All that a [`Tick`] lends, for the tests of one part.

use std::sync::Arc;

use super::clips::Clips;
use super::jobs::{Done, Job, Loader};
use super::report::Reporter;
use super::rng::Rng;
use super::routing::Routing;
use super::tick::{Tick, Timing};
use super::world::World;
use crate::assets::files::Embedded;
use crate::catalog::{Catalog, Recipe};
use crate::mixer::tests::setup;
use crate::spatial::Speakers::Stereo;
use crate::units::Seconds;

/// A catalog of these rules, and of the level `cave`.
pub(super) fn catalog(rules: &'static str, cave: &'static str) -> Arc<Catalog> {
    let files = vec![
        ("catalog.toml", rules.as_bytes()),
        ("levels/cave.toml", cave.as_bytes()),
    ];
    let recipe = Recipe::new(
        Embedded::new("test", files.leak()).into(),
        Default::default(),
    );
    Arc::new(recipe.unwrap().load().unwrap())
}

/// Does its jobs when their results are asked for.
#[derive(Default)]
pub(super) struct Lazy(pub Vec<Job>);

impl Loader for Lazy {
    fn submit(&mut self, job: Job) {
        self.0.push(job);
    }

    fn catch_up(&mut self) -> bool {
        false
    }

    fn take_results(&mut self) -> Vec<Done> {
        self.0.drain(..).map(|job| job.start().finish()).collect()
    }
}

pub(super) struct Fixture {
    pub timing: Timing,
    pub catalog: Arc<Catalog>,
    pub world: World,
    pub routing: Routing,
    pub clips: Clips,
    pub report: Reporter,
    pub rng: Rng,
    pub loader: Lazy,
}

impl Fixture {
    pub fn new(rules: &'static str) -> Self {
        let catalog = catalog(rules, "");
        Self {
            timing: Timing {
                lead: Seconds(0.03),
                ..Timing::default()
            },
            routing: Routing::new(&catalog, &setup(48_000, Stereo), Vec::new(), None),
            catalog,
            world: World::default(),
            clips: Clips::new(usize::MAX, 1, Default::default()),
            report: Reporter::default(),
            rng: Rng::new(0),
            loader: Lazy::default(),
        }
    }

    pub fn tick(&mut self) -> Tick<'_> {
        Tick {
            timing: self.timing,
            setup: self.routing.setup(),
            layout: self.routing.layout(),
            catalog: &self.catalog,
            world: &self.world,
            buses: &self.routing.buses,
            clips: &mut self.clips.cache,
            report: &mut self.report,
            rng: &mut self.rng,
            loader: &mut self.loader,
        }
    }

    /// Loads the clips that were asked for, and returns the sounds that waited for them.
    pub fn load(&mut self) -> Vec<super::ids::SoundId> {
        let results = self.loader.take_results().into_iter();
        let waited = results.flat_map(|done| match done {
            Done::Loaded(id, loaded) => self.clips.cache.loaded(id, loaded),
            _ => Vec::new(),
        });
        waited.collect()
    }
}
