//! How long a large game takes to start its audio, each time in a new process.

use std::path::Path;
use std::process::Command;

use super::rules::write_catalog;
use crate::targets::Bound;
use crate::timing::{self, Rounds};
use crate::{Result, Run, outside};

const ROUNDS: usize = 41;

pub fn large_and_small_games(run: &mut Run) -> Result {
    let (few, many) = (
        outside::example("thousand_sites")?,
        outside::example("ten_thousand_sites")?,
    );
    let (small, large) = (write_catalog(200)?, write_catalog(2_000)?);
    let command = |program: &Path, task, rules: usize| {
        let catalog = if rules == 200 { &small } else { &large };
        let mut command = Command::new(program);
        command.arg(task).arg(catalog.path()).arg(rules.to_string());
        command
    };
    let mut cases = [
        ("parsing the TOML", command(&many, "parse", 2_000)),
        ("10,000 sites, 2,000 rules", command(&many, "start", 2_000)),
        ("10,000 sites, 200 rules", command(&many, "start", 200)),
        ("1,000 sites, 2,000 rules", command(&few, "start", 2_000)),
        ("1,000 sites", command(&few, "table", 200)),
        ("10,000 sites", command(&many, "table", 200)),
    ];
    let mut times = cases.each_ref().map(|(name, _)| Rounds::new(*name));
    for _ in 0..ROUNDS {
        for ((_, command), rounds) in cases.iter_mut().zip(&mut times) {
            rounds.add(outside::output(command)?.trim().parse()?);
        }
    }
    timing::print_heading("Milliseconds to start");
    timing::print_case("init", &times[..4]);
    timing::print_case("the registry alone", &times[4..]);
    for (what, over, under, most) in [
        ("start-up over parsing the TOML", 1, 0, 2.0),
        ("ten times the rules: start-up", 1, 2, 12.0),
        ("ten times the sites: start-up", 1, 3, 12.0),
        ("ten times the sites: the registry alone", 5, 4, 12.0),
    ] {
        run.targets
            .ratio(what, &times[over], &times[under], Bound::AtMost(most));
    }
    Ok(())
}
