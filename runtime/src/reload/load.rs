//! Reads a catalog, on whichever thread asks.

use crate::catalog::{Catalog, Recipe};
use crate::diagnostic::{Diagnostic, Error};
use crate::sys::contain::contain;

/// A file at which a parser panics ends neither the game nor the watch: the next save may mend it.
pub(crate) fn load(recipe: &Recipe) -> Result<Catalog, Error> {
    contain(|| recipe.load()).unwrap_or_else(|panic| {
        let cause = format!("reading the catalog and its packs panicked: {panic}");
        Err(Diagnostic::invalid(cause).into())
    })
}
