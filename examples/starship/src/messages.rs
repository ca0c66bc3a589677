//! The logger. It holds Tagtone's messages back while the game has the screen. Any thread logs.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use log::{Level, LevelFilter, Log, Metadata, Record};

const MOST_HELD: usize = 100;

static MESSAGES: Messages = Messages(Mutex::new(State {
    is_holding: false,
    held: VecDeque::new(),
    latest: None,
    warnings: 0,
}));

struct Messages(Mutex<State>);

struct State {
    is_holding: bool,
    held: VecDeque<String>,
    latest: Option<String>,
    warnings: usize,
}

impl Log for Messages {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("tagtone")
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let (message, mut state) = (record.args().to_string(), state());
        state.warnings += usize::from(record.level() <= Level::Warn);
        state.latest = message.lines().next().map(str::to_owned);
        if !state.is_holding {
            return print(&message);
        }
        if state.held.len() == MOST_HELD {
            state.held.pop_front();
        }
        state.held.push_back(message);
    }

    fn flush(&self) {}
}

fn state() -> MutexGuard<'static, State> {
    MESSAGES.0.lock().unwrap_or_else(PoisonError::into_inner)
}

fn print(message: &str) {
    let _ = writeln!(io::stderr(), "tagtone: {message}");
}

pub fn install() {
    if log::set_logger(&MESSAGES).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

/// Prints a line, and shows it on the game's screen until the next message.
pub fn announce(line: String) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")?;
    state().latest = Some(line);
    Ok(())
}

/// Keeps later messages off the screen.
pub fn hold() {
    state().is_holding = true;
}

/// Prints what was held, and lets later messages through.
pub fn release() {
    let mut state = state();
    state.is_holding = false;
    state.held.drain(..).for_each(|message| print(&message));
}

/// The first line of the last message.
pub fn latest() -> Option<String> {
    state().latest.clone()
}

/// How many warnings there have been.
pub fn warnings() -> usize {
    state().warnings
}
