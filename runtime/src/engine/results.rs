//! Step 1 of the tick: takes what the mixer and the workers have finished.

use super::Engine;
use super::jobs::Done;
use super::voice::Output;

impl Engine {
    pub(super) fn take_results(&mut self) {
        while let Some(slot) = self.link.next_ended() {
            self.library.release();
            if let Some((id, voice)) = self.mixed.leave(slot) {
                self.sounds
                    .get_mut(id)
                    .into_iter()
                    .for_each(|sound| sound.voices[voice].output = Output::Done);
                self.sounds.touch(id);
            }
        }
        for done in self.workers.take_results() {
            let waited = match done {
                Done::Loaded(asset, loaded) => self.library.loaded(asset, loaded),
                Done::Meanwhile(asset, stream) => self.library.stream_meanwhile(asset, stream),
                Done::Opened(ticket, file, opened) => {
                    let reader = opened.map(|(feeder, reader)| {
                        self.library.keep_feeding(feeder);
                        reader
                    });
                    let reader = reader
                        .map_err(|problem| self.library.warn_once(file, Some(problem)))
                        .ok();
                    if let Some(sound) = self.sounds.get_mut(ticket.sound) {
                        sound.take_stream(ticket, reader);
                    }
                    vec![ticket.sound]
                }
                Done::Model(number, meshes, problems) => {
                    self.take_model(number, meshes, problems);
                    continue;
                }
                Done::Prepared => continue,
                Done::Rays(results) => {
                    self.take_rays(results);
                    continue;
                }
                Done::Echoes(reflections) => {
                    self.take_reflections(reflections);
                    continue;
                }
                Done::Fed(feeder) => {
                    self.library.keep_feeding(feeder);
                    continue;
                }
                Done::FeedFailed(file, problem) => {
                    self.library.warn_once(file, Some(problem));
                    continue;
                }
                Done::Catalog(reloaded) => {
                    self.catalogs_awaited -= 1;
                    self.take_catalog(*reloaded);
                    continue;
                }
            };
            waited.into_iter().for_each(|id| self.sounds.touch(id));
        }
    }
}
