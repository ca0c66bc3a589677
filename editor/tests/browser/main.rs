//! The page, in headless Chromium, against running games. These run under `scripts/test --full`.

mod assigning;
mod browser;
mod crowd;
mod forms;
mod game;
mod hearing;
mod inspecting;
mod keeping;
mod mapping;
mod scoring;
mod story;
mod trouble;
mod watching;

use std::sync::{PoisonError, RwLock};

use browser::Browser;

static CORES: RwLock<()> = RwLock::new(());

/// Runs a test in a browser of its own, and fails it if the page's scripts logged an error.
fn in_browser(test: impl FnOnce(&Browser)) {
    let _share = CORES.read().unwrap_or_else(PoisonError::into_inner);
    run(test);
}

/// The same with no other test beside it, for one that counts the game's dropouts.
fn alone_in_browser(test: impl FnOnce(&Browser)) {
    let _all = CORES.write().unwrap_or_else(PoisonError::into_inner);
    run(test);
}

fn run(test: impl FnOnce(&Browser)) {
    let browser = Browser::start();
    test(&browser);
    assert_eq!(browser.errors(), [""; 0]);
}
