//! The catalog: what designers wrote, checked and ready to match events against. It is built at
//! start-up or off the engine's thread, and never changes; a reload makes a new one.

mod buses;
pub(crate) mod cascade;
mod level;
mod load;
mod music;
pub(crate) mod read;
mod settings;
mod source;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
mod validate;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use buses::{Bus, BusId};
use foldhash::{HashMap, HashSet};
pub(crate) use level::{Level, Pattern, Reverb, Speaker, Zone, level_key};
pub use load::CatalogSource;
pub(crate) use load::Recipe;
#[cfg(feature = "tools")]
pub(crate) use load::STARTER;
pub(crate) use music::Playlist;
use read::Part;
pub(crate) use settings::{CurveInput, Settings, VoiceSettings};
pub(crate) use source::{Layer, Source};
use tables::{RuleKeys, SiteName, Tables, TagSet};
use tagtone_registry::dump::Weights;
use tagtone_registry::{SiteId, Tag, hash};

use crate::diagnostic::{Diagnostic, Place, code};
use crate::files::Index;
use crate::geometry::Shares;
use crate::media::Asset;
use crate::report;

/// Stays the same across reloads, so that limits, cooldowns and shuffles carry over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RuleId(pub u64);

/// What a rule applies to.
#[derive(Debug)]
pub(crate) enum Selector {
    Site(SiteName),
    Tags(TagSet),
    Defaults,
}

pub(crate) struct Rule {
    pub selector: Selector,
    /// Of the header; `[defaults]` may have several or none.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only the tools read it")
    )]
    pub place: Option<Place>,
    pub keys: RuleKeys,
    pub source: Option<Arc<Source>>,
}

impl Selector {
    fn id(&self) -> RuleId {
        RuleId(match self {
            Self::Site(name) => hash::mix(name.id.as_u64()),
            Self::Tags(tags) => tags.id(),
            Self::Defaults => 0,
        })
    }
}

impl Rule {
    /// The tags that the rule names.
    pub fn tags(&self) -> &[Tag] {
        match &self.selector {
            Selector::Tags(tags) => tags,
            _ => &[],
        }
    }
}

pub(crate) struct Override {
    pub rule: Rule,
    pub retag: Option<TagSet>,
}

pub(crate) struct Catalog {
    /// What was written, with the packs merged in.
    pub tables: Tables,
    pub files: Index,
    /// What is wrong, but does not keep the rest from playing.
    pub problems: Vec<Diagnostic>,
    /// How many packs are missing or were refused.
    pub packs_left_out: usize,
    /// The program's weights, with the catalog's over them.
    pub weights: Weights,
    /// The narrower first, then alphabetically: the cascade's order among rules of one size.
    pub rules: Vec<Rule>,
    /// The index of each rule, under its lightest tag.
    by_tag: HashMap<Tag, Vec<usize>>,
    pub overrides: HashMap<SiteId, Override>,
    defaults: Rule,
    sources: HashMap<RuleId, Arc<Source>>,
    /// The master first, and every bus after its parent.
    pub buses: Vec<Bus>,
    /// The strongest first.
    pub playlists: Vec<Playlist>,
    /// By [`level_key`].
    pub levels: BTreeMap<String, Level>,
    /// The own keys of every level's speakers.
    pub speakers: HashMap<SiteId, Rule>,
}

/// Each source counts once: thousands of speakers may share one with thousands of files.
fn distinct_assets<'a>(sources: impl Iterator<Item = &'a Arc<Source>>) -> Vec<Asset> {
    let mut seen = HashSet::default();
    let sources = sources.filter(|source| seen.insert(Arc::as_ptr(source)));
    sources
        .flat_map(|source| source.assets())
        .cloned()
        .collect()
}

