//! The catalog: what designers wrote, checked and ready to match events against. It is built at
//! start-up or off the engine's thread, and never changes; a reload makes a new one.

mod advice;
mod assets;
mod buses;
pub(crate) mod cascade;
pub(crate) mod data;
mod dialogue;
mod effects;
mod level;
mod linker;
mod load;
mod music;
pub(crate) mod read;
mod recordings;
mod settings;
mod source;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
mod validate;
mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use buses::{Bus, BusId};
pub(crate) use dialogue::{Locales, Speechless, Texts};
pub(crate) use effects::EffectSettings;
use foldhash::{HashMap, HashSet};
pub(crate) use level::{Level, Pattern, Portal, Reverb, Speaker, Zone, level_key};
pub use load::CatalogSource;
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) use load::Location;
pub(crate) use load::Recipe;
#[cfg(feature = "tools")]
pub(crate) use load::STARTER;
#[cfg(all(feature = "card", target_family = "wasm"))]
pub(crate) use music::Tempo;
pub(crate) use music::{Meter, Playlist, Section};
use read::Part;
pub(crate) use recordings::{Recordings, line_key};
pub(crate) use settings::{CurveInput, Settings, VoiceSettings};
pub(crate) use source::{Layer, Source};
use tables::{Locale, RuleKeys, SiteName, Tables, TagSet};
use tagtone_registry::dump::Weights;
use tagtone_registry::{SiteId, Tag, hash};
#[cfg(feature = "tools")]
pub(crate) use validate::paths;

use crate::assets::files::{File, Index};
use crate::diagnostic::{Diagnostic, Place, code};
use crate::sys::log;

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
    /// What is allowed, but can hardly be meant.
    pub advice: Vec<Diagnostic>,
    /// How many packs are missing or were refused.
    #[cfg_attr(not(feature = "reload"), expect(dead_code))]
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
    pub playlists: Vec<Arc<Playlist>>,
    /// By [`level_key`].
    pub levels: BTreeMap<String, Level>,
    /// The own keys of every level's speakers.
    pub speakers: HashMap<SiteId, Rule>,
    /// Those of the effects and the zones. Some come several times.
    pub responses: Vec<Arc<File>>,
    pub has_rule_sends: bool,
    /// `world.locale`.
    pub locale: Locale,
    /// The files of each path with a placeholder.
    pub recordings: Vec<Arc<Recordings>>,
    pub texts: Texts,
}

impl Catalog {
    /// `tables` have passed [`validate`].
    fn link(
        tables: Tables,
        files: Index,
        texts: Texts,
        mut weights: Weights,
        mut problems: Vec<Diagnostic>,
    ) -> Self {
        for (&tag, _, weight) in tables.tags.iter() {
            weight.get().inspect(|weight| weights.set(tag, weight.0));
        }
        let locale = tables
            .world
            .locale
            .get()
            .cloned()
            .unwrap_or_else(Locale::english);
        let mut linker = linker::Linker::new(&files, &locale, &mut problems);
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

        let effects = effects::effects(&tables, &weights, &mut linker);
        let zones = levels.values().flat_map(|level| &level.zones);
        let responses = (effects.values().flat_map(|effect| &effect.response))
            .chain(zones.flat_map(|zone| zone.response.as_ref().map(|response| &response.0)));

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
            buses: buses::tree(&tables, &effects),
            responses: responses.cloned().collect(),
            has_rule_sends: validate::has_rule_sends(&tables),
            playlists: music::playlists(&tables, &weights, &mut linker),
            recordings: linker.into_recordings(),
            locale,
            texts,
            tables,
            files,
            problems,
            advice: Vec::new(),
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
            log::warn(warning);
        }
        let earlier = before
            .iter()
            .flat_map(|before| before.problems.iter().chain(&before.advice));
        let mut known: HashSet<_> = earlier.map(identity).collect();
        let mut new = self
            .problems
            .iter()
            .chain(&self.advice)
            .filter(|problem| known.insert(identity(problem)));
        new.by_ref()
            .take(SHOWN)
            .for_each(|problem| log::warn(problem.clone().into_warning()));
        if let more @ 1.. = new.count() {
            log::warn(format_args!("and {more} more, which `tagtone check` lists"));
        }
    }

    /// This catalog's version of a source from an earlier one.
    pub fn source(&self, id: RuleId) -> Option<&Arc<Source>> {
        self.sources.get(&id)
    }

    /// The `flag` of a site's override.
    #[cfg(feature = "tools")]
    pub fn flag(&self, id: SiteId) -> Option<&str> {
        let keys = self.tables.site.get(&SiteName { id, pinned: None })?;
        keys.flag.get()?.as_deref()
    }

    /// The params that are declared, or that any curve is over. Some come several times.
    pub fn param_names(&self) -> impl Iterator<Item = &str> {
        validate::param_names(&self.tables)
    }

    /// The bus with this ID, or else the master.
    pub fn bus(&self, id: BusId) -> &Bus {
        self.buses
            .iter()
            .find(|bus| BusId::named(&bus.name) == id)
            .unwrap_or(&self.buses[0])
    }
}
