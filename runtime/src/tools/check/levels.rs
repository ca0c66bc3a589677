//! The findings about levels that need no list of sites.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::assets::files::File;
use crate::assets::model;
use crate::catalog::cascade::{Cascade, Query};
use crate::catalog::tables::{TagSet, spell};
use crate::catalog::{Catalog, Speaker};
use crate::diagnostic::{Diagnostic, Place, code};

/// Every level's speakers, with the rules that apply to each in no context.
pub(super) fn speakers(catalog: &Catalog) -> impl Iterator<Item = (&Speaker, Cascade<'_>)> {
    let speakers = catalog.levels.values().flat_map(|level| &level.speakers);
    speakers.map(|speaker| {
        let query = Query {
            site: Some(speaker.id),
            written: &speaker.tags,
            with: &[],
            surrounding: [&[], &[]],
        };
        (speaker, catalog.cascade(query))
    })
}

pub(super) fn unbound(catalog: &Catalog) -> Vec<Diagnostic> {
    let silent = speakers(catalog).filter(|(_, cascade)| cascade.source_rule().is_none());
    let findings = silent.filter_map(|(speaker, cascade)| {
        let tags = spell(&catalog.weights.heaviest_first(&cascade.own));
        let message = format!("{tags} has no sound, in the speaker `{}`", speaker.name);
        let place = catalog.speakers.get(&speaker.id)?.place.as_ref()?;
        let rule = toml_edit::Key::new(tags);
        Some(
            Diagnostic::warning(code::UNBOUND, message)
                .at(place)
                .help(format!("give `play` to `[on.{rule}]`, or to the speaker"))
                .help("`play = []` is silence on purpose"),
        )
    });
    findings.collect()
}

/// The names of the playlists and of the buses' and effects' `when`, and the zones' tags.
pub(super) fn context_tags(catalog: &Catalog) -> impl Iterator<Item = (&TagSet, &Place)> {
    let tables = &catalog.tables;
    let music = tables.music.iter().map(|(name, place, _)| (&name.0, place));
    let of_buses = tables.bus.iter().flat_map(|(_, _, bus)| bus.when.iter());
    let of_effects = (tables.effect.iter()).flat_map(|(_, _, effect)| effect.when.iter());
    let zones = tables
        .levels
        .0
        .iter()
        .flat_map(|(_, _, level)| level.zone.iter());
    let zones = zones.filter_map(|(_, _, zone)| Some((&zone.tags.get()?.0, zone.tags.place()?)));
    music
        .chain(of_buses.map(|(tags, place, _)| (tags, place)))
        .chain(of_effects.map(|(tags, place, _)| (tags, place)))
        .chain(zones)
}

pub(super) fn speaker_tags(catalog: &Catalog) -> impl Iterator<Item = (&TagSet, &Place)> {
    let levels = catalog.tables.levels.0.iter();
    let speakers = levels.flat_map(|(_, _, level)| level.speaker.iter());
    speakers.filter_map(|(_, _, keys)| Some((&keys.tags.get()?.0, keys.tags.place()?)))
}

pub(super) fn preload_tags(catalog: &Catalog) -> impl Iterator<Item = (&TagSet, &Place)> {
    let levels = catalog.tables.levels.0.iter();
    let lists = levels.filter_map(|(_, _, level)| level.preload.given());
    lists.flat_map(|list| {
        let sets = list.value.0.iter().enumerate();
        sets.map(|(index, tags)| (tags, list.written.item_place(index)))
    })
}

/// The levels' geometry files, each once.
pub(in crate::tools) fn meshes(catalog: &Catalog) -> Vec<Arc<File>> {
    let files = catalog.levels.values().flat_map(|level| &level.geometry);
    let files: BTreeMap<_, _> = files.map(|file| (&file.path, file.clone())).collect();
    files.into_values().collect()
}

/// The error of each geometry file that does not read, and the warnings of the others.
pub(in crate::tools) fn broken_meshes(catalog: &Catalog) -> Vec<Diagnostic> {
    read_meshes(catalog).0
}

/// As [`broken_meshes`], and then a warning for each file with materials that no table lists.
pub(super) fn read_meshes(catalog: &Catalog) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let (mut broken, mut unlisted) = (Vec::new(), Vec::new());
    for file in meshes(catalog) {
        match model::read(&file, &catalog.files) {
            Ok(model) => {
                let warning =
                    catalog.unlisted_materials(model.parts.iter().map(|part| &*part.material));
                unlisted.extend(warning.map(|warning| warning.in_file(file.shown(), None)));
                broken.extend(model.warnings);
            }
            Err(error) => broken.push(error),
        }
    }
    (broken, unlisted)
}
