//! The requests about the catalog's tables, its playlists and its lines.

use serde::Deserialize;
use serde_json::{Value, json};
use tagtone::tools::editor;

use super::{MOST_VOICES, Nothing, rounded};
use crate::failure::{Answer, Kind};
use crate::session::Session;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choice {
    tables: Option<Vec<Vec<String>>>,
    sections: Option<Vec<String>>,
    level: Option<String>,
}

pub fn tables(session: &Session, choice: Choice) -> Answer {
    let sheet = session.sheet()?;
    let written = sheet.written();
    let is_chosen = |table: &&editor::Table| {
        (choice.sections.as_ref()).is_none_or(|sections| sections.contains(&table.table[0]))
            && (choice.level.is_none() || editor::level_of(&table.file) == choice.level)
    };
    let tables: Vec<_> = match &choice.tables {
        Some(named) => named.iter().map(|table| written.get(table)).collect(),
        None => written.all().iter().filter(is_chosen).map(Some).collect(),
    };
    Ok(json!({"revision": sheet.revision, "tables": tables}))
}

#[derive(Deserialize)]
pub struct Which {
    #[serde(default)]
    level: bool,
}

pub fn schema(_: &Session, which: Which) -> Answer {
    let schema = match which.level {
        true => tagtone::tools::level_schema(),
        false => tagtone::tools::schema(),
    };
    serde_json::from_str(&schema).map_err(|error| Kind::Invalid.because(error))
}

pub fn playlists(session: &Session, _: Nothing) -> Answer {
    let sheet = session.sheet()?;
    Ok(json!({"revision": sheet.revision, "playlists": editor::playlists(&sheet.survey)}))
}

pub fn music(session: &Session, _: Nothing) -> Answer {
    let voices = session.monitor.voices(MOST_VOICES);
    let stems = (voices.iter()).filter(|voice| voice.cause.tags().contains(&tagtone::tags::MUSIC));
    let stems = stems.map(|voice| json!({"sound": voice.file, "gain": rounded(voice.gain)}));
    let mut music = json!(editor::score(&session.monitor));
    music["stems"] = stems.collect::<Value>();
    music["status"] = session.status();
    Ok(music)
}

pub fn lines(session: &Session, _: Nothing) -> Answer {
    let sheet = session.sheet()?;
    let mut script = editor::script(&sheet.survey);
    // Thousands of rows share a file.
    let mut last = (String::new(), String::new());
    for line in &mut script.lines {
        if last.0 != line.file {
            last = (line.file.clone(), session.shown(&line.file));
        }
        line.file.clone_from(&last.1);
    }
    Ok(json!(script))
}
