//! The findings about playlists that need a look into their files.

use crate::assets::media::{Asset, Format, LoopRegion};
use crate::catalog::tables::music::MusicKeys;
use crate::catalog::{Catalog, Layer, Playlist};
use crate::diagnostic::{Diagnostic, code};
use crate::units::Seconds;

/// Less than this is the rounding of an export.
const SLACK: f64 = 0.001;

type Length<'a> = &'a dyn Fn(&Asset) -> Option<Seconds>;

pub(super) fn findings(
    catalog: &Catalog,
    format: &dyn Fn(&Asset) -> Option<Format>,
) -> Vec<Diagnostic> {
    let length = &|asset: &Asset| format(asset).map(|format| format.rate.time_of(format.frames));
    let mut findings = Vec::new();
    for playlist in &catalog.playlists {
        let mut tables = catalog.tables.music.iter();
        if let Some((_, _, keys)) = tables.find(|(name, ..)| name.0 == playlist.tags) {
            findings.extend(unequal_stems(playlist, keys, length));
            findings.extend(short_files(playlist, keys, length));
            let layers = playlist
                .tracks
                .settings
                .source
                .iter()
                .flat_map(|source| &source.layers);
            let place = keys.tracks.loop_region.place();
            for layer in layers {
                let problems = (layer.variations.iter())
                    .filter_map(|file| layer.trim.loop_problem(file, format(file)?));
                findings.extend(problems.filter_map(|problem| Some(problem.at(place?))));
                if let (Some(LoopRegion::Between(from, _)), Some(place)) =
                    (layer.trim.loop_region, place)
                {
                    findings.extend(layer.variations.iter().filter_map(|file| {
                        ends_before(&file.name(), length(file)?, "loop_region", from)
                            .map(|error| error.at(place))
                    }));
                }
            }
        }
    }
    findings
}

pub(super) fn ends_before(
    name: &str,
    length: Seconds,
    key: &str,
    start: Seconds,
) -> Option<Diagnostic> {
    let (Seconds(length), Seconds(start)) = (length, start);
    let message = format!("`{name}` ends at {length:.3} s, before its `{key}` at {start} s");
    let error = Diagnostic::error(code::BAD_FILE, message);
    (start >= length).then(|| error.help("it takes seconds, not samples or milliseconds"))
}

fn unequal_stems(playlist: &Playlist, keys: &MusicKeys, length: Length) -> Vec<Diagnostic> {
    let Some(source) = &playlist.tracks.settings.source else {
        return Vec::new();
    };
    let (tracks, mut findings) = (playlist.tracks.files(), Vec::new());
    for (name, place, _) in keys.tracks.layer.iter() {
        // A stem that is trimmed on purpose has no length to match.
        let is_whole = |layer: &&Layer| layer.trim.length.is_none();
        let files = source
            .layer(name)
            .filter(is_whole)
            .map_or(&[][..], |layer| &layer.variations);
        let mut pairs = files.iter().enumerate().flat_map(|(index, stem)| {
            let partners = match files.len() == tracks.len() {
                true => &tracks[index..=index],
                false => tracks,
            };
            partners.iter().map(move |track| [stem, track])
        });
        findings.extend(pairs.find_map(|files| {
            let ([stem, track], [own, other]) = (files.map(Asset::name), files.map(length));
            let (Seconds(own), Seconds(other)) =
                own.zip(other).filter(|(a, b)| (a.0 - b.0).abs() > SLACK)?;
            let message = format!("the stem `{stem}` lasts {own:.3} s, and `{track}` {other:.3} s");
            let finding = Diagnostic::warning(code::MUSIC, message).at(place);
            Some(finding.help("export all stems over the same range"))
        }));
    }
    findings
}

fn short_files(playlist: &Playlist, keys: &MusicKeys, length: Length) -> Vec<Diagnostic> {
    let passages = keys.sections().skip(1).filter(|keys| keys.play.is_given());
    let written = [&keys.tracks.section].into_iter().chain(passages);
    let mut findings = Vec::new();
    for (section, keys) in playlist.sections().zip(written) {
        let meter = section.meter;
        for file in section.files() {
            let Some(Seconds(length)) = length(file) else {
                continue;
            };
            let name = file.name();
            let late_start = (keys.first_beat.place()).filter(|_| meter.first_beat >= length);
            let late_end = keys
                .bars
                .place()
                .zip(meter.end.filter(|&end| end > length + SLACK));
            findings.extend(match (late_start, late_end) {
                (Some(place), _) => {
                    let message =
                        format!("`{name}` ends at {length:.3} s, before its `first_beat`");
                    Some(
                        Diagnostic::warning(code::MUSIC, message)
                            .at(place)
                            .help("it takes seconds, not beats, samples or milliseconds"),
                    )
                }
                (_, Some((place, end))) => {
                    let message =
                        format!("`{name}` ends at {length:.3} s, and its `bars` at {end:.3} s");
                    let finding = Diagnostic::warning(code::MUSIC, message).at(place);
                    Some(
                        finding
                            .help("the rest is silent: see to `bars`, `bpm` and `beats_per_bar`"),
                    )
                }
                _ => None,
            });
        }
    }
    findings
}