impl Catalog {
    /// `tables` have passed [`validate`].
    fn link(
        tables: Tables,
        files: Index,
        mut weights: Weights,
        mut problems: Vec<Diagnostic>,
    ) -> Self {
        for (&tag, _, weight) in tables.tags.iter() {
            weight.get().inspect(|weight| weights.set(tag, weight.0));
        }
        let mut linker = source::Linker::new(&files, &mut problems);
        let mut rule = |selector: Selector, place: Option<&Place>, keys: &RuleKeys| Rule {
            source: place.and_then(|_| linker.source(selector.id(), &keys.source)),
            selector,
            place: place.cloned(),
            keys: keys.clone(),
        };

        let on = tables.on.iter();
        let mut rules: Vec<_> = on
            .map(|(tags, place, keys)| rule(Selector::Tags(tags.clone()), Some(place), keys))
            .collect();
        // The sort is stable, and the tables are in alphabetical order.
        rules.sort_by_cached_key(|rule| cascade::breadth(rule.tags(), &weights));
        let mut by_tag = HashMap::<Tag, Vec<usize>>::default();
        for (index, rule) in rules.iter().enumerate() {
            if let Some(&lightest) = rule.tags().iter().min_by_key(|&&tag| weights.of(tag)) {
                by_tag.entry(lightest).or_default().push(index);
            }
        }
        let overrides = tables.site.iter().map(|(name, place, keys)| {
            let rule = rule(Selector::Site(name.clone()), Some(place), &keys.rule);
            let retag = keys.retag.get().map(|retag| retag.0.clone());
            (name.id, Override { rule, retag })
        });
        let overrides: HashMap<_, _> = overrides.collect();
        let defaults = rule(Selector::Defaults, None, &tables.defaults);

        let (levels, speakers) = level::levels(&tables, &mut linker);

        let all = rules
            .iter()
            .chain(overrides.values().map(|site| &site.rule))
            .chain(speakers.values());
        let sources = all.filter_map(|rule| rule.source.as_ref());
        let sources = sources
            .flat_map(|source| [Some(source), source.on_stop.as_ref()])
            .flatten();
        Self {
            sources: sources.map(|source| (source.id, source.clone())).collect(),
            buses: buses::tree(&tables),
            playlists: music::playlists(&tables, &weights, &mut linker),
            tables,
            files,
            problems,
            packs_left_out: 0,
            weights,
            rules,
            by_tag,
            overrides,
            defaults,
            levels,
            speakers,
        }
    }

    /// Warns of each problem that the catalog `before` did not have, once however many rules share it.
    pub fn report_problems(&self, before: Option<&Self>) {
        const SHOWN: usize = 20;
        // Without the line, which any edit may move.
        fn identity(problem: &Diagnostic) -> (&str, Option<&str>) {
            let is_of_a_sound = matches!(problem.code(), code::MISSING_FILE | code::CASE_MISMATCH);
            (problem.message(), problem.file().filter(|_| !is_of_a_sound))
        }
        if before.is_none() && self.rules.is_empty() && self.tables.given().is_empty() {
            let warning = Diagnostic::warning(code::UNUSED_RULE, "the catalog has no rules")
                .in_file(self.files.shown(), None)
                .help("rules go in a file whose name ends in `.toml`, directly in the folder");
            report::warn(warning);
        }
        let earlier = before.iter().flat_map(|before| &before.problems);
        let mut known: HashSet<_> = earlier.map(identity).collect();
        let mut new = self
            .problems
            .iter()
            .filter(|problem| known.insert(identity(problem)));
        new.by_ref()
            .take(SHOWN)
            .for_each(|problem| report::warn(problem.clone().into_warning()));
        if let more @ 1.. = new.count() {
            report::warn(format_args!("and {more} more, which `tagtone check` lists"));
        }
    }

    /// This catalog's version of a source from an earlier one.
    pub fn source(&self, id: RuleId) -> Option<&Arc<Source>> {
        self.sources.get(&id)
    }

