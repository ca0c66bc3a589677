//! The playground without its page: a house, a visitor who walks through it, and what is heard there.
//! The page is the binary's, so all of this runs and is tested on a desktop too.

mod caretaker;
mod hearing;
pub mod listing;
pub mod plan;
mod point;
mod scene;
mod score;
pub mod tags;
mod tour;
mod walker;

pub use caretaker::{Language, Subtitle};
pub use hearing::{Heard, Hearing, Path};
pub use point::Point;
pub use scene::{Action, Scene, Settings};
pub use score::{Piece, Score};
pub use tour::Tour;
pub use walker::{Steering, Walker};

/// The catalog, which is built into the program.
pub fn catalog() -> tagtone::CatalogSource {
    tagtone::embed!("audio").into()
}
