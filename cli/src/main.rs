//! The `tagtone` command: a thin shell around `tagtone::tools`.

mod args;
mod browser;
mod cargo;
mod import;
mod terminal;
mod verbs;

use std::process::ExitCode;

use clap::Parser;
use verbs::Failure;

fn main() -> ExitCode {
    match verbs::run(args::Call::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Finding) => {}
        Err(Failure::Refusal(error)) => terminal::tell_all(error.diagnostics()),
        Err(Failure::Message(message)) => terminal::tell(message),
    }
    ExitCode::FAILURE
}
