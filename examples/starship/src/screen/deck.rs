//! Draws the deck from above. A tile is two cells wide.

use crossterm::style::Color;

use super::canvas::Canvas;
use crate::deck::{Deck, Ground, Tile};
use crate::flight::{COLUMNS, ROWS};

const LABELS: [(i32, i32, &str); 3] = [(7, 1, "REACTOR"), (8, 12, "CABIN"), (42, 1, "HANGAR")];

pub fn draw(deck: &Deck) -> Canvas {
    let mut canvas = Canvas::new(COLUMNS as i32, ROWS as i32);
    for tile in Tile::all() {
        let (shape, colour) = look(deck, tile);
        canvas.write(2 * tile.x, tile.y, shape, colour);
    }
    for (column, row, label) in LABELS {
        canvas.write(column, row, label, Color::DarkGrey);
    }
    // On half of the tile, so that what is underfoot shows.
    canvas.write(2 * deck.player.x, deck.player.y, "@", Color::Yellow);
    canvas
}

/// What the player can do here.
pub fn hint(deck: &Deck) -> &'static str {
    match deck.player.ground() {
        Ground::Socket if deck.blocks().contains(&deck.player) => "Space takes this block out.",
        Ground::Socket => "Space adds a block to the reactor.",
        Ground::Switch => "Space switches the siren.",
        Ground::Ship => "Space launches.",
        _ if deck.doors.iter().any(|door| door.at.is_beside(deck.player)) => {
            "Space opens and closes the door."
        }
        _ => "Your ship is in the hangar.",
    }
}

fn look(deck: &Deck, tile: Tile) -> (&'static str, Color) {
    if let Some(door) = deck.doors.iter().find(|door| door.at == tile) {
        let shape = ["▒▒", "▀▀", "  "][(door.open * 2.0).round() as usize];
        return (shape, Color::DarkYellow);
    }
    match tile.ground() {
        Ground::Wall => ("██", Color::Grey),
        Ground::Window => ("││", Color::Blue),
        Ground::Socket if deck.blocks().contains(&tile) => ("[]", Color::Green),
        Ground::Socket => (" ·", Color::DarkGrey),
        Ground::Switch if deck.is_siren_on => ("!!", Color::Red),
        Ground::Switch => ("!!", Color::DarkGrey),
        Ground::Ship => ("/\\", Color::Cyan),
        Ground::Floor | Ground::Doorway => ("  ", Color::Reset),
    }
}
