//! The sounds of `steal = "wait"`, which stand at their start until their limit has a place for them.

use std::sync::Arc;

use super::Voices;
use super::sound::{Limit, Sound, Wait};
use crate::catalog::Source;
use crate::engine::ids::SoundId;
use crate::engine::request::Launch;
use crate::engine::tick::Tick;
use crate::units::Seconds;

impl Sound {
    pub fn begin_to_wait(&mut self, tick: &Tick) {
        let wait = Wait {
            waited: Seconds::ZERO,
            as_of: tick.now(),
            pace: 0.0,
        };
        (self.wait, self.is_over_limit) = (Some(wait), true);
        self.place(tick);
    }

    /// On the clock, until it has waited for its `max_wait`. A loop waits until it is stopped.
    pub(super) fn patience(&mut self, tick: &Tick) -> Option<Seconds> {
        let route = tick.buses.route(self.voices[0].settings.bus);
        let is_counted = self.is_over_limit && !self.loops();
        let wait = self.wait.as_mut()?;
        *wait = Wait {
            waited: wait.waited + Seconds((tick.now() - wait.as_of).0 * wait.pace),
            as_of: tick.now(),
            pace: if route.is_paused {
                0.0
            } else {
                route.pace.into()
            },
        };
        (is_counted && !route.is_paused)
            .then(|| Seconds((self.settings.max_wait - wait.waited).0 / wait.pace))
    }
}

impl Voices {
    /// Lets a sound begin, if it has waited and now has its place. A stinger stands until the music knows of it.
    pub(super) fn end_wait(&mut self, id: SoundId) {
        let sound = self
            .sounds
            .get_mut(id)
            .filter(|sound| sound.wait.is_some() && !sound.is_over_limit);
        match sound.map(|sound| (sound.settings.quantize, sound)) {
            Some((Some(quantize), _)) => self.stingers.push((id, quantize)),
            Some((None, sound)) => sound.wait = None,
            None => {}
        }
    }

    /// After a change of locale: what has not begun is spoken in the new one.
    pub fn recast_waiting(&mut self, tick: &mut Tick) {
        for id in self.sounds.ids() {
            let sound = self
                .sounds
                .get_mut(id)
                .filter(|sound| sound.wait.is_some() && sound.ending.is_none());
            let Some(sound) = sound else { continue };
            let written = tick
                .catalog
                .source(sound.source.id)
                .filter(|source| source.has_placeholders());
            let cast = |source: &Arc<Source>| {
                tick.catalog
                    .cast(
                        source.clone(),
                        sound.firing.line.as_deref(),
                        tick.world.locales(),
                    )
                    .ok()
            };
            let Some(source) = written.and_then(cast) else {
                continue;
            };
            let launch = Launch {
                may_loop: sound.may_loop,
                ..Launch::of(sound.kind)
            };
            let anew = Sound::new(
                sound.serial,
                sound.firing.clone(),
                sound.settings.clone(),
                source,
                launch,
                tick,
            );
            (sound.source, sound.voices, sound.variation) =
                (anew.source, anew.voices, anew.variation);
            sound.place(tick);
            self.sounds.regroup(id);
        }
    }

    /// Whether others are ahead of a new sound in the queue of this limit.
    pub fn has_queue(&self, limit: Limit) -> bool {
        !self.sounds.over_limit.get(limit.1).is_empty()
    }
}
