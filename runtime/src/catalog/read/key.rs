//! One key: its value, parsed into a type that cannot be wrong, and where it was written.

use std::sync::Arc;

use super::slips::{WRITE_A_POINT, has_decimal_comma};
use super::{Node, Part, Reading, Shape};
use crate::catalog::data::Data;
use crate::diagnostic::{Diagnostic, Place, did_you_mean};

/// Why a value is not accepted.
pub(crate) enum Refusal {
    Type,
    /// A number, and what it should have been.
    Range(f64, &'static Shape),
    /// The rest of a sentence that starts with the key's name, and the mend.
    Because(String, &'static str),
}

impl Refusal {
    pub fn because(cause: &str, mend: &'static str) -> Self {
        Self::Because(cause.into(), mend)
    }
}

/// What a key holds.
pub(crate) trait Value: Sized {
    const SHAPE: Shape;

    fn read(data: &Data) -> Result<Self, Refusal>;
}

/// A value as it stands in its file.
#[derive(Debug)]
pub(crate) struct Written {
    pub data: Data,
    pub place: Place,
    /// For an array of strings, the place of each.
    items: Vec<Place>,
}

impl Written {
    pub fn item_place(&self, index: usize) -> &Place {
        self.items.get(index).unwrap_or(&self.place)
    }
}

#[derive(Debug)]
pub(crate) struct Given<T> {
    pub value: T,
    pub written: Written,
}

/// A key that a table may leave out.
#[derive(Debug)]
pub(crate) struct Key<T>(Option<Arc<Given<T>>>);

impl<T> Key<T> {
    pub fn given(&self) -> Option<&Given<T>> {
        self.0.as_deref()
    }

    pub fn get(&self) -> Option<&T> {
        self.given().map(|given| &given.value)
    }

    pub fn place(&self) -> Option<&Place> {
        self.given().map(|given| &given.written.place)
    }

    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    pub fn or(&self, default: T) -> T
    where
        T: Copy,
    {
        self.get().copied().unwrap_or(default)
    }
}

impl<T> Default for Key<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Key<T> {
    /// Reads a value whose shape is not its type's.
    pub fn read_as(
        &mut self,
        shape: &Shape,
        read: impl FnOnce(&Data) -> Result<T, Refusal>,
        node: &Node,
        reading: &mut Reading,
    ) {
        let data = node.data();
        if let Some(earlier) = self.given().filter(|earlier| earlier.written.data != data) {
            let what = format!("`{}`", node.key);
            return reading.refuse(super::twice(&what, &node.place(), &earlier.written.place));
        }
        match read(&data) {
            Ok(value) => {
                let strings = data
                    .as_list()
                    .unwrap_or_default()
                    .iter()
                    .map_while(Data::as_str);
                let written = Written {
                    items: (0..strings.count())
                        .map(|index| node.item_place(index))
                        .collect(),
                    place: node.place(),
                    data,
                };
                self.0 = Some(Arc::new(Given { value, written }));
            }
            Err(refusal) => reading.refuse(explain(refusal, node, &data, shape)),
        }
    }
}

impl<T: Value> Part for Key<T> {
    const SHAPE: Shape = T::SHAPE;

    fn read(&mut self, node: &Node, reading: &mut Reading) {
        self.read_as(&T::SHAPE, T::read, node, reading);
    }

    fn fill_from(&mut self, weaker: &Self) {
        if self.0.is_none() {
            self.0.clone_from(&weaker.0);
        }
    }

    fn list<'a>(&'a self, name: &str, into: &mut Vec<(String, &'a Written)>) {
        into.extend(self.given().map(|given| (name.to_owned(), &given.written)));
    }
}

fn explain(refusal: Refusal, node: &Node, data: &Data, shape: &Shape) -> Diagnostic {
    let error =
        |cause: &str| Diagnostic::invalid(format!("`{}` {cause}", node.key)).at(&node.place());
    match refusal {
        Refusal::Because(cause, mend) => error(&cause).help(mend),
        Refusal::Range(number, range) => {
            error("is out of range").help(format!("in place of {number}, write {range}"))
        }
        Refusal::Type => {
            let found = match data {
                Data::Bool(value) => &format!("`{value}`"),
                Data::Integer(_) | Data::Float(_) => "this number",
                Data::Text(_) => "this text",
                Data::List(_) => "this list",
                Data::Table(_) => "a table",
            };
            let hint = match (shape, data) {
                (Shape::Choice(words), Data::Text(word)) => {
                    did_you_mean(word, words.iter().copied())
                }
                (Shape::Choice(_), _) => None,
                _ => unquote(data).or_else(|| {
                    // With no space after any comma, none of them stands out as a decimal one.
                    let place = node.place();
                    let is_compact =
                        place.excerpt().matches(',').count() > 3 && !place.excerpt().contains(' ');
                    (has_decimal_comma(place.excerpt()) && !is_compact)
                        .then(|| WRITE_A_POINT.into())
                }),
            };
            error(&format!("cannot be {found}"))
                .maybe_help(hint)
                .help(format!("it takes {shape}"))
        }
    }
}

/// The mend for a number or a truth value in quotes, such as `"-6dB"`.
fn unquote(data: &Data) -> Option<String> {
    let text = match data {
        Data::List(items) => return items.iter().find_map(unquote),
        _ => data.as_str()?.trim().to_lowercase(),
    };
    if matches!(&*text, "true" | "false") {
        return Some(format!("write `{text}` without quotes"));
    }
    let digits = text.trim_end_matches(|c: char| c.is_alphabetic() || c == ' ' || c == '%');
    let number: f64 = digits.replace(',', ".").replace('−', "-").parse().ok()?;
    Some(match text[digits.len()..].trim() {
        "ms" => format!(
            "times are seconds, without quotes or a unit: write `{}`",
            number / 1000.0
        ),
        "bar" | "bars" => format!(
            "write a number without quotes; `quantize` counts beats, so with 4 in a bar that is `{}`",
            number * 4.0
        ),
        "k" | "khz" => format!(
            "write the hertz without quotes or a unit: `{}`",
            number * 1000.0
        ),
        _ => format!("write the number without quotes or a unit: `{number}`"),
    })
}
