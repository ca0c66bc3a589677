//! What a catalog declares already, so that an import declares nothing twice.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use tagtone::Tag;
use toml_edit::{DocumentMut, Item};

use super::limits;
use super::source::Source;

#[derive(Default)]
pub struct Catalog {
    pub tags: BTreeSet<Tag>,
    pub buses: BTreeSet<String>,
    /// The file that has each rule.
    pub rules: BTreeMap<BTreeSet<Tag>, String>,
    /// The weights that the game's code gives, as `events.toml` lists them.
    weights: BTreeMap<Tag, i64>,
}

impl Catalog {
    /// Reads the TOML files directly in `folder`, but for the one that is to be `replaced`.
    pub fn read(folder: &Path, replaced: Option<&str>) -> Result<Self, String> {
        let mut catalog = Self::default();
        catalog.buses.insert("master".into());
        let paths = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<_> = match paths {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(catalog),
            paths => paths
                .map_err(|error| format!("error: cannot read `{}`: {error}", folder.display()))?,
        };
        paths.sort();
        for path in paths.iter().filter(|path| path.is_file()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let folded = name.to_lowercase();
            if !folded.ends_with(".toml") || name.starts_with('.') || Some(&*name) == replaced {
                continue;
            }
            let document = document(path)?;
            let tags = entries(&document, "tags")
                .filter_map(|(tag, weight)| Some((tag.parse().ok()?, weight)));
            if folded == "events.toml" {
                catalog
                    .weights
                    .extend(tags.filter_map(|(tag, weight)| Some((tag, weight.as_integer()?))));
                continue;
            }
            catalog.tags.extend(tags.map(|(tag, _)| tag));
            catalog
                .buses
                .extend(entries(&document, "bus").map(|(bus, _)| bus.to_owned()));
            for (rule, _) in entries(&document, "on") {
                let words = rule.split(|c: char| c.is_whitespace() || c == ',' || c == '+');
                let tags = words.filter_map(|word| word.parse().ok()).collect();
                catalog.rules.insert(tags, path.display().to_string());
            }
        }
        Ok(catalog)
    }

    /// The weight to declare. A catalog's beats the code's, so the code's is kept if there is one.
    pub fn weight(&self, tag: Tag, otherwise: i64) -> i64 {
        let standard = || tagtone::registry().weight(tag).map(i64::from);
        self.weights
            .get(&tag)
            .copied()
            .or_else(standard)
            .unwrap_or(otherwise)
    }
}

pub fn document(path: &Path) -> Result<DocumentMut, String> {
    let source = Source::read(path, limits::EDITED_BYTES)?;
    source.text.parse().map_err(|error: toml_edit::TomlError| {
        let before = &source.text.as_bytes()[..error.span().map_or(0, |span| span.start)];
        let cause = format!(
            "mend the catalog first, to show what it declares: {}",
            error.message()
        );
        source.error(before.split(|&byte| byte == b'\n').count(), cause)
    })
}

fn entries<'a>(
    document: &'a DocumentMut,
    table: &str,
) -> impl Iterator<Item = (&'a str, &'a Item)> + use<'a> {
    let table = document.get(table).and_then(Item::as_table_like);
    table
        .into_iter()
        .flat_map(|table| table.iter())
        .map(|(key, item)| (key.trim(), item))
}
