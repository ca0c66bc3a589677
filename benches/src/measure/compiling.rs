//! How long a debug build of 1,000 sites takes, beside one of 1,000 bare `linkme` entries.

use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

use crate::outside::{self, Game};
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::{Result, Run};

const FUNCTIONS: usize = 100;
const IN_A_FUNCTION: usize = 10;
const ROUNDS: usize = 5;
const CASES: [&str; 3] = ["clean", "one function edited", "every line moved"];

const TAGS: [[&str; 5]; 2] = [
    ["GUI", "WEAPON", "CHARACTER", "WORLD", "VEHICLE"],
    ["DOOR", "BEAM", "CANNON", "MELEE", "ENGINE"],
];
const ARGUMENTS: [&str; 4] = [
    "",
    "; at = [x, 0.0, 0.0]",
    "; on = 7",
    "; on = 7, params(heat = x)",
];

/// One of the two programs. Each prints how many entries it has, and how many it fired.
struct Program {
    top: &'static str,
    entry: fn(usize) -> String,
    main: &'static str,
}

const BARE: Program = Program {
    top: "#[linkme::distributed_slice] static ENTRIES: [usize];
thread_local!(static FIRED: std::cell::Cell<usize> = 0.into());
fn fire(_: &'static usize, _: f32) { FIRED.set(FIRED.get() + 1) }",
    entry: |index| {
        let entry = format!("#[linkme::distributed_slice(ENTRIES)] static ENTRY: usize = {index};");
        format!("{{ {entry} fire(&ENTRY, x) }}")
    },
    main: "all(); println!(\"{} {}\", ENTRIES.len(), FIRED.get());",
};

const SITES: Program = Program {
    top: "use tagtone::prelude::*;",
    entry: |index| {
        let (broad, narrow) = (TAGS[0][index % 5], TAGS[1][index / 5 % 5]);
        format!(
            "audio_event!({broad}, {narrow}, FIRE{})",
            ARGUMENTS[index % 4]
        )
    },
    main: "println!(\"{} {}\", tagtone::registry().sites().len(), tagtone::record(all).len());",
};

impl Program {
    /// The first function prints `edit`, and `moved` empty lines come before all.
    fn source(&self, edit: usize, moved: usize) -> Result<String> {
        let (mut source, mut calls) = ("\n".repeat(moved) + self.top, String::new());
        for function in 0..FUNCTIONS {
            writeln!(source, "\nfn f{function}(x: f32) {{")?;
            if function == 0 {
                writeln!(source, "    println!(\"{edit:03}\");")?;
            }
            for index in function * IN_A_FUNCTION..(function + 1) * IN_A_FUNCTION {
                writeln!(source, "    {};", (self.entry)(index))?;
            }
            source += "}";
            write!(calls, "f{function}(1.0); ")?;
        }
        Ok(format!(
            "{source}\nfn all() {{ {calls}}}\nfn main() {{ {} }}\n",
            self.main
        ))
    }
}

pub fn sites_and_bare_entries(run: &mut Run) -> Result {
    let bare = Game::new("bare", "default-features = false", "linkme = '0.3'")?;
    let sites = Game::new("sites", "default-features = false", "")?;
    let games = [(bare, BARE), (sites, SITES)];
    for (game, _) in &games {
        game.write_main("fn main() {}")?;
        game.build()?;
    }
    let mut times = CASES.map(|_| ["bare linkme entries", "sites"].map(Rounds::new));
    for _ in 0..ROUNDS {
        for (case, (edit, moved)) in [(0, 0), (1, 0), (1, 1)].into_iter().enumerate() {
            for ((game, program), rounds) in games.iter().zip(&mut times[case]) {
                if case == 0 {
                    game.forget_build()?;
                }
                game.write_main(&program.source(edit, moved)?)?;
                let since = Instant::now();
                let built = game.build()?;
                rounds.add(since.elapsed().as_secs_f64());
                let (printed, all) = (
                    outside::numbers(&mut Command::new(built))?,
                    FUNCTIONS * IN_A_FUNCTION,
                );
                if printed != [edit, all, all].map(|number| number as f64) {
                    return Err(format!("a program of {all} entries printed {printed:?}").into());
                }
            }
        }
    }
    timing::print_heading("Seconds to compile 1,000");
    for (case, times) in CASES.iter().zip(&times) {
        timing::print_case(case, times);
        let what = format!("compiling, {case}: sites over bare entries");
        run.targets
            .ratio(&what, &times[1], &times[0], Bound::AtMost(1.5));
    }
    Ok(())
}
