//! The house from above. Its rooms, doorways and speakers stand in `audio/levels/house.toml` too.

use tagtone::prelude::*;
use tagtone::{Audio, Tag};

use crate::Point;
use crate::tags::{BELL, BIRD, DRIP, FOUNTAIN, MUSIC_BOX};

/// The plan's far corner.
pub const SIZE: Point = Point::new(21.0, 13.0);
pub(crate) const EAR_HEIGHT: f32 = 1.6;
const WALL_HEIGHT: f32 = 4.0;

/// A zone of the level.
#[derive(Debug, PartialEq)]
pub struct Room {
    /// The zone's name.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// How it sounds, in a few words.
    pub character: &'static str,
    /// Its top left corner.
    pub low: Point,
    /// Its bottom right corner.
    pub high: Point,
    pub(crate) floor: Tag,
    /// The way between it and the hall, which joins all the others.
    pub doorway: Option<Doorway>,
}

/// A portal of the level. Each is in a wall that runs down the plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    /// The portal's name.
    pub name: &'static str,
    /// Its middle.
    pub at: Point,
}

/// Outdoors.
pub const GARDEN: Room = Room {
    name: "garden",
    title: "Garden",
    character: "open air",
    low: Point::new(0.0, 3.0),
    high: Point::new(6.0, 13.0),
    floor: GRASS,
    doorway: Some(Doorway {
        name: "gate",
        at: Point::new(6.0, 8.0),
    }),
};
/// In the middle.
pub const HALL: Room = Room {
    name: "hall",
    title: "Hall",
    character: "rings for 3 s",
    low: Point::new(6.0, 0.0),
    high: Point::new(14.0, 13.0),
    floor: STONE,
    doorway: None,
};
/// Behind the door.
pub const STUDY: Room = Room {
    name: "study",
    title: "Study",
    character: "close and dry",
    low: Point::new(14.0, 1.0),
    high: Point::new(21.0, 7.0),
    floor: WOOD,
    doorway: Some(Doorway {
        name: "door",
        at: Point::new(14.0, 4.5),
    }),
};
/// Under water to the ankles.
pub const CISTERN: Room = Room {
    name: "cistern",
    title: "Cistern",
    character: "rings for 8 s",
    low: Point::new(14.0, 7.0),
    high: Point::new(21.0, 13.0),
    floor: WATER,
    doorway: Some(Doorway {
        name: "arch",
        at: Point::new(14.0, 10.0),
    }),
};
/// All of them.
pub const ROOMS: [&Room; 4] = [&HALL, &GARDEN, &STUDY, &CISTERN];

impl Room {
    /// The room that holds this place, or else the nearest.
    pub fn at(place: Point) -> &'static Self {
        let distance = |room: &Self| (place.clamp(room.low, room.high) - place).length();
        let nearer = |best, room| {
            if distance(room) < distance(best) {
                room
            } else {
                best
            }
        };
        ROOMS.into_iter().fold(&HALL, nearer)
    }
}

/// It runs along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// Its top or left end.
    pub from: Point,
    /// Its other end.
    pub to: Point,
}

const fn wall(from: [f32; 2], to: [f32; 2]) -> Wall {
    Wall {
        from: Point::new(from[0], from[1]),
        to: Point::new(to[0], to[1]),
    }
}

/// The house's own. The garden has only a hedge, which blocks no sound.
pub const WALLS: [Wall; 10] = [
    wall([6.0, 0.0], [14.0, 0.0]),
    wall([14.0, 1.0], [21.0, 1.0]),
    wall([14.0, 7.0], [21.0, 7.0]),
    wall([6.0, 13.0], [21.0, 13.0]),
    wall([6.0, 0.0], [6.0, 7.0]),
    wall([6.0, 9.0], [6.0, 13.0]),
    wall([14.0, 0.0], [14.0, 3.5]),
    wall([14.0, 5.5], [14.0, 9.0]),
    wall([14.0, 11.0], [14.0, 13.0]),
    wall([21.0, 1.0], [21.0, 13.0]),
];
/// While it is shut. Its hinge is at `to`.
pub const DOOR_LEAF: Wall = wall([14.0, 3.5], [14.0, 5.5]);
/// The door's name as a piece of the geometry.
pub(crate) const DOOR_PIECE: &str = "door";

/// Something that is seen to sound.
#[derive(Debug)]
pub struct Source {
    /// That of its icon, and of its speaker if it is one of the level's.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// Only its sounds have this tag.
    pub tag: Tag,
    /// Its place.
    pub at: Point,
}

const fn source(name: &'static str, title: &'static str, tag: Tag, [x, z]: [f32; 2]) -> Source {
    Source {
        name,
        title,
        tag,
        at: Point::new(x, z),
    }
}

/// The one who speaks.
pub const CARETAKER: Source = source("caretaker", "Caretaker", VOICE, [8.4, 5.2]);
/// What is behind the door.
pub const BOX: Source = source("music_box", "Music box", MUSIC_BOX, [19.2, 2.4]);
/// All of them.
pub const SOURCES: [Source; 7] = [
    CARETAKER,
    BOX,
    source("fire", "Fire", FIRE, [19.6, 5.2]),
    source("fountain", "Fountain", FOUNTAIN, [2.8, 10.2]),
    source("bird", "Bird", BIRD, [1.8, 6.2]),
    source("bell", "Bell", BELL, [11.6, 1.8]),
    source("drip", "Drip", DRIP, [19.0, 10.6]),
];

/// Gives the engine the walls and the door. A piece muffles once, so each wall is its own.
pub(crate) fn build_walls(audio: &Audio) {
    let build = |name: &str, material, Wall { from, to }| {
        let corners = [
            (from, 0.0),
            (to, 0.0),
            (to, WALL_HEIGHT),
            (from, WALL_HEIGHT),
        ];
        let vertices = corners.map(|(corner, height)| corner.at_height(height));
        audio
            .geometry(name)
            .set_mesh(material, &vertices, &[[0, 1, 2], [0, 2, 3]]);
    };
    for (index, wall) in WALLS.into_iter().enumerate() {
        build(&format!("wall_{index}"), "stone", wall);
    }
    build(DOOR_PIECE, "oak", DOOR_LEAF);
}
