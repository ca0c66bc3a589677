//! What a key may hold.

use std::fmt;

pub(crate) enum Shape {
    Bool,
    /// `false` alone.
    False,
    Number {
        min: f64,
        max: f64,
        #[cfg_attr(
            not(feature = "tools"),
            expect(dead_code, reason = "only the tools read it")
        )]
        unit: &'static str,
    },
    Integer {
        min: u32,
        max: u32,
    },
    /// A string, with what it stands for.
    Text(&'static str),
    Choice(&'static [&'static str]),
    List(&'static Shape),
    /// An array of fixed length, with how it is written.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only the tools read it")
    )]
    Tuple(&'static str, &'static [Shape]),
    Either(&'static Shape, &'static Shape),
    /// A table of anything.
    Free,
    /// A table with its own keys and those of the tables that it includes.
    Table {
        #[cfg_attr(
            not(feature = "tools"),
            expect(dead_code, reason = "only the tools read it")
        )]
        name: &'static str,
        keys: &'static [KeyShape],
        includes: &'static [Shape],
    },
    /// A table whose keys are names.
    Named(&'static Shape),
}

pub(crate) struct KeyShape {
    /// May start with `r#`.
    pub field: &'static str,
    pub doc: &'static str,
    pub shape: &'static Shape,
}

impl KeyShape {
    pub fn name(&self) -> &'static str {
        key_name(self.field)
    }
}

/// A field's name without its `r#`.
pub(crate) const fn key_name(field: &str) -> &str {
    match field.as_bytes() {
        [b'r', b'#', ..] => field.split_at(2).1,
        _ => field,
    }
}

impl Shape {
    /// All the keys of a table.
    pub fn keys(&self) -> Vec<&'static KeyShape> {
        match self {
            Self::Table { keys, includes, .. } => {
                includes.iter().flat_map(Self::keys).chain(*keys).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Completes "it takes ...".
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("`true` or `false`"),
            Self::False => f.write_str("`false` for none"),
            Self::Number { min, max, .. } => write!(f, "a number from {min} to {max}"),
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Text(what) => write!(f, "{what} in quotes"),
            Self::Choice([word]) => write!(f, "\"{word}\""),
            Self::Choice(words) => write!(f, "one of \"{}\"", words.join("\", \"")),
            Self::List(item) => write!(f, "a list, each item {item}"),
            Self::Tuple(form, _) => write!(f, "`{form}`"),
            Self::Either(first, second) => write!(f, "{first}, or {second}"),
            Self::Free | Self::Table { .. } => f.write_str("a table"),
            Self::Named(item) => write!(f, "a table of names, each for {item}"),
        }
    }
}
