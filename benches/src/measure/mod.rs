//! The measurements. Each prints one table.

pub mod blocks;
pub mod firing;
mod hiding;
pub mod mixing;
pub mod quality;
mod take;
pub mod walk;
