//! What the editor's map shows beyond the debug shapes.

use std::collections::BTreeMap;

use tagtone_registry::{SiteId, Tag};

use crate::assets::model;
use crate::audio::Monitor;
use crate::catalog::level_key;
use crate::engine::Shape;
use crate::engine::insight::Sightline;
use crate::tools::Survey;
use crate::units::vector::Vector;

/// The level that is loaded.
pub fn level(monitor: &Monitor) -> Option<String> {
    monitor.engine(|engine| engine.level())?
}

pub fn sightline(monitor: &Monitor, from: [f32; 3]) -> Option<Sightline> {
    let sight = monitor.engine(|engine| engine.sight())?;
    let crossings = sight.map(|(scene, ear)| scene.crossings(Vector(from), ear));
    monitor.engine(|engine| engine.sightline(Vector(from), &crossings.unwrap_or_default()))
}

/// The triangles in a level's file of geometry, for a level that is not loaded.
pub fn geometry(survey: &Survey, level: &str) -> Vec<Shape> {
    let catalog = &survey.catalog;
    let level = catalog.levels.get(&level_key(level));
    let model = level.and_then(|level| model::read(level.geometry.as_ref()?, &catalog.files).ok());
    let parts = model.iter().flat_map(|model| &model.parts);
    let triangles = parts.flat_map(|part| {
        let occlusion = catalog.material(&part.material).direct;
        part.triangles.iter().map(move |corners| Shape::Triangle {
            corners: corners.map(|corner| part.vertices[corner as usize]),
            occlusion,
        })
    });
    triangles.collect()
}

/// Each one's `LEVEL/NAME`, by its ID.
pub fn speakers(survey: &Survey) -> BTreeMap<String, String> {
    let all = survey.catalog.levels.iter().flat_map(|(level, own)| {
        (own.speakers.iter())
            .map(move |speaker| (speaker.id.to_string(), format!("{level}/{}", speaker.name)))
    });
    all.collect()
}

pub fn is_speaker(survey: &Survey, id: SiteId) -> bool {
    survey.catalog.speakers.contains_key(&id)
}

/// The ID and the tags of the speaker `LEVEL/NAME`.
pub fn speaker(survey: &Survey, name: &str) -> Option<(SiteId, Vec<Tag>)> {
    let (level, name) = name.split_once('/')?;
    let mut speakers = survey
        .catalog
        .levels
        .get(&level_key(level))?
        .speakers
        .iter();
    let speaker = speakers.find(|speaker| speaker.name == name.trim())?;
    Some((speaker.id, speaker.tags.to_vec()))
}
