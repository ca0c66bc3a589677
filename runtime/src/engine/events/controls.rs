//! What the game does to sounds with no event: through a handle, or a bus's `stop`.

use super::Events;
use crate::catalog::BusId;
use crate::engine::ids::{Key, SoundId};
use crate::engine::tick::Tick;
use crate::engine::voices::Voices;
use crate::fire::sound::SoundChange;
use crate::units::Seconds;

impl Events {
    pub fn change(
        &mut self,
        id: SoundId,
        change: SoundChange,
        voices: &mut Voices,
        tick: &mut Tick,
    ) {
        match change {
            SoundChange::Seek(seconds) => voices.seek(id, Seconds(seconds.max(0.0)), tick.now()),
            SoundChange::Paused(is_paused) => voices.set_paused(id, is_paused),
            SoundChange::Param(name, value) => {
                if let Some(firing) = voices.firing_mut(id) {
                    firing.set_param(name.to_string().into(), value);
                }
                voices.follow_params(id, tick);
            }
            SoundChange::Stop => {
                let key = voices.get(id).map(|sound| Key::of(&sound.firing));
                if let Some(key) = key.filter(|&key| voices.started(key) == Some(id)) {
                    self.stop_started(key, voices, tick);
                }
                voices.end(id, tick);
            }
        }
    }

    /// Stops the game's own sounds on a bus and below it, and forgets the starts that wait for a sound there.
    pub fn stop_bus(&mut self, bus: BusId, voices: &mut Voices, tick: &mut Tick) {
        voices.stop_bus(bus, tick);
        for firing in self.dormant.take_all() {
            let settings = self.resolve(&firing, tick);
            if firing.owner != 0 || !settings.buses().any(|own| tick.buses.is_within(own, bus)) {
                self.dormant.keep(firing);
            }
        }
    }
}
