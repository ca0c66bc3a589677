//! Turns the paths and globs of rules into files.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use tagtone_registry::hash;

use super::RuleId;
use super::read::{Key, Part};
use super::recordings::Recordings;
use super::source::{Choice, Layer, Source, layer_id};
use super::tables::values::{Paths, Pick};
use super::tables::{FileKeys, Locale, SourceKeys, VoiceKeys};
use crate::assets::files::{File, Index, Template};
use crate::assets::media::{Origin, Trim, builtin};
use crate::diagnostic::{Diagnostic, Place, code, did_you_mean};
use crate::limits;

/// Finds the files of sources, and notes those that are missing.
pub(super) struct Linker<'a> {
    files: &'a Index,
    problems: &'a mut Vec<Diagnostic>,
    missing: usize,
    locale: &'a Locale,
    /// By their paths. Many rules may share one with thousands of files.
    recordings: HashMap<String, Arc<Recordings>>,
    /// What is left for matching those.
    steps: usize,
    /// The places that have a problem. Layers that share a `play` look it up once each.
    told: HashSet<(String, usize)>,
}

impl<'a> Linker<'a> {
    /// A suggestion costs a look at every file, so only the first few missing files get one.
    const SUGGESTIONS: usize = 20;

    pub fn new(files: &'a Index, locale: &'a Locale, problems: &'a mut Vec<Diagnostic>) -> Self {
        Self {
            files,
            problems,
            missing: 0,
            locale,
            recordings: HashMap::default(),
            steps: limits::TEMPLATE_STEPS,
            told: HashSet::default(),
        }
    }

    /// Those of all paths with placeholders, in the order of the paths.
    pub fn into_recordings(self) -> Vec<Arc<Recordings>> {
        let mut all = Vec::from_iter(self.recordings.into_values());
        all.sort_by(|a, b| a.pattern.cmp(&b.pattern));
        all
    }

    pub fn source(&mut self, id: RuleId, keys: &SourceKeys) -> Option<Arc<Source>> {
        if !keys.is_given() {
            return None;
        }
        let missing_before = self.missing;
        let stop_id = RuleId(hash::chain(id.0, hash::text("play_on_stop")));
        // A layer is large, and a growing list would make room for four.
        let mut layers = Vec::with_capacity(keys.layer.iter().len().max(1));
        let mut on_stop = Vec::new();
        let mut add = |name: &str, file: &FileKeys, voice: &VoiceKeys| {
            layers.extend(self.layer(id, name, file, voice));
            if !file.play_on_stop.is_given() {
                return;
            }
            let parting = FileKeys {
                play: file.play_on_stop.clone(),
                pick: file.pick.clone(),
                ..FileKeys::default()
            };
            on_stop.extend(self.layer(stop_id, name, &parting, voice));
        };
        add("", &keys.file, &VoiceKeys::default());
        for (name, _, layer) in keys.layer.iter() {
            let mut file = layer.file.clone();
            // A trim belongs to its file, and the event's own `play_on_stop` plays once.
            let mut inherited = match file.play.is_given() {
                true => FileKeys::default(),
                false => keys.file.clone(),
            };
            (inherited.pick, inherited.stream) = (keys.file.pick.clone(), keys.file.stream.clone());
            inherited.play_on_stop = Key::default();
            file.fill_from(&inherited);
            add(name, &file, &layer.voice);
        }
        let is_incomplete = self.missing > missing_before;
        let source = |id, layers, on_stop| {
            Arc::new(Source {
                id,
                layers,
                on_stop,
                is_incomplete,
            })
        };
        let on_stop = (!on_stop.is_empty()).then(|| source(stop_id, on_stop, None));
        Some(source(id, layers, on_stop))
    }

    fn layer(
        &mut self,
        source: RuleId,
        name: &str,
        file: &FileKeys,
        keys: &VoiceKeys,
    ) -> Option<Layer> {
        let mut layer = Layer {
            id: layer_id(source, name),
            variations: Vec::new(),
            choices: self.choices(&file.play),
            stream: file.stream.get().copied(),
            pick: file.pick.or(Pick::default()),
            trim: Trim {
                offset: file.offset.get().copied().unwrap_or_default(),
                length: file.length.get().copied(),
                loop_region: file.loop_region.get().copied(),
            },
            keys: keys.clone(),
        };
        layer.variations =
            layer.assets(|recordings| recordings.of(0, self.locale.and_broader()).collect());
        if layer
            .choices
            .iter()
            .all(|choice| choice.recordings().is_none())
        {
            layer.choices = Vec::new();
        }
        (!layer.variations.is_empty() || !layer.choices.is_empty()).then_some(layer)
    }

