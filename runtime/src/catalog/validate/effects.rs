//! Effects and sends that could not work.

use std::collections::BTreeMap;

use super::{buses, voices};
use crate::catalog::effects::game_keys;
use crate::catalog::read::{Named, Part, Reading};
use crate::catalog::tables::effect::EffectKeys;
use crate::catalog::tables::{Tables, VoiceKeys};
use crate::diagnostic::{Diagnostic, Place, code, did_you_mean};
use crate::effect::MIX;
use crate::limits;

pub(super) fn check(tables: &Tables, reading: &mut Reading) {
    for (name, place, keys) in tables.effect.iter() {
        check_keys(name, place, keys)
            .into_iter()
            .for_each(|error| reading.refuse(error));
    }
    let (mut count, mut convolutions) = (0, 0);
    for (index, name, place) in listed(tables) {
        let mut refuse = |message: String, mend: String| {
            reading.refuse(Diagnostic::invalid(message).at(place).help(mend))
        };
        let Some(keys) = tables.effect.get(name) else {
            let meant = (count < limits::EFFECTS)
                .then(|| did_you_mean(name, tables.effect.iter().map(|effect| &**effect.0)));
            refuse(
                format!("the effect `{name}` is not declared"),
                meant.flatten().unwrap_or(match name.contains(',') {
                    true => "give each name its own quotes: `[\"a\", \"b\"]`".into(),
                    false => format!("to declare it, add `[effect.{name}]`"),
                }),
            );
            count += 1;
            continue;
        };
        (count, convolutions) = (
            count + 1,
            convolutions + usize::from(keys.response.is_given()),
        );
        for (count, most, what) in [
            (index + 1, limits::CHAIN, "a bus has"),
            (count, limits::EFFECTS, "all buses together have"),
            (
                convolutions,
                limits::CONVOLUTIONS,
                "the convolutions of all buses together are",
            ),
        ] {
            if count > most {
                return refuse(
                    format!("{what} at most {most} effects"),
                    "let several buses send to one that has them".into(),
                );
            }
        }
    }
    let of_buses = tables.bus.iter().map(|(_, _, keys)| &keys.send);
    for (_, place, _) in of_buses
        .chain(voices(tables).map(|voice| &voice.send))
        .filter_map(|sends| sends.iter().nth(limits::SENDS))
    {
        let message = format!("a bus or a sound sends to at most {} buses", limits::SENDS);
        reading.refuse(
            Diagnostic::invalid(message)
                .at(place)
                .help("send to one bus, which sends on"),
        );
    }
    if reading.errors.is_empty() {
        cycle(tables)
            .into_iter()
            .for_each(|error| reading.refuse(error));
    }
}

/// Each name in a bus's `effects`, with its place in that list.
fn listed(tables: &Tables) -> impl Iterator<Item = (usize, &str, &Place)> {
    let lists = tables
        .bus
        .iter()
        .filter_map(|(_, _, keys)| keys.effects.given());
    lists.flat_map(|list| {
        (list.value.0.iter().enumerate())
            .map(|(index, name)| (index, &**name, list.written.item_place(index)))
    })
}

/// Refuses a pack that has put too many on the buses.
pub(in crate::catalog) fn added_effects(merged: &Tables, below: &Tables, reading: &mut Reading) {
    let convolves = |tables: &Tables, name: &str| {
        tables
            .effect
            .get(name)
            .is_some_and(|keys| keys.response.is_given())
    };
    for (most, what, is_costly) in [
        (limits::PACK_EFFECTS, "effects", false),
        (limits::PACK_CONVOLUTIONS, "convolutions", true),
    ] {
        let counts = |tables, name: &str| !is_costly || convolves(tables, name);
        let known = listed(below)
            .filter(|listed| counts(below, listed.1))
            .count();
        if let Some((.., place)) = listed(merged)
            .filter(|listed| counts(merged, listed.1))
            .nth(known + most)
        {
            let error =
                Diagnostic::invalid(format!("a pack adds at most {most} {what} to the buses"));
            return reading.refuse(
                error
                    .at(place)
                    .help("let several buses send to one that has them"),
            );
        }
    }
}

