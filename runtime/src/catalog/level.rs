//! Levels: speakers, zones, portals, and the file with the geometry.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use tagtone_registry::{SiteId, hash};

use super::linker::Linker;
use super::tables::spatial::Corners;
use super::tables::values::Random;
use super::tables::{LevelKeys, SiteName, Tables, TagSet, ZoneKeys};
use super::{Rule, Selector};
use crate::assets::files::{File, folded};
use crate::units::vector::Vector;
use crate::units::{Decibels, Seconds};

pub(crate) struct Level {
    pub preload: Vec<TagSet>,
    pub geometry: Option<Arc<File>>,
    pub speakers: Vec<Speaker>,
    /// The largest first, so that a zone inside another has the last word.
    pub zones: Vec<Zone>,
    pub portals: Vec<Portal>,
}

#[derive(Clone)]
pub(crate) struct Portal {
    pub name: String,
    /// Indices into the level's zones. One past the last is what lies outside them all.
    pub zones: [usize; 2],
    pub at: Vector,
    pub piece: Option<Arc<str>>,
}

/// A zone's name is its own, or else one that differs in case alone.
pub(super) fn zone_finder<'a>(
    names: impl Iterator<Item = &'a String> + Clone,
) -> impl Fn(&str) -> Option<usize> {
    let exact = HashMap::from_iter(names.clone().zip(0..).map(|(name, at)| (name.clone(), at)));
    let any_case = HashMap::from_iter(names.zip(0..).map(|(name, at)| (folded(name), at)));
    move |name| {
        exact
            .get(name)
            .or_else(|| any_case.get(&folded(name.trim())))
            .copied()
    }
}

fn portals(keys: &LevelKeys, zones: &[Zone]) -> Vec<Portal> {
    let find = zone_finder(zones.iter().map(|zone| &zone.name));
    let portals = keys.portal.iter().filter_map(|(name, _, keys)| {
        let between = &keys.between.get()?.0;
        let side = |at: usize| between.get(at).map_or(Some(zones.len()), |name| find(name));
        Some(Portal {
            name: name.clone(),
            zones: [side(0)?, side(1)?],
            at: Vector(keys.at.get()?.0),
            piece: keys.piece.get().cloned().flatten(),
        })
    });
    portals.collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    Once,
    Loop,
    Every(Random<Seconds>),
}

pub(crate) struct Speaker {
    pub name: String,
    /// The speaker's keys cascade as the override of a site with this ID would.
    pub id: SiteId,
    pub tags: TagSet,
    pub at: Option<[f32; 3]>,
    pub pattern: Pattern,
    pub is_triggered: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Reverb {
    pub decay: Seconds,
    pub wet: f32,
    pub damping: f32,
}

pub(crate) struct Zone {
    pub name: String,
    pub corners: Corners,
    blend: f32,
    pub reverb: Option<Reverb>,
    /// With its gain. Its `reverb` is then a dry one.
    pub response: Option<(Arc<File>, f32)>,
    pub tags: TagSet,
}

impl Zone {
    fn new(name: &str, keys: &ZoneKeys, units_per_metre: f32, linker: &mut Linker) -> Option<Self> {
        let (wet, response) = (
            keys.wet_db.or(Decibels(-8.0)).gain().0,
            keys.response.given(),
        );
        let decay = response
            .map(|_| Seconds::ZERO)
            .or(keys.decay.get().copied());
        Some(Self {
            name: name.into(),
            corners: *keys.r#box.get()?,
            blend: keys
                .blend
                .get()
                .map_or(2.0 * units_per_metre, |blend| blend.0),
            response: response
                .and_then(|path| Some((linker.file(&path.value.0, &path.written.place)?, wet))),
            reverb: decay.map(|decay| Reverb {
                decay,
                wet: if decay > Seconds::ZERO { wet } else { 0.0 },
                damping: keys.damping.get().map_or(0.2, |damping| damping.0),
            }),
            tags: keys
                .tags
                .get()
                .map(|tags| tags.0.clone())
                .unwrap_or_default(),
        })
    }

    fn volume(&self) -> f32 {
        (self.corners.high - self.corners.low).0.iter().product()
    }

    /// 0 inside.
    pub fn distance(&self, point: Vector) -> f32 {
        self.corners.distance(point)
    }

    /// 1 inside, falling to 0 over `blend`.
    pub fn presence(&self, point: Vector) -> f32 {
        match self.distance(point) {
            0.0 => 1.0,
            distance => (1.0 - distance / self.blend).max(0.0),
        }
    }
}

/// A level's name as the game and the file may each spell it.
pub(crate) fn level_key(name: &str) -> String {
    crate::assets::files::Index::tidy(name).to_lowercase()
}

/// The levels by their keys, and the rule of each speaker.
pub(super) fn levels(
    tables: &Tables,
    linker: &mut Linker,
) -> (BTreeMap<String, Level>, HashMap<SiteId, Rule>) {
    let mut rules = HashMap::default();
    let levels = tables.levels.0.iter().map(|(level, _, keys)| {
        let speakers = keys.speaker.iter().map(|(name, place, keys)| {
            let id = SiteId::from_u64(hash::chain(hash::text(level), hash::text(name)));
            let selector = Selector::Site(SiteName {
                id,
                pinned: Some(format!("{level}/{name}")),
            });
            let source = linker.source(selector.id(), &keys.rule.source);
            rules.insert(
                id,
                Rule {
                    selector,
                    place: Some(place.clone()),
                    keys: keys.rule.clone(),
                    source,
                },
            );
            Speaker {
                name: name.clone(),
                id,
                tags: keys
                    .tags
                    .get()
                    .map(|tags| tags.0.clone())
                    .unwrap_or_default(),
                at: keys.at.get().map(|at| at.0),
                pattern: match keys.every.or(None) {
                    Some(every) => Pattern::Every(every),
                    None if keys.rule.voice.r#loop.or(false) => Pattern::Loop,
                    None => Pattern::Once,
                },
                is_triggered: keys.triggered.or(false),
            }
        });
        let speakers = speakers.collect();
        let zones = keys
            .zone
            .iter()
            .filter_map(|(name, _, keys)| Zone::new(name, keys, tables.units_per_metre(), linker));
        let mut zones: Vec<_> = zones.collect();
        zones.sort_by(|a, b| b.volume().total_cmp(&a.volume()));
        let geometry = keys.geometry.given().and_then(|given| {
            linker.file(&given.value.as_ref()?.in_levels(), &given.written.place)
        });
        let preload = keys
            .preload
            .get()
            .map(|lists| lists.0.clone())
            .unwrap_or_default();
        (
            level.clone(),
            Level {
                preload,
                geometry,
                speakers,
                portals: portals(keys, &zones),
                zones,
            },
        )
    });
    (levels.collect(), rules)
}
