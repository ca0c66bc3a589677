//! What a send adds to the cost of a voice.

use super::take::Take;
use crate::peers::tagtone::{Offline, Tagtone};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::{Result, Run, scenes};

const ROUNDS: usize = 101;

/// Half of each voice goes each way, so the check of its level proves its send.
const RULES: [&str; 2] = [
    "defaults.bus = 'game'\nbus = { game = {}, hall = {} }",
    "defaults = { bus = 'game', send.hall = 0, volume_db = -6.0206 }\nbus = { game = {}, hall = {} }",
];

pub fn with_and_without(run: &mut Run) -> Result {
    timing::print_heading("Nanoseconds for one voice-frame, with a send");
    for scene in scenes::ALL.iter().map(|make| make(256)) {
        let take = |rules| {
            Take::of(
                &Tagtone,
                &scene,
                Box::new(Offline::with_rules(&scene, rules)?),
            )
        };
        let mut takes = [take(RULES[0])?, take(RULES[1])?];
        let mut times = ["no send", "a send"].map(Rounds::new);
        for _ in 0..ROUNDS {
            (takes.iter_mut().zip(&mut times)).for_each(|(take, rounds)| take.time(16, rounds));
        }
        takes.iter_mut().try_for_each(Take::check)?;
        timing::print_case(scene.name, &times);
        let what = format!("{}: a voice with a send over one without", scene.name);
        run.targets
            .ratio(&what, &times[1], &times[0], Bound::AtMost(1.15));
    }
    Ok(())
}
