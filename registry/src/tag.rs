//! Tags: the words that say what happened.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{PoisonError, RwLock};

use crate::hash;

/// One word of what happened, such as `GUI` or `FOOTSTEP`. Two tags are equal when their names are.
///
/// Declare tags with `tags!`, or make one from data with [`Tag::named`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tag(&'static TagName);

/// What a [`Tag`] points to. Equality is derived so that tags work as `match` patterns.
#[derive(PartialEq, Eq)]
pub struct TagName {
    hash: u64,
    name: &'static str,
}

impl TagName {
    /// `name` must be valid; `tags!` has checked it.
    pub const fn new(name: &'static str) -> Self {
        Self {
            hash: hash::text(name),
            name,
        }
    }

    /// The tag of this name.
    pub const fn tag(&'static self) -> Tag {
        Tag(self)
    }
}

/// By hash first, so that a search compares few names.
static MADE_AT_RUN_TIME: RwLock<BTreeMap<(u64, &str), Tag>> = RwLock::new(BTreeMap::new());

impl Tag {
    /// Makes a tag at run time, for data and mods.
    ///
    /// Letters become upper case and any other character but a digit becomes `_`. A name that would
    /// still be invalid (empty, `DEFAULT`, or not starting with a letter) gets the prefix `TAG_`.
    /// To refuse such names instead, use [`str::parse`]. Each distinct name is kept until the
    /// program ends, so make tags while loading, not for each event.
    ///
    /// ```
    /// # use tagtone_registry::Tag;
    /// assert_eq!(Tag::named("tall grass").name(), "TALL_GRASS");
    /// assert_eq!(Tag::named("9mm").name(), "TAG_9MM");
    /// assert!("9mm".parse::<Tag>().is_err());
    /// ```
    pub fn named(name: &str) -> Self {
        let spell = |c: char| match c.is_ascii_alphanumeric() {
            true => c.to_ascii_uppercase(),
            false => '_',
        };
        let mut name: String = name.trim().chars().map(spell).collect();
        if !is_valid(&name) {
            name.insert_str(0, "TAG_");
        }
        Self::intern(name)
    }

    /// Whether this is a tag's name, in upper case.
    #[doc(hidden)]
    pub fn is_name(name: &str) -> bool {
        is_valid(name)
    }

    /// The tag of this name, if one has been made at run time. The registry makes all declared ones.
    #[doc(hidden)]
    pub fn existing(name: &str) -> Option<Self> {
        let made = MADE_AT_RUN_TIME.read();
        made.unwrap_or_else(PoisonError::into_inner)
            .get(&(hash::text(name), name))
            .copied()
    }

    fn intern(name: String) -> Self {
        if let Some(tag) = Self::existing(&name) {
            return tag;
        }
        let name: &'static str = name.leak();
        let made = MADE_AT_RUN_TIME.write();
        *made
            .unwrap_or_else(PoisonError::into_inner)
            .entry((hash::text(name), name))
            .or_insert_with(|| Self(Box::leak(Box::new(TagName::new(name)))))
    }

    /// The tag's name, in upper case.
    pub const fn name(self) -> &'static str {
        self.0.name
    }

    #[doc(hidden)]
    pub const fn name_hash(self) -> u64 {
        self.0.hash
    }

    /// A hash of a set of tags that does not depend on their order.
    #[doc(hidden)]
    pub const fn set_hash(mut tags: &[Tag]) -> u64 {
        let mut sum = 0_u64;
        while let [tag, rest @ ..] = tags {
            sum = sum.wrapping_add(tag.0.hash);
            tags = rest;
        }
        sum
    }
}

fn is_valid(name: &str) -> bool {
    let continues = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(continues)
        && name != "DEFAULT"
}

/// Reads a tag's name in any case, and refuses what is not one.
impl FromStr for Tag {
    type Err = ParseTagError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.to_ascii_uppercase();
        match is_valid(&name) {
            true => Ok(Self::intern(name)),
            false => Err(ParseTagError(text.to_owned())),
        }
    }
}

impl Hash for Tag {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

/// Alphabetical.
impl Ord for Tag {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl PartialOrd for Tag {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A text is not the name of a [`Tag`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseTagError(String);

impl fmt::Display for ParseTagError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.0.eq_ignore_ascii_case("DEFAULT") {
            true => "that name is reserved",
            false => "a tag is a letter from A to Z, then such letters, digits and `_`",
        };
        write!(f, "`{}` is not a tag: {cause}", self.0)
    }
}

impl std::error::Error for ParseTagError {}

#[cfg(test)]
mod tests {
    use super::*;

    const GRASS: Tag = TagName::tag(&TagName::new("GRASS"));

    #[test]
    fn a_tag_made_at_run_time_is_the_declared_one() {
        assert_eq!(Tag::named(" grass "), GRASS);
        assert!(matches!(Tag::named("Grass"), GRASS));
        assert_ne!(Tag::named("grass2"), GRASS);
    }

    #[test]
    fn any_text_gives_a_valid_name() {
        for (text, name) in [("", "TAG_"), ("default", "TAG_DEFAULT"), ("é-a", "TAG___A")] {
            assert_eq!(Tag::named(text).name(), name);
            assert!(text.parse::<Tag>().is_err());
        }
    }
}
