//! Turns a `GlobalTransform`, frame by frame, into the poses that are worth sending.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_time::{Time, Virtual};
use bevy_transform::components::GlobalTransform;
use tagtone::Pose;

use crate::motion::Motion;

/// How Bevy's space is heard.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) enum Space {
    Solid,
    /// Z is only the order of drawing, and the listener is this far in front of the screen.
    Flat {
        distance: f32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub at: Vec3,
    facing: Vec3,
    up: Vec3,
}

impl Space {
    pub fn of_emitter(self, transform: &GlobalTransform) -> Place {
        let place = Place::of(transform);
        match self {
            Self::Solid => place,
            Self::Flat { .. } => Place {
                at: place.at.with_z(0.0),
                facing: place.up,
                up: Vec3::Z,
            },
        }
    }

    pub fn of_listener(self, transform: &GlobalTransform) -> Place {
        let place = Place::of(transform);
        match self {
            Self::Solid => place,
            Self::Flat { distance } => Place {
                at: place.at.with_z(distance),
                facing: Vec3::NEG_Z,
                ..place
            },
        }
    }
}

impl Place {
    fn of(transform: &GlobalTransform) -> Self {
        // Not `forward()`, which panics at a scale of zero. A pose takes any length.
        let axes = transform.affine().matrix3;
        Self {
            at: transform.translation(),
            facing: (-axes.z_axis).into(),
            up: axes.y_axis.into(),
        }
    }
}

/// Virtual time, so that slow motion changes no Doppler shift. An app without one has no velocities.
#[derive(SystemParam)]
pub(crate) struct Clock<'w>(Option<Res<'w, Time<Virtual>>>);

impl Clock<'_> {
    fn seconds(&self) -> f32 {
        self.0.as_ref().map_or(0.0, |time| time.delta_secs())
    }

    pub fn is_paused(&self) -> bool {
        self.0.as_ref().is_some_and(|time| time.is_paused())
    }

    pub fn speed(&self) -> f32 {
        self.0.as_ref().map_or(1.0, |time| time.relative_speed())
    }

    pub fn stands_still(&self) -> bool {
        self.is_paused() || self.speed() == 0.0
    }
}

/// What the engine was last told of a listener or an emitter.
pub(crate) struct Track {
    place: Place,
    velocity: Vec3,
    motion: Motion,
}

impl Track {
    pub fn new(place: Place) -> Self {
        Self {
            place,
            velocity: Vec3::ZERO,
            motion: Motion::default(),
        }
    }

    /// Takes in a frame, with the new place if there is one. Returns whether the pose changed.
    pub fn advance(&mut self, place: Option<Place>, clock: &Clock) -> bool {
        let before = (self.place, self.velocity);
        self.place = place.unwrap_or(self.place);
        let step = self.place.at - before.0.at;
        let step = if step.is_finite() { step } else { Vec3::ZERO };
        self.motion.advance(step, clock.seconds());
        // The motion is kept through a pause, so that the pitch is right as soon as that ends.
        self.velocity = match clock.stands_still() {
            true => Vec3::ZERO,
            false => self.motion.velocity(),
        };
        before != (self.place, self.velocity)
    }

    /// Whether frames without a new place would change nothing.
    pub fn is_at_rest(&self) -> bool {
        self.motion.is_at_rest()
    }

    pub fn pose(&self) -> Pose {
        let Place { at, facing, up } = self.place;
        Pose::at(at).facing(facing).up(up).velocity(self.velocity)
    }
}
