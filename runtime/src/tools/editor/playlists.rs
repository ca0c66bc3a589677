//! Each playlist's pieces and stems, with their globs expanded and their bars in seconds.

use serde::Serialize;

use crate::assets::media::{Asset, LoopRegion};
use crate::catalog::Section;
use crate::catalog::tables::PlaylistName;
use crate::catalog::tables::music::MusicKeys;
use crate::tools::Survey;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Playlist {
    /// Heaviest first; none for `default`.
    tags: Vec<&'static str>,
    bpm: Option<f64>,
    beats_per_bar: u32,
    /// In the order in which they may play.
    pieces: Vec<Piece>,
    /// Those that its curves are over.
    params: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Piece {
    id: String,
    /// `intro`, `from`, `play` or `outro`.
    role: &'static str,
    /// The tags of the playlist that a `from` follows.
    after: Vec<&'static str>,
    first_beat: f64,
    /// Where its `bars` end.
    end: Option<f64>,
    stems: Vec<Stem>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Stem {
    /// None for the piece's own `play`.
    name: Option<String>,
    files: Vec<String>,
    loop_region: Option<[f64; 2]>,
    /// Whether it loops where its file says.
    loops_by_file: bool,
}

/// The strongest first.
pub fn playlists(survey: &Survey) -> Vec<Playlist> {
    let catalog = &survey.catalog;
    let names = |tags| {
        let tags = catalog.weights.heaviest_first(tags);
        Vec::from_iter(tags.iter().map(|tag| tag.name()))
    };
    let all = catalog.playlists.iter().filter_map(|list| {
        let keys = (catalog.tables.music).get(&PlaylistName(list.tags.clone()))?;
        let piece = |role, section: &Section| Piece::new(role, section, keys);
        let bridges = list.bridges().map(|(after, section)| Piece {
            after: names(after),
            ..piece("from", section)
        });
        let pieces = (list.intro.iter().map(|intro| piece("intro", intro)))
            .chain(bridges)
            .chain([piece("play", &list.tracks)])
            .chain(list.outro.iter().map(|outro| piece("outro", outro)));
        let voices = list.tracks.settings.voices.iter();
        let mut params = Vec::from_iter(voices.flat_map(|voice| voice.params().map(String::from)));
        params.sort();
        params.dedup();
        let tempo = list.tracks.meter.tempo;
        Some(Playlist {
            tags: names(&list.tags),
            bpm: tempo.map(|tempo| tempo.bpm),
            beats_per_bar: tempo.map_or(4, |tempo| tempo.beats_per_bar),
            pieces: pieces.collect(),
            params,
        })
    });
    all.collect()
}

impl Piece {
    fn new(role: &'static str, section: &Section, keys: &MusicKeys) -> Self {
        let stems = section.settings.source.iter().flat_map(|source| {
            source.layers.iter().map(|layer| {
                let mut names = keys.tracks.layer.iter().map(|(name, ..)| name);
                let is_its =
                    |name: &&String| source.layer(name).is_some_and(|own| own.id == layer.id);
                Stem {
                    name: names.find(is_its).cloned(),
                    files: layer.variations.iter().map(Asset::name).collect(),
                    loop_region: match layer.trim.loop_region {
                        Some(LoopRegion::Between(from, to)) => Some([from.0, to.0]),
                        _ => None,
                    },
                    loops_by_file: layer.trim.loop_region == Some(LoopRegion::File),
                }
            })
        });
        Self {
            id: section.id(),
            role,
            after: Vec::new(),
            first_beat: section.meter.first_beat,
            end: section.meter.end,
            stems: stems.collect(),
        }
    }
}
