//! Playlists.

use std::cmp::Reverse;
use std::sync::Arc;

use tagtone_registry::dump::Weights;
use tagtone_registry::hash;

use super::source::Linker;
use super::tables::values::Random;
use super::tables::{SoundKeys, SourceKeys, Tables, TagSet, VoiceKeys};
use super::{BusId, RuleId, Settings, cascade};
use crate::tags::MUSIC;
use crate::units::Seconds;

pub(crate) struct Playlist {
    /// The context in which it plays.
    pub tags: TagSet,
    pub settings: Arc<Settings>,
    pub crossfade: Option<Seconds>,
    pub gap: Random<Seconds>,
    /// Stays the same across a reload that leaves the tracks as they were.
    pub fingerprint: u64,
}

impl Playlist {
    pub fn tracks(&self) -> usize {
        self.settings
            .source
            .iter()
            .flat_map(|source| &source.layers)
            .map(|layer| layer.variations.len())
            .sum()
    }

    /// A single track with no gap is a loop, which has no seam.
    pub fn is_one_loop(&self) -> bool {
        self.tracks() == 1 && self.gap.1 == Seconds::ZERO
    }
}

/// The playlists, strongest first.
pub(super) fn playlists(tables: &Tables, weights: &Weights, linker: &mut Linker) -> Vec<Playlist> {
    const MUSIC_BUS: &str = "music";
    let has_music_bus = tables.bus.get(MUSIC_BUS).is_some();
    let playlists = tables.music.iter().map(|(name, _, keys)| {
        let id = RuleId(hash::chain(name.0.id(), hash::text("music")));
        let mut source = SourceKeys::default();
        (source.file.play, source.file.pick) = (keys.play.clone(), keys.pick.clone());
        let voice = VoiceKeys {
            volume_db: keys.volume_db.clone(),
            bus: keys.bus.clone(),
            ..VoiceKeys::default()
        };
        let sound = SoundKeys {
            data: keys.data.clone(),
            ..SoundKeys::default()
        };
        let tags = name.0.iter().copied().chain([MUSIC]).collect();
        let rules = [(id, &voice, &sound)].into_iter();
        let mut settings = Settings::from_keys(tags, linker.source(id, &source), rules, 1.0);
        // Above every rule's: music never gives way to effects.
        settings.priority = 101;
        if has_music_bus && !keys.bus.is_given() {
            for voice in settings.voices.iter_mut().filter_map(Arc::get_mut) {
                voice.bus = BusId::named(MUSIC_BUS);
            }
        }
        let tracks = settings.source.iter().flat_map(|source| source.assets());
        let files = tracks.fold(id.0, |sum, track| hash::chain(sum, track.id().0.0));
        let mut playlist = Playlist {
            fingerprint: files,
            tags: name.0.clone(),
            settings: Arc::new(settings),
            crossfade: keys.crossfade.get().copied(),
            gap: keys.gap.or(Random::default()),
        };
        playlist.fingerprint ^= u64::from(playlist.is_one_loop());
        playlist
    });
    let mut playlists: Vec<_> = playlists.collect();
    playlists.sort_by_cached_key(|playlist| {
        (
            Reverse(playlist.tags.len()),
            cascade::breadth(&playlist.tags, weights),
        )
    });
    playlists
}
