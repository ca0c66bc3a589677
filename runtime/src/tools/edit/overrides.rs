//! The `[site.ID]` tables of all of a catalog's files, to be moved along with their sites. Only
//! their syntax must be right, so a mistake in a rule does not hold up a dump.

use std::collections::BTreeMap;

use tagtone_registry::SiteId;
use toml_edit::Item;

use super::{Document, Staged};
use crate::catalog::read::Name;
use crate::catalog::tables::{SiteName, TagSet};
use crate::diagnostic::Error;
use crate::tools::Project;

#[derive(Clone)]
pub(in crate::tools) struct Override {
    /// As the file spells it.
    pub key: String,
    pub was: Option<String>,
    pub retag: Option<TagSet>,
}

pub(in crate::tools) struct Overrides(Vec<Document>);

impl Overrides {
    pub fn open(project: &Project) -> Result<Self, Error> {
        let names = project.rule_files();
        let documents = names.iter().map(|name| project.edit(name));
        documents.collect::<Result<_, _>>().map(Self)
    }

    pub fn list(&self) -> BTreeMap<SiteId, Override> {
        self.0.iter().flat_map(overrides_in).collect()
    }

    /// Gives each of these overrides its `was`.
    pub fn set_was(&mut self, texts: &BTreeMap<SiteId, String>) -> Result<(), Error> {
        for document in &mut self.0 {
            let layout = document.layout()?;
            let splices = overrides_in(document).into_iter().filter_map(|(id, site)| {
                let was = texts
                    .get(&id)
                    .filter(|was| site.was.as_ref() != Some(was))?;
                layout.set(&["site", &site.key, "was"], &was.into())
            });
            document.change(splices.collect())?;
        }
        Ok(())
    }

    pub fn remove_retag(&mut self, id: SiteId) -> Result<(), Error> {
        let path = ["site", &id.to_string(), "retag"];
        self.0
            .iter_mut()
            .try_for_each(|document| document.remove(&path))
    }

    /// Gives overrides new keys, all at once, so that two may swap theirs.
    pub fn rename(&mut self, keys: &BTreeMap<SiteId, String>) -> Result<(), Error> {
        for document in &mut self.0 {
            let (mut away, mut back) = (Vec::new(), Vec::new());
            for (id, site) in overrides_in(document) {
                if let Some(key) = keys.get(&id) {
                    let passing = format!("moving {id}");
                    away.push((site.key, passing.clone()));
                    back.push((passing, key.clone()));
                }
            }
            rename_in(document, &away)?;
            rename_in(document, &back)?;
        }
        Ok(())
    }

    /// Gets every changed file ready, so that none is written unless all can be.
    pub fn stage(&self) -> Result<Vec<Staged>, Error> {
        let staged = self
            .0
            .iter()
            .filter_map(|document| document.stage().transpose());
        Ok(staged.collect::<Result<_, _>>()?)
    }
}

fn rename_in(document: &mut Document, names: &[(String, String)]) -> Result<(), Error> {
    loop {
        let layout = document.layout()?;
        let sites = layout.get(&["site"]).and_then(Item::as_table_like);
        // To look for a key that is gone would try every other spelling of it.
        let left = names
            .iter()
            .filter(|(from, _)| sites.is_some_and(|sites| sites.contains_key(from)));
        let splices = left.filter_map(|(from, to)| layout.rename(&["site", from], to));
        let splices: Vec<_> = splices.collect();
        if splices.is_empty() {
            return Ok(());
        }
        document.change(splices)?;
    }
}

fn overrides_in(document: &Document) -> Vec<(SiteId, Override)> {
    let layout = document.layout().ok();
    let sites = layout
        .as_ref()
        .and_then(|layout| layout.get(&["site"])?.as_table_like());
    let read = |(key, site): (&str, &Item)| {
        let retag = site.get("retag").and_then(|retag| {
            let items = retag.as_array().into_iter().flatten();
            let words = items.filter_map(|word| word.as_str()).chain(retag.as_str());
            TagSet::parse(&words.collect::<Vec<_>>().join(" ")).ok()
        });
        let site = Override {
            key: key.to_owned(),
            was: site.get("was").and_then(Item::as_str).map(str::to_owned),
            retag,
        };
        Some((SiteName::read(key).ok()?.id, site))
    };
    sites
        .into_iter()
        .flat_map(|sites| sites.iter())
        .filter_map(read)
        .collect()
}