    /// The one file at a path.
    pub fn file(&mut self, path: &str, place: &Place) -> Option<Arc<File>> {
        match self.find(path, place).pop()? {
            Origin::File(file) => Some(file),
            _ => None,
        }
    }

    fn choices(&mut self, paths: &Key<Paths>) -> Vec<Choice> {
        let Some(given) = paths.given() else {
            return Vec::new();
        };
        let mut choices = Vec::new();
        for (index, path) in given.value.0.iter().enumerate() {
            let place = given.written.item_place(index);
            match Template::is_one(path) {
                true => choices.extend(self.recordings(path, place).map(Choice::Among)),
                false => choices.extend(self.find(path, place).into_iter().map(Choice::One)),
            }
        }
        choices
    }

    fn recordings(&mut self, path: &str, place: &Place) -> Option<Arc<Recordings>> {
        if !self.recordings.contains_key(path) {
            let Ok(found) = Recordings::find(path, self.files, &mut self.steps) else {
                let mend = "start it with its folder, and give it fewer `*`";
                self.miss(
                    format!("matching `{path}` to the files takes too long"),
                    place,
                    Some(mend.into()),
                );
                return None;
            };
            self.recordings.insert(path.to_owned(), Arc::new(found));
        }
        let found = self.recordings[path].clone();
        // Lines may be played before any is recorded.
        if !found.template.has_line() && found.of(0, self.locale.and_broader()).next().is_none() {
            let message = format!(
                "no file matches `{path}` for `{}`, which is `world.locale`",
                self.locale
            );
            self.miss(
                message,
                place,
                Some("every other locale falls back to that one".into()),
            );
        }
        Some(found)
    }

    fn find(&mut self, path: &str, place: &Place) -> Vec<Origin> {
        if let Some(name) = path.strip_prefix("builtin:") {
            let found = builtin::names().find(|known| known.eq_ignore_ascii_case(name.trim()));
            if found.is_none() {
                let all = || {
                    format!(
                        "they are {}",
                        builtin::names().collect::<Vec<_>>().join(", ")
                    )
                };
                let mend = did_you_mean(name, builtin::names()).unwrap_or_else(all);
                self.miss(
                    format!("there is no built-in sound `{name}`"),
                    place,
                    Some(mend),
                );
            }
            return found.map(Origin::Builtin).into_iter().collect();
        }
        let found = self.files.find(path);
        let supplied = path.strip_prefix("game:").map(str::trim);
        if let Some(name) = supplied.filter(|name| !name.is_empty() && found.files.is_empty()) {
            return vec![Origin::Game(name.into())];
        }
        if let Some(file) = found.miscased {
            let message = format!("`{path}` differs in case from the file `{}`", file.path);
            let warning = Diagnostic::warning(code::CASE_MISMATCH, message);
            self.tell(
                warning.help("it plays, but spell it as the file is named"),
                place,
            );
        }
        if found.files.is_empty() {
            let mend = (self.missing < Self::SUGGESTIONS)
                .then(|| self.suggest(path))
                .flatten();
            let message = match path.contains(['*', '?']) {
                true => format!("no file matches `{path}`"),
                false => format!("the file `{path}` is missing"),
            };
            self.miss(message, place, mend);
        }
        found.files.into_iter().map(Origin::File).collect()
    }

    fn suggest(&self, path: &str) -> Option<String> {
        if self.files.has_folder(path) {
            return Some(format!(
                "that is a folder: for the sounds in it, write `{path}/*`"
            ));
        }
        fn stem(path: &str) -> Option<&str> {
            path.rsplit('/').next()?.split('.').next()
        }
        let paths = || self.files.iter().map(|file| &*file.path);
        let namesake = || paths().find(|known| stem(known) == stem(path));
        did_you_mean(path, paths())
            .or_else(|| namesake().map(|known| format!("did you mean `{known}`?")))
    }

    fn miss(&mut self, message: String, place: &Place, mend: Option<String>) {
        self.missing += 1;
        self.tell(
            Diagnostic::error(code::MISSING_FILE, message).maybe_help(mend),
            place,
        );
    }

    fn tell(&mut self, problem: Diagnostic, place: &Place) {
        if self
            .told
            .insert((place.text.name.clone(), place.span.start))
        {
            self.problems.push(problem.at(place));
        }
    }
}
