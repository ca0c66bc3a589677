//! Playlists.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use tagtone_registry::dump::Weights;
use tagtone_registry::hash;

use super::linker::Linker;
use super::read::Part;
use super::tables::music::{MusicKeys, Resume, SectionKeys, TransitionKeys};
use super::tables::values::Quantize;
use super::tables::values::Random;
use super::tables::{SoundKeys, SourceKeys, Tables, TagSet, VoiceKeys};
use super::{BusId, RuleId, Settings, cascade};
use crate::assets::media::Asset;
use crate::tags::MUSIC;
use crate::units::Seconds;

pub(crate) struct Playlist {
    /// The context in which it plays.
    pub tags: TagSet,
    pub tracks: Section,
    pub intro: Option<Section>,
    pub outro: Option<Section>,
    /// After any playlist that `from` lacks.
    pub transition: Transition,
    from: BTreeMap<TagSet, Transition>,
    pub gap: Random<Seconds>,
    /// Whether one track follows another.
    pub repeats: bool,
    /// Whether its track is played as a loop.
    pub is_one_loop: bool,
    pub has_loop_region: bool,
    /// Stays the same across a reload that leaves the tracks as they were.
    pub fingerprint: u64,
}

/// Files of which one is played at a time: a playlist's tracks, or what leads into or out of them.
#[derive(Clone)]
pub(crate) struct Section {
    pub settings: Arc<Settings>,
    pub meter: Meter,
}

/// Where the beats lie in a file. Times are the file's, in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meter {
    pub first_beat: f64,
    /// Where its `bars` end.
    pub end: Option<f64>,
    pub tempo: Option<Tempo>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tempo {
    pub bpm: f64,
    pub beats_per_bar: u32,
}

/// How a playlist takes over.
pub(crate) struct Transition {
    pub quantize: Option<Quantize>,
    pub crossfade: Option<Seconds>,
    pub resume: Resume,
    /// In place of the other's outro and its own intro.
    pub bridge: Option<Section>,
}

impl Tempo {
    pub fn beat(self) -> f64 {
        60.0 / self.bpm
    }

    pub fn bar(self) -> f64 {
        self.beat() * f64::from(self.beats_per_bar)
    }
}

impl Section {
    /// Those of its first layer.
    pub fn files(&self) -> &[Asset] {
        let first = self
            .settings
            .source
            .iter()
            .find_map(|source| source.layers.first());
        first.map_or(&[], |layer| &layer.variations)
    }

    /// Tells it from the other sections of all playlists, and stays the same across reloads.
    #[cfg(feature = "tools")]
    pub fn id(&self) -> String {
        let source = self.settings.source.as_ref();
        format!("{:x}", source.map_or(0, |source| source.id.0))
    }

    pub fn bus(&self) -> BusId {
        self.settings.buses().next().unwrap_or(BusId::MASTER)
    }
}

impl Playlist {
    pub fn transition_from(&self, other: Option<&Self>) -> &Transition {
        let own = other.and_then(|other| self.from.get(&other.tags));
        own.unwrap_or(&self.transition)
    }

    /// Each with the tags of the playlist that it follows.
    pub fn bridges(&self) -> impl Iterator<Item = (&TagSet, &Section)> {
        (self.from.iter()).filter_map(|(tags, from)| Some((tags, from.bridge.as_ref()?)))
    }

    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        let bridges = self.bridges().map(|(_, bridge)| bridge);
        ([&self.tracks]
            .into_iter()
            .chain(&self.intro)
            .chain(&self.outro))
        .chain(bridges)
    }
}

/// The playlists, strongest first.
pub(super) fn playlists(
    tables: &Tables,
    weights: &Weights,
    linker: &mut Linker,
) -> Vec<Arc<Playlist>> {
    const MUSIC_BUS: &str = "music";
    let bus = (tables.bus.get(MUSIC_BUS)).map_or(BusId::MASTER, |_| BusId::named(MUSIC_BUS));
    let playlists = tables.music.iter();
    let playlists = playlists.map(|(name, _, keys)| Arc::new(playlist(&name.0, keys, bus, linker)));
    let mut playlists: Vec<_> = playlists.collect();
    playlists.sort_by_cached_key(|playlist| {
        (
            Reverse(playlist.tags.len()),
            cascade::breadth(&playlist.tags, weights),
        )
    });
    playlists
}

