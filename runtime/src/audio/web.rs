//! Starts a live engine in a browser.

use std::sync::Arc;
use std::time::Duration;

use super::{Audio, Shared};
use crate::command::Queue;
use crate::effect::{Effect, Setup};
use crate::engine::{EffectFactory, Factory};
use crate::host::web::page::{self, Readings};
use crate::host::web::{Plan, Twin, Wraps};
use crate::mixer::Generator;
use crate::sys::log;

const BUFFER: Duration = Duration::from_millis(20);

pub(super) fn start(plan: Plan, buffer: Option<Duration>, queue: Arc<Queue>) -> Audio {
    let buffer = (buffer.unwrap_or(BUFFER)).clamp(Duration::from_millis(2), Duration::from_secs(1));
    let readings = Readings::default();
    let (engine, life) = page::start(plan, buffer, queue.clone(), readings.clone());
    let shared = Shared {
        queue,
        backlog: Default::default(),
        status: readings.status,
        gauges: readings.gauges,
        engine,
        life,
        output: readings.control,
        handles: Default::default(),
        is_live: true,
        thread: Default::default(),
    };
    Audio(Arc::new(shared))
}

/// The game's factories of one kind, for the worklet.
#[derive(Debug)]
pub(super) struct Twins<T>(Vec<(Arc<str>, Option<Twin<T>>)>);

impl<T> Twins<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn add<F>(&mut self, name: &str, make: &F)
    where
        T: Wraps<F>,
    {
        self.0.retain(|earlier| &*earlier.0 != name);
        self.0.push((name.into(), Twin::of(name, make)));
    }

    /// Warns of those that cannot go there.
    pub fn into_supplied(self, kind: &str) -> Vec<Twin<T>> {
        for (name, _) in self.0.iter().filter(|twin| twin.1.is_none()) {
            log::warn(format_args!(
                "the game's {kind} `{name}` counts as not supplied: in a browser, its factory must be a function, or a closure that captures nothing"
            ));
        }
        self.0.into_iter().filter_map(|twin| twin.1).collect()
    }
}

impl<T> Clone for Twins<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G: Generator, F: FnMut(&Setup) -> G + Send + 'static> Wraps<F> for Factory {
    fn wrap(name: &str, make: F) -> Self {
        Self::new(name, make)
    }
}

impl<E: Effect, F: FnMut(&Setup) -> E + Send + 'static> Wraps<F> for EffectFactory {
    fn wrap(name: &str, make: F) -> Self {
        Self::new(name, make)
    }
}
