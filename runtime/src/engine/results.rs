//! Step 1 of the tick: takes what the mixer and the workers have finished.

use super::Engine;
use super::jobs::{Done, Ticket};
use super::library::RETRY;
use super::sound::Stage;
use super::voice::Output;
use crate::assets::files::FileId;
use crate::assets::media::{Feeder, StreamError, StreamReader};

impl Engine {
    pub(super) fn take_results(&mut self) {
        while let Some(slot) = self.link.next_ended() {
            self.library.release();
            if let Some((id, voice)) = self.mixed.leave(slot) {
                if let Some(sound) = self.sounds.get_mut(id) {
                    let voice = &mut sound.voices[voice];
                    // A loop has no end: its stream failed, or it came back just as it had faded out.
                    voice.output = match voice.is_looping() && sound.ending.is_none() {
                        true if voice.is_streamed() => Output::Lost(self.now + RETRY),
                        true => Output::Virtual,
                        false => Output::Done,
                    };
                }
                self.sounds.touch(id);
            }
        }
        for done in self.workers.take_results() {
            let waited = match done {
                Done::Loaded(asset, loaded) => self.library.loaded(asset, loaded),
                Done::Meanwhile(asset, stream) => self.library.stream_meanwhile(asset, stream),
                Done::Opened(ticket, file, opened) => {
                    self.take_stream(ticket, file, opened);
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
                Done::Fed(ticket, feeder) => {
                    self.keep_feeding(ticket, feeder);
                    continue;
                }
                Done::FeedFailed(ticket, file, problem) => {
                    self.lose_stream(ticket);
                    self.library.warn_once(file, Some(problem));
                    continue;
                }
                Done::Catalog(reloaded) => {
                    self.catalogs_awaited -= 1;
                    self.take_catalog(*reloaded);
                    self.check_level_name();
                    continue;
                }
            };
            waited.into_iter().for_each(|id| self.sounds.touch(id));
        }
    }

    fn take_stream(
        &mut self,
        ticket: Ticket,
        file: FileId,
        opened: Result<(Box<Feeder>, StreamReader), StreamError>,
    ) {
        let sound = self.sounds.get_mut(ticket.sound);
        let awaited = sound.and_then(|sound| match sound.voices[ticket.voice].output {
            Output::Opening(awaited, played) if awaited == ticket => Some((sound, played)),
            _ => None,
        });
        let Some((sound, played)) = awaited else {
            return;
        };
        let voice = &mut sound.voices[ticket.voice];
        match opened {
            Ok((feeder, reader)) => {
                voice.output = Output::Opened(reader, played);
                voice.unpacked.clone_from(&feeder.unpacked);
                self.keep_feeding(ticket, feeder);
            }
            Err(StreamError::Changed) => {
                self.library.forget_stream(voice.asset.id());
                match sound.stage {
                    Stage::Preparing => (voice.media, voice.output) = (None, Output::Virtual),
                    _ => voice.output = Output::Lost(self.now),
                }
            }
            Err(StreamError::Failed(problem)) => {
                self.library.warn_once(file, Some(problem));
                self.library.forget_stream(voice.asset.id());
                match sound.stage > Stage::Preparing && voice.is_looping() {
                    true => voice.output = Output::Lost(self.now + RETRY),
                    false => sound.fail(ticket.voice),
                }
            }
        }
    }

    fn keep_feeding(&mut self, ticket: Ticket, feeder: Box<Feeder>) {
        if feeder.is_broken {
            self.lose_stream(ticket);
        }
        self.library.keep_feeding(ticket, feeder);
    }

    /// The voice goes on from its place in time, once whoever writes the file has had time to finish.
    fn lose_stream(&mut self, ticket: Ticket) {
        let Some(sound) = self.sounds.get_mut(ticket.sound) else {
            return;
        };
        let voice = &mut sound.voices[ticket.voice];
        if voice.ticket != ticket.number
            || !matches!(voice.output, Output::Real(_) | Output::Opened(..))
        {
            return;
        }
        self.library.forget_stream(voice.asset.id());
        let lost = if sound.ending.is_some() {
            Output::Done
        } else {
            Output::Lost(self.now + RETRY)
        };
        if let Output::Real(slot) = std::mem::replace(&mut voice.output, lost) {
            self.link.leave(slot);
            self.mixed.leave(slot);
        }
        self.sounds.touch(ticket.sound);
    }
}
