//! The listener, the emitters, the context and the params, as the game last set them.

use foldhash::HashMap;

use super::params::Params;
use crate::catalog::Catalog;
use crate::catalog::tables::TagSet;
use crate::command::Pose;
use crate::fire::event::EmitterId;
use crate::units::Seconds;
use crate::units::vector::Vector;

#[derive(Clone, Debug)]
pub(crate) struct Body {
    /// None until the game gives a position.
    pub at: Option<Vector>,
    /// Of length 1.
    pub facing: Vector,
    up: Vector,
    /// Of length 1, and square to `facing`.
    right: Vector,
    pub velocity: Vector,
    /// Of a listener: where it hears from, if that is not where it is.
    pub focus: Option<Vector>,
    pub tags: TagSet,
    pub params: Params,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            at: None,
            facing: Vector::FORWARD,
            up: Vector::UP,
            right: Vector::RIGHT,
            velocity: Vector::default(),
            focus: None,
            tags: TagSet::default(),
            params: Params::default(),
        }
    }
}

impl Body {
    /// Returns whether anything changed.
    fn take_pose(&mut self, pose: Pose) -> bool {
        let before = (self.at, self.facing, self.right, self.velocity);
        self.at = pose.at.map(Vector).or(self.at);
        self.facing = pose
            .facing
            .and_then(|facing| Vector(facing).unit())
            .unwrap_or(self.facing);
        self.velocity = pose.velocity.map_or(self.velocity, Vector);
        if pose.facing.is_some() || pose.up.is_some() {
            self.up = pose.up.and_then(|up| Vector(up).unit()).unwrap_or(self.up);
            // Facing straight up or down, the sides stay as they were.
            self.right = self.facing.cross(self.up).unit().unwrap_or(self.right);
        }
        before != (self.at, self.facing, self.right, self.velocity)
    }

    /// Its own X, Y and Z.
    fn axes(&self) -> [Vector; 3] {
        [
            self.right,
            self.right.cross(self.facing),
            self.facing * -1.0,
        ]
    }

    /// Where it is, or else the origin.
    pub fn origin(&self) -> Vector {
        self.at.unwrap_or_default()
    }

    /// Where distance, walls and zones are heard from.
    #[inline]
    pub fn ear(&self) -> Vector {
        self.focus.or(self.at).unwrap_or_default()
    }

    /// From its own space to the world's.
    pub fn place(&self, Vector([x, y, z]): Vector) -> Option<Vector> {
        let [right, up, back] = self.axes();
        Some(self.at? + right * x + up * y + back * z)
    }

    /// From the world's space to its own.
    pub fn localise(&self, point: Vector) -> Vector {
        self.rotate_in(point - self.origin())
    }

    /// The same for a direction.
    #[inline]
    pub fn rotate_in(&self, direction: Vector) -> Vector {
        Vector(self.axes().map(|axis| axis.dot(direction)))
    }
}

#[derive(Default)]
pub(crate) struct Space {
    /// The first, and those of a split screen.
    pub listener: Body,
    pub other_listeners: Vec<Body>,
    emitters: HashMap<EmitterId, Body>,
    pub(super) game_params: Params,
    pub(super) game_context: TagSet,
    /// The game's, and the tags of the zones that the listener is in.
    pub context: TagSet,
    /// Stands in for no emitter, and for one that was never set.
    nobody: Body,
}

impl Space {
    pub fn body(&self, emitter: Option<EmitterId>) -> &Body {
        emitter
            .and_then(|emitter| self.emitters.get(&emitter))
            .unwrap_or(&self.nobody)
    }

    pub(super) fn emitter_mut(&mut self, emitter: EmitterId) -> &mut Body {
        self.emitters.entry(emitter).or_default()
    }

    /// The game's value, or else the catalog's default.
    pub fn game_param(&self, name: &str, catalog: &Catalog, now: Seconds) -> f32 {
        (self.game_params.get(name, now)).unwrap_or_else(|| catalog.tables.param_default(name))
    }

    pub fn game_param_names(&self) -> impl Iterator<Item = &str> {
        self.game_params.names()
    }

    pub fn emitters(&self) -> usize {
        self.emitters.len()
    }

    /// Returns whether anything changed.
    pub fn set_listener(&mut self, index: usize, pose: Pose) -> bool {
        let (others, mut has_changed) = (&mut self.other_listeners, false);
        while others.len() < index {
            others.push(Body::default());
            has_changed = true;
            others
                .last_mut()
                .into_iter()
                .for_each(|new| _ = new.take_pose(pose));
        }
        let listener = index
            .checked_sub(1)
            .map_or(&mut self.listener, |at| &mut others[at]);
        let focus = pose.focus.map_or(listener.focus, |focus| focus.map(Vector));
        has_changed
            | listener.take_pose(pose)
            | (std::mem::replace(&mut listener.focus, focus) != focus)
    }

    #[inline]
    pub fn listeners(&self) -> impl Iterator<Item = &Body> + Clone {
        std::iter::once(&self.listener).chain(&self.other_listeners)
    }

    #[inline]
    pub fn listener_at(&self, index: usize) -> &Body {
        self.other_listeners
            .get(index.wrapping_sub(1))
            .unwrap_or(&self.listener)
    }

    /// The nearest place that is heard from.
    #[inline]
    pub fn nearest_ear(&self, to: Vector) -> Vector {
        let nearer = |a: Vector, b: Vector| {
            if (b - to).length() < (a - to).length() {
                b
            } else {
                a
            }
        };
        self.other_listeners
            .iter()
            .map(Body::ear)
            .fold(self.listener.ear(), nearer)
    }

    /// Returns whether anything changed.
    pub fn set_emitter(&mut self, emitter: EmitterId, pose: Pose) -> bool {
        self.emitter_mut(emitter).take_pose(pose)
    }

    /// Returns whether anything changed.
    pub fn set_emitter_tags(&mut self, emitter: EmitterId, tags: TagSet) -> bool {
        let body = self.emitter_mut(emitter);
        std::mem::replace(&mut body.tags, tags) != body.tags
    }

    pub fn despawn(&mut self, emitter: EmitterId) -> Body {
        self.emitters.remove(&emitter).unwrap_or_default()
    }
}
