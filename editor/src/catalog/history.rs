//! Undo and redo. A step is taken only if its file is exactly as the editor left it.

use std::collections::VecDeque;
use std::fs;

use tagtone::tools::Document;

use super::desk::{Desk, changed_by_hand};
use crate::failure::{Failure, Kind};

const MOST_STEPS: usize = 500;
const MOST_BYTES: usize = 128 << 20;

pub struct Step {
    pub label: String,
    pub gesture: Option<String>,
    /// Within the catalog.
    pub file: String,
    pub content: Content,
}

pub enum Content {
    /// With no `before`, the step made the file.
    Rules {
        before: Option<String>,
        after: String,
    },
    /// Files that were added together, each with its name.
    Sounds(Vec<(String, Vec<u8>)>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct History {
    /// In both, the next to take is the last.
    done: VecDeque<Step>,
    undone: VecDeque<Step>,
}

impl Step {
    fn bytes(&self) -> usize {
        match &self.content {
            Content::Rules { before, after } => {
                before.as_ref().map_or(0, String::len) + after.len()
            }
            Content::Sounds(files) => files.iter().map(|file| file.1.len()).sum(),
        }
    }

    /// Takes in the next step of the same gesture. Returns whether it was one.
    fn absorb(&mut self, next: &Self) -> bool {
        let is_same = self.gesture.is_some() && self.gesture == next.gesture;
        let fits = self.bytes() + next.bytes() <= MOST_BYTES;
        match (&mut self.content, &next.content) {
            (Content::Sounds(files), Content::Sounds(more)) if is_same && fits => {
                files.extend_from_slice(more);
                self.label = format!("add {} files", files.len());
                true
            }
            (
                Content::Rules { after, .. },
                Content::Rules {
                    before,
                    after: newer,
                },
            ) if is_same && self.file == next.file && before.as_ref() == Some(after) => {
                after.clone_from(newer);
                true
            }
            _ => false,
        }
    }

    fn take(&self, desk: &mut Desk, direction: Direction) -> Result<(), Failure> {
        let (project, name) = (desk.project()?, &self.file);
        let path = project.folder().join(name);
        let only_if = |is_untouched: bool| is_untouched.then_some(()).ok_or(changed_by_hand(name));
        let delete = |name: &str| {
            fs::remove_file(project.folder().join(name))
                .map_err(|error| Kind::Invalid.because(error))
        };
        match (&self.content, direction) {
            (Content::Sounds(files), Direction::Undo) => {
                for (name, bytes) in files {
                    if fs::read(project.folder().join(name)).ok().as_ref() != Some(bytes) {
                        return Err(changed_by_hand(name));
                    } else if desk.problem().is_some() || desk.sheet()?.survey.is_played(name) {
                        let message = format!("A rule plays `{name}`, or may, so the file stays.");
                        return Err(Kind::Conflict.because(message));
                    }
                }
                files.iter().try_for_each(|(name, _)| delete(name))?;
            }
            (Content::Sounds(files), Direction::Redo) => {
                if let Some((name, _)) = files
                    .iter()
                    .find(|file| project.folder().join(&file.0).exists())
                {
                    return Err(changed_by_hand(name));
                }
                for (name, bytes) in files {
                    project.add_sound(name, bytes)?;
                }
            }
            (Content::Rules { before, after }, _) => {
                let (from, to) = match direction {
                    Direction::Undo => (Some(after.as_str()), before.as_deref()),
                    Direction::Redo => (before.as_deref(), Some(after.as_str())),
                };
                let mut document = match from {
                    Some(_) => project.edit(name).map_err(|_| changed_by_hand(name))?,
                    None => project.create(name)?,
                };
                only_if(from.map_or(!path.exists(), |from| from == document.text()))?;
                if let Some(text) = to {
                    document.set_text(text)?;
                    // An undo that was refused would block all those before it.
                    let save = match direction {
                        Direction::Undo => Document::save_unchecked,
                        Direction::Redo => Document::save,
                    };
                    return desk.save(name, from, document, save);
                }
                delete(name)?;
            }
        }
        desk.note_write();
        Ok(())
    }
}

impl History {
    /// Of what would be undone, and redone.
    pub fn labels(&self) -> (Option<&str>, Option<&str>) {
        let [undo, redo] = [&self.done, &self.undone].map(|steps| Some(&*steps.back()?.label));
        (undo, redo)
    }

    pub fn add(&mut self, step: Step) {
        let may_continue = std::mem::take(&mut self.undone).is_empty();
        if !(may_continue && self.done.back_mut().is_some_and(|last| last.absorb(&step))) {
            self.done.push_back(step);
        }
        let bytes = |steps: &VecDeque<Step>| steps.iter().map(Step::bytes).sum::<usize>();
        while self.done.len() > MOST_STEPS || bytes(&self.done) > MOST_BYTES {
            self.done.pop_front();
        }
    }

    /// Where a step comes from, and where it goes.
    fn ends(&mut self, direction: Direction) -> (&mut VecDeque<Step>, &mut VecDeque<Step>) {
        match direction {
            Direction::Undo => (&mut self.done, &mut self.undone),
            Direction::Redo => (&mut self.undone, &mut self.done),
        }
    }
}

/// Takes one step, and gives its label and its file.
pub fn travel(desk: &mut Desk, direction: Direction) -> Result<(String, String), Failure> {
    drop(desk.project()?);
    desk.look();
    let step = desk.history.ends(direction).0.pop_back().ok_or_else(|| {
        let verb = if direction == Direction::Undo {
            "undo"
        } else {
            "redo"
        };
        Kind::Invalid.because(format!("There is nothing to {verb}."))
    })?;
    let mut taken = step.take(desk, direction);
    let named = (step.label.clone(), step.file.clone());
    let (from, to) = desk.history.ends(direction);
    match &mut taken {
        Ok(()) => to.push_back(step),
        // They could never be taken, and would block those of other files.
        Err(failure) if failure.kind == Kind::Conflict => {
            from.retain(|other| other.file != step.file);
            failure.message += " Its steps are dropped";
            failure.message += &match from.back() {
                Some(next) => format!("; the next is “{}”, in `{}`.", next.label, next.file),
                None => ".".into(),
            };
        }
        Err(_) => from.push_back(step),
    }
    taken.map(|()| named)
}

/// Makes a step of a sound that has just been added.
pub fn note_sound(desk: &mut Desk, file: &str, bytes: &[u8], gesture: Option<String>) {
    desk.history.add(Step {
        label: format!("add {file}"),
        gesture,
        file: file.to_owned(),
        content: Content::Sounds(vec![(file.to_owned(), bytes.to_vec())]),
    });
    desk.note_write();
}
