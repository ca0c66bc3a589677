//! Dialogue: what each line sounds as in each locale, and the tables of their texts.

mod casting;
mod sheet;
mod tables;
mod texts;

pub(crate) use casting::{Locales, Speechless};
pub(super) use tables::{read_texts, without_default_column};
pub(crate) use texts::Texts;
