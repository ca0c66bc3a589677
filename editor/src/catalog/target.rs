//! A table as the page names it, and its path in its file.

use std::cmp::Reverse;

use tagtone::Tag;
use tagtone::tools::editor::{level_files, level_of};
use tagtone::tools::{Project, Survey};

use crate::failure::{Failure, Kind};
use crate::subject::{find_site, names, rule_tags};

/// A table, spelt as a new one should be.
pub struct Target {
    /// Empty for the keys that stand in no table.
    pub path: Vec<String>,
    /// The one file that it can be in.
    pub file: Option<String>,
    /// Of its rule or its site.
    pub tags: Vec<Tag>,
    /// For an override of a site that the game has.
    pub was: Option<String>,
}

/// The file of a level, which need not exist.
fn level_file(project: &Project, level: &str) -> String {
    let wanted = format!("levels/{level}.toml");
    let mut files = level_files(project).into_iter();
    (files.find(|file| level_of(file) == level_of(&wanted))).unwrap_or(wanted)
}

impl Target {
    pub fn of(written: &[String], project: &Project, survey: &Survey) -> Result<Self, Failure> {
        let mut table = Self {
            path: written.to_vec(),
            file: None,
            tags: Vec::new(),
            was: None,
        };
        let unknown = || {
            let name = written.join(".");
            Kind::Invalid.because(format!("`{name}` is not a table of the catalog."))
        };
        match written.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["on", header] => {
                let weight = |tag| survey.weights().find(|known| known.0 == tag);
                table.tags = rule_tags(header)?;
                (table.tags)
                    .sort_by_key(|&tag| (Reverse(weight(tag).map_or(50, |known| known.1)), tag));
                table.tags.dedup();
                table.path[1] = names(&table.tags).join(" ");
            }
            ["site", name] => {
                if let Some(site) = find_site(survey, name) {
                    table.path[1] = site.name.clone().unwrap_or(site.id.to_string());
                    (table.tags, table.was) = (site.tags.clone(), Some(site.was.clone()));
                }
            }
            ["file", name] => (table.path, table.file) = (Vec::new(), Some(name.to_owned())),
            ["level", name] => {
                (table.path, table.file) = (Vec::new(), Some(level_file(project, name)))
            }
            ["speaker" | "zone" | "portal", name] => {
                let (level, name) = name.split_once('/').ok_or_else(unknown)?;
                (table.path[1], table.file) = (name.to_owned(), Some(level_file(project, level)));
            }
            ["bus" | "effect" | "param" | "music" | "material", _]
            | ["defaults" | "world" | "tags"] => {}
            _ => return Err(unknown()),
        }
        Ok(table)
    }

    pub fn section(&self) -> &str {
        self.path.first().map_or("", String::as_str)
    }

    pub fn and<'a>(&'a self, key: &'a [String]) -> Vec<&'a str> {
        self.path.iter().chain(key).map(String::as_str).collect()
    }
}
