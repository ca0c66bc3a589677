//! Source keys that contradict each other, or do nothing where they stand.

use super::effects::idle_effect_keys;
use super::music::idle_music_keys;
use super::{all_sources, rules};
use crate::assets::media::LoopRegion;
use crate::catalog::read::{Part, Reading};
use crate::catalog::tables::{FileKeys, Tables};
use crate::diagnostic::{Diagnostic, Place, code};
use crate::limits;
use crate::units::Seconds;

/// Checks the source keys of one catalog or one pack, before any are merged.
pub(in crate::catalog) fn sources(tables: &Tables, reading: &mut Reading) {
    for source in all_sources(tables) {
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
pub(in crate::catalog) fn idle_keys(tables: &Tables) -> Vec<Diagnostic> {
    let mut warnings = idle_music_keys(tables);
    warnings.extend(idle_effect_keys(tables));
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
    if let Some(region) = file.loop_region.given()
        && let LoopRegion::Between(from, to) = region.value
    {
        let offset = file.offset.or(Seconds::ZERO);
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
