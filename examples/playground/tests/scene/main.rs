//! The playground, rendered offline from the catalog that its page plays.

mod listing;
mod sound;
mod visit;
mod walking;
