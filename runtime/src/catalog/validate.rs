//! The mistakes that no single key shows.

use std::sync::Arc;

use super::buses::{self, MASTER};
use super::read::{Key, Part, Reading};
use super::tables::values::{Paths, Span};
use super::tables::{FileKeys, RuleKeys, Tables};
use crate::diagnostic::{Diagnostic, Place, code, did_you_mean};
use crate::files::Index;
use crate::limits;
use crate::units::Seconds;

fn rules(tables: &Tables) -> impl Iterator<Item = &RuleKeys> {
    let sites = tables.site.iter().map(|(_, _, keys)| &keys.rule);
    tables
        .on
        .iter()
        .map(|(_, _, keys)| keys)
        .chain(sites)
        .chain([&tables.defaults])
}

/// Checks the source keys of one catalog or one pack: they are never merged key by key.
pub(super) fn sources(tables: &Tables, reading: &mut Reading) {
    let idle = |place: &Place, message: String, mend: &str| {
        Diagnostic::warning(code::UNUSED_RULE, message)
            .at(place)
            .help(mend)
    };
    for rule in rules(tables) {
        let (source, file) = (&rule.source, &rule.source.file);
        trims(file, reading);
        for (key, place) in [
            ("pick", file.pick.place()),
            ("play_on_stop", file.play_on_stop.place()),
            ("stream", file.stream.place()),
        ] {
            if let Some(place) = place.filter(|_| !source.is_given()) {
                let message = format!("`{key}` does nothing here, because it travels with `play`");
                reading
                    .warnings
                    .push(idle(place, message, "move it to the rule that has `play`"));
            }
        }
        for (index, (name, place, layer)) in source.layer.iter().enumerate() {
            trims(&layer.file, reading);
            if index == limits::LAYERS {
                reading.refuse(
                    Diagnostic::invalid(format!("a rule has at most {index} layers")).at(place),
                );
            }
            if !layer.file.play.is_given() && !file.play.is_given() {
                let error = Diagnostic::invalid(format!("the layer `{name}` has no `play`"));
                reading.refuse(
                    error
                        .at(place)
                        .help("layers do not cascade: give each its `play`"),
                );
            }
            for (key, written) in layer.sound.given() {
                let message =
                    format!("`{key}` does nothing in a layer, because layers count as one sound");
                reading
                    .warnings
                    .push(idle(&written.place, message, "move it to the rule"));
            }
        }
    }
    let defaults = &tables.defaults.source;
    if let Some((_, written)) = defaults.given().first().filter(|_| defaults.is_given()) {
        let message = "`[defaults]` cannot give a sound, because it names no tag".into();
        reading.warnings.push(idle(
            &written.place,
            message,
            "move it to a rule, such as `[on.GUI]`",
        ));
    }
}

fn trims(file: &FileKeys, reading: &mut Reading) {
    let mut refuse = |place: &Place, message: &str, mend: &str| {
        reading.refuse(Diagnostic::invalid(message).at(place).help(mend));
    };
    for (key, place) in [
        ("offset", file.offset.place()),
        ("length", file.length.place()),
        ("loop_region", file.loop_region.place()),
    ] {
        if let Some(place) = place.filter(|_| !file.play.is_given()) {
            refuse(
                place,
                &format!("`{key}` needs `play` beside it"),
                "it is a part of one file, so it does not cascade",
            );
        }
    }
    if let Some(length) = file
        .length
        .given()
        .filter(|length| length.value == Seconds::ZERO)
    {
        refuse(
            &length.written.place,
            "`length` must be more than 0",
            "for silence write `play = []`",
        );
    }
    if let Some(region) = file.loop_region.given() {
        let (Span(from, to), offset) = (region.value, file.offset.or(Seconds::ZERO));
        let is_past_end = file
            .length
            .get()
            .is_some_and(|&length| from >= offset + length);
        if from == to || to <= offset || is_past_end {
            let message = "`loop_region` holds nothing of the part that plays";
            refuse(
                &region.written.place,
                message,
                "give `[from, to]` in seconds from the file's start",
            );
        }
    }
}

