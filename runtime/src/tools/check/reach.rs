//! Which sites a rule may apply to. The code does not list the tags that come from `with`, an
//! emitter or the context, so those are judged by their kind.

use tagtone_registry::{Mode, Tag, registry};

use super::{Game, Site};
use crate::catalog::Rule;
use crate::tags::{ALARM, AMBIENCE, VEHICLE, WORLD};

impl Site<'_> {
    pub(super) fn starts_a_sound(&self) -> bool {
        !matches!(self.listed.entry.mode, Mode::Stop | Mode::Update)
    }

    /// Whether its events may bring tags of their own or of their emitter.
    pub(super) fn takes_tags(&self) -> bool {
        self.takes_with() || self.listed.has("on")
    }

    /// A held site's arguments are given where it is fired, which the code does not list.
    fn takes_with(&self) -> bool {
        self.listed.has("with") || self.listed.entry.mode == Mode::Held
    }
}

impl Game<'_> {
    /// With `needs_own_tag`, whether the rule may also give the site its source.
    pub(super) fn may_apply(&self, rule: &Rule, site: &Site, needs_own_tag: bool) -> bool {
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
        self.speakers.iter().any(|(speaker, _)| {
            let is_own = |tag| speaker.tags.contains(tag);
            (!needs_own_tag || rule.tags().iter().any(is_own))
                && rule
                    .tags()
                    .iter()
                    .all(|tag| is_own(tag) || self.may_surround(*tag))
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
            || self.context_tags().any(|(tags, _)| tags.contains(&tag))
    }
}
