//! The name of a language, such as `fr-CA`.

use std::fmt;
use std::sync::Arc;

use crate::assets::files::folded;
use crate::catalog::data::Data;
use crate::catalog::read::{Refusal, Shape, Value};
use crate::diagnostic::escaped;
use crate::limits;

/// In lower case, and with `-` for `_`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Locale(Arc<str>);

impl Locale {
    /// None for an empty name.
    pub fn new(name: &str) -> Option<Self> {
        let name = folded(name.trim()).replace('_', "-");
        // As a system gives it.
        let name = name.trim_end_matches(".utf-8").trim_end_matches(".utf8");
        // Each line is looked up in all its broader ones, in the square of its length.
        let name = &name[..name.floor_char_boundary(limits::LOCALE_BYTES)];
        (!name.is_empty()).then(|| Self(name.into()))
    }

    pub fn english() -> Self {
        Self("en".into())
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    /// `fr-ca`, and then `fr`.
    pub fn and_broader(&self) -> impl Iterator<Item = &str> + Clone {
        std::iter::successors(Some(self.name()), |name| Some(name.rsplit_once('-')?.0))
    }

    /// Whether it looks like a language's code, and not like `notes`.
    pub fn is_code(&self) -> bool {
        let language = self.0.split('-').next().unwrap_or_default();
        (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_lowercase())
    }
}

impl std::borrow::Borrow<str> for Locale {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        escaped(&self.0).fmt(f)
    }
}

impl Value for Locale {
    const SHAPE: Shape = Shape::Text("a locale");

    fn read(data: &Data) -> Result<Self, Refusal> {
        Self::new(data.as_str().ok_or(Refusal::Type)?).ok_or_else(|| {
            Refusal::because("is empty", "name a language, such as \"en\" or \"fr-CA\"")
        })
    }
}