    /// Every sound that a rule or a playlist can play.
    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        let tracks = self
            .playlists
            .iter()
            .filter_map(|playlist| playlist.settings.source.as_ref());
        self.sources
            .values()
            .chain(tracks)
            .flat_map(|source| source.assets())
    }

    /// The sounds of every rule and playlist that has all these tags, and of the overrides of the
    /// program's sites that have them.
    pub fn assets_with(&self, tags: &[Tag]) -> Vec<Asset> {
        distinct_assets(self.sources_with(tags))
    }

    /// The sounds of the level's speakers, and of its `preload`.
    pub fn assets_of(&self, level: &Level) -> Vec<Asset> {
        let speakers = level.speakers.iter().filter_map(|speaker| {
            let query = cascade::Query {
                site: Some(speaker.id),
                written: &speaker.tags,
                with: &[],
                surrounding: [&[], &[]],
            };
            self.cascade(query).source_rule()?.source.as_ref()
        });
        let listed = level
            .preload
            .iter()
            .flat_map(|tags| self.sources_with(tags));
        distinct_assets(speakers.chain(listed))
    }

    fn sources_with<'a>(&'a self, tags: &'a [Tag]) -> impl Iterator<Item = &'a Arc<Source>> {
        let has_all = move |own: &[Tag]| tags.iter().all(|tag| own.contains(tag));
        let sites = self.tables.site.iter().filter_map(move |(name, ..)| {
            let site = self.overrides.get(&name.id)?;
            let written = || {
                tagtone_registry::registry()
                    .get(name.id)
                    .map(|site| site.written_tags())
            };
            has_all(site.retag.as_deref().or_else(written).unwrap_or_default())
                .then_some(&site.rule)
        });
        let rules = self
            .rules
            .iter()
            .filter(move |rule| has_all(rule.tags()))
            .chain(sites);
        let playlists = self
            .playlists
            .iter()
            .map(|playlist| &playlist.settings)
            .filter(move |settings| has_all(&settings.tags));
        let sources = rules
            .map(|rule| &rule.source)
            .chain(playlists.map(|settings| &settings.source))
            .flatten();
        sources
            .flat_map(|source| [Some(source), source.on_stop.as_ref()])
            .flatten()
    }

    /// The `flag` of a site's override.
    #[cfg(feature = "tools")]
    pub fn flag(&self, id: SiteId) -> Option<&str> {
        let keys = self.tables.site.get(&SiteName { id, pinned: None })?;
        keys.flag.get()?.as_deref()
    }

    /// The bus with this ID, or else the master.
    pub fn bus(&self, id: BusId) -> &Bus {
        self.buses
            .iter()
            .find(|bus| BusId::named(&bus.name) == id)
            .unwrap_or(&self.buses[0])
    }

    pub fn units_per_metre(&self) -> f32 {
        self.tables.units_per_metre()
    }

    pub fn has_echoes(&self) -> bool {
        self.tables.world.echoes.or(false)
    }

    pub fn cluster_distance(&self) -> f32 {
        self.tables
            .world
            .cluster_distance
            .get()
            .map_or(2.0 * self.units_per_metre(), |distance| distance.0)
    }

    /// What a closed piece of this material blocks. What it leaves out is as for `none`.
    pub fn material(&self, name: &str) -> Shares {
        // Blender names the copies of a material `wood.001`.
        let is_number =
            |text: &str| text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        let original = name
            .rsplit_once('.')
            .filter(|(_, copy)| is_number(copy))
            .map_or(name, |(original, _)| original);
        let listed = [name, original, "none"].map(|name| {
            let exact = self.tables.material.get(&name.to_owned());
            exact.or_else(|| {
                self.tables
                    .material
                    .iter()
                    .find(|(known, ..)| known.eq_ignore_ascii_case(name))
                    .map(|(.., keys)| keys)
            })
        });
        let listed = listed.iter().flatten();
        Shares {
            direct: listed
                .clone()
                .find_map(|keys| keys.direct.get())
                .map_or(0.5, |share| share.0),
            reverb: listed
                .clone()
                .find_map(|keys| keys.reverb.get())
                .map_or(0.5, |share| share.0),
        }
    }

    /// How many sounds are mixed at once.
    pub fn voice_budget(&self) -> usize {
        self.tables
            .world
            .voices
            .get()
            .map_or(256, |voices| voices.0 as usize)
    }
}
