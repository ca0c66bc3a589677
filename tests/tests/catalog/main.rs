//! The catalog through the public API: matching, bad input, files, hot reload, packs and `embed!`.
// Some tests run only on Linux, and what they use is idle elsewhere.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod advice;
mod bad_input;
mod embedding;
mod globs;
mod hostile_packs;
mod limits;
mod links;
mod listening;
mod matching;
mod mutation;
mod packs;
mod reload;
mod saved_files;
mod spreadsheets;
mod zips;
