//! The mistakes that no single key shows.

use std::sync::Arc;

use super::buses::{self, MASTER};
use super::read::{Key, Part, Reading};
use super::tables::values::{Paths, Span};
use super::tables::{FileKeys, LevelKeys, RuleKeys, Tables, VoiceKeys};
use crate::diagnostic::{Diagnostic, Place, code, did_you_mean};
use crate::files::Index;
use crate::limits;
use crate::units::Seconds;

fn rules(tables: &Tables) -> impl Iterator<Item = &RuleKeys> {
    let speakers = tables
        .levels
        .0
        .iter()
        .flat_map(|(_, _, level)| level.speaker.iter());
    let sites = tables.site.iter().map(|(_, _, keys)| &keys.rule);
    tables
        .on
        .iter()
        .map(|(_, _, keys)| keys)
        .chain(sites)
        .chain(speakers.map(|(_, _, keys)| &keys.rule))
        .chain([&tables.defaults])
}

fn voices(tables: &Tables) -> impl Iterator<Item = &VoiceKeys> {
    rules(tables).flat_map(|rule| {
        let layers = rule.source.layer.iter();
        layers
            .map(|(_, _, layer)| &layer.voice)
            .chain([&rule.voice])
    })
}

/// Checks the source keys of one catalog or one pack, before any are merged.
pub(super) fn sources(tables: &Tables, reading: &mut Reading) {
    for source in rules(tables).map(|rule| &rule.source) {
        trims(&source.file, reading);
        for (index, (name, place, layer)) in source.layer.iter().enumerate() {
            trims(&layer.file, reading);
            if index == limits::LAYERS {
                let error = Diagnostic::invalid(format!("a rule has at most {index} layers"));
                reading.refuse(error.at(place).help("mix some of them into one file"));
            }
            if !layer.file.play.is_given() && !source.file.play.is_given() {
                let error = Diagnostic::invalid(format!("the layer `{name}` has no `play`"));
                reading.refuse(
                    error
                        .at(place)
                        .help("layers do not cascade: give each its `play`"),
                );
            }
        }
    }
}

/// Warns of keys that do nothing where they stand. For the tables with all packs merged in, because
/// a pack's `pick` may join the catalog's `play`.
pub(super) fn idle_keys(tables: &Tables) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut warn = |place: &Place, message: String, mend: &str| {
        warnings.push(
            Diagnostic::warning(code::UNUSED_RULE, message)
                .at(place)
                .help(mend),
        );
    };
    for source in rules(tables).map(|rule| &rule.source) {
        let stray = (!source.is_given()).then(|| source.given());
        for (key, written) in stray.iter().flatten() {
            let message = format!("`{key}` does nothing here, because it travels with `play`");
            warn(
                &written.place,
                message,
                "move it to the rule that has `play`",
            );
        }
        for (key, written) in source
            .layer
            .iter()
            .flat_map(|(_, _, layer)| layer.sound.given())
        {
            let message =
                format!("`{key}` does nothing in a layer, because layers count as one sound");
            warn(&written.place, message, "move it to the rule");
        }
    }
    let defaults = &tables.defaults.source;
    if let Some((_, written)) = defaults.given().first().filter(|_| defaults.is_given()) {
        let message = "`[defaults]` cannot give a sound, because it names no tag".into();
        warn(
            &written.place,
            message,
            "move it to a rule, such as `[on.GUI]`",
        );
    }
    warnings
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
pub(super) fn globs(tables: &Tables, files: &[&Index], most: usize, reading: &mut Reading) {
    let mut tries = 0;
    for (path, place) in paths(tables) {
        tries += files.iter().map(|files| files.tries(path)).sum::<usize>();
        if tries > most {
            let error = Diagnostic::invalid(format!("the globs have over {most} files to try"));
            let mend = "start each glob with its folder, as in `ui/click*.ogg`";
            return reading.refuse(error.at(place).help(mend));
        }
    }
}

/// Every sound's path or glob, as often as it is looked up.
fn paths(tables: &Tables) -> impl Iterator<Item = (&str, &Place)> {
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
    let tracks = tables.music.iter().map(|(_, _, keys)| &keys.play);
    let lists = sources.chain(tracks).filter_map(Key::<Paths>::given);
    lists.flat_map(|given| {
        let paths = given.value.0.iter().enumerate();
        paths.map(|(index, path)| (&**path, given.written.item_place(index)))
    })
}

