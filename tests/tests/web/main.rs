//! Games in headless Chromium, recorded on a virtual device. Only in the full run.
#![cfg(target_os = "linux")]

mod answers;
mod browser;
mod playground;
mod server;
mod site;
mod sound;
#[path = "../../web/src/tour.rs"]
mod tour;
mod trouble;
