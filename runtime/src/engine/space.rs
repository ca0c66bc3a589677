//! The listener, the emitters and the context, as the game last set them.

use foldhash::HashMap;

use crate::catalog::tables::TagSet;
use crate::command::Pose;
use crate::event::EmitterId;
use crate::vector::Vector;

#[derive(Clone, Debug)]
pub(super) struct Body {
    /// None until the game gives a position.
    pub at: Option<Vector>,
    /// Of length 1.
    pub facing: Vector,
    pub velocity: Vector,
    pub tags: TagSet,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            at: None,
            facing: Vector::FORWARD,
            velocity: Vector::default(),
            tags: TagSet::default(),
        }
    }
}

impl Body {
    /// Returns whether anything changed.
    fn take_pose(&mut self, pose: Pose) -> bool {
        let before = (self.at, self.facing, self.velocity);
        self.at = pose.at.map(Vector).or(self.at);
        self.facing = pose
            .facing
            .and_then(|facing| Vector(facing).unit())
            .unwrap_or(self.facing);
        self.velocity = pose.velocity.map_or(self.velocity, Vector);
        before != (self.at, self.facing, self.velocity)
    }
}

pub(super) struct Listener {
    pub body: Body,
    up: Vector,
    /// Of length 1.
    pub right: Vector,
}

pub(super) struct Space {
    pub listener: Listener,
    emitters: HashMap<EmitterId, Body>,
    pub context: TagSet,
    /// Stands in for no emitter, and for one that was never set.
    nobody: Body,
}

impl Space {
    pub fn new() -> Self {
        Self {
            listener: Listener {
                body: Body::default(),
                up: Vector::UP,
                right: Vector::RIGHT,
            },
            emitters: HashMap::default(),
            context: TagSet::default(),
            nobody: Body::default(),
        }
    }

    pub fn body(&self, emitter: Option<EmitterId>) -> &Body {
        emitter
            .and_then(|emitter| self.emitters.get(&emitter))
            .unwrap_or(&self.nobody)
    }

    pub fn emitters(&self) -> usize {
        self.emitters.len()
    }

    /// Returns whether anything changed.
    pub fn set_listener(&mut self, pose: Pose) -> bool {
        let listener = &mut self.listener;
        let (has_moved, right) = (listener.body.take_pose(pose), listener.right);
        listener.up = pose
            .up
            .and_then(|up| Vector(up).unit())
            .unwrap_or(listener.up);
        // Looking straight up or down, the ears stay as they were.
        listener.right = listener
            .body
            .facing
            .cross(listener.up)
            .unit()
            .unwrap_or(right);
        has_moved || listener.right != right
    }

    /// Returns whether anything changed.
    pub fn set_emitter(&mut self, emitter: EmitterId, pose: Pose) -> bool {
        self.emitters.entry(emitter).or_default().take_pose(pose)
    }

    /// Returns whether anything changed.
    pub fn set_emitter_tags(&mut self, emitter: EmitterId, tags: TagSet) -> bool {
        let body = self.emitters.entry(emitter).or_default();
        std::mem::replace(&mut body.tags, tags) != body.tags
    }

    pub fn despawn(&mut self, emitter: EmitterId) -> Body {
        self.emitters.remove(&emitter).unwrap_or_default()
    }
}
