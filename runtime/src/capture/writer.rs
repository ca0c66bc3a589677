//! Writes a capture on a thread of its own, so that neither the game nor the engine waits for the disk.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread::{self, JoinHandle};

use serde::Serialize;

use super::FORMAT;
use super::action::Action;
use crate::command::{BlocksChange, Command};
use crate::diagnostic::Diagnostic;
use crate::fire::firing::Firing;
use crate::limits;
use crate::sys::log;
use crate::units::Seconds;

#[derive(Serialize)]
struct Line {
    t: f64,
    #[serde(flatten)]
    action: Action,
}

/// Dropping it writes the rest.
pub(crate) struct Capture {
    writer: Option<(SyncSender<Line>, JoinHandle<()>)>,
    /// Whether the engine waits for a disk that falls behind. If not, the capture ends there: one with
    /// a hole would replay wrongly.
    waits: bool,
    has_overflowed: Cell<bool>,
}

impl Capture {
    /// `packs` are those that the game starts with.
    pub fn create(path: &Path, packs: &[PathBuf], waits: bool) -> Result<Self, Diagnostic> {
        let refuse = |error: io::Error| {
            Diagnostic::invalid(format!(
                "cannot write the capture `{}`: {error}",
                path.display()
            ))
        };
        let (file, shown) = (File::create(path).map_err(refuse)?, path.to_owned());
        let (lines, received) = mpsc::sync_channel(limits::CAPTURE_BACKLOG);
        let thread = thread::Builder::new()
            .name("tagtone-capture".into())
            .spawn(move || {
                if let Err(error) = write(BufWriter::new(file), &received) {
                    log::warn(format_args!(
                        "the capture `{}` ends here: {error}",
                        shown.display()
                    ));
                }
            });
        let capture = Self {
            writer: Some((lines, thread.map_err(refuse)?)),
            waits,
            has_overflowed: Cell::new(false),
        };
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
        let Some((lines, _)) = self.writer.as_ref().filter(|_| !self.has_overflowed.get()) else {
            return;
        };
        // The writer has said why, if it has gone.
        if self.waits {
            let _ = lines.send(Line { t, action });
        } else if let Err(TrySendError::Full(_)) = lines.try_send(Line { t, action }) {
            self.has_overflowed.set(true);
            log::warn(format_args!(
                "the capture ends here, at {t:.1} s: its disk is {} lines behind",
                limits::CAPTURE_BACKLOG
            ));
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
        if let Some((lines, thread)) = self.writer.take()
            && !self.has_overflowed.get()
        {
            drop(lines);
            let _ = thread.join();
        }
    }
}
