//! Messages to the programmer. Any thread but the audio thread may send one.

use std::fmt::Display;

use log::{Level, LevelFilter};

/// Goes to the program's logger or, as most small games have none, to stderr.
pub(crate) fn report(level: Level, message: impl Display) {
    if log::max_level() == LevelFilter::Off {
        // Unlike `eprintln!`, this does not panic when stderr is closed.
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("tagtone: {message}\n").as_bytes(),
        );
    } else {
        log::log!(target: "tagtone", level, "{message}");
    }
}

#[cfg(feature = "engine")]
pub(crate) fn warn(message: impl Display) {
    report(Level::Warn, message);
}
