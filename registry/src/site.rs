//! A call site, as the macros lay it out in the program.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::record::{SiteText, Stamp};
use crate::{SiteId, Tag, hash};

/// What an event does to its sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// Plays a one-shot.
    Once,
    /// Starts a sound that lasts until its `stop`.
    Start,
    /// Changes the place or the params of a started sound.
    Update,
    /// Ends a sound.
    Stop,
    /// A site from `audio_site!`: whatever it is handed to decides how it is fired.
    Held,
}

impl Mode {
    pub(crate) const ALL: [Self; 5] = [
        Self::Once,
        Self::Start,
        Self::Update,
        Self::Stop,
        Self::Held,
    ];

    /// The mode as `events.toml` spells it.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Once => "once",
            Self::Start => "start",
            Self::Update => "update",
            Self::Stop => "stop",
            Self::Held => "held",
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// One `audio_event!`, `audio_play!`, `audio_site!` or `#[fires]` in the program's source.
pub struct Site {
    stamp: Stamp,
    tag_hash: u64,
    tags: &'static [Tag],
    params: &'static [&'static str],
    /// Holds all that only people and tools ask for; see [`crate::record`].
    text: &'static str,
    mode: Mode,
    remote: bool,
}

impl Site {
    /// `key` is the site's item, or with no `ordinal` its pinned name.
    #[doc(hidden)]
    pub const fn new(
        (module, key, ordinal): (&str, &str, &str),
        (mode, remote): (Mode, bool),
        tags: &'static [Tag],
        params: &'static [&'static str],
        (serial, text): (u64, &'static str),
    ) -> Self {
        let (module, tag_hash) = (hash::text(module), Tag::set_hash(tags));
        let id = match ordinal.is_empty() {
            true => SiteId::named(key),
            false => SiteId::placed(module, key, mode, ordinal, tag_hash),
        };
        Self {
            stamp: Stamp::new(id.as_u64(), module ^ serial, tags),
            tag_hash,
            tags,
            params,
            text,
            mode,
            remote,
        }
    }

    /// The site's stable identity.
    pub const fn id(&self) -> SiteId {
        self.stamp.id()
    }

    /// The tags written at the site, heaviest first, then alphabetically.
    pub fn tags(&self) -> &'static [Tag] {
        crate::registry().by_weight(self).unwrap_or(self.tags)
    }

    /// What firing this site does.
    pub const fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether the site was written with `remote`.
    pub const fn is_remote(&self) -> bool {
        self.remote
    }

    /// The name that pins the ID, if the site has one.
    pub fn name(&self) -> Option<&'static str> {
        self.text().name
    }

    /// The path of the enclosing item, such as `game::menu::Menu::confirm`.
    pub fn item(&self) -> &'static str {
        self.text().item
    }

    /// The source file: relative to the workspace, or to its package for an outside dependency.
    pub fn file(&self) -> &'static str {
        self.text().file
    }

    /// The line on which the site starts, from 1.
    pub fn line(&self) -> u32 {
        self.text().line
    }

    /// The tags in the order written. Unlike [`Site::tags`], this never builds the table.
    #[doc(hidden)]
    pub const fn written_tags(&self) -> &'static [Tag] {
        self.tags
    }

    #[doc(hidden)]
    pub const fn tag_hash(&self) -> u64 {
        self.tag_hash
    }

    #[doc(hidden)]
    pub const fn param_names(&self) -> &'static [&'static str] {
        self.params
    }

    pub(crate) fn text(&self) -> SiteText<'static> {
        SiteText::parse(self.text).expect("the macros write whole records")
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Site")
            .field("id", &self.id())
            .field("mode", &self.mode)
            .field("tags", &self.tags())
            .field("item", &self.item())
            .field("file", &self.file())
            .field("line", &self.line())
            .finish_non_exhaustive()
    }
}
