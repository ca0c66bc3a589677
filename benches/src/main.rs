//! Measures Tagtone beside its peers: `cargo run --release -p tagtone-benches`.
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
    if cfg!(debug_assertions) {
        return Err("a debug build's figures mean nothing: add `--release`".into());
    }
    // First, while no service has ever been installed.
    measure::firing::with_no_service();
    measure::firing::into_busy_engines()?;
    measure::mixing::all_scenes()?;
    measure::quality::resampling()?;
    println!("\nEvery output was right.");
    Ok(())
}
