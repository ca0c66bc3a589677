//! Messages to the programmer. Any thread but the audio thread may send one.

use std::fmt::Display;

pub(crate) use log::Level;
use log::LevelFilter;

use crate::sys::contain::contain;

/// Goes to the program's logger or, as most small games have none, to stderr or the browser's console.
/// So does a message at which the logger panics: that must not end the thread that has something to say.
pub(crate) fn report(level: Level, message: impl Display) {
    let log = || log::log!(target: "tagtone", level, "{message}");
    if log::max_level() == LevelFilter::Off || contain(log).is_err() {
        #[cfg(all(feature = "playback", target_family = "wasm"))]
        if !super::browser::is_worklet() {
            return super::browser::console_warn(&format!("tagtone: {message}"));
        }
        // Unlike `eprintln!`, this does not panic when stderr is closed.
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("tagtone: {message}\n").as_bytes(),
        );
    }
}

#[cfg(feature = "playback")]
pub(crate) fn warn(message: impl Display) {
    report(Level::Warn, message);
}
