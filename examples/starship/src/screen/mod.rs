//! What the player sees: the game is drawn on a canvas, which the terminal shows.

mod canvas;
mod deck;
mod field;
mod panels;
mod terminal;

pub use panels::draw;
pub use terminal::Terminal;
