//! The measurements. Each prints one table.

pub mod blocks;
pub mod compiling;
pub mod debug;
pub mod denormals;
pub mod dialogue;
pub mod door;
mod download;
pub mod effects;
pub mod emitters;
pub mod firing;
pub mod full;
mod hiding;
pub mod latency;
pub mod light;
pub mod mixing;
pub mod portals;
pub mod quality;
pub mod rules;
pub mod sends;
pub mod space;
pub mod startup;
mod take;
pub mod walk;
pub mod web;
