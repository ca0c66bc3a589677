//! What headphones cost, and a split screen.

use tagtone::Pose;

use super::take::Take;
use crate::peers::tagtone::{Offline, Tagtone};
use crate::scenes::{RATE, game};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::{Result, Run};

const ROUNDS: usize = 41;

pub fn headphones(run: &mut Run) -> Result {
    timing::print_heading("Nanoseconds for one voice-frame, through an HRTF");
    for voices in [256, 1] {
        let (scene, mut takes, mut times) = (game::scene(voices), Vec::new(), Vec::new());
        for peer in &run.peers {
            if let Some(mixer) = peer.binaural(&scene)? {
                takes.push(Take::of(&**peer, &scene, mixer)?);
                times.push(Rounds::new(peer.name()));
            }
        }
        for _ in 0..ROUNDS {
            (takes.iter_mut().zip(&mut times)).for_each(|(take, rounds)| take.time(16, rounds));
        }
        takes.iter_mut().try_for_each(Take::check_binaural)?;
        timing::print_case(&format!("{voices} moving"), &times);
        if voices == 1 {
            let percent = times[0].median() * f64::from(RATE) / 1e7;
            run.targets.figure(
                "HRTF with one voice: percent of the time played",
                percent,
                Bound::AtMost(3.0),
            );
        } else {
            run.targets.lead("HRTF", &times, 5.0);
        }
    }
    Ok(())
}

pub fn one_and_four_listeners(run: &mut Run) -> Result {
    let scene = game::scene(256);
    // All are in range of every voice. The last is the nearest, so the check proves that it is chosen.
    let places = [
        [20.0, 0.0, 0.0],
        [0.0, 0.0, 20.0],
        [-20.0, 0.0, 0.0],
        [0.0; 3],
    ]
    .map(Pose::at);
    let take = |listeners: &[Pose]| {
        let mixer = Offline::new(&scene)?;
        mixer.audio.set_listeners(listeners);
        Take::of(&Tagtone, &scene, Box::new(mixer))
    };
    let (mut takes, mut times) = (
        [take(&places[3..])?, take(&places)?],
        ["one", "four"].map(Rounds::new),
    );
    for _ in 0..ROUNDS {
        (takes.iter_mut().zip(&mut times)).for_each(|(take, rounds)| take.time(16, rounds));
    }
    takes.iter_mut().try_for_each(Take::check)?;
    timing::print_heading("Nanoseconds for one voice-frame, by listeners");
    timing::print_case(scene.name, &times);
    run.targets.ratio(
        "four listeners over one",
        &times[1],
        &times[0],
        Bound::AtMost(1.5),
    );
    Ok(())
}
