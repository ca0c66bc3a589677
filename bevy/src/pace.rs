//! Buses that pause, or keep pace, with virtual time. Only a change is sent, so the game may control
//! them too.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use tagtone::{Audio, Bus};

use crate::handle::Tagtone;
use crate::track::Clock;

/// What a bus takes from time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Follows {
    Pause,
    PauseAndSpeed,
}

/// A bus, with what it was last told.
struct Follower {
    bus: Bus,
    follows: Follows,
    is_paused: bool,
    speed: f32,
}

#[derive(Resource)]
pub(crate) struct Followers(Vec<Follower>);

impl Followers {
    pub fn new(audio: &Audio, buses: &BTreeMap<String, Follows>) -> Self {
        let followers = buses.iter().map(|(name, &follows)| Follower {
            bus: audio.bus(name),
            follows,
            is_paused: false,
            speed: 1.0,
        });
        Self(followers.collect())
    }
}

/// Pauses the buses, or else resumes them, if time has done so.
pub(crate) fn follow_pause<const IS_PAUSED: bool>(
    clock: Clock,
    audio: Res<Tagtone>,
    mut followers: ResMut<Followers>,
) {
    for follower in &mut followers.0 {
        let should_pause = match follower.follows {
            Follows::Pause => clock.is_paused(),
            // No bus has a speed of zero.
            Follows::PauseAndSpeed => clock.stands_still(),
        };
        if should_pause == IS_PAUSED && follower.is_paused != IS_PAUSED {
            follower.is_paused = IS_PAUSED;
            follower.bus.set_paused(IS_PAUSED);
        }
    }
    audio.note_pause(followers.0.iter().any(|follower| follower.is_paused));
}

pub(crate) fn follow_speed(clock: Clock, mut followers: ResMut<Followers>) {
    let speed = clock.speed();
    for follower in &mut followers.0 {
        if follower.follows == Follows::PauseAndSpeed && speed > 0.0 && follower.speed != speed {
            follower.speed = speed;
            follower.bus.set_speed(speed);
        }
    }
}
