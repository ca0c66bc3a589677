//! Paths that lead out of a pack, and globs that would take too long.

use foldhash::HashMap;

use super::rules;
use crate::assets::files::Index;
use crate::catalog::read::{Key, Reading};
use crate::catalog::tables::Tables;
use crate::catalog::tables::values::Paths;
use crate::diagnostic::{Diagnostic, Place};

/// Refuses the paths of a pack that lead out of it.
pub(in crate::catalog) fn confinement(tables: &Tables, reading: &mut Reading) {
    for given in tables
        .levels
        .0
        .iter()
        .filter_map(|(_, _, level)| level.geometry.given())
    {
        if let Some(path) = given
            .value
            .as_ref()
            .map(|path| path.in_levels())
            .filter(|path| Index::leads_out(path))
        {
            let error = Diagnostic::invalid(format!("the path `{path}` leads out of the pack"));
            reading.refuse(
                error
                    .at(&given.written.place)
                    .help("put the file beside the level's"),
            );
        }
    }
    if let Some((path, place)) = paths(tables).find(|(path, _)| Index::leads_out(path)) {
        let error = Diagnostic::invalid(format!("the path `{path}` leads out of the pack"));
        let mend = "put the file in the pack, and give its path from there";
        reading.refuse(error.at(place).help(mend));
    }
}

/// Refuses globs that together have more than `most` of these files to try.
pub(in crate::catalog) fn globs(
    tables: &Tables,
    files: &[&Index],
    most: usize,
    reading: &mut Reading,
) {
    let (mut tries, mut spoken) = (0, HashMap::<_, usize>::default());
    for (path, place) in paths(tables) {
        // A path with `{line}` is matched once, and only `check` goes over its files again for each rule.
        let again = spoken.get(path).map(|first| first / 100 + 1);
        let own = again.unwrap_or_else(|| files.iter().map(|files| files.tries(path)).sum());
        if again.is_none() && path.contains("{line}") {
            spoken.insert(path, own);
        }
        tries += own;
        if tries > most {
            let error = Diagnostic::invalid(format!("the globs have over {most} files to try"));
            let mend = "start each glob with its folder, as in `ui/click*.ogg`";
            return reading.refuse(error.at(place).help(mend));
        }
    }
}

/// Every path or glob of a sound or a table, as often as it is looked up.
pub(crate) fn paths(tables: &Tables) -> impl Iterator<Item = (&str, &Place)> {
    let sources = rules(tables).flat_map(|rule| {
        let (file, layers) = (&rule.source.file, rule.source.layer.iter());
        let layers = layers.flat_map(move |(_, _, layer)| {
            let has_own = layer.file.play.is_given();
            [
                if has_own {
                    &layer.file.play
                } else {
                    &file.play
                },
                &layer.file.play_on_stop,
            ]
        });
        [&file.play, &file.play_on_stop].into_iter().chain(layers)
    });
    let tracks = tables.music.iter().flat_map(|(_, _, keys)| {
        let layers = keys.tracks.layer.iter().map(|(_, _, layer)| &layer.file);
        let stems = layers.flat_map(|file| {
            let play = Some(&file.play).filter(|play| play.is_given());
            [
                play.unwrap_or(&keys.tracks.section.play),
                &file.play_on_stop,
            ]
        });
        keys.sections().map(|section| &section.play).chain(stems)
    });
    let lists = sources
        .chain(tracks)
        .chain([&tables.world.lines])
        .filter_map(Key::<Paths>::given);
    let zones = tables
        .levels
        .0
        .iter()
        .flat_map(|(_, _, level)| level.zone.iter());
    let responses = (tables.effect.iter().map(|(_, _, keys)| &keys.response))
        .chain(zones.map(|(_, _, keys)| &keys.response));
    let responses = responses
        .filter_map(Key::given)
        .map(|given| (&*given.value.0, &given.written.place));
    lists
        .flat_map(|given| {
            let paths = given.value.0.iter().enumerate();
            paths.map(|(index, path)| (&**path, given.written.item_place(index)))
        })
        .chain(responses)
}
