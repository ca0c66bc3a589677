//! What a bus's `stop` and its change of speed do to the sounds on it and below it.

use super::Voices;
use super::sound::Stage;
use super::voice::VoiceState;
use crate::catalog::BusId;
use crate::engine::ids::Kind;
use crate::engine::routing::Buses;
use crate::engine::tick::{Tick, Timing};
use crate::units::Seconds;

/// How long after its command a change of speed is half done in the mixer: half its ramp, and the
/// frames that are mixed ahead.
const LAG: Seconds = Seconds(0.012);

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

    /// After a bus has got another speed, and before its sounds are placed anew.
    pub fn follow_paces(&mut self, buses: &Buses, Timing { now, lead, .. }: Timing) {
        for id in self.sounds.ids() {
            let Some(sound) = self.sounds.get_mut(id) else {
                continue;
            };
            sound.advance(now);
            for voice in sound
                .voices
                .iter_mut()
                .filter(|voice| !voice.head.is_paused)
            {
                let pace = f64::from(buses.route(voice.settings.bus).pace);
                if pace == voice.head.pace {
                    continue;
                }
                // A stream or a track waits in the mixer for an onset that has now moved.
                if voice.is_real() && voice.head.elapsed() + lead < Seconds::ZERO {
                    voice.leave_mix(VoiceState::Virtual, &mut self.placer.slots);
                }
                // The next track must join where the mixer ends this one.
                if sound.kind == Kind::Music
                    && (sound.stage == Stage::Playing || voice.head.age < Seconds::ZERO)
                {
                    voice
                        .head
                        .postpone(Seconds(LAG.0 * (pace / voice.head.pace - 1.0)));
                }
            }
        }
    }
}
