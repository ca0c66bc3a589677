//! One table of the catalog, and whether it has a part in what is heard.

use tagtone::Tag;
use tagtone::prelude::*;

use crate::plan::ROOMS;
use crate::{Path, Scene};

/// A paragraph of a file: a table with the comment above it, or a comment alone.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// All its lines.
    pub text: &'static str,
    /// What stands in its brackets, such as `on."DOOR OPEN"`. Empty if there are none.
    pub header: &'static str,
}

impl Table {
    /// The catalog's files keep a blank line between tables, and none within one.
    pub fn all_in(file: &'static str) -> impl Iterator<Item = Self> {
        file.trim_end().split("\n\n").map(|text| {
            let header = text
                .lines()
                .find_map(|line| line.strip_prefix('[')?.strip_suffix(']'));
            Self {
                text,
                header: header.unwrap_or_default(),
            }
        })
    }

    /// Whether it is a rule that applies to a sound with these tags, or a table that plays this music.
    pub fn applies_to(&self, tags: &[Tag], file: &str) -> bool {
        let has = |name| tags.iter().any(|tag| tag.name() == name);
        match self.header.split_once('.') {
            Some(("on", names)) => names.trim_matches('"').split(' ').all(has),
            Some(("music", _)) => tags.contains(&MUSIC) && self.text.contains(file),
            _ => false,
        }
    }

    /// Whether it has a part in what the visitor hears now.
    pub fn is_heard(&self, scene: &Scene) -> bool {
        let hearing = scene.hearing();
        match self.header.split_once('.') {
            Some(("zone", name)) => scene.walker().room().name == name,
            Some(("speaker", name)) => hearing.sources().any(|(source, _)| source.name == name),
            Some(("portal", name)) => {
                let doorways = ROOMS.iter().filter_map(|room| room.doorway);
                doorways
                    .filter(|doorway| doorway.name == name)
                    .any(|doorway| {
                        hearing.sources().any(|(_, heard)| {
                        matches!(heard.path, Path::Portals(way) if way.contains(&doorway.at))
                    })
                    })
            }
            _ => hearing
                .voices()
                .any(|(tags, file)| self.applies_to(tags, file)),
        }
    }
}
