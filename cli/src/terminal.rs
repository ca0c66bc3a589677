//! Results to stdout and messages to stderr, with colour and progress only on a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tagtone::Diagnostic;

/// Shows nothing until work reports to it.
static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    ProgressBar::no_length().with_style(style.expect("the template is constant"))
});

pub fn show_progress(done: u64, total: u64) {
    BAR.update(|state| {
        state.set_len(total);
        state.set_pos(done);
    });
}

/// For work of unknown length.
pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

pub fn takes_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn styled(diagnostic: &Diagnostic, stream: impl IsTerminal) -> String {
    match takes_colour(stream) {
        true => diagnostic.coloured(),
        false => diagnostic.to_string(),
    }
}

/// Prints a result. A reader that has gone, as `head` does, is no failure.
pub fn print(text: impl Display) -> io::Result<()> {
    BAR.finish_and_clear();
    let mut stdout = io::stdout();
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub fn print_line(text: impl Display) -> io::Result<()> {
    print(format_args!("{text}\n"))
}

/// Prints a message. Unlike `eprintln!`, this does not panic when stderr is closed.
pub fn tell(message: impl Display) {
    BAR.finish_and_clear();
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn tell_all(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        tell(format_args!("{}\n", styled(diagnostic, io::stderr())));
    }
}
