//! Passes the data between the music's director and the other parts, in each tick.

use super::directors::{BarBeat, News, View};
use super::jobs::Loader;
use super::{Engine, Music, Phase};
use crate::dsp::BLOCK;
use crate::notice::Notice;
use crate::units::{Frames, Seconds};

/// Lends the music what it may see.
macro_rules! view {
    ($engine:ident) => {
        &View {
            timing: $engine.timing,
            margin: $engine.timing.reaction + $engine.routing.setup().rate.time_of(AHEAD),
            track: &|id| $engine.voices.track(id, $engine.timing.now),
            route: &|bus| $engine.routing.buses.route(bus),
        }
    };
}

/// The frames that are mixed ahead, and a block until the next tick.
const AHEAD: Frames = (2 * BLOCK + 64) as Frames;

impl Engine {
    pub(super) fn direct_music(&mut self, loader: &mut dyn Loader) {
        for (id, quantize) in self.voices.take_stingers() {
            self.directors.music.add_stinger(id, quantize);
        }
        let (playlists, context) = (
            &self.catalogs.current.playlists,
            &self.world.space().context,
        );
        let wanted = playlists.iter().find(|list| list.tags.is_within(context));
        if wanted.is_none() && self.directors.music.is_idle() {
            return;
        }
        self.directors.music.observe(view!(self));
        let requests = self.directors.music.follow(wanted, view!(self));
        self.carry_out(requests, loader);
        let requests = self.directors.music.plan_ahead(view!(self), &mut self.rng);
        self.carry_out(requests, loader);
    }

    /// After the sounds are placed: tells where the music is, its beats, and its changes.
    pub(super) fn report_music(&mut self) {
        let music = &mut self.directors.music;
        if !music.is_idle() {
            music.observe(view!(self));
        }
        let passages = music.passages();
        let tempo = Music::at(&passages, self.timing.now).and_then(|music| music.bpm());
        tempo
            .filter(|&tempo| tempo > 0.0)
            .inspect(|&tempo| self.routing.set_tempo(tempo));
        self.report.set_music(passages);
        for news in music.take_news() {
            match news {
                News::Beat(time, id, BarBeat(bar, beat)) => {
                    let Some(sound) = self.voices.get(id) else {
                        continue;
                    };
                    let (subject, beat) = (
                        sound.subject(&self.world, &self.catalogs.current),
                        beat as u32,
                    );
                    (self.report).notify_at(time, subject, |cause| Notice::Beat {
                        cause,
                        bar,
                        beat,
                    });
                }
                News::Change(time, tags, place) => {
                    let tags = self
                        .catalogs
                        .current
                        .weights
                        .heaviest_first(&tags.unwrap_or_default());
                    (self.report).note_music(
                        time,
                        tags,
                        place.map(|BarBeat(bar, beat)| (bar, beat)),
                    );
                }
            }
        }
        self.report.deliver(self.timing.now - self.timing.delay);
    }

    pub(super) fn music_due(&self) -> Option<Seconds> {
        let step = self
            .directors
            .music
            .next_step()
            .filter(|_| self.phase == Phase::Running);
        let step = step.map(|until| self.timing.now + until);
        let notice = self
            .report
            .next_delivery()
            .map(|time| time + self.timing.delay);
        step.into_iter().chain(notice).reduce(Seconds::min)
    }
}
