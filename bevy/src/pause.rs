//! Buses that pause with virtual time. Only a change is sent, so the game may pause them too.

use bevy_ecs::prelude::*;
use tagtone::Bus;

use crate::handle::Tagtone;
use crate::track::Clock;

#[derive(Resource)]
pub(crate) struct Pausing {
    buses: Vec<Bus>,
    is_paused: bool,
}

impl Pausing {
    pub fn new(buses: Vec<Bus>) -> Self {
        let is_paused = false;
        Self { buses, is_paused }
    }
}

/// Pauses the buses, or else resumes them, if time has done so.
pub(crate) fn follow<const IS_PAUSED: bool>(
    clock: Clock,
    audio: Res<Tagtone>,
    mut pausing: ResMut<Pausing>,
) {
    if clock.is_paused() == IS_PAUSED && pausing.is_paused != IS_PAUSED {
        pausing.is_paused = IS_PAUSED;
        for bus in &pausing.buses {
            bus.set_paused(IS_PAUSED);
        }
        audio.note_pause(IS_PAUSED && !pausing.buses.is_empty());
    }
}
