//! The findings about portals that load, and are not where or what their designer thinks.

use std::collections::BTreeSet;

use crate::assets::model;
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, code, did_you_mean};

/// Metres: more than a thick wall.
const FAR: f32 = 2.0;

/// Also gives a note for each level whose pieces only the game can know.
pub(super) fn findings(catalog: &Catalog) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let (mut findings, mut notes, metre) = (Vec::new(), Vec::new(), catalog.units_per_metre());
    for (name, _, keys) in catalog.tables.levels.0.iter() {
        let Some(level) = catalog
            .levels
            .get(name)
            .filter(|level| !level.portals.is_empty())
        else {
            continue;
        };
        let model = level
            .geometry
            .as_ref()
            .and_then(|file| Some((file, model::read(file, &catalog.files).ok()?)));
        let pieces = BTreeSet::from_iter(
            model
                .iter()
                .flat_map(|model| &model.1.parts)
                .map(|part| &*part.name),
        );
        let (mut guesses, mut has_noted) = (0..20, false);
        for (portal, (_, _, keys)) in level.portals.iter().zip(keys.portal.iter()) {
            let warning = |message: String| {
                Diagnostic::warning(
                    code::PORTAL,
                    format!("the portal `{}` {message}", portal.name),
                )
            };
            let zones = portal
                .zones
                .iter()
                .filter_map(|&zone| level.zones.get(zone));
            for (zone, place) in
                zones.zip(std::iter::repeat(keys.at.place()).map_while(|place| place))
            {
                let metres = zone.distance(portal.at) / metre;
                if metres > FAR {
                    let finding =
                        warning(format!("lies {metres:.1} m from its zone `{}`", zone.name));
                    findings.push(
                        finding
                            .at(place)
                            .help("`at` is the middle of the opening, where the zones meet"),
                    );
                }
            }
            let Some((piece, place)) = portal.piece.as_deref().zip(keys.piece.place()) else {
                continue;
            };
            if let Some((file, _)) = model.as_ref().filter(|_| !pieces.contains(piece)) {
                let meant = guesses
                    .next()
                    .and_then(|_| did_you_mean(piece, pieces.iter().copied()));
                let mend = meant.unwrap_or(
                    "if the game makes that piece, put a stand-in of its name in the file".into(),
                );
                findings.push(
                    warning(format!(
                        "names `{piece}`, which is no piece of `{}`",
                        file.path
                    ))
                    .at(place)
                    .help(mend),
                );
            } else if level.geometry.is_none() && !std::mem::replace(&mut has_noted, true) {
                notes.push(warning(format!("is open until the game makes the piece `{piece}`: the level has no `geometry`")).at(place));
            }
        }
    }
    (findings, notes)
}
