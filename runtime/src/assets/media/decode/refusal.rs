//! Why a file does not play.

use std::fmt::Display;

/// Words that follow the file's name.
pub(super) type Refusal = String;

pub(super) fn undecodable(cause: impl Display) -> Refusal {
    format!("cannot be decoded: {cause}")
}

pub(super) fn unsupported(kind: &str) -> Refusal {
    format!("is {kind}, which Tagtone does not play")
}
