//! Loads the catalog, and with the feature `reload` does so anew at each save.

#[cfg(feature = "reload")]
mod links;
mod load;
#[cfg_attr(not(feature = "reload"), path = "no_watcher.rs")]
mod watcher;

pub(crate) use load::load;
pub(crate) use watcher::Watcher;
