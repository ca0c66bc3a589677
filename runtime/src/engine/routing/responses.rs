//! The impulse responses of the effects and of the level's zones, as they load.

use std::sync::Arc;

use foldhash::HashMap;

use crate::assets::files::{File, FileId};
use crate::diagnostic::Diagnostic;
use crate::dsp::Response;
use crate::engine::jobs::{Job, Loader};
use crate::sys::log;
use crate::units::Rate;

#[derive(Clone)]
pub(super) enum Entry {
    Loading,
    Ready(Arc<Response>),
    Broken,
}

#[derive(Default)]
pub(super) struct Responses(HashMap<(FileId, Rate), Entry>);

impl Responses {
    /// Asks for those that are new, and forgets all others.
    pub fn follow<'a>(
        &mut self,
        wanted: impl Iterator<Item = &'a Arc<File>>,
        rate: Rate,
        loader: &mut dyn Loader,
    ) {
        let before = std::mem::take(&mut self.0);
        for file in wanted {
            self.0.entry((file.id, rate)).or_insert_with_key(|key| {
                before.get(key).cloned().unwrap_or_else(|| {
                    loader.submit(Job::Response(file.clone(), rate));
                    Entry::Loading
                })
            });
        }
    }

    pub fn take(&mut self, file: FileId, rate: Rate, loaded: Result<Arc<Response>, Diagnostic>) {
        if let Some(entry @ Entry::Loading) = self.0.get_mut(&(file, rate)) {
            let warn = |problem: Diagnostic| log::warn(problem.into_warning());
            *entry = loaded.map_err(warn).map_or(Entry::Broken, Entry::Ready);
        }
    }

    pub fn get(&self, file: &File, rate: Rate) -> &Entry {
        self.0.get(&(file.id, rate)).unwrap_or(&Entry::Loading)
    }
}
