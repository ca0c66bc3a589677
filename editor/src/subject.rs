//! An event as the page names it: by its site or its tags, with those that it gets at run time.

use serde::Deserialize;
use serde_json::{Value, json};
use tagtone::tools::{Question, SiteState, Survey, editor};
use tagtone::{Cause, SiteId, Tag};

use crate::failure::{Failure, Kind};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Subject {
    site: Option<String>,
    tags: Vec<String>,
    with: Vec<String>,
    around: Vec<String>,
    line: Option<String>,
    /// `LEVEL/NAME`, in place of the site and the tags.
    speaker: Option<String>,
}

impl Subject {
    pub fn json_of(cause: &Cause) -> Value {
        let mut subject = json!({
            "site": cause.id().map(|id| id.to_string()),
            "tags": names(cause.written_tags()),
            "with": names(cause.with()),
            "around": names(cause.surrounding_tags()),
        });
        cause.line().inspect(|&line| subject["line"] = line.into());
        subject
    }

    pub fn site<'a>(&self, survey: &'a Survey) -> Option<&'a SiteState> {
        find_site(survey, self.site.as_deref()?)
    }

    pub fn question(&self, survey: &Survey) -> Result<Question, Failure> {
        let mut question = match (&self.site, self.site(survey)) {
            (_, Some(site)) => Question::new(site.id.to_string()),
            (Some(site), None)
                if self.tags.is_empty() && !editor::is_speaker(survey, site_id(site)) =>
            {
                Question::new(site)
            }
            _ => Question::new(self.tags.join(" ")),
        };
        question.id = self.site.as_deref().map(site_id);
        if let Some(name) = &self.speaker {
            let gone = || Kind::Invalid.because(format!("There is no speaker `{name}`."));
            let (id, tags) = editor::speaker(survey, name).ok_or_else(gone)?;
            (question.id, question.subject) = (Some(id), names(&tags).join(" "));
        }
        question.line = (self.line.clone()).or_else(|| editor::said_by(survey, question.id?));
        question.with = tags(self.with.iter().map(String::as_str))?;
        question.surrounding = tags(self.around.iter().map(String::as_str))?;
        Ok(question)
    }
}

/// From an ID or a pinned name.
pub fn site_id(name: &str) -> SiteId {
    name.parse().unwrap_or_else(|_| SiteId::named(name))
}

pub fn find_site<'a>(survey: &'a Survey, name: &str) -> Option<&'a SiteState> {
    let id = site_id(name);
    survey.sites().iter().find(|site| site.id == id)
}

pub fn names(tags: &[Tag]) -> Vec<&'static str> {
    tags.iter().map(|tag| tag.name()).collect()
}

fn tags<'a>(names: impl Iterator<Item = &'a str>) -> Result<Vec<Tag>, Failure> {
    let tags: Result<_, _> = names.map(str::parse::<Tag>).collect();
    tags.map_err(|error| Kind::Invalid.because(error))
}

/// The tags in a rule's header.
pub fn rule_tags(header: &str) -> Result<Vec<Tag>, Failure> {
    let words = header.split(|c: char| c.is_whitespace() || c == ',' || c == '+');
    tags(words.filter(|word| !word.is_empty()))
}
