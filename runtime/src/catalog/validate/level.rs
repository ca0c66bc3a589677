//! Speakers, zones and portals that could not work.

use std::collections::BTreeSet;

use crate::catalog::level::zone_finder;
use crate::catalog::read::Reading;
use crate::catalog::tables::LevelKeys;
use crate::diagnostic::{Diagnostic, Place, did_you_mean};
use crate::limits;
use crate::units::Seconds;

pub(super) fn check(level: &LevelKeys, reading: &mut Reading) {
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
            "portals",
            level.portal.iter().nth(most).map(|(_, place, _)| place),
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
    let zones = Vec::from_iter(level.zone.iter().map(|zone| zone.0));
    let (find, mut guesses) = (zone_finder(zones.iter().copied()), 0..20);
    for (name, place, keys) in level.portal.iter() {
        if !keys.at.is_given() {
            refuse(
                place,
                format!("the portal `{name}` has no `at`"),
                "give the middle of the opening: `at = [10, 1, 0]`",
            );
        }
        let Some(between) = keys.between.given() else {
            refuse(
                place,
                format!("the portal `{name}` has no `between`"),
                "name its zones: `between = [\"hall\", \"cellar\"]`",
            );
            continue;
        };
        for (at, zone) in between
            .value
            .0
            .iter()
            .enumerate()
            .filter(|zone| find(zone.1).is_none())
        {
            let meant = guesses
                .next()
                .and_then(|_| did_you_mean(zone, zones.iter().map(|known| known.as_str())));
            let meant = meant.or(zone
                .contains(',')
                .then(|| "give each name its own quotes".into()));
            let mend = meant.as_deref().unwrap_or(
                "add the zone to this level; a portal that leads outside names one zone alone",
            );
            refuse(
                between.written.item_place(at),
                format!("the portal `{name}` names `{zone}`, which is no zone"),
                mend,
            );
        }
    }
    let mut responses = BTreeSet::new();
    for (name, place, keys) in level.zone.iter() {
        if keys
            .response
            .get()
            .is_some_and(|path| responses.insert(&path.0))
            && responses.len() == limits::CONVOLUTIONS + 1
        {
            let message = format!(
                "a level's zones have at most {} different responses",
                limits::CONVOLUTIONS
            );
            refuse(place, message, "let several share one");
        }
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
            .filter(|_| !keys.decay.is_given() && !keys.response.is_given())
        {
            refuse(
                place,
                format!("the zone `{name}` has no `decay`, and so no reverb to set"),
                "add `decay = 2.0`, in seconds",
            );
        }
    }
}
