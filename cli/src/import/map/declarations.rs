//! Declares the tags and buses of a level's speakers, which the level's own file cannot.

use std::collections::BTreeSet;
use std::path::Path;

use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::speaker::Speaker;
use crate::import::catalog::{self, Catalog};
use crate::import::limits::BUSES;
use crate::import::plan::Plan;
use crate::import::spelling::counted;

/// A shader's name is as narrow as a tag gets.
const WEIGHT: i64 = 20;

/// Adds what the catalog lacks to `level-NAME.toml`. That file only ever grows: a level that was
/// imported later may rely on a bus in it, and a designer may have set the bus's volume.
pub fn declare(
    level: &str,
    speakers: &[Speaker],
    folder: &Path,
    plan: &mut Plan,
) -> Result<(), String> {
    let catalog = Catalog::read(folder, None)?;
    let tags: BTreeSet<_> = speakers
        .iter()
        .filter_map(|speaker| speaker.tag)
        .filter(|tag| !catalog.tags.contains(tag))
        .collect();
    let buses: BTreeSet<_> = speakers
        .iter()
        .filter_map(|speaker| speaker.bus.as_ref())
        .filter(|bus| !catalog.buses.contains(*bus))
        .collect();
    if tags.is_empty() && buses.is_empty() {
        return Ok(());
    }
    if catalog.buses.len() + buses.len() > BUSES {
        return Err(format!(
            "error: with the map's {} sound groups, the catalog would have more than {BUSES} buses",
            buses.len()
        ));
    }
    let path = folder.join(format!("level-{level}.toml"));
    let (heading, mut document) = match path.is_file() {
        true => ("", catalog::document(&path)?),
        false => (
            "# Tags and buses of imported speakers. Importing again adds to this file.\n\n",
            DocumentMut::new(),
        ),
    };
    for &tag in &tags {
        table(&mut document, "tags", &path)?
            .insert(tag.name(), toml_edit::value(catalog.weight(tag, WEIGHT)));
    }
    for bus in &buses {
        table(&mut document, "bus", &path)?.insert(bus, toml_edit::table());
    }
    let summary = format!(
        "{} and {}",
        counted(tags.len(), "new tag", "new tags"),
        counted(buses.len(), "new bus", "new buses")
    );
    plan.add(path, format!("{heading}{document}"), summary);
    Ok(())
}

fn table<'a>(
    document: &'a mut DocumentMut,
    name: &str,
    path: &Path,
) -> Result<&'a mut dyn TableLike, String> {
    let mut empty = Table::new();
    empty.set_implicit(true);
    let table = document
        .entry(name)
        .or_insert(Item::Table(empty))
        .as_table_like_mut();
    table.ok_or_else(|| format!("error: `{name}` in `{}` must be a table", path.display()))
}
