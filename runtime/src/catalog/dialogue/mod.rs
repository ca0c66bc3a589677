//! Dialogue: the recordings of each line in each locale, and the tables of their texts.

mod casting;
mod recordings;
mod sheet;
mod tables;
mod texts;

pub(crate) use casting::{Locales, Speechless, line_key};
pub(crate) use recordings::Recordings;
pub(super) use tables::{read_texts, without_default_column};
pub(crate) use texts::Texts;
