//! The page, in headless Chromium, against running games. These run under `scripts/test --full`.

mod assigning;
mod browser;
mod crowd;
mod game;
mod inspecting;
mod story;
mod trouble;
mod watching;

use std::sync::{Mutex, PoisonError};

use browser::Browser;

/// Runs a test in a browser of its own, and fails it if the page's scripts logged an error.
fn in_browser(test: impl FnOnce(&Browser)) {
    // A game and a browser need the cores to themselves.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    if !tagtone_tests::is_full_run() {
        return;
    }
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let browser = Browser::start();
    test(&browser);
    assert_eq!(browser.errors(), [""; 0]);
}
