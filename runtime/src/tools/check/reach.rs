//! Which sites a rule may apply to. The code does not list the tags that come from `with`, an
//! emitter or the context, so those are judged by their kind.

use tagtone_registry::{Mode, SiteId, Tag, registry};

use super::{Game, Site};
use crate::catalog::tables::TagSet;
use crate::catalog::{Catalog, Rule};
use crate::tags::{ALARM, AMBIENCE, VEHICLE, WORLD};
use crate::tools::{Program, Project};

impl Site<'_> {
    pub(super) fn starts_a_sound(&self) -> bool {
        !matches!(self.listed.entry.mode, Mode::Stop | Mode::Update)
    }

    /// Whether its events may bring tags of their own or of their emitter.
    pub(super) fn takes_tags(&self) -> bool {
        self.takes_with() || self.listed.has("on")
    }

    /// A held site's arguments are given where it is fired, which the code does not list.
    pub(super) fn takes_with(&self) -> bool {
        self.listed.has("with") || self.listed.entry.mode == Mode::Held
    }
}

/// The rules with a sound that may apply, once the game adds tags, to a site or else to the sites that
/// have all the `own` tags. Each comes with whether `with` may bring those tags.
pub(in crate::tools) fn run_time_rules<'a>(
    project: &Project,
    catalog: &'a Catalog,
    program: &'a Program,
    own: &TagSet,
    id: Option<SiteId>,
) -> Vec<(&'a Rule, bool)> {
    let game = Game::new(project, catalog, program);
    let is_meant = |site: &&Site| match id {
        Some(id) => site.listed.id == id,
        None => own.is_within(&site.cascade.own),
    };
    let sites = Vec::from_iter(game.sites.iter().filter(is_meant));
    // A rule that a site meets with the tags in its code is meant for that site.
    let is_for_a_site = |rule: &Rule| {
        let mut sharing = (rule.tags().iter().take(1)).flat_map(|tag| game.sites_by_tag.get(tag));
        sharing.any(|at| {
            rule.tags()
                .iter()
                .all(|tag| game.sites[at].cascade.own.contains(tag))
        })
    };
    let rules = catalog.rules.iter().filter(|rule| {
        let mut missing = rule
            .tags()
            .iter()
            .filter(|tag| !own.contains(tag))
            .peekable();
        rule.source.is_some()
            && missing.peek().is_some()
            && (missing.all(|&tag| game.may_surround(tag)) || !is_for_a_site(rule))
    });
    let rules = rules.filter_map(|rule| {
        let mut takers = sites
            .iter()
            .filter(|site| game.may_apply(rule, site, true))
            .peekable();
        takers.peek()?;
        Some((rule, takers.any(|site| site.takes_with())))
    });
    rules.collect()
}

impl Game<'_> {
    /// The sites that the rule may apply to, some more than once. With `needs_own_tag`, those that it
    /// may also give their source.
    pub(super) fn sites_of(
        &self,
        rule: &Rule,
        needs_own_tag: bool,
    ) -> impl Iterator<Item = &Site<'_>> {
        let applies = move |&at: &usize| self.may_apply(rule, &self.sites[at], needs_own_tag);
        let sharing = rule
            .tags()
            .iter()
            .flat_map(|tag| self.sites_by_tag.get(tag));
        let is_for_all = !needs_own_tag && self.may_all_surround(rule);
        let all = 0..if is_for_all { self.sites.len() } else { 0 };
        let narrowed = self.narrowable.iter().copied().take_while(applies);
        all.chain(sharing.filter(applies))
            .chain(narrowed)
            .map(|at| &self.sites[at])
    }

    fn may_all_surround(&self, rule: &Rule) -> bool {
        rule.tags().iter().all(|&tag| self.may_surround(tag))
    }

    fn may_apply(&self, rule: &Rule, site: &Site, needs_own_tag: bool) -> bool {
        let own = &site.cascade.own;
        let mut missing = rule.tags().iter().copied().filter(|tag| !own.contains(tag));
        if rule.tags().iter().any(|tag| own.contains(tag)) {
            return site.takes_tags() || missing.all(|tag| self.may_surround(tag));
        }
        // `with` narrows a site down: a surface for a footstep, never another whole category.
        let weights = &self.catalog.weights;
        let is_narrower = |tag| own.iter().any(|&own| weights.of(tag) < weights.of(own));
        match site.takes_with() {
            true => missing.all(|tag| is_narrower(tag) || self.may_surround(tag)),
            false => !needs_own_tag && missing.all(|tag| self.may_surround(tag)),
        }
    }

    /// A speaker has only its own tags, and the context's.
    pub(super) fn may_apply_to_speaker(&self, rule: &Rule, needs_own_tag: bool) -> bool {
        let mut sharing = rule
            .tags()
            .iter()
            .flat_map(|tag| self.speakers_by_tag.get(tag));
        !needs_own_tag && !self.speakers.is_empty() && self.may_all_surround(rule)
            || sharing.any(|at| {
                let is_there =
                    |tag| self.speakers[at].0.tags.contains(tag) || self.may_surround(*tag);
                rule.tags().iter().all(is_there)
            })
    }

    /// Whether a game may well set the tag as a state, a place or a material.
    fn may_surround(&self, tag: Tag) -> bool {
        const STATES: u32 = 80;
        const MATERIALS: u32 = 10;
        let tables = &self.catalog.tables;
        matches!(registry().weight(tag), None | Some(STATES | MATERIALS))
            || [ALARM, AMBIENCE, VEHICLE, WORLD].contains(&tag)
            || tables.tags.get(&tag).is_some()
            || self.context.contains(&tag)
    }
}
