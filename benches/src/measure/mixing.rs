//! The cost of one frame of one voice.

use super::take::Take;
use crate::timing::{self, Rounds};
use crate::{Result, peers, scenes};

const SIZES: [usize; 2] = [256, 1_024];
const ROUNDS: usize = 21;
const BUFFERS_IN_A_ROUND: usize = 16;

pub fn all_scenes() -> Result {
    timing::print_heading("Nanoseconds for one voice-frame");
    for make in scenes::ALL {
        SIZES
            .into_iter()
            .try_for_each(|voices| one(&make(voices)))?;
    }
    Ok(())
}

fn one(scene: &scenes::Scene) -> Result {
    let takes = peers::ALL.iter().map(|&peer| Take::start(peer, scene));
    let mut takes = takes.collect::<Result<Vec<_>>>()?;
    let mut times: Vec<_> = peers::ALL
        .iter()
        .map(|peer| Rounds::new(peer.name()))
        .collect();
    // In turn, so that a busy moment of the machine falls on all alike.
    for _ in 0..ROUNDS {
        for (take, rounds) in takes.iter_mut().zip(&mut times) {
            take.time(BUFFERS_IN_A_ROUND, rounds);
        }
    }
    for take in &mut takes {
        take.check()?;
    }
    timing::print_case(&format!("{}, {}", scene.name, scene.voices.len()), &times);
    Ok(())
}
