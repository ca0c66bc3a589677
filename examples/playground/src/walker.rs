//! The visitor's feet: to a goal by way of the doorways, or as steered, and never through a wall.

use std::f32::consts::{PI, TAU};

use crate::Point;
use crate::plan::{DOOR_LEAF, GARDEN, HALL, ROOMS, Room, WALLS, Wall};

const RADIUS: f32 = 0.5;
/// Metres a second.
const WALK: f32 = 3.2;
/// Quick enough to keep up with a finger.
const RUN: f32 = 11.0;
/// Radians a second.
const TURN: f32 = 6.0;
/// Metres from one footstep to the next, and the least seconds.
const STRIDE: (f32, f32) = (1.2, 0.24);
/// A move is made in parts that are too short to cross a wall.
const SLICE: f32 = 0.1 / RUN;

/// What is held down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// The direction on the plan in which to walk, or zero.
    pub walk: Point,
    /// From -1, to the left, to 1.
    pub turn: f32,
}

/// Where the visitor is, and where to.
#[derive(Debug)]
pub struct Walker {
    at: Point,
    heading: f32,
    wanted_heading: f32,
    goal: Option<Point>,
    speed: f32,
    /// Metres and seconds since the last footstep.
    stride: (f32, f32),
}

impl Walker {
    pub(crate) fn new(at: Point) -> Self {
        Self {
            at,
            heading: 0.0,
            wanted_heading: 0.0,
            goal: None,
            speed: WALK,
            stride: (0.0, 0.0),
        }
    }

    /// Its place.
    pub fn at(&self) -> Point {
        self.at
    }

    /// Radians clockwise from the top of the plan.
    pub fn heading(&self) -> f32 {
        self.heading
    }

    /// The place that it has yet to reach.
    pub fn goal(&self) -> Option<Point> {
        self.goal
    }

    /// The room that it is in.
    pub fn room(&self) -> &'static Room {
        Room::at(self.at)
    }

    pub(crate) fn facing(&self) -> Point {
        Point::new(self.heading.sin(), -self.heading.cos())
    }

    pub(crate) fn walk_to(&mut self, place: Point) {
        (self.goal, self.speed) = (Some(free_place(place)), WALK);
    }

    pub(crate) fn run_to(&mut self, place: Point) {
        (self.goal, self.speed) = (Some(free_place(place)), RUN);
    }

    pub(crate) fn stop(&mut self) {
        self.goal = None;
    }

    pub(crate) fn turn(&mut self, radians: f32) {
        self.wanted_heading += radians;
    }

    /// Returns whether a foot came down.
    pub(crate) fn advance(&mut self, seconds: f32, steering: Steering, is_door_shut: bool) -> bool {
        if steering.walk != Point::default() {
            self.goal = None;
        }
        let (from, slices) = (self.at, (seconds / SLICE).ceil());
        for _ in 0..slices as usize {
            self.step(seconds / slices, steering.walk, is_door_shut);
        }

        self.wanted_heading += steering.turn * TURN / 2.0 * seconds;
        let turn = (self.wanted_heading - self.heading + PI).rem_euclid(TAU) - PI;
        self.heading += turn.clamp(-TURN * seconds, TURN * seconds);

        self.stride = (
            self.stride.0 + (self.at - from).length(),
            self.stride.1 + seconds,
        );
        let is_footfall = self.stride.0 >= STRIDE.0 && self.stride.1 >= STRIDE.1;
        if is_footfall {
            self.stride = (0.0, 0.0);
        }
        is_footfall
    }

    fn step(&mut self, seconds: f32, steered: Point, is_door_shut: bool) {
        let (way, speed) = match self.goal {
            Some(goal) => (self.waypoint(goal) - self.at, self.speed),
            None => (steered, WALK),
        };
        // The tremor of a finger must not spin the head.
        if way.length() > 0.15 {
            self.wanted_heading = way.x.atan2(-way.z);
        }
        let walls = WALLS.into_iter().chain(is_door_shut.then_some(DOOR_LEAF));
        let moved = walls.fold(self.at + way.limited(speed * seconds), pushed_out_of);
        self.at = within_hedge(moved);
        self.goal = self.goal.filter(|&goal| (goal - self.at).length() > 0.01);
    }

    /// The goal if it is in this room, or else a place before or beyond the next doorway.
    fn waypoint(&self, goal: Point) -> Point {
        let (here, there) = (self.room(), Room::at(goal));
        let Some(doorway) = here.doorway.or(there.doorway).filter(|_| here != there) else {
            return goal;
        };
        let middle = (here.low + here.high) * 0.5;
        let onwards = Point::new((doorway.at.x - middle.x).signum() * 0.8, 0.0);
        if (self.at.z - doorway.at.z).abs() < 0.4 {
            doorway.at + onwards
        } else {
            doorway.at - onwards
        }
    }
}

/// The nearest place at which there is room to stand.
fn free_place(place: Point) -> Point {
    let (room, margin) = (Room::at(place), Point::new(RADIUS, RADIUS));
    let inside = place.clamp(room.low + margin, room.high - margin);
    let mut doorways = ROOMS.iter().filter_map(|room| room.doorway);
    // Without this, a drag through a doorway would jump from one side to the other.
    if doorways.any(|doorway| (doorway.at - place).length() <= RADIUS) {
        place
    } else {
        inside
    }
}

fn pushed_out_of(at: Point, wall: Wall) -> Point {
    let nearest = at.clamp(wall.from, wall.to);
    match (at - nearest).length() {
        // The door has shut on the very spot.
        0.0 => at - Point::new(RADIUS, 0.0),
        distance if distance < RADIUS => nearest + (at - nearest) * (RADIUS / distance),
        _ => at,
    }
}

fn within_hedge(at: Point) -> Point {
    if at.x >= HALL.low.x {
        return at;
    }
    let (garden, margin) = (GARDEN, Point::new(RADIUS, RADIUS));
    at.clamp(garden.low + margin, garden.high - Point::new(0.0, RADIUS))
}
