//! The catalog's own text, cut into tables, to be shown beside the plan.

mod table;
mod tokens;

pub use table::Table;
pub use tokens::{Kind, tokens};

/// The path and the text of each file.
pub const FILES: [(&str, &str); 4] = [
    ("sounds.toml", include_str!("../../audio/sounds.toml")),
    ("music.toml", include_str!("../../audio/music.toml")),
    (
        "levels/house.toml",
        include_str!("../../audio/levels/house.toml"),
    ),
    ("mix.toml", include_str!("../../audio/mix.toml")),
];