fn playlist(tags: &TagSet, keys: &MusicKeys, bus: BusId, linker: &mut Linker) -> Playlist {
    let id = hash::chain(tags.id(), hash::text("music"));
    let mut link = |id: u64, own: &SectionKeys, source: SourceKeys| {
        let settings = settings(RuleId(id), tags, keys, bus, source, linker);
        Section {
            settings: Arc::new(settings),
            meter: meter(own, keys),
        }
    };
    let tracks = link(id, &keys.tracks.section, keys.source());
    let mut passage = |name: u64, own: &SectionKeys| {
        let mut source = SourceKeys::default();
        (source.file.play, source.file.pick) = (own.play.clone(), keys.pick.clone());
        (own.play.is_given()).then(|| link(hash::chain(id, name), own, source))
    };
    let from = keys.from.iter().map(|(other, _, from)| {
        let mut merged = from.transition.clone();
        merged.fill_from(&keys.transition);
        let bridge = passage(other.0.id(), &from.bridge);
        (other.0.clone(), transition(&merged, bridge))
    });
    let from = from.collect();

    let (gap, repeats) = (keys.gap.or(Random::default()), keys.r#loop.or(true));
    let has_loop_region = keys.tracks.loop_region.is_given();
    // Stems of unequal length would part in a loop.
    let is_plain = tracks.meter.first_beat == 0.0
        && tracks.meter.end.is_none()
        && keys.tracks.layer.is_empty();
    let is_one_loop = has_loop_region
        || is_plain && repeats && tracks.files().len() == 1 && gap.1 == Seconds::ZERO;
    let files = tracks
        .settings
        .source
        .iter()
        .flat_map(|source| source.assets());
    let files = files.fold(id, |sum, track| hash::chain(sum, track.id().0.0));
    let looping = format!(
        "{is_one_loop} {repeats} {:?}",
        keys.tracks.loop_region.get()
    );
    Playlist {
        fingerprint: hash::chain(files, hash::text(&looping)),
        tags: tags.clone(),
        tracks,
        intro: passage(hash::text("intro"), &keys.intro.0),
        outro: passage(hash::text("outro"), &keys.outro.0),
        transition: transition(&keys.transition, None),
        from,
        gap,
        repeats,
        is_one_loop,
        has_loop_region,
    }
}

fn settings(
    id: RuleId,
    tags: &TagSet,
    keys: &MusicKeys,
    bus: BusId,
    source: SourceKeys,
    linker: &mut Linker,
) -> Settings {
    let voice = VoiceKeys {
        volume_db: keys.volume_db.clone(),
        bus: keys.bus.clone(),
        by: keys.by.clone(),
        ..VoiceKeys::default()
    };
    let sound = SoundKeys {
        data: keys.data.clone(),
        ..SoundKeys::default()
    };
    let tags = tags.iter().copied().chain([MUSIC]).collect();
    let rules = [(id, &voice, &sound)].into_iter();
    let mut settings = Settings::from_keys(tags, linker.source(id, &source), rules, (1.0, bus));
    // Above every rule's: music never gives way to effects.
    settings.priority = 101;
    settings
}

fn meter(own: &SectionKeys, keys: &MusicKeys) -> Meter {
    let tempo = keys.bpm.get().map(|bpm| Tempo {
        bpm: bpm.0,
        beats_per_bar: keys.beats_per_bar.get().map_or(4, |beats| beats.0),
    });
    let first_beat = own.first_beat.or(Seconds::ZERO).0;
    Meter {
        first_beat,
        end: (own.bars.get().zip(tempo)).map(|(bars, tempo)| first_beat + bars.0 * tempo.bar()),
        tempo,
    }
}

fn transition(keys: &TransitionKeys, bridge: Option<Section>) -> Transition {
    Transition {
        quantize: keys.quantize.or(None),
        crossfade: keys.crossfade.get().copied(),
        resume: keys.resume.or(Resume::Anew),
        bridge,
    }
}
