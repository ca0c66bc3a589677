//! Measures Tagtone beside its peers:
//! `cargo run --release -p tagtone-benches -- [SECTION].. [--peers NAME,..]`.
//!
//! A peer is a file in `peers/` and a scene a file in `scenes/`, each listed in its folder's
//! `mod.rs`. Every output is checked, and a wrong one fails the run.

mod allocator;
mod measure;
mod outside;
mod peers;
mod scenes;
mod targets;
mod timing;
mod tone;
mod web_game;

use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What the sections share.
struct Run {
    /// Tagtone is the first.
    peers: Vec<Box<dyn peers::Peer>>,
    targets: targets::Targets,
}

type Section = (&'static str, fn(&mut Run) -> Result);

/// They run in this order. Firing is first, while no service has ever been installed.
const SECTIONS: &[Section] = &[
    ("firing", measure::firing::all_cases),
    ("mixing", measure::mixing::all_scenes),
    ("full", measure::full::beside_the_game_scene),
    ("effects", measure::effects::beside_kiras),
    ("sends", measure::sends::with_and_without),
    ("headphones", measure::space::headphones),
    ("listeners", measure::space::one_and_four_listeners),
    ("portals", measure::portals::with_and_without),
    ("resampling", measure::quality::resampling),
    ("emitters", measure::emitters::few_and_many),
    ("rules", measure::rules::few_and_many),
    ("blocks", measure::blocks::small_and_large_ships),
    ("door", measure::door::among_few_and_many),
    ("denormals", measure::denormals::decaying_and_steady),
    ("latency", measure::latency::to_the_device),
    ("startup", measure::startup::large_and_small_games),
    ("dialogue", measure::dialogue::few_and_many_lines),
    ("compiling", measure::compiling::sites_and_bare_entries),
    ("light", measure::light::small_games),
    ("debug", measure::debug::unoptimised_game),
    ("web", measure::web::speed_and_size),
    ("walk", measure::walk::through_a_real_map),
];

fn main() -> ExitCode {
    #[expect(unsafe_code, reason = "only the environment chooses the output")]
    // SAFETY: no other thread exists yet.
    unsafe {
        std::env::set_var("TAGTONE_OUTPUT", "none");
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("tagtone-benches: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result {
    let words = std::env::args_os().skip(1);
    let words: Vec<_> = words
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let (mut chosen, mut peers) = (Vec::new(), peers::NAMES.to_vec());
    let names: Vec<_> = SECTIONS.iter().map(|(name, _)| *name).collect();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        if word == "--peers" {
            let list = words
                .next()
                .ok_or("`--peers` takes names, such as `oddio,openal`")?;
            peers = list.split(',').collect();
        } else if names.contains(&word) {
            chosen.push(word);
        } else {
            let names = names.join(", ");
            return Err(format!("there is no section `{word}`; choose from {names}").into());
        }
    }
    if cfg!(debug_assertions) {
        return Err("a debug build's figures mean nothing: add `--release`".into());
    }
    let mut run = Run {
        peers: peers::load(&peers)?,
        targets: Default::default(),
    };
    for (name, measure) in SECTIONS {
        if chosen.is_empty() || chosen.contains(name) {
            measure(&mut run)?;
        }
    }
    run.targets.print();
    println!("\nEvery output was right.");
    Ok(())
}
