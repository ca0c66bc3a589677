//! What a rule plays: its layers, and the files of each.

use std::sync::Arc;

use tagtone_registry::hash;

use super::RuleId;
use super::recordings::Recordings;
use super::tables::VoiceKeys;
use super::tables::values::Pick;
use crate::assets::files::File;
use crate::assets::media::{Asset, Origin, Trim};

pub(crate) struct Source {
    pub id: RuleId,
    /// Only those that have something to play.
    pub layers: Vec<Layer>,
    pub on_stop: Option<Arc<Source>>,
    /// Whether a file that it names is missing.
    pub is_incomplete: bool,
}

impl Source {
    /// One sound that no rule names.
    #[cfg(feature = "tools")]
    pub fn lone(origin: Origin) -> Self {
        let layer = Layer {
            id: 0,
            variations: vec![Asset::new(origin, None)],
            choices: Vec::new(),
            stream: None,
            pick: Pick::default(),
            trim: Trim::default(),
            keys: VoiceKeys::default(),
        };
        Self {
            id: RuleId(0),
            layers: vec![layer],
            on_stop: None,
            is_incomplete: false,
        }
    }

    #[cfg(feature = "tools")]
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers
            .iter()
            .find(|layer| layer.id == layer_id(self.id, name))
    }

    /// Those of `world.locale`, and of no line.
    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        self.layers.iter().flat_map(|layer| &layer.variations)
    }

    /// If so, it must be [cast](super::Catalog::cast) before it plays.
    pub fn has_placeholders(&self) -> bool {
        self.layers.iter().any(|layer| !layer.choices.is_empty())
    }
}

pub(crate) struct Layer {
    /// Stays the same across reloads.
    pub id: u64,
    /// With `choices`, those of `world.locale` and of no line. Without, never empty.
    pub variations: Vec<Asset>,
    /// What its paths stand for, if one of them has a placeholder.
    pub choices: Vec<Choice>,
    pub stream: Option<bool>,
    pub pick: Pick,
    pub trim: Trim,
    /// The layer's own keys.
    pub keys: VoiceKeys,
}

pub(crate) enum Choice {
    One(Origin),
    /// A path with a placeholder.
    Among(Arc<Recordings>),
}

impl Choice {
    pub fn recordings(&self) -> Option<&Recordings> {
        match self {
            Self::One(_) => None,
            Self::Among(recordings) => Some(recordings),
        }
    }
}

impl Layer {
    /// Its variations, with the files that `choose` gives for each path with a placeholder.
    pub fn assets<'a>(
        &'a self,
        choose: impl FnMut(&'a Recordings) -> Vec<&'a Arc<File>>,
    ) -> Vec<Asset> {
        self.first_assets(usize::MAX, choose)
    }

    /// No more than `most` of those.
    pub fn first_assets<'a>(
        &'a self,
        most: usize,
        mut choose: impl FnMut(&'a Recordings) -> Vec<&'a Arc<File>>,
    ) -> Vec<Asset> {
        if self.choices.is_empty() {
            return Vec::from_iter(self.variations.iter().take(most).cloned());
        }
        let origins = self.choices.iter().flat_map(|choice| match choice {
            Choice::One(origin) => vec![origin.clone()],
            Choice::Among(recordings) => {
                Vec::from_iter(choose(recordings).into_iter().cloned().map(Origin::File))
            }
        });
        Vec::from_iter(
            origins
                .take(most)
                .map(|origin| Asset::new(origin, self.stream)),
        )
    }
}

pub(super) fn layer_id(source: RuleId, name: &str) -> u64 {
    hash::chain(source.0, hash::text(name))
}
