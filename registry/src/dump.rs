//! `events.toml`: the registry as a file.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::record::SiteText;
use crate::{Mode, SiteId, Tag, UNKNOWN_WEIGHT};

/// The version of the file's format.
pub const FORMAT: u32 = 1;

/// The weights of tags. Collected from declarations, it keeps the heaviest of each tag.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights(HashMap<Tag, u32>);

impl Weights {
    /// The tag's weight, if it has been given one.
    pub fn get(&self, tag: Tag) -> Option<u32> {
        self.0.get(&tag).copied()
    }

    /// The weight that the tag counts for.
    pub fn of(&self, tag: Tag) -> u32 {
        self.get(tag).unwrap_or(UNKNOWN_WEIGHT)
    }

    /// Gives the tag this weight, whatever it had.
    pub fn set(&mut self, tag: Tag, weight: u32) {
        self.0.insert(tag, weight);
    }

    /// Every tag with its weight, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (Tag, u32)> {
        self.0.iter().map(|(&tag, &weight)| (tag, weight))
    }

    /// The tags in the order in which they are shown: by falling weight, then alphabetically.
    pub fn heaviest_first(&self, tags: &[Tag]) -> Vec<Tag> {
        let mut tags = tags.to_vec();
        tags.sort_by_key(|&tag| (Reverse(self.of(tag)), tag));
        tags.dedup();
        tags
    }
}

impl FromIterator<(Tag, u32)> for Weights {
    fn from_iter<I: IntoIterator<Item = (Tag, u32)>>(declarations: I) -> Self {
        let mut weights = HashMap::new();
        for (tag, weight) in declarations {
            let heaviest = weights.entry(tag).or_insert(weight);
            *heaviest = weight.max(*heaviest);
        }
        Self(weights)
    }
}

/// One `[site.ID]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The site's tags, heaviest first.
    #[serde(with = "tag_names")]
    pub tags: Vec<Tag>,
    /// What firing the site does.
    pub mode: Mode,
    /// The enclosing item's path.
    pub item: String,
    /// The source file.
    pub file: String,
    /// The line on which the site starts.
    pub line: u32,
    /// See [`SiteText::column`]. Known only when read from a program.
    #[serde(skip)]
    pub column: u32,
    /// The pinned name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether the site is written with `remote`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub remote: bool,
    /// Whether the site is an `audio_play!`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub handle: bool,
    /// Its `line`, if that is a literal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
    /// Which of `at`, `on`, `sub`, `with` and `line` the site gives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// The names of the site's params.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub params: Vec<String>,
    /// The other sites that are pinned to the same name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Entry>,
}

impl Entry {
    /// The entry for one site.
    pub fn new(text: &SiteText<'_>, tags: &[Tag]) -> Self {
        let words = |list: &str| list.split_whitespace().map(str::to_owned).collect();
        let arguments = text.arguments.strip_suffix("handle");
        let keys = arguments.unwrap_or(text.arguments);
        let (keys, says) = keys.split_once("says=").unwrap_or((keys, ""));
        Self {
            tags: tags.to_vec(),
            mode: text.mode,
            item: text.item.to_owned(),
            file: text.file.to_owned(),
            line: text.line,
            column: text.column,
            name: text.name.map(str::to_owned),
            remote: text.remote,
            handle: arguments.is_some(),
            says: from_hex(says.trim()).filter(|line| !line.is_empty()),
            arguments: words(keys),
            params: words(text.params),
            also: Vec::new(),
        }
    }

    /// This site, and those that share its name.
    pub fn and_namesakes(&self) -> impl Iterator<Item = &Entry> {
        std::iter::once(self).chain(&self.also)
    }

    fn source_order(&self) -> impl Ord + use<'_> {
        let place = (&self.file, self.line, self.column);
        (place, &self.item, self.mode, Tag::set_hash(&self.tags))
    }
}

/// The whole file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dump {
    /// Every declared tag.
    pub weights: Weights,
    /// Every site.
    pub sites: BTreeMap<SiteId, Entry>,
}

impl Dump {
    /// Merges the sites that share an ID. Their order does not matter.
    pub fn new(weights: Weights, sites: impl IntoIterator<Item = (SiteId, Entry)>) -> Self {
        let mut found: Vec<_> = sites.into_iter().collect();
        found.sort_by(|(a_id, a), (b_id, b)| {
            (a_id, a.source_order()).cmp(&(b_id, b.source_order()))
        });
        found.dedup();

        let mut sites = BTreeMap::<SiteId, Entry>::new();
        for (id, mut entry) in found {
            entry.tags = weights.heaviest_first(&entry.tags);
            match sites.get_mut(&id) {
                None => drop(sites.insert(id, entry)),
                Some(first) if entry.name.is_some() => first.also.push(entry),
                Some(first) => {
                    first.remote |= entry.remote;
                    first.handle &= entry.handle;
                    add_missing(&mut first.arguments, entry.arguments);
                    add_missing(&mut first.params, entry.params);
                }
            }
        }
        Self { weights, sites }
    }

    /// The file's text. Sites are in the order of their IDs, so that moving code changes only the
    /// lines that say where it is.
    // Inlined, so that only a program that calls it compiles the serialiser.
    #[inline]
    pub fn to_toml(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: u32,
            #[serde(serialize_with = "as_table")]
            tags: Vec<(&'static str, u32)>,
            #[serde(skip_serializing_if = "BTreeMap::is_empty")]
            site: BTreeMap<String, &'a Entry>,
        }

        fn as_table<S: serde::Serializer>(rows: &[(&str, u32)], to: S) -> Result<S::Ok, S::Error> {
            to.collect_map(rows.iter().copied())
        }

        let mut tags: Vec<_> = self
            .weights
            .iter()
            .map(|(tag, weight)| (tag.name(), weight))
            .collect();
        tags.sort_by_key(|&(name, weight)| (Reverse(weight), name));
        let site = self
            .sites
            .iter()
            .map(|(id, entry)| (id.to_string(), entry))
            .collect();
        let file = File {
            format: FORMAT,
            tags,
            site,
        };
        toml::to_string(&file).expect("strings, numbers and tables always serialise")
    }
}

fn from_hex(digits: &str) -> Option<String> {
    let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    String::from_utf8(
        (0..digits.len())
            .step_by(2)
            .map(byte)
            .collect::<Option<_>>()?,
    )
    .ok()
}

fn add_missing(list: &mut Vec<String>, more: Vec<String>) {
    for word in more {
        if !list.contains(&word) {
            list.push(word);
        }
    }
}

mod tag_names {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::Tag;

    pub fn serialize<S: Serializer>(tags: &[Tag], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(tags.iter().map(|tag| tag.name()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Tag>, D::Error> {
        let names = Vec::<String>::deserialize(from)?;
        names
            .iter()
            .map(|name| name.parse().map_err(D::Error::custom))
            .collect()
    }
}
