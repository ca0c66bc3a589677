//! The measurements. Each prints one table.

pub mod firing;
pub mod mixing;
pub mod quality;
mod take;
