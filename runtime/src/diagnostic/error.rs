//! The error of every call that can fail.

use std::fmt;

use super::Diagnostic;

/// Why something could not be done: a catalog that does not load, a file that cannot be written.
///
/// It shows each problem with its file, line, excerpt and mend. `Debug` shows the same, because
/// that is what `main` prints.
#[derive(Clone)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// How many problems are shown in full.
    const SHOWN: usize = 20;

    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self(diagnostics)
    }

    /// Each problem, for a program that shows them its own way.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Diagnostic::invalid(error.to_string()).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> = self
            .0
            .iter()
            .take(Self::SHOWN)
            .map(ToString::to_string)
            .collect();
        f.write_str(&shown.join("\n\n"))?;
        match self.0.len() - shown.len() {
            0 => Ok(()),
            more => write!(f, "\n\nand {more} more"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
