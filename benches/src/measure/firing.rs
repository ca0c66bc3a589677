//! What one firing costs the game's thread.

use std::hint::black_box;
use std::time::Duration;

use tagtone::prelude::*;

use crate::peers::tagtone::{wait_until, write_wav};
use crate::scenes::{self, RATE};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::tone::Clip;
use crate::{Result, Run, allocator};

const ROUNDS: usize = 101;

#[inline(never)]
fn empty() {
    black_box(());
}

pub fn all_cases(run: &mut Run) -> Result {
    // 10 ms, far above the frequencies of the loops.
    let mut one_shot = Clip::new(12_000, 0.001, RATE);
    one_shot.samples = one_shot.samples[..RATE as usize / 100].into();

    timing::print_heading("Nanoseconds for one firing");
    with_no_service(run);
    let allocations = into_busy_engines(run, &one_shot)? + into_a_sleeping_engine(&one_shot)?;
    let what = "allocations while firing";
    run.targets
        .figure(what, allocations as f64, Bound::AtMost(0.0));
    Ok(())
}

fn with_no_service(run: &mut Run) {
    const CALLS: usize = 200_000;
    let mut times = ["empty call", "Tagtone"].map(Rounds::new);
    for _ in 0..ROUNDS {
        times[0].time(CALLS, || (0..CALLS).for_each(|_| empty()));
        times[1].time(CALLS, || {
            (0..CALLS).for_each(|_| audio_event!(GUI, BUTTON, OK))
        });
    }
    timing::print_case("no service", &times);
    let what = "firing with no service over an empty call";
    run.targets
        .ratio(what, &times[1], &times[0], Bound::AtMost(3.0));
}

/// Gives how often Tagtone allocated or freed.
fn into_busy_engines(run: &mut Run, one_shot: &Clip) -> Result<usize> {
    const LOOPS: usize = 64;
    const BURST: usize = 256;
    let background = scenes::ALL[0](LOOPS);
    let (mut starters, mut times) = (Vec::new(), Vec::new());
    for peer in &run.peers {
        starters.push(peer.starter(&background, one_shot)?);
        times.push(Rounds::new(peer.name()));
    }
    let mut allocations = vec![0; starters.len()];
    for _ in 0..ROUNDS {
        for (index, starter) in starters.iter_mut().enumerate() {
            allocations[index] +=
                times[index].time(BURST, || allocator::calls_during(|| starter.start(BURST)));
            let settled = starter.settle(BURST);
            settled.map_err(|cause| format!("{}: {cause}", run.peers[index].name()))?;
        }
    }
    timing::print_case("start a sound", &times);
    run.targets.lead("starting a sound", &times, 3.0);
    Ok(allocations[0])
}

/// Gives how often that allocated or freed.
fn into_a_sleeping_engine(one_shot: &Clip) -> Result<usize> {
    let catalog = tempfile::tempdir()?;
    write_wav(&catalog.path().join("shot.wav"), one_shot)?;
    let rule = "[on.WEAPON]\nplay = 'shot.wav'";
    std::fs::write(catalog.path().join("catalog.toml"), rule)?;
    let audio = tagtone::init(catalog.path())?;
    let preload = audio.preload(&[]);
    wait_until(&audio, || preload.is_done())?;

    let (mut rounds, mut allocations) = (Rounds::new("Tagtone"), 0);
    for fired in 1..=ROUNDS as u64 {
        // A sleeping engine's count of ticks stands still.
        wait_until(&audio, || {
            let ticks = audio.stats().ticks;
            std::thread::sleep(Duration::from_millis(10));
            let stats = audio.stats();
            (stats.ticks, stats.real_voices) == (ticks, 0)
        })?;
        allocations += rounds.time(1, || {
            allocator::calls_during(|| audio_event!(WEAPON, CANNON, FIRE))
        });
        wait_until(&audio, || audio.stats().started == fired)?;
    }
    tagtone::install(tagtone::Null);
    audio.finish();
    timing::print_case("wake a sleeping engine", &[rounds]);
    Ok(allocations)
}
