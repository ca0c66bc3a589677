//! Tagtone as crates outside the workspace get it. Their sources are in `programs/`.

mod features;
#[cfg(target_os = "linux")]
mod git;
mod ids;
mod layout;
mod licences;
#[cfg(target_os = "linux")]
mod linkers;
mod linking;
mod multiplayer;
mod packages;
#[cfg(target_os = "linux")]
mod playing;
#[cfg(target_os = "linux")]
mod recording;
mod registry;
#[cfg(target_os = "linux")]
mod tutorial;

use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tagtone_tests::project::{Project, tagtone};

/// Runs the tests in turn: builds would queue for the target folder anyway.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Held by the one test that builds in a target folder of its own, beside the others.
fn second_core() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a test that records in real time.
#[cfg(target_os = "linux")]
fn in_quiet() -> [MutexGuard<'static, ()>; 2] {
    [second_core(), alone()]
}

/// A package that depends on `tagtone` with no features.
fn silent_project(name: &str) -> Project {
    Project::new(
        name,
        &format!("tagtone = {}", tagtone("default-features = false")),
    )
}

/// What a program prints.
#[track_caller]
fn run(program: &Path) -> String {
    tagtone_tests::succeed(&mut Command::new(program)).0
}