/// Checks what the tables say of each other, once the packs so far are merged in.
pub(super) fn references(tables: &Tables, reading: &mut Reading) {
    tables
        .levels
        .0
        .iter()
        .for_each(|(_, _, level)| self::level(level, reading));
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
            Diagnostic::invalid(format!("a catalog has at most {} buses", limits::BUSES))
                .at(place)
                .help("let several rules share one"),
        );
    }

    let keys = voices(tables)
        .map(|voice| &voice.bus)
        .chain(tables.music.iter().map(|(_, _, keys)| &keys.bus))
        .chain(tables.bus.iter().map(|(_, _, keys)| &keys.parent));
    let by_key = keys
        .filter_map(Key::<Arc<str>>::given)
        .map(|given| (given.value.trim(), &given.written.place));
    let ducks = tables.bus.iter().flat_map(|(_, _, keys)| keys.duck.iter());
    for (name, place) in by_key.chain(ducks.map(|(name, place, _)| (&**name, place))) {
        if !reading.has_had_enough() && !declared().any(|known| known == name) {
            let error = Diagnostic::invalid(format!("the bus `{name}` is not declared")).at(place);
            reading.refuse(
                error
                    .maybe_help(did_you_mean(name, declared()))
                    .help(format!("to declare it, add `[bus.{name}]`")),
            );
        }
    }

    for (_, place, _) in
        voices(tables).filter_map(|voice| voice.by.param.iter().nth(limits::PARAMS))
    {
        let message = format!("a rule has curves for at most {} params", limits::PARAMS);
        reading.refuse(
            Diagnostic::invalid(message)
                .at(place)
                .help("a sound has no more"),
        );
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

fn level(level: &LevelKeys, reading: &mut Reading) {
    let mut refuse = |place: &Place, message: String, mend: &str| {
        reading.refuse(Diagnostic::invalid(message).at(place).help(mend))
    };
    let most = limits::LEVEL_ITEMS;
    let preload = level
        .preload
        .given()
        .filter(|sets| sets.value.0.len() > most);
    for (what, one_too_many) in [
        (
            "speakers",
            level.speaker.iter().nth(most).map(|(_, place, _)| place),
        ),
        (
            "zones",
            level.zone.iter().nth(most).map(|(_, place, _)| place),
        ),
        (
            "sets in `preload`",
            preload.map(|sets| sets.written.item_place(most)),
        ),
    ] {
        if let Some(place) = one_too_many {
            refuse(
                place,
                format!("a level has at most {most} {what}"),
                "split it into several",
            );
        }
    }
    for (name, place, keys) in level.speaker.iter() {
        if !keys.rule.source.is_given() && keys.tags.get().is_none_or(|tags| tags.0.is_empty()) {
            refuse(
                place,
                format!("the speaker `{name}` has nothing to play"),
                "give it `play`, or `tags` that a rule binds",
            );
        }
        match keys
            .every
            .given()
            .and_then(|given| Some((given.value?, &given.written.place)))
        {
            Some((_, place)) if keys.rule.voice.r#loop.or(false) => {
                refuse(
                    place,
                    format!("the speaker `{name}` has both `every` and `loop = true`"),
                    "it either repeats or loops: keep one",
                );
            }
            Some((every, place)) if every.1 == Seconds::ZERO => {
                refuse(
                    place,
                    "`every` must be more than 0".into(),
                    "to play without a pause, write `loop = true`",
                );
            }
            _ => {}
        }
    }
    for (name, place, keys) in level.zone.iter() {
        if !keys.r#box.is_given() {
            refuse(
                place,
                format!("the zone `{name}` has no `box`"),
                "give two opposite corners: `box = [[0, 0, 0], [30, 10, 40]]`",
            );
        }
        if let Some(place) = keys
            .wet_db
            .place()
            .or(keys.damping.place())
            .filter(|_| !keys.decay.is_given())
        {
            refuse(
                place,
                format!("the zone `{name}` has no `decay`, and so no reverb to set"),
                "add `decay = 2.0`, in seconds",
            );
        }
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
