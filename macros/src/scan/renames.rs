//! The `use a as b` of a file, so that twins are known under any of their names.

use std::collections::HashMap;

use super::lexer::Token;

pub struct Renames<'a>(HashMap<&'a str, &'a str>);

impl<'a> Renames<'a> {
    /// Scopes are not followed: the first rename to a name holds for the whole file.
    pub fn of(tokens: &[Token<'a>]) -> Self {
        let (mut originals, mut in_use) = (HashMap::new(), false);
        for three in tokens.windows(3) {
            match [three[0].text, three[1].text, three[2].text] {
                // `use<'a>` is a bound.
                ["use", next, _] => in_use = next != "<",
                [";", ..] => in_use = false,
                [original, "as", alias] if in_use => {
                    originals.entry(alias).or_insert(original);
                }
                _ => {}
            }
        }
        Self(originals)
    }

    pub fn original(&self, name: &'a str) -> &'a str {
        self.0.get(name).copied().unwrap_or(name)
    }
}
