//! The keys of a playlist.

use std::sync::Arc;

use super::PlaylistName;
use super::rule::{InputKeys, LayerKeys, SourceKeys};
use super::values::{Bars, Bpm, Paths, Pick, Quantize, Random, Whole};
use crate::assets::media::LoopRegion;
use crate::catalog::data::Data;
use crate::catalog::read::{
    Key, Named, Node, Part, Reading, Refusal, Shape, Value, Written, table,
};
use crate::units::{Decibels, Seconds};

table! {
    /// One piece of music, or several to choose from.
    struct SectionKeys whole if SectionKeys::has_play {
        /// A file, a glob, or a list of them. `[]` is silence on purpose.
        play: Key<Paths>,
        /// Seconds into the file at which bar 1 begins. What comes before is a pickup.
        first_beat: Key<Seconds>,
        /// The track's length in bars. The rest of the file is a tail, which overlaps what follows.
        bars: Key<Bars>,
    }
}

impl SectionKeys {
    fn has_play(&self) -> bool {
        self.play.is_given()
    }
}

table! {
    /// These suit certain files alone, so a pack's `play` replaces them all.
    struct TrackKeys whole if TrackKeys::has_play {
        ..section: SectionKeys;
        /// The part of the track that loops until the playlist gives way. "file" takes its own loop points.
        loop_region: Key<LoopRegion>,
        /// Stems that play in step with each track, each with keys of its own.
        layer: Named<String, LayerKeys>,
    }
}

impl TrackKeys {
    fn has_play(&self) -> bool {
        self.section.has_play()
    }
}

table! {
    struct TransitionKeys {
        /// Takes over at the next "beat", "bar", so many beats, or "end" of the music that plays.
        quantize: Key<Option<Quantize>>,
        /// Seconds of crossfade when this playlist takes over, or gives way to one with none.
        crossfade: Key<Seconds>,
        /// `true` goes on where it was left, and "sync" at the time that the outgoing track has reached.
        resume: Key<Resume>,
    }
}

table! {
    struct FromKeys {
        ..bridge: SectionKeys;
        ..transition: TransitionKeys;
    }
}

table! {
    struct MusicKeys {
        ..tracks: TrackKeys;
        ..transition: TransitionKeys;
        /// How the next track is chosen.
        pick: Key<Pick>,
        /// Seconds of silence between tracks.
        gap: Key<Random<Seconds>>,
        /// With `false`, one track plays, and then silence until another playlist wins.
        r#loop: Key<bool>,
        /// Beats in a minute.
        bpm: Key<Bpm>,
        /// Beats in a bar: 4 by default.
        beats_per_bar: Key<Whole<1, 64>>,
        /// Plays once, before the first track.
        intro: PlayOrTable,
        /// Plays when this playlist gives way, and the next begins after it.
        outro: PlayOrTable,
        /// How it takes over from the named playlist. Its `play` replaces the `outro` and the `intro`.
        from: Named<PlaylistName, FromKeys>,
        /// Curves: `by.param.NAME.KEY = [[x, y], ..]`.
        by: InputKeys,
        /// The bus to play on: by default "music" if that is declared, else "master".
        bus: Key<Arc<str>>,
        /// Decibels for every track.
        volume_db: Key<Random<Decibels>>,
        /// A free table, handed to the game.
        data: Key<Option<Arc<Data>>>,
    }
}

impl MusicKeys {
    /// Its tracks with their stems, as a rule would have them.
    pub fn source(&self) -> SourceKeys {
        let mut source = SourceKeys::default();
        (source.file.play, source.file.pick) =
            (self.tracks.section.play.clone(), self.pick.clone());
        source.file.loop_region.clone_from(&self.tracks.loop_region);
        for (name, place, layer) in self.tracks.layer.iter() {
            let mut layer = layer.clone();
            if layer.file.play.is_given() {
                layer.file.loop_region.fill_from(&self.tracks.loop_region);
            }
            source.layer.insert(name.clone(), place.clone(), layer);
        }
        source
    }

    /// Its tracks, and all that plays on the way in and out.
    pub fn sections(&self) -> impl Iterator<Item = &SectionKeys> {
        let bridges = self.from.iter().map(|(_, _, from)| &from.bridge);
        [&self.tracks.section, &self.intro.0, &self.outro.0]
            .into_iter()
            .chain(bridges)
    }
}

/// A section, which may be written as its `play` alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlayOrTable(pub SectionKeys);

impl Part for PlayOrTable {
    const SHAPE: Shape = Shape::Either(&Paths::SHAPE, &SectionKeys::SHAPE);

    fn read(&mut self, node: &Node, reading: &mut Reading) {
        match node.entries() {
            Some(_) => self.0.read(node, reading),
            None => self.0.play.read(node, reading),
        }
    }

    fn fill_from(&mut self, weaker: &Self) {
        self.0.fill_from(&weaker.0);
    }

    fn list<'a>(&'a self, path: &str, into: &mut Vec<(String, &'a Written)>) {
        self.0.list(path, into);
    }
}

/// Where a playlist begins when it takes over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Resume {
    Anew,
    WhereLeft,
    Sync,
}

impl Value for Resume {
    const SHAPE: Shape = Shape::Either(&Shape::Bool, &Shape::Choice(&["sync"]));

    fn read(data: &Data) -> Result<Self, Refusal> {
        match data {
            Data::Bool(false) => Ok(Self::Anew),
            Data::Bool(true) => Ok(Self::WhereLeft),
            Data::Text(word) if word.trim().eq_ignore_ascii_case("sync") => Ok(Self::Sync),
            _ => Err(Refusal::Type),
        }
    }
}
