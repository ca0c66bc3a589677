//! The keys of playlists that contradict each other, or do nothing.

use super::rules;
use crate::catalog::read::{Part, Reading};
use crate::catalog::tables::Tables;
use crate::catalog::tables::values::Quantize;
use crate::diagnostic::{Diagnostic, Place, code, did_you_mean};

pub(super) fn check(tables: &Tables, reading: &mut Reading) {
    for (name, place, keys) in tables.music.iter() {
        if !keys.tracks.section.play.is_given() && keys.tracks.layer.is_empty() {
            let error = Diagnostic::invalid(format!("the playlist `{name}` has no `play`"));
            reading.refuse(error.at(place).help("for silence write `play = []`"));
        }
        let stems = keys
            .tracks
            .layer
            .iter()
            .map(|(_, _, layer)| &layer.file.play);
        for given in keys
            .sections()
            .map(|section| &section.play)
            .chain(stems)
            .filter_map(|play| play.given())
        {
            if given.value.0.iter().any(|path| path.contains("{line}")) {
                let error =
                    Diagnostic::invalid("a playlist has no `{line}`").at(&given.written.place);
                reading.refuse(error.help("only an event has one; `{locale}` works here"));
            }
        }
        for section in keys
            .sections()
            .skip(1)
            .filter(|section| !section.play.is_given())
        {
            for (key, written) in section.given() {
                let error = Diagnostic::invalid(format!("`{key}` needs `play` beside it"));
                reading.refuse(error.at(&written.place).help("it is a place in that file"));
            }
        }
    }
}

pub(super) fn idle_music_keys(tables: &Tables) -> Vec<Diagnostic> {
    let warning =
        |place: &Place, message: String| Diagnostic::warning(code::MUSIC, message).at(place);
    let (mut warnings, playlists) = (Vec::new(), || tables.music.iter());
    let names = Vec::from_iter(playlists().map(|(name, ..)| name.to_string()));
    for (name, _, keys) in playlists() {
        for (other, place, _) in keys.from.iter() {
            if tables.music.get(other).is_none() || other == name {
                let message = format!("`from.{other}` names no other playlist");
                let mend = (warnings.len() < 20)
                    .then(|| did_you_mean(&other.to_string(), names.iter().map(|name| &**name)));
                warnings.push(
                    warning(place, message)
                        .maybe_help(mend.flatten())
                        .help("it takes exactly a playlist's tags, or `default`"),
                );
            }
        }
        let counted = keys
            .sections()
            .map(|section| ("bars", section.bars.place()));
        for (key, place) in counted.chain([("beats_per_bar", keys.beats_per_bar.place())]) {
            if let Some(place) = place.filter(|_| !keys.bpm.is_given()) {
                let message = format!("`{key}` does nothing, because the playlist has no `bpm`");
                warnings.push(warning(place, message).help("give the playlist its `bpm`"));
            }
        }
        for (key, written) in keys
            .tracks
            .layer
            .iter()
            .flat_map(|(_, _, layer)| layer.sound.given())
        {
            let message = format!("`{key}` does nothing in a stem");
            warnings.push(warning(&written.place, message).help("delete it"));
        }
    }
    if playlists().all(|(_, _, keys)| !keys.bpm.is_given()) {
        let transitions = playlists().flat_map(|(_, _, keys)| {
            let from = keys.from.iter().map(|(_, _, from)| &from.transition);
            from.chain([&keys.transition]).map(|keys| &keys.quantize)
        });
        let all = transitions.chain(rules(tables).map(|rule| &rule.sound.quantize));
        for given in all.filter_map(|key| key.given()) {
            if given
                .value
                .is_some_and(|quantize| quantize != Quantize::End)
            {
                let message = "`quantize` never waits, because no playlist has a `bpm`".into();
                warnings
                    .push(warning(&given.written.place, message).help("give the music its `bpm`"));
            }
        }
    }
    warnings
}
