//! The cost of one frame of one voice.

use super::take::Take;
use crate::timing::{self, Rounds};
use crate::{Result, Run, scenes};

const SIZES: [usize; 2] = [256, 1_024];
const ROUNDS: usize = 21;
const BUFFERS_IN_A_ROUND: usize = 16;

pub fn all_scenes(run: &mut Run) -> Result {
    timing::print_heading("Nanoseconds for one voice-frame");
    for make in scenes::ALL {
        for voices in SIZES {
            one(run, &make(voices))?;
        }
    }
    Ok(())
}

fn one(run: &mut Run, scene: &scenes::Scene) -> Result {
    let peers = || {
        run.peers
            .iter()
            .filter(|peer| !scene.has_reverb || peer.has_room())
    };
    let takes = peers().map(|peer| Take::start(&**peer, scene));
    let mut takes = takes.collect::<Result<Vec<_>>>()?;
    let times = peers().map(|peer| Rounds::new(peer.name()));
    let mut times: Vec<_> = times.collect();
    // In turn, so that a busy moment of the machine falls on all alike.
    for _ in 0..ROUNDS {
        for (take, rounds) in takes.iter_mut().zip(&mut times) {
            take.time(BUFFERS_IN_A_ROUND, rounds);
        }
    }
    for take in &mut takes {
        take.check()?;
        take.check_reverb()?;
    }
    let case = format!("{}, {}", scene.name, scene.voices.len());
    timing::print_case(&case, &times);
    run.targets.lead(&case, &times, scene.lead);
    Ok(())
}
