//! How cleanly a tone gets from 44.1 to 48 kHz, on the path whose speed is measured.

use super::take::Take;
use crate::scenes::{Scene, Voice};
use crate::tone::{self, Clip};
use crate::{Result, peers};

pub fn resampling() -> Result {
    println!("\n## Decibels of signal to noise, from 44.1 to 48 kHz\n");
    println!("| of           |  1 kHz |  5 kHz | 10 kHz |");
    println!("|--------------|-------:|-------:|-------:|");
    for &peer in peers::ALL {
        let mut row = format!("| {:12} |", peer.name());
        for hertz in [1_000, 5_000, 10_000] {
            // This second holds the loop's seam.
            let frames = Take::start(peer, &lone_tone(hertz))?.check()?;
            row += &format!(" {:6.1} |", tone::signal_to_noise(&frames, hertz.into()));
        }
        println!("{row}");
    }
    Ok(())
}

fn lone_tone(hertz: u32) -> Scene {
    Scene {
        name: "lone tone",
        clips: vec![Clip::new(hertz, 0.5, 44_100)],
        voices: vec![Voice {
            clip: 0,
            gain: 1.0,
            pitch: 1.0,
        }],
        turns_per_second: 0.0,
        tolerance: 0.2,
    }
}
