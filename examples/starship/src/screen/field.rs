//! Draws the field: the stars, and all that flies.

use crossterm::style::Color;

use super::canvas::Canvas;
use crate::flight::{COLUMNS, Flight, Kind, Point, ROWS};

pub fn draw(flight: Option<&Flight>) -> Canvas {
    let mut canvas = Canvas::new(COLUMNS as i32, ROWS as i32);
    stars(&mut canvas, flight.map_or(0.0, |flight| flight.travelled));
    let Some(flight) = flight else { return canvas };

    beams(&mut canvas, flight);
    for enemy in &flight.enemies {
        let (shape, colour) = match enemy.kind {
            Kind::Scout => ("\\v/", Color::Green),
            Kind::Bomber => ("[W]", Color::Magenta),
            Kind::Rock => ("(@)", Color::DarkYellow),
        };
        sprite(&mut canvas, enemy.at, shape, colour);
    }
    for &shell in &flight.shells {
        sprite(&mut canvas, shell, "^", Color::Yellow);
    }
    for bomb in &flight.bombs {
        sprite(&mut canvas, bomb.at, "o", Color::Red);
    }
    for blast in &flight.blasts {
        let shape = ["*#*", "* # *", ".  *  ."][((blast.age * 6.0) as usize).min(2)];
        sprite(&mut canvas, blast.at, shape, Color::Yellow);
    }
    if flight.ship.is_alive() {
        sprite(&mut canvas, flight.ship.at, "/A\\", Color::Cyan);
    }
    canvas
}

fn sprite(canvas: &mut Canvas, middle: Point, shape: &str, colour: Color) {
    let left = middle.x.round() as i32 - shape.chars().count() as i32 / 2;
    canvas.write(left, middle.y.round() as i32, shape, colour);
}

fn stars(canvas: &mut Canvas, travelled: f32) {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..28 {
        let nearness = 0.3 + 0.7 * random.f32();
        let at = Point {
            x: random.f32() * COLUMNS,
            y: (random.f32() * ROWS + travelled * nearness) % ROWS,
        };
        sprite(canvas, at, ".", Color::DarkGrey);
    }
}

fn beams(canvas: &mut Canvas, flight: &Flight) {
    for beam in flight.ship.beams.iter().filter(|beam| beam.is_on()) {
        let column = flight.ship.at.x + beam.offset;
        let end = flight
            .in_line(column)
            .map_or(0.0, |index| flight.enemies[index].at.y);
        let colour = if beam.heat < 0.7 {
            Color::Blue
        } else {
            Color::Red
        };
        for row in end.round() as i32..flight.ship.at.y as i32 {
            canvas.write(column.round() as i32, row, "│", colour);
        }
    }
}
