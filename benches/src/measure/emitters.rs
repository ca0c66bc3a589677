//! What it costs to have many more looping emitters than are mixed.

use tagtone::prelude::*;
use tagtone::{Pose, Tag};

use super::take::Take;
use crate::peers::tagtone::{Offline, Tagtone};
use crate::peers::{Mixer, Peer, Starter};
use crate::scenes::{self, BUFFER_FRAMES, Position, Scene};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::tone::Clip;
use crate::{Result, Run};

const MIXED: usize = 256;
const SIZES: [(&str, usize); 3] = [
    ("256 alone", MIXED),
    ("1,000 emitters", 1_000),
    ("10,000 emitters", 10_000),
];
const ROUNDS: usize = 21;
/// A third of a second, so that work which the engine does only now and then is in every round.
const BUFFERS_IN_A_ROUND: usize = 32;

pub fn few_and_many(run: &mut Run) -> Result {
    let scene = scenes::game::scene(MIXED);
    timing::print_heading("Nanoseconds for one frame of one mixed voice, among more emitters");
    for (case, is_walking) in [("the rest still", false), ("the listener moves", true)] {
        let crowds = SIZES.map(|(_, emitters)| Crowd {
            emitters,
            is_walking,
        });
        let takes = crowds.iter().map(|crowd| Take::start(crowd, &scene));
        let mut takes = takes.collect::<Result<Vec<_>>>()?;
        let mut times = SIZES.map(|(name, _)| Rounds::new(name));
        for _ in 0..ROUNDS {
            for (take, rounds) in takes.iter_mut().zip(&mut times) {
                take.time(BUFFERS_IN_A_ROUND, rounds);
            }
        }
        takes.iter_mut().try_for_each(Take::check)?;
        timing::print_case(case, &times);
        if !is_walking {
            let what = "10,000 emitters over the 256 that are mixed";
            run.targets
                .ratio(what, &times[2], &times[0], Bound::AtMost(2.0));
        }
        let what = format!("ten times the emitters: {case}");
        run.targets
            .ratio(&what, &times[2], &times[1], Bound::AtMost(12.0));
    }
    Ok(())
}

/// Tagtone, with further emitters from 20 to 70 metres away: in earshot, but over the budget.
struct Crowd {
    emitters: usize,
    is_walking: bool,
}

impl Peer for Crowd {
    fn name(&self) -> &str {
        "Tagtone in a crowd"
    }

    fn gains(&self, position: Position) -> [f32; 2] {
        Tagtone.gains(position)
    }

    fn starter(&self, background: &Scene, one_shot: &Clip) -> Result<Box<dyn Starter>> {
        Tagtone.starter(background, one_shot)
    }

    fn mixer(&self, scene: &Scene) -> Result<Box<dyn Mixer>> {
        let mut offline = Offline::new(scene)?;
        for emitter in MIXED..self.emitters {
            let (sin, cos) = (emitter as f32).sin_cos();
            let metres = 20.0 + 50.0 * (emitter as f32 * 0.618_034).fract();
            let (audio, voice) = (&offline.audio, Tag::named(&format!("V{}", emitter % MIXED)));
            audio.set_emitter(emitter, Pose::at([metres * sin, 0.0, metres * cos]));
            audio_event!(start AMBIENCE; on = emitter, with = voice, to = audio);
            if emitter % 100 == 0 {
                offline.render(&mut [[0.0; 2]; BUFFER_FRAMES]);
            }
        }
        offline.render(&mut [[0.0; 2]; 16 * BUFFER_FRAMES]);
        let stats = offline.audio.stats();
        if (stats.real_voices, stats.virtual_voices) != (MIXED, self.emitters - MIXED) {
            return Err(format!("{} emitters gave {stats:?}", self.emitters).into());
        }
        Ok(match self.is_walking {
            true => Box::new(Walking(offline, 0)),
            false => Box::new(offline),
        })
    }
}

/// The listener paces to and fro at 2 metres a second, and the mixed voices keep their places
/// around it.
struct Walking(Offline, usize);

impl Mixer for Walking {
    fn move_all(&mut self, positions: &[Position]) {
        self.1 += 1;
        let along = (self.1 % 200).abs_diff(100) as f32 * 0.02;
        self.0.audio.set_listener(Pose::at([along, 0.0, 0.0]));
        for (emitter, &[x, y, z]) in positions.iter().enumerate() {
            self.0
                .audio
                .set_emitter(emitter, Pose::at([x + along, y, z]));
        }
    }

    fn render(&mut self, frames: &mut [[f32; 2]]) {
        self.0.render(frames);
    }
}
