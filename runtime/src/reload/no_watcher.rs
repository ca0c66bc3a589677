//! Stands in for the watcher in a build without the feature `reload`.

use std::sync::Arc;

use crate::catalog::Recipe;
use crate::command::Queue;
use crate::sys::{feature, log};

/// There never is one.
pub(crate) enum Watcher {}

impl Watcher {
    pub fn start(_: &Recipe, _: Arc<Queue>) -> Option<Self> {
        log::warn(format_args!("hot reload {}", feature::needs("reload")));
        None
    }

    pub fn catch_up(&self) {}

    pub fn close(&self) {}

    pub fn follow(&self, _: &Recipe) {}
}
