//! Holds the cascade to a naive reference that knows nothing of the catalog's types.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor};
use std::sync::Arc;

use fastrand::Rng;
use tagtone_registry::{SiteId, Tag};

use super::cascade::Query;
use super::tables::values::Pick;
use super::{Catalog, CatalogSource, CurveInput, Recipe, Settings};
use crate::assets::files::{Files, Listed, Reader};
use crate::assets::media::builtin;

const TAGS: [&str; 7] = ["A", "AB", "A_1", "B", "C", "D2", "E"];
const SITES: [&str; 2] = ["menu.confirm", "door"];
/// Few, so that ties are common. 50 ties with the tags of unknown weight.
const WEIGHTS: [u32; 3] = [10, 50, 80];
const ADDED: [&str; 2] = ["volume_db", "pitch_semitones"];
const SOURCE: [&str; 5] = ["play", "layer.x.play", "pick", "offset", "play_on_stop"];
const OPTIONAL: [&str; 7] = [
    "lowpass_hz",
    "limit",
    "subtitle",
    "by.distance.volume_db",
    "by.distance.lowpass_hz",
    "by.speed.volume_db",
    "by.param.heat.volume_db",
];

type Tags = BTreeSet<&'static str>;
/// Each value is a number that tells its rule from all others; none stands for `false`.
type Keys = BTreeMap<&'static str, Option<u32>>;

struct Model {
    program_weights: BTreeMap<&'static str, u32>,
    catalog_weights: BTreeMap<&'static str, u32>,
    rules: BTreeMap<Tags, Keys>,
    sites: BTreeMap<&'static str, (Option<Tags>, Keys)>,
    defaults: Keys,
}

#[derive(Debug)]
struct Event {
    site: &'static str,
    written: Tags,
    with: Tags,
    emitter: Tags,
    context: Tags,
}

fn some_tags(rng: &mut Rng, count: std::ops::RangeInclusive<usize>) -> Tags {
    (0..rng.usize(count))
        .map(|_| TAGS[rng.usize(..TAGS.len())])
        .collect()
}

fn some_keys(rng: &mut Rng, number: u32) -> Keys {
    let mut keys = Keys::new();
    for key in ADDED
        .into_iter()
        .chain(SOURCE)
        .chain(OPTIONAL)
        .chain(["priority"])
    {
        let is_allowed = key != "offset" || keys.contains_key("play");
        if is_allowed && rng.u8(..3) == 0 {
            let is_cleared = OPTIONAL.contains(&key) && rng.u8(..4) == 0;
            keys.insert(key, (!is_cleared).then_some(number));
        }
    }
    keys
}

impl Model {
    fn random(rng: &mut Rng) -> Self {
        let mut weights = || {
            let tags = some_tags(rng, 0..=6).into_iter();
            tags.map(|tag| (tag, WEIGHTS[rng.usize(..3)])).collect()
        };
        Self {
            program_weights: weights(),
            catalog_weights: weights(),
            rules: (13..rng.u32(13..=48))
                .map(|number| (some_tags(rng, 1..=4), some_keys(rng, number)))
                .collect(),
            sites: (SITES.into_iter().zip(11..).take(rng.usize(..=2)))
                .map(|(name, number)| {
                    let retag = rng.bool().then(|| some_tags(rng, 1..=3));
                    (name, (retag, some_keys(rng, number)))
                })
                .collect(),
            defaults: some_keys(rng, 10),
        }
    }

    /// `Less` if `a` is the stronger.
    fn compare(&self, a: &Tags, b: &Tags, own: &Tags) -> Ordering {
        let weights = |tags: &Tags| {
            let weight = |tag| {
                self.catalog_weights
                    .get(tag)
                    .or(self.program_weights.get(tag))
            };
            let mut all: Vec<u32> = tags.iter().map(|tag| *weight(tag).unwrap_or(&50)).collect();
            all.sort();
            all
        };
        let spelt = |tags: &Tags| Vec::from_iter(tags.iter().copied()).join(" ");
        (b.intersection(own)
            .count()
            .cmp(&a.intersection(own).count()))
        .then(b.difference(own).count().cmp(&a.difference(own).count()))
        .then(weights(a).cmp(&weights(b)))
        .then(spelt(a).cmp(&spelt(b)))
    }

    /// Every key that has a value, for an event that is bound.
    fn expect(&self, event: &Event) -> Option<BTreeMap<&'static str, u32>> {
        let site = self.sites.get(event.site);
        let retag = site.and_then(|site| site.0.as_ref());
        let own = retag.unwrap_or(&event.written) | &event.with;
        let all = &(&own | &event.emitter) | &event.context;
        let mut rules: Vec<_> = self
            .rules
            .iter()
            .filter(|rule| rule.0.is_subset(&all))
            .collect();
        rules.sort_by(|a, b| self.compare(a.0, b.0, &own));

