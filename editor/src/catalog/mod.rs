//! The catalog's files: followed, edited, and their edits undone. Runs on the threads that answer.

mod change;
mod desk;
mod history;
mod home;
mod target;
mod written;

pub use change::{Edit, apply};
pub use desk::{Desk, Sheet};
pub use history::{Direction, note_sound, travel};
