//! What a bus's `stop` and its change of speed do to the sounds on it and below it.

use super::Voices;
use crate::catalog::BusId;
use crate::engine::ids::Kind;
use crate::engine::routing::Buses;
use crate::engine::tick::Tick;
use crate::units::Seconds;

impl Voices {
    /// Stops the game's own sounds that have a layer there.
    pub fn stop_bus(&mut self, bus: BusId, tick: &mut Tick) {
        for id in self.sounds.ids() {
            let Some(sound) = self.sounds.get(id) else {
                continue;
            };
            let is_there =
                (sound.live_voices()).any(|voice| tick.buses.is_within(voice.settings.bus, bus));
            if !is_there || sound.kind == Kind::Music || sound.firing.owner != 0 {
                continue;
            }
            self.end(id, tick);
            self.sounds.crossing.put(id, None);
        }
    }

    /// After a bus has got another speed. The voices that wait in the mixer then have other onsets.
    pub fn follow_paces(&mut self, buses: &Buses, now: Seconds) {
        for id in self.sounds.ids() {
            for voice in self
                .sounds
                .get_mut(id)
                .into_iter()
                .flat_map(|sound| &mut sound.voices)
            {
                let pace = f64::from(buses.route(voice.settings.bus).pace);
                voice.has_moved |=
                    pace != voice.head.pace && voice.head.at(now).age < Seconds::ZERO;
            }
        }
    }
}
