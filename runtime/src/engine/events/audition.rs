//! The sound that a tool tries out.

use super::Events;
use crate::dsp::Fade;
use crate::engine::tick::Tick;
use crate::engine::voices::Voices;
use crate::notice::Ending;
#[cfg(feature = "tools")]
use crate::{catalog::Settings, fire::firing::Firing};

impl Events {
    /// Plays it once, whatever its limits, the walls or a pause. Its `at` is in the listener's space.
    #[cfg(feature = "tools")]
    pub fn audition(
        &mut self,
        mut firing: Firing,
        mut settings: Settings,
        voices: &mut Voices,
        tick: &mut Tick,
    ) {
        use std::sync::Arc;

        use crate::catalog::BusId;
        use crate::engine::ids::Kind;
        use crate::engine::request::Launch;
        use crate::engine::voices::Sound;
        use crate::units::vector::Vector;

        self.end_audition(voices, tick);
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
        (firing.at, firing.owner) = (firing.at.map(place), Firing::AUDITION);
        firing.sanitise();
        (settings.limit, settings.shake, settings.priority) = (None, 0.0, 100);
        for voice in settings.voices.iter_mut().filter_map(Arc::get_mut) {
            voice.is_occluded = false;
            if tick.buses.route(voice.bus).is_paused {
                voice.bus = BusId::UNLISTED;
            }
        }
        // Not a one-shot, which is dropped if its file loads slowly.
        let launch = Launch {
            may_loop: false,
            ..Launch::of(Kind::Started)
        };
        let sound = Sound::new(
            self.next_serial(),
            firing,
            Arc::new(settings),
            source,
            launch,
            tick,
        );
        self.audition = Some(voices.admit(sound, Vec::new(), tick));
    }

    pub fn end_audition(&mut self, voices: &mut Voices, tick: &mut Tick) {
        if let Some(id) = self.audition.take() {
            voices.stop(
                id,
                Ending::Stopped,
                Some(Fade::linear(Fade::SHORTEST)),
                tick,
            );
        }
    }
}
