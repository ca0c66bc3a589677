//! Which rules apply to an event, and in what order of strength.

use std::cmp::Reverse;

use tagtone_registry::dump::Weights;
use tagtone_registry::{SiteId, Tag};

use super::tables::TagSet;
use super::{Catalog, Rule, Selector};

/// An event, as far as matching goes.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub site: Option<SiteId>,
    /// The tags in the code.
    pub written: &'a [Tag],
    pub with: &'a [Tag],
    /// The emitter's tags and the context's.
    pub surrounding: [&'a [Tag]; 2],
}

/// The rules that apply to one event.
pub(crate) struct Cascade<'a> {
    /// The site's tags, or its `retag`, and the `with` tags.
    pub own: TagSet,
    /// From the strongest to `[defaults]`.
    pub rules: Vec<&'a Rule>,
}

impl<'a> Cascade<'a> {
    /// The rule whose source plays. With none, the event is unbound.
    pub fn source_rule(&self) -> Option<&'a Rule> {
        self.rules
            .iter()
            .copied()
            .find(|rule| rule.source.is_some() && self.may_give_source(rule))
    }

    /// Rain in the context must not make a door sound like rain.
    pub fn may_give_source(&self, rule: &Rule) -> bool {
        matches!(rule.selector, Selector::Site(_)) || self.own_tags_in(rule) > 0
    }

    pub fn own_tags_in(&self, rule: &Rule) -> usize {
        rule.tags()
            .iter()
            .filter(|tag| self.own.contains(tag))
            .count()
    }
}

/// The tags' weights, lightest first. Of two rules of one size, the one for which this is less is
/// the narrower.
pub(crate) fn breadth(tags: &[Tag], weights: &Weights) -> Vec<u32> {
    let mut breadth: Vec<_> = tags.iter().map(|&tag| weights.of(tag)).collect();
    breadth.sort_unstable();
    breadth
}

impl Catalog {
    /// Whether a rule with these tags would be the event's source rule, if it had a source.
    #[cfg(feature = "tools")]
    pub fn would_give_source(&self, event: &Cascade, tags: &TagSet, surrounding: &[Tag]) -> bool {
        let is_own = |tag: &Tag| event.own.contains(tag);
        let weakness = |tags: &TagSet| {
            let own = tags.iter().filter(|tag| is_own(tag)).count();
            let breadth = breadth(tags, &self.weights);
            (Reverse(own), Reverse(tags.len()), breadth, tags.clone())
        };
        tags.iter().any(is_own)
            && (tags.iter()).all(|tag| is_own(tag) || surrounding.contains(tag))
            && event.source_rule().is_none_or(|rule| {
                matches!(&rule.selector, Selector::Tags(own) if weakness(tags) <= weakness(own))
            })
    }

    pub fn cascade(&self, query: Query) -> Cascade<'_> {
        let site = query.site.and_then(|id| self.overrides.get(&id));
        let tags = site
            .and_then(|site| site.retag.as_deref())
            .unwrap_or(query.written);
        let mut cascade = Cascade {
            own: tags.iter().chain(query.with).copied().collect(),
            rules: site
                .map(|site| &site.rule)
                .or_else(|| self.speakers.get(&query.site?))
                .into_iter()
                .collect(),
        };
        let all: TagSet = cascade
            .own
            .iter()
            .chain(query.surrounding.into_iter().flatten())
            .copied()
            .collect();

        let candidates = all
            .iter()
            .filter_map(|tag| self.by_tag.get(tag))
            .flatten()
            .copied();
        let mut applying: Vec<_> = candidates
            .filter(|&index| self.rules[index].tags().iter().all(|tag| all.contains(tag)))
            .collect();
        applying.sort_by_cached_key(|&index| {
            let rule = &self.rules[index];
            (
                Reverse(cascade.own_tags_in(rule)),
                Reverse(rule.tags().len()),
                index,
            )
        });
        cascade
            .rules
            .extend(applying.into_iter().map(|index| &self.rules[index]));
        cascade.rules.push(&self.defaults);
        cascade
    }
}
