//! Writes a capture on a thread of its own, so that neither the game nor the engine waits for the disk.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use serde::Serialize;

use super::FORMAT;
use super::action::Action;
use crate::command::{BlocksChange, Command};
use crate::diagnostic::Diagnostic;
use crate::firing::Firing;
use crate::report;
use crate::units::Seconds;

#[derive(Serialize)]
struct Line {
    t: f64,
    #[serde(flatten)]
    action: Action,
}

/// Dropping it writes the rest.
pub(crate) struct Capture(Option<(Sender<Line>, JoinHandle<()>)>);

impl Capture {
    /// `packs` are those that the game starts with.
    pub fn create(path: &Path, packs: &[PathBuf]) -> Result<Self, Diagnostic> {
        let refuse = |error: io::Error| {
            Diagnostic::invalid(format!(
                "cannot write the capture `{}`: {error}",
                path.display()
            ))
        };
        let (file, shown) = (File::create(path).map_err(refuse)?, path.to_owned());
        let (lines, received) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("tagtone-capture".into())
            .spawn(move || {
                if let Err(error) = write(BufWriter::new(file), &received) {
                    report::warn(format_args!(
                        "the capture `{}` ends here: {error}",
                        shown.display()
                    ));
                }
            });
        let capture = Self(Some((lines, thread.map_err(refuse)?)));
        if !packs.is_empty() {
            capture.send(Seconds::ZERO, Action::of_packs(packs));
        }
        Ok(capture)
    }

    pub fn blocks(&self, time: Seconds, firing: &Firing, change: &BlocksChange) {
        self.send(time, Action::of_blocks(firing, change));
    }

    pub fn event(&self, time: Seconds, firing: &Firing) {
        self.send(time, Action::of_event(firing));
    }

    pub fn dismissal(&self, time: Seconds, firing: &Firing) {
        self.send(time, Action::Dismiss(firing.into()));
    }

    pub fn command(&self, time: Seconds, command: &Command) {
        Action::of_command(command)
            .into_iter()
            .for_each(|action| self.send(time, action));
    }

    fn send(&self, time: Seconds, action: Action) {
        // Finer than a frame at any rate, and short to read.
        let t = (time.0 * 1e7).round() / 1e7;
        if let Some((lines, _)) = &self.0 {
            // The writer has said why, if it has gone.
            let _ = lines.send(Line { t, action });
        }
    }
}

/// Flushes whenever it has caught up, so that a crash of the game loses almost nothing.
fn write(mut file: impl Write, lines: &Receiver<Line>) -> io::Result<()> {
    writeln!(file, "{{\"format\":{FORMAT}}}")?;
    file.flush()?;
    while let Ok(first) = lines.recv() {
        for line in std::iter::once(first).chain(lines.try_iter()) {
            serde_json::to_writer(&mut file, &line)?;
            writeln!(file)?;
        }
        file.flush()?;
    }
    Ok(())
}

impl Drop for Capture {
    fn drop(&mut self) {
        if let Some((lines, thread)) = self.0.take() {
            drop(lines);
            let _ = thread.join();
        }
    }
}
