//! What one firing costs the game's thread.

use std::hint::black_box;

use tagtone::prelude::*;

use crate::scenes::{self, RATE};
use crate::timing::{self, Rounds};
use crate::tone::Clip;
use crate::{Result, peers};

const ROUNDS: usize = 101;

#[inline(never)]
fn empty() {
    black_box(());
}

pub fn all_cases() -> Result {
    with_no_service();
    into_busy_engines()
}

fn with_no_service() {
    const CALLS: usize = 200_000;
    let mut times = ["empty call", "Tagtone"].map(Rounds::new);
    for _ in 0..ROUNDS {
        times[0].time(CALLS, || (0..CALLS).for_each(|_| empty()));
        times[1].time(CALLS, || {
            (0..CALLS).for_each(|_| audio_event!(GUI, BUTTON, OK))
        });
    }
    timing::print_heading("Nanoseconds for one firing");
    timing::print_case("no service", &times);
}

/// Goes on with the table of `with_no_service`.
fn into_busy_engines() -> Result {
    const LOOPS: usize = 64;
    const BURST: usize = 256;
    let background = scenes::ALL[0](LOOPS);
    // 10 ms, far above the loops' frequencies.
    let mut one_shot = Clip::new(12_000, 0.001, RATE);
    one_shot.samples = one_shot.samples[..RATE as usize / 100].into();

    let starters = peers::ALL
        .iter()
        .map(|peer| peer.starter(&background, &one_shot));
    let mut starters = starters.collect::<Result<Vec<_>>>()?;
    let mut times: Vec<_> = peers::ALL
        .iter()
        .map(|peer| Rounds::new(peer.name()))
        .collect();
    for _ in 0..ROUNDS {
        for (starter, rounds) in starters.iter_mut().zip(&mut times) {
            rounds.time(BURST, || starter.start(BURST));
            starter.settle(BURST)?;
        }
    }
    timing::print_case("start a sound", &times);
    Ok(())
}