        // Each with whether it may give the source.
        let mut cascade = Vec::from_iter(site.map(|site| (&site.1, true)));
        cascade.extend(
            rules
                .iter()
                .map(|(tags, keys)| (*keys, !tags.is_disjoint(&own))),
        );
        cascade.push((&self.defaults, false));
        let (source, _) = cascade.iter().find(|(keys, may_give)| {
            *may_give && (keys.contains_key("play") || keys.contains_key("layer.x.play"))
        })?;

        let values = |key| {
            cascade
                .iter()
                .filter_map(move |(keys, _)| keys.get(key).copied())
        };
        let mut expected = Keys::new();
        expected.extend(ADDED.map(|key| (key, Some(values(key).flatten().sum()))));
        expected.extend(OPTIONAL.map(|key| (key, values(key).next().flatten())));
        expected.extend(SOURCE.map(|key| (key, source.get(key).copied().flatten())));
        expected.insert("priority", values("priority").next().unwrap_or(Some(50)));
        expected
            .entry("pick")
            .and_modify(|pick| *pick = pick.map(|number| number % 2));
        Some(
            expected
                .into_iter()
                .filter_map(|(key, value)| Some((key, value?)))
                .collect(),
        )
    }

    /// One of the many ways to write the model: any order, any spelling, any split into files.
    fn write(&self, rng: &mut Rng) -> Catalog {
        let mut tables = vec![table("defaults", &self.defaults, None, rng)];
        for (tags, keys) in &self.rules {
            tables.push(table(
                &format!("on.\"{}\"", spell(tags, rng)),
                keys,
                None,
                rng,
            ));
        }
        for (name, (retag, keys)) in &self.sites {
            let header = match rng.bool() {
                true => format!("site.\"{name}\""),
                false => format!("site.{}", SiteId::named(name)),
            };
            tables.push(table(&header, keys, retag.as_ref(), rng));
        }
        let weights = self.catalog_weights.iter();
        let weights = weights.map(|(tag, weight)| format!("{} = {weight}\n", any_case(tag, rng)));
        tables.push(format!("[tags]\n{}", weights.collect::<String>()));
        rng.shuffle(&mut tables);

        let mut files: BTreeMap<_, _> = (10..=48)
            .map(|n| (format!("{n}.wav"), String::new()))
            .collect();
        for table in tables {
            *files
                .entry(format!("{}.toml", rng.char('a'..='d')))
                .or_default() += &table;
        }
        let weights = self.program_weights.iter();
        let recipe = Recipe {
            files: Arc::new(Memory(files)),
            folder: None,
            packs: Vec::new(),
            weights: weights
                .map(|(tag, &weight)| (Tag::named(tag), weight))
                .collect(),
        };
        recipe.load().unwrap()
    }
}

fn any_case(tag: &str, rng: &mut Rng) -> String {
    let letters = tag.chars();
    letters
        .map(|c| {
            if rng.bool() {
                c.to_ascii_lowercase()
            } else {
                c
            }
        })
        .collect()
}

fn spell(tags: &Tags, rng: &mut Rng) -> String {
    let mut words: Vec<_> = tags.iter().map(|tag| any_case(tag, rng)).collect();
    rng.shuffle(&mut words);
    words.join([" ", ",", "+", ", ", " + "][rng.usize(..5)])
}

fn table(header: &str, keys: &Keys, retag: Option<&Tags>, rng: &mut Rng) -> String {
    let line = |(&key, &value): (&&str, &Option<u32>)| match (key, value) {
        (_, None) => format!("{key} = false\n"),
        ("play" | "layer.x.play" | "play_on_stop", Some(n)) => format!("{key} = \"{n}.wav\"\n"),
        ("pick", Some(n)) => format!("pick = {:?}\n", ["random", "sequence"][n as usize % 2]),
        ("subtitle", Some(n)) => format!("subtitle = \"{n}\"\n"),
        (_, Some(n)) if key.starts_with("by.") => format!("{key} = [[0, {n}]]\n"),
        (_, Some(n)) => format!("{key} = {n}\n"),
    };
    let mut lines: Vec<_> = keys.iter().map(line).collect();
    lines.extend(retag.map(|tags| format!("retag = \"{}\"\n", spell(tags, rng))));
    rng.shuffle(&mut lines);
    format!("[{header}]\n{}", lines.concat())
}

struct Memory(BTreeMap<String, String>);

