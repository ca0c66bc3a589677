//! The sounds that a tool tries out.

use super::Events;
use crate::dsp::Fade;
use crate::engine::tick::Tick;
use crate::engine::voices::Voices;
use crate::notice::Ending;

impl Events {
    /// Plays it whatever its cooldown, the walls or a pause. Its `at` is in the listener's space.
    #[cfg(feature = "tools")]
    pub fn audition(
        &mut self,
        trial: crate::command::Audition,
        voices: &mut Voices,
        tick: &mut Tick,
    ) {
        use std::sync::Arc;

        use super::admission::{self, Cooldowns, Matched};
        use crate::catalog::{BusId, RuleId};
        use crate::engine::ids::Kind;
        use crate::engine::request::Launch;
        use crate::fire::firing::Firing;
        use crate::units::vector::Vector;

        /// At once, of an event that has no `limit`.
        const MOST: usize = 32;

        let (mut firing, mut settings) = (trial.firing, trial.settings);
        if trial.verdict.is_none() {
            self.end_audition(voices, tick);
            settings.limit = settings.limit.map(|(_, rule)| (MOST, rule));
        }
        self.auditions.retain(|&id| voices.get(id).is_some());
        let Some(source) = settings
            .source
            .clone()
            .filter(|source| !source.layers.is_empty())
            .and_then(|source| self.speech.cast(source, &firing, tick))
        else {
            return;
        };
        let place = |at| {
            tick.world
                .space()
                .listener
                .place(Vector(at))
                .map_or(at, |at| at.0)
        };
        let serial = self.next_serial();
        (firing.at, firing.owner) = (firing.at.map(place), Firing::AUDITION);
        firing.sub = serial as u32;
        firing.sanitise();
        // In a group of their own, so that none takes the place of a sound of the game's.
        let (most, rule) = settings.limit.unwrap_or((MOST, RuleId(0)));
        settings.limit = Some((most, RuleId(rule.0 ^ Firing::AUDITION)));
        (settings.shake, settings.priority) = (0.0, 100);
        for voice in settings.voices.iter_mut().filter_map(Arc::get_mut) {
            voice.is_occluded = false;
            if tick.buses.route(voice.bus).is_paused {
                voice.bus = BusId::UNLISTED;
            }
        }
        // Not a one-shot, which is dropped if its file loads slowly.
        let launch = Launch {
            may_loop: trial.may_loop,
            ..Launch::of(Kind::Started)
        };
        let event = Matched {
            serial,
            firing,
            settings: Arc::new(settings),
        };
        let cooldowns = &mut Cooldowns::default();
        let sound = admission::admit(event, source, launch, cooldowns, voices, tick);
        self.auditions.extend(sound);
        trial.verdict.inspect(|to| _ = to.send(sound.is_some()));
    }

    pub fn end_audition(&mut self, voices: &mut Voices, tick: &mut Tick) {
        for id in self.auditions.drain(..) {
            let fade = Fade::linear(Fade::SHORTEST);
            voices.stop(id, Ending::Stopped, Some(fade), tick);
        }
    }
}
