//! The libraries that are measured, behind one interface.

mod interface;
pub mod kira;
mod oddio;
mod openal;
mod rodio;
pub mod tagtone;
pub mod wasm;

pub use interface::{Mixer, Peer, Starter, butterworth};
use interface::{hear_out, warped_ratio};

use crate::Result;

pub const NAMES: [&str; 4] = ["rodio", "kira", "oddio", "openal"];

/// Tagtone, and then the peers with these names.
pub fn load(names: &[&str]) -> Result<Vec<Box<dyn Peer>>> {
    let mut peers: Vec<Box<dyn Peer>> = vec![Box::new(tagtone::Tagtone)];
    for &name in names {
        match name {
            "rodio" => peers.push(Box::new(rodio::Rodio)),
            "kira" => peers.push(Box::new(kira::Kira)),
            "oddio" => peers.push(Box::new(oddio::Oddio)),
            "openal" => peers.extend(openal::load()?.into_iter().map(|peer| Box::new(peer) as _)),
            "none" => {}
            _ => {
                let names = NAMES.join(", ");
                return Err(format!("there is no peer `{name}`; choose from {names}, none").into());
            }
        }
    }
    Ok(peers)
}