impl Files for Memory {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let listed = self.0.iter().map(|(path, content)| Listed {
            path: path.clone(),
            bytes: content.len() as u64,
            version: 0,
        });
        Ok(listed.collect())
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        Ok(Box::new(Cursor::new(self.0[path].clone())))
    }

    fn show(&self, path: &str) -> String {
        path.into()
    }
}

/// What the engine would play, in the reference's terms.
fn resolve(catalog: &Catalog, event: &Event, rng: &mut Rng) -> Option<BTreeMap<&'static str, u32>> {
    let [written, with, emitter, context] =
        [&event.written, &event.with, &event.emitter, &event.context].map(|tags| {
            let mut tags: Vec<_> = tags.iter().map(|tag| Tag::named(tag)).collect();
            rng.shuffle(&mut tags);
            tags
        });
    let query = Query {
        site: Some(SiteId::named(event.site)),
        written: &written,
        with: &with,
        surrounding: [&emitter, &context],
    };
    let settings = Settings::new(&catalog.cascade(query), 1.0);
    let (source, voice) = (settings.source.as_ref()?, &settings.voices[0]);
    let number = |layer: &super::Layer| layer.variations[0].name()[..2].parse::<f32>().ok();
    let layer = |name: &str| {
        let id = tagtone_registry::hash::chain(source.id.0, tagtone_registry::hash::text(name));
        source.layers.iter().find(|layer| layer.id == id)
    };
    let first = &source.layers[0];
    let mut found = vec![
        ("play", layer("").and_then(number)),
        ("layer.x.play", layer("x").and_then(number)),
        (
            "play_on_stop",
            source
                .on_stop
                .as_ref()
                .and_then(|source| number(&source.layers[0])),
        ),
        (
            "pick",
            [Pick::Random, Pick::Sequence]
                .iter()
                .position(|&pick| pick == first.pick)
                .map(|at| at as f32),
        ),
        (
            "offset",
            Some(first.trim.offset.0 as f32).filter(|&offset| offset > 0.0),
        ),
        ("volume_db", Some(voice.volume[0].0.0)),
        ("pitch_semitones", Some(voice.pitch[0].1.0)),
        (
            "lowpass_hz",
            Some(voice.lowpass.0).filter(|&hertz| hertz < 20_000.0),
        ),
        ("limit", settings.limit.map(|limit| limit.0 as f32)),
        (
            "subtitle",
            settings
                .subtitle
                .as_ref()
                .and_then(|text| text.parse().ok()),
        ),
        ("priority", Some(settings.priority as f32)),
    ];
    for curves in &voice.curves {
        let key = match &curves.input {
            CurveInput::Distance => "by.distance.volume_db",
            CurveInput::Speed => "by.speed.volume_db",
            CurveInput::Param(_) => "by.param.heat.volume_db",
            CurveInput::Count => "by.count.volume_db",
        };
        found.push((key, curves.volume.as_ref().map(|curve| curve.at(0.0))));
        found.push((
            "by.distance.lowpass_hz",
            curves.lowpass.as_ref().map(|curve| curve.at(0.0)),
        ));
    }
    Some(
        found
            .into_iter()
            .filter_map(|(key, value)| Some((key, value? as u32)))
            .collect(),
    )
}

#[test]
fn the_cascade_equals_the_naive_reference_however_the_catalog_is_written() {
    let (mut bound, mut unbound) = (0, 0);
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::random(rng);
        let catalogs = [model.write(rng), model.write(rng), model.write(rng)];
        for _ in 0..25 {
            let event = Event {
                site: [SITES[0], SITES[1], "plain", "another"][rng.usize(..4)],
                written: some_tags(rng, 1..=3),
                with: some_tags(rng, 0..=2),
                emitter: some_tags(rng, 0..=2),
                context: some_tags(rng, 0..=2),
            };
            let expected = model.expect(&event);
            for catalog in &catalogs {
                assert_eq!(
                    resolve(catalog, &event, rng),
                    expected,
                    "seed {seed}: {event:?}"
                );
            }
            *if expected.is_some() {
                &mut bound
            } else {
                &mut unbound
            } += 1;
        }
    }
    assert!(
        bound > 5_000 && unbound > 500,
        "{bound} bound and {unbound} unbound"
    );
}

#[test]
fn the_starter_catalog_is_clean_and_uses_every_built_in_sound() {
    let recipe = Recipe::new(CatalogSource::starter(), Default::default()).unwrap();
    let catalog = recipe.load().unwrap();
    assert!(catalog.problems.is_empty(), "{:?}", catalog.problems);
    let used: BTreeSet<_> = catalog.assets().map(|asset| asset.name()).collect();
    assert_eq!(
        used,
        builtin::names()
            .map(|name| format!("builtin:{name}"))
            .collect()
    );
}