fn check_keys(name: &str, place: &Place, keys: &EffectKeys) -> Vec<Diagnostic> {
    let error = |message: String, place: &Place| Diagnostic::invalid(message).at(place);
    let Some(r#type) = keys.r#type.get() else {
        return vec![
            error(format!("the effect `{name}` has no `type`"), place)
                .help("add one, such as `type = \"lowpass\"`"),
        ];
    };
    let (kind, own) = (r#type.kind(), game_keys(keys));
    let numbers = kind
        .iter()
        .flat_map(|kind| kind.numbers)
        .map(|number| number.name);
    let others = kind.map_or(&["set"][..], |kind| kind.others);
    let taken = Vec::from_iter(numbers.chain(others.iter().copied()).chain([MIX.name]));
    let curves = || {
        keys.by
            .param
            .iter()
            .flat_map(|(_, _, curves)| curves.given())
    };
    let whens = || {
        keys.when
            .iter()
            .flat_map(|(_, _, when)| when.values.given())
    };
    let plain = keys
        .given()
        .into_iter()
        .filter(|(key, _)| !["type", "when", "by"].contains(&first_word(key)));
    let plain = Vec::from_iter(plain.chain(curves()));

    let mut errors = Vec::new();
    for (key, written) in plain.iter().cloned().chain(whens()) {
        if !taken.contains(&first_word(&key)) {
            let what = kind.map_or("an effect of the game's".into(), |kind| {
                format!("a `{}`", kind.name)
            });
            let mend = format!("it takes `{}`", taken.join("`, `"));
            errors.push(
                error(
                    format!("{what} has no `{}`", first_word(&key)),
                    &written.place,
                )
                .help(mend),
            );
        } else if key
            .strip_prefix("set.")
            .is_some_and(|key| own.binary_search(&key).is_err())
            && written.data.as_bool().is_none()
        {
            errors.push(
                error(
                    format!("`{key}` has no value outside `when`"),
                    &written.place,
                )
                .help("give it one in the effect's own table"),
            );
        }
    }
    let needs = kind.map_or(&[][..], |kind| kind.needs);
    if !needs.is_empty()
        && !plain
            .iter()
            .any(|(key, written)| needs.contains(&&**key) && written.data.as_bool().is_none())
    {
        errors.push(
            error(
                format!("the effect `{name}` has no `{}`", needs.join("` or `")),
                place,
            )
            .help("its `type` needs that"),
        );
    }
    if own.len() > limits::EFFECT_KEYS || keys.when.iter().len() > limits::EFFECT_KEYS {
        let message = format!(
            "an effect has at most {} numbers under `set`, and as many tables under `when`",
            limits::EFFECT_KEYS
        );
        errors.push(error(message, place).help("split it into several"));
    }
    errors
}

fn first_word(key: &str) -> &str {
    key.split('.').next().unwrap_or_default()
}

/// The buses that sends and sidechains name.
pub(super) fn named_buses(tables: &Tables) -> impl Iterator<Item = (&str, &Place)> {
    let sidechains = tables
        .effect
        .iter()
        .filter_map(|(_, _, keys)| keys.sidechain.given());
    let sidechains =
        sidechains.filter_map(|given| Some((given.value.as_ref()?.trim(), &given.written.place)));
    let of_buses = tables.bus.iter().flat_map(|(_, _, keys)| names(&keys.send));
    let playlists = tables
        .music
        .iter()
        .flat_map(|(_, _, keys)| keys.by.curves())
        .flat_map(|curves| names(&curves.send));
    sidechains
        .chain(of_buses)
        .chain(voices(tables).flat_map(sends))
        .chain(playlists)
}

fn names<P>(table: &Named<String, P>) -> impl Iterator<Item = (&str, &Place)> {
    table.iter().map(|(name, place, _)| (&**name, place))
}

fn sends(voice: &VoiceKeys) -> impl Iterator<Item = (&str, &Place)> {
    names(&voice.send).chain(voice.by.curves().flat_map(|curves| names(&curves.send)))
}

pub(in crate::catalog) fn has_rule_sends(tables: &Tables) -> bool {
    let mut playlists = tables
        .music
        .iter()
        .flat_map(|(_, _, keys)| keys.by.curves());
    voices(tables).flat_map(sends).next().is_some()
        || playlists.any(|curves| !curves.send.is_empty())
}

/// Where a bus's sound goes, by which way, and where that is written unless it is to its parent.
type Ways<'a> = BTreeMap<&'a str, Vec<(&'a str, &'static str, Option<&'a Place>)>>;

/// The parents alone form none.
fn cycle(tables: &Tables) -> Option<Diagnostic> {
    let mut ways = Ways::new();
    for (bus, _, keys) in tables.bus.iter() {
        let parent = (bus != buses::MASTER).then(|| (buses::parent_of(keys), "plays into", None));
        let sends = keys
            .send
            .iter()
            .filter(|(_, _, gain)| gain.or(None).is_some());
        ways.entry(bus).or_default().extend(
            parent
                .into_iter()
                .chain(sends.map(|(to, place, _)| (&**to, "sends to", Some(place)))),
        );
        let effects = keys.effects.get().into_iter().flat_map(|names| &names.0);
        for given in effects.filter_map(|name| tables.effect.get(name)?.sidechain.given()) {
            if let Some(from) = &given.value {
                ways.entry(from.trim()).or_default().push((
                    bus,
                    "is the sidechain of",
                    Some(&given.written.place),
                ));
            }
        }
    }
    // What leads only out is no part of one.
    while let Some(&end) = ways
        .keys()
        .find(|bus| ways[**bus].iter().all(|way| !ways.contains_key(way.0)))
    {
        ways.remove(end);
    }
    let next = |bus: &str| ways[bus].iter().find(|way| ways.contains_key(way.0));
    let start = std::iter::successors(ways.keys().next().copied(), |bus| Some(next(bus)?.0))
        .nth(ways.len())?;
    let (mut steps, mut bus, mut place) = (Vec::new(), start, None);
    while steps.is_empty() || bus != start {
        let &(to, how, written) = next(bus)?;
        steps.push(format!("`{bus}` {how} `{to}`"));
        (bus, place) = (to, place.or(written));
    }
    let error =
        Diagnostic::invalid(format!("the buses form a cycle: {}", steps.join(", "))).at(place?);
    Some(error.help("no bus may lead back to itself; for an echo, use a `delay` with `feedback`"))
}

pub(super) fn idle_effect_keys(tables: &Tables) -> Vec<Diagnostic> {
    let warning =
        |place: &Place, message: String| Diagnostic::warning(code::UNUSED_RULE, message).at(place);
    let (mut warnings, used) = (
        Vec::new(),
        foldhash::HashSet::from_iter(listed(tables).map(|listed| listed.1)),
    );
    for (name, place, keys) in tables.effect.iter() {
        if !used.contains(&**name) {
            warnings.push(
                warning(place, format!("no bus has the effect `{name}`"))
                    .help(format!("add `effects = [{name:?}]` to one")),
            );
        }
        let mut seen = foldhash::HashSet::default();
        let curves = keys
            .by
            .param
            .iter()
            .flat_map(|(_, _, curves)| curves.given());
        for (key, written) in curves
            .filter(|(key, written)| written.data.as_list().is_some() && !seen.insert(key.clone()))
        {
            let message =
                format!("this curve does nothing, because `{key}` has one over another param");
            warnings.push(warning(&written.place, message).help("keep one"));
        }
    }
    let zones = tables
        .levels
        .0
        .iter()
        .flat_map(|(_, _, level)| level.zone.iter());
    for (_, _, zone) in zones.filter(|(_, _, zone)| zone.response.is_given()) {
        for (key, place) in [
            ("decay", zone.decay.place()),
            ("damping", zone.damping.place()),
        ] {
            warnings.extend(place.map(|place| {
                warning(place, format!("`{key}` does nothing beside `response`")).help("delete one")
            }));
        }
    }
    warnings
}