/// Refuses the paths of a pack that lead out of it.
pub(super) fn confinement(tables: &Tables, reading: &mut Reading) {
    let files = rules(tables).flat_map(|rule| {
        let layers = rule.source.layer.iter().map(|(_, _, layer)| &layer.file);
        layers.chain([&rule.source.file])
    });
    let tracks = tables.music.iter().map(|(_, _, keys)| &keys.play);
    let paths = files
        .flat_map(|file| [&file.play, &file.play_on_stop])
        .chain(tracks);
    for given in paths.filter_map(Key::<Paths>::given) {
        for (index, path) in given
            .value
            .0
            .iter()
            .enumerate()
            .filter(|(_, path)| Index::leads_out(path))
        {
            let error = Diagnostic::invalid(format!("the path `{path}` leads out of the pack"));
            reading.refuse(error.at(given.written.item_place(index)));
        }
    }
}

/// Checks what the tables say of each other, once the packs so far are merged in.
pub(super) fn references(tables: &Tables, reading: &mut Reading) {
    let declared = || {
        tables
            .bus
            .iter()
            .map(|(name, _, _)| &**name)
            .chain([MASTER])
    };
    let named = tables.bus.iter().filter(|(name, _, _)| *name != MASTER);
    if let Some((_, place, _)) = named.into_iter().nth(limits::BUSES - 1) {
        return reading.refuse(
            Diagnostic::invalid(format!("a catalog has at most {} buses", limits::BUSES)).at(place),
        );
    }

    let voices = rules(tables).flat_map(|rule| {
        rule.source
            .layer
            .iter()
            .map(|(_, _, layer)| &layer.voice)
            .chain([&rule.voice])
    });
    let keys = voices
        .map(|voice| &voice.bus)
        .chain(tables.music.iter().map(|(_, _, keys)| &keys.bus))
        .chain(tables.bus.iter().map(|(_, _, keys)| &keys.parent));
    let by_key = keys
        .filter_map(Key::<Arc<str>>::given)
        .map(|given| (given.value.trim(), &given.written.place));
    let ducks = tables.bus.iter().flat_map(|(_, _, keys)| keys.duck.iter());
    for (name, place) in by_key.chain(ducks.map(|(name, place, _)| (&**name, place))) {
        if !declared().any(|known| known == name) {
            let error = Diagnostic::invalid(format!("the bus `{name}` is not declared")).at(place);
            reading.refuse(
                error
                    .maybe_help(did_you_mean(name, declared()))
                    .help(format!("to declare it, add `[bus.{name}]`")),
            );
        }
    }

    for (name, _, keys) in tables.bus.iter() {
        if let Some((cycle, place)) = cycle_from(name, tables).zip(keys.parent.place()) {
            let error =
                Diagnostic::invalid(format!("the buses form a cycle: {}", cycle.join(" -> ")));
            reading.refuse(
                error
                    .at(place)
                    .help("every bus must lead to \"master\", which has no parent"),
            );
        }
    }
    for (name, place, _) in tables
        .music
        .iter()
        .filter(|(_, _, keys)| !keys.play.is_given())
    {
        let error = Diagnostic::invalid(format!("the playlist `{name}` has no `play`"));
        reading.refuse(error.at(place).help("for silence write `play = []`"));
    }
}

/// The cycle through `start`, if that is its alphabetically first bus with a `parent`: so each
/// cycle is told once.
fn cycle_from<'a>(start: &'a str, tables: &'a Tables) -> Option<Vec<&'a str>> {
    let mut path = vec![start];
    while path.len() <= limits::BUSES {
        let name = *path.last()?;
        let keys = tables.bus.get(&name.to_owned())?;
        if keys.parent.is_given() && name < start || name == MASTER && !keys.parent.is_given() {
            return None;
        }
        path.push(buses::parent_of(keys));
        if path.last() == Some(&start) {
            return Some(path);
        }
    }
    None
}
