//! Measures Tagtone beside its peers: `cargo run --release -p tagtone-benches [SECTION]..`.
//!
//! A peer is a file in `peers/` and a scene a file in `scenes/`, each listed in its folder's
//! `mod.rs`. Every output is checked, and a wrong one fails the run.

mod measure;
mod peers;
mod scenes;
mod timing;
mod tone;

use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

type Section = (&'static str, fn() -> Result);

/// They run in this order. Firing is first, while no service has ever been installed.
const SECTIONS: [Section; 5] = [
    ("firing", measure::firing::all_cases),
    ("mixing", measure::mixing::all_scenes),
    ("resampling", measure::quality::resampling),
    ("blocks", measure::blocks::small_and_large_ships),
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
    let chosen: Vec<_> = std::env::args_os().skip(1).collect();
    let names = SECTIONS.map(|(name, _)| name);
    if let Some(wrong) = chosen
        .iter()
        .find(|word| names.iter().all(|name| word != name))
    {
        let (wrong, names) = (wrong.display(), names.join(", "));
        return Err(format!("there is no section `{wrong}`; choose from {names}").into());
    }
    if cfg!(debug_assertions) {
        return Err("a debug build's figures mean nothing: add `--release`".into());
    }
    for (name, measure) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            measure()?;
        }
    }
    println!("\nEvery output was right.");
    Ok(())
}
