//! The requests that write to the catalog's folder.

use serde::Deserialize;
use serde_json::json;

use super::Nothing;
use crate::catalog::{self, Direction, Edit};
use crate::failure::Answer;
use crate::session::Session;

pub fn edit(session: &Session, edit: Edit) -> Answer {
    let label = edit.label.clone();
    let file = catalog::apply(&mut session.desk(), edit)?;
    Ok(json!({"status": session.status(), "label": label, "file": file}))
}

pub fn undo(session: &Session, _: Nothing) -> Answer {
    travel(session, Direction::Undo)
}

pub fn redo(session: &Session, _: Nothing) -> Answer {
    travel(session, Direction::Redo)
}

fn travel(session: &Session, direction: Direction) -> Answer {
    let (label, file) = catalog::travel(&mut session.desk(), direction)?;
    Ok(json!({"status": session.status(), "label": label, "file": file}))
}

#[derive(Deserialize)]
pub struct Upload {
    path: String,
    gesture: Option<String>,
}

pub fn upload(session: &Session, upload: &Upload, content: &[u8]) -> Answer {
    // Decoding may take seconds, and every poll needs the desk.
    let project = session.desk().project()?;
    let sound = project.add_sound(&upload.path, content)?;
    catalog::note_sound(&mut session.desk(), &sound, content, upload.gesture.clone());
    Ok(json!({"status": session.status(), "sound": sound}))
}
