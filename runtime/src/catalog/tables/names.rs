//! The names in tables' headers: sets of tags, and sites.

use std::cmp::Ordering;
use std::fmt;

use smallvec::SmallVec;
use tagtone_registry::{SiteId, Tag};

use crate::catalog::read::Name;
use crate::limits;

/// Tags without repeats, in alphabetical order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TagSet(SmallVec<[Tag; 4]>);

impl TagSet {
    /// At least one tag, in any case, parted by spaces, commas or `+`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let words = text.split(|c: char| c.is_whitespace() || c == ',' || c == '+');
        let words = words.filter(|word| !word.is_empty());
        if words.clone().nth(limits::TAGS).is_some() {
            return Err(format!("there are more than {} tags", limits::TAGS));
        }
        match words.map(str::parse::<Tag>).collect::<Result<Self, _>>() {
            Ok(tags) if tags.is_empty() => Err("at least one tag is needed".into()),
            Ok(tags) => Ok(tags),
            Err(error) => Err(error.to_string()),
        }
    }

    /// The same for every spelling and order of these tags.
    pub fn id(&self) -> u64 {
        Tag::set_hash(self)
    }

    pub fn is_within(&self, tags: &[Tag]) -> bool {
        self.iter().all(|tag| tags.contains(tag))
    }
}

impl FromIterator<Tag> for TagSet {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut tags: SmallVec<[Tag; 4]> = tags.into_iter().collect();
        tags.sort_unstable();
        tags.dedup();
        Self(tags)
    }
}

impl std::ops::Deref for TagSet {
    type Target = [Tag];

    fn deref(&self) -> &[Tag] {
        &self.0
    }
}

/// The tags' names, parted by spaces.
pub(crate) fn spell(tags: &[Tag]) -> String {
    tags.iter()
        .map(|tag| tag.name())
        .collect::<Vec<_>>()
        .join(" ")
}

impl fmt::Display for TagSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.len() {
            1 => f.write_str(&spell(self)),
            _ => write!(f, "\"{}\"", spell(self)),
        }
    }
}

impl Name for TagSet {
    const FORM: &'static str =
        "write tags as in `GUI` or `\"GUI BUTTON\"`; keys for every event go in `[defaults]`";

    fn read(key: &str) -> Result<Self, String> {
        Self::parse(key)
    }
}

impl Name for Tag {
    const FORM: &'static str = "write one tag and its weight on each line: `PICKUP_WEAPON = 30`";

    fn read(key: &str) -> Result<Self, String> {
        key.trim().parse::<Tag>().map_err(|error| error.to_string())
    }
}

/// The context of a playlist: no tags for `default`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PlaylistName(pub TagSet);

impl Name for PlaylistName {
    const FORM: &'static str = "write `default`, or tags as in `COMBAT` or `\"COMBAT UNDERWATER\"`";

    fn read(key: &str) -> Result<Self, String> {
        match key.trim().eq_ignore_ascii_case("default") {
            true => Ok(Self(TagSet::default())),
            false => TagSet::parse(key).map(Self),
        }
    }
}

impl fmt::Display for PlaylistName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.is_empty() {
            true => f.write_str("default"),
            false => self.0.fmt(f),
        }
    }
}

/// A site by its ID or its pinned name. Both are equal where they mean one site.
#[derive(Clone, Debug)]
pub(crate) struct SiteName {
    pub id: SiteId,
    pub pinned: Option<String>,
}

impl Name for SiteName {
    const FORM: &'static str = "`events.toml` lists the sites";

    fn read(key: &str) -> Result<Self, String> {
        Ok(match key.parse() {
            Ok(id) => Self { id, pinned: None },
            Err(_) if key.is_empty() => return Err("a site needs an ID or a pinned name".into()),
            Err(_) => Self {
                id: SiteId::named(key),
                pinned: Some(key.to_owned()),
            },
        })
    }
}

impl fmt::Display for SiteName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.pinned {
            Some(name) => write!(f, "{name:?}"),
            None => self.id.fmt(f),
        }
    }
}

impl Ord for SiteName {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id.cmp(&other.id)
    }
}

impl PartialOrd for SiteName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SiteName {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for SiteName {}
