//! An event that someone asks about, by its tags or its site.

use tagtone_registry::{Mode, SiteId, Tag};

use super::Program;
use crate::catalog::cascade::{Cascade, Query};
use crate::catalog::tables::{Locale, TagSet};
use crate::catalog::{Catalog, Locales};
use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::fire::firing::Firing;

/// An event to explain or to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Question {
    /// Tags, as a rule's header has them; or a site's ID, or its pinned name.
    pub subject: String,
    /// The tags that the event adds at run time.
    pub with: Vec<Tag>,
    /// The tags of its emitter and of the context.
    pub surrounding: Vec<Tag>,
    /// With tags as the subject: the ID of what fired them and is no listed site, such as a
    /// speaker or a server's site.
    pub id: Option<SiteId>,
    /// The line that it speaks.
    pub line: Option<String>,
    /// The language, in place of `world.locale`. A running game keeps its own for an audition.
    pub locale: Option<String>,
}

impl Question {
    /// The event with these tags, or of this site.
    pub fn new(subject: impl Into<String>) -> Self {
        Self {
            subject: subject.into(),
            with: Vec::new(),
            surrounding: Vec::new(),
            id: None,
            line: None,
            locale: None,
        }
    }

    pub(super) fn firing(&self, events: Option<&Program>) -> Result<Firing, Diagnostic> {
        let (subject, id) = (
            self.subject.trim(),
            self.subject.trim().parse::<SiteId>().ok(),
        );
        let site = events.and_then(|events| events.get(id.unwrap_or(SiteId::named(subject))));
        let tags = match (site, TagSet::parse(subject)) {
            (Some(site), _) => site.tags(),
            // A speaker may have no tags.
            (None, _) if subject.is_empty() && self.id.is_some() => TagSet::default(),
            (None, Ok(tags)) if id.is_none() => tags,
            (None, tags) => {
                let sites = events.iter().flat_map(|events| events.dump.sites.values());
                let meant = did_you_mean(subject, sites.filter_map(|site| site.name.as_deref()));
                let message = match events {
                    Some(_) => format!("events.toml has no site `{subject}`"),
                    None => {
                        format!("there is no events.toml in which to find the site `{subject}`")
                    }
                };
                return Err(Diagnostic::invalid(message)
                    .maybe_help(meant)
                    .maybe_help(tags.err().filter(|_| id.is_none()))
                    .help("`tagtone dump` lists the game's sites"));
            }
        };
        Ok(Firing {
            id: site.map(|site| site.id).or(self.id),
            with: self.with[..].into(),
            line: self
                .line
                .as_deref()
                .filter(|line| !line.is_empty())
                .map(Into::into),
            ..Firing::bare(Mode::Once, &tags)
        })
    }

    pub(super) fn locales(&self) -> Locales {
        Locales {
            voices: self.locale.as_deref().and_then(Locale::new),
            subtitles: None,
        }
    }

    pub(super) fn cascade<'a>(&self, firing: &Firing, catalog: &'a Catalog) -> Cascade<'a> {
        catalog.cascade(Query {
            site: firing.id,
            written: &firing.tags,
            with: &firing.with,
            surrounding: [&self.surrounding, &[]],
        })
    }
}
