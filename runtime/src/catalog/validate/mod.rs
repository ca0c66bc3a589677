//! The mistakes that no single key shows.

mod effects;
mod level;
mod music;
mod paths;
mod sources;

use std::borrow::Cow;
use std::sync::Arc;

pub(super) use effects::{added_effects, has_rule_sends};
#[cfg(feature = "tools")]
pub(crate) use paths::paths;
pub(super) use paths::{confinement, globs};
pub(super) use sources::{idle_keys, sources};

use super::buses::{self, MASTER};
use super::read::{Key, Reading};
use super::tables::{RuleKeys, SourceKeys, Tables, VoiceKeys};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::limits;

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
    let stems = tables
        .music
        .iter()
        .flat_map(|(_, _, keys)| keys.tracks.layer.iter());
    rules(tables)
        .flat_map(|rule| {
            let layers = rule.source.layer.iter();
            layers
                .map(|(_, _, layer)| &layer.voice)
                .chain([&rule.voice])
        })
        .chain(stems.map(|(_, _, layer)| &layer.voice))
}

/// Those of the rules and of the playlists.
fn all_sources(tables: &Tables) -> impl Iterator<Item = Cow<'_, SourceKeys>> {
    let playlists = tables
        .music
        .iter()
        .map(|(_, _, keys)| Cow::Owned(keys.source()));
    rules(tables)
        .map(|rule| Cow::Borrowed(&rule.source))
        .chain(playlists)
}

/// The params that are declared, or that any curve is over. Some come several times.
pub(super) fn param_names(tables: &Tables) -> impl Iterator<Item = &str> {
    let of_voices = voices(tables).flat_map(|voice| voice.by.param.iter().map(|curves| curves.0));
    let buses = tables.bus.iter().map(|(_, _, keys)| &keys.by.param);
    let of_buses = buses.flat_map(|by| by.iter().map(|curves| curves.0));
    let effects = (tables.effect.iter()).flat_map(|(_, _, keys)| keys.by.param.iter());
    let declared = tables.param.iter().map(|param| param.0);
    let playlists = tables
        .music
        .iter()
        .flat_map(|(_, _, keys)| keys.by.param.iter());
    declared
        .chain(playlists.map(|curves| curves.0))
        .chain(of_buses)
        .chain(effects.map(|curves| curves.0))
        .chain(of_voices)
        .map(String::as_str)
}

/// Checks what the tables say of each other, once the packs so far are merged in.
pub(super) fn references(tables: &Tables, reading: &mut Reading) {
    tables
        .levels
        .0
        .iter()
        .for_each(|(_, _, level)| level::check(level, reading));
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
    for (name, place) in by_key
        .chain(ducks.map(|(name, place, _)| (&**name, place)))
        .chain(effects::named_buses(tables))
    {
        if !reading.has_had_enough() && !declared().any(|known| known == name) {
            let error = Diagnostic::invalid(format!("the bus `{name}` is not declared")).at(place);
            reading.refuse(
                error
                    .maybe_help(did_you_mean(name, declared()))
                    .maybe_help(
                        tables.effect.get(name).map(
                            |_| "that is an effect: name a bus that lists it in its `effects`",
                        ),
                    )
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
    music::check(tables, reading);
    effects::check(tables, reading);
}

/// The cycle through `start`, if that is its alphabetically first bus with a `parent`: so each
/// cycle is told once.
fn cycle_from<'a>(start: &'a str, tables: &'a Tables) -> Option<Vec<&'a str>> {
    let mut path = vec![start];
    while path.len() <= limits::BUSES {
        let name = *path.last()?;
        let keys = tables.bus.get(name)?;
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
