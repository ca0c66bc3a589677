//! The plan's rooms and walls, its door, and the visitor.

use std::fmt::{self, Display};

use playground::plan::{DOOR_LEAF, ROOMS, Room, SIZE, STUDY, WALLS};
use playground::{Point, Scene};
use web_sys::Element;

use super::dom::{add, add_text, by_id, set, set_class};

/// The drawing's units in a metre. `index.html` draws the furniture in them.
const SCALE: f32 = 40.0;
/// Metres around the house, as in the drawing's `viewBox`.
const MARGIN: f32 = 0.5;

/// A place, which prints in the drawing's units.
pub struct Drawn(pub Point);

impl Drawn {
    pub fn translation(self) -> String {
        format!("translate({self})")
    }
}

impl Display for Drawn {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.1} {:.1}", self.0.x * SCALE, self.0.z * SCALE)
    }
}

/// The place under this point of the window.
pub fn place_at(x: f64, y: f64) -> Point {
    let frame = by_id("drawing").get_bounding_client_rect();
    let metres = (SIZE.x + 2.0 * MARGIN) / frame.width() as f32;
    Point::new((x - frame.left()) as f32, (y - frame.top()) as f32) * metres
        - Point::new(MARGIN, MARGIN)
}

pub struct Map {
    rooms: [Element; ROOMS.len()],
}

impl Map {
    pub fn draw() -> Self {
        let walls = WALLS.map(|wall| format!("M{}L{}", Drawn(wall.from), Drawn(wall.to)));
        set(&by_id("walls"), "d", walls.concat());
        set(
            &by_id("hinge"),
            "transform",
            Drawn(DOOR_LEAF.to).translation(),
        );
        Self {
            rooms: ROOMS.map(draw_room),
        }
    }

    pub fn show(&self, scene: &Scene) {
        let walker = scene.walker();
        for (room, element) in ROOMS.into_iter().zip(&self.rooms) {
            set_class(element, "here", room == walker.room());
        }
        set(
            &by_id("leaf"),
            "transform",
            format_args!("rotate({:.1})", 90.0 * scene.door()),
        );
        let is_in_the_way = walker
            .goal()
            .is_some_and(|goal| (Room::at(goal) == &STUDY) != (walker.room() == &STUDY));
        set_class(
            &by_id("hinge"),
            "in-the-way",
            is_in_the_way && !scene.settings().is_door_open,
        );

        let visitor = by_id("visitor");
        set(&visitor, "transform", Drawn(walker.at()).translation());
        set_class(&visitor, "has-headphones", scene.settings().has_headphones);
        set(
            &by_id("head"),
            "transform",
            format_args!("rotate({:.1})", walker.heading().to_degrees()),
        );
        set(
            &by_id("goal"),
            "transform",
            Drawn(walker.goal().unwrap_or(walker.at())).translation(),
        );
    }
}

fn draw_room(room: &Room) -> Element {
    let (corner, size) = (
        Drawn(room.low).translation(),
        (room.high - room.low) * SCALE,
    );
    let class = format!("room {}", room.name);
    let group = add(
        &by_id("rooms"),
        "g",
        &[("class", &class), ("transform", &corner)],
    );
    for (class, fill) in [
        ("floor", "none".into()),
        ("pattern", format!("url(#{}-floor)", room.name)),
    ] {
        add(
            &group,
            "rect",
            &[
                ("class", &class),
                ("fill", &fill),
                ("width", &size.x),
                ("height", &size.z),
            ],
        );
    }
    add_text(&group, "text", "title", room.title);
    add_text(&group, "text", "character", room.character);
    group
}
