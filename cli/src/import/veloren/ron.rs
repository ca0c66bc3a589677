//! RON as a tree. Serde cannot give the names of enum variants that it does not know, and here they
//! are the content.

use crate::import::limits::RON_DEPTH;
use crate::import::source::{Cursor, Source};

pub struct Node {
    pub line: usize,
    pub value: Value,
}

pub enum Value {
    Text(String),
    /// As it is written.
    Number(String),
    /// `Name`, `Name(..)` or `(..)`, and the items between the brackets.
    Named(String, Vec<Item>),
    List(Vec<Item>),
    Map(Vec<Item>),
}

/// `value`, or `key: value`.
pub struct Item {
    pub key: Option<Node>,
    pub value: Node,
}

pub fn parse(source: &Source) -> Result<Node, String> {
    let mut parser = Parser(Cursor::new(source));
    // `#![enable(..)]` only lets the file leave out wrappers, and those are optional here.
    while parser.eat("#")? {
        parser.expect("!")?;
        parser.node(0)?;
    }
    let root = parser.node(0)?;
    parser.0.skip(true)?;
    match parser.0.rest {
        "" => Ok(root),
        _ => Err(parser.unexpected("the end of the file")),
    }
}

struct Parser<'a>(Cursor<'a>);

impl Parser<'_> {
    fn node(&mut self, depth: usize) -> Result<Node, String> {
        self.0.skip(true)?;
        let line = self.0.line;
        if depth > RON_DEPTH {
            return Err(self
                .0
                .source
                .error(line, format!("brackets nest more than {RON_DEPTH} deep")));
        }
        let is_raw = self
            .0
            .rest
            .strip_prefix('r')
            .is_some_and(|rest| rest.trim_start_matches('#').starts_with('"'));
        let value = if self.eat("[")? {
            Value::List(self.items("]", depth)?)
        } else if self.eat("{")? {
            Value::Map(self.items("}", depth)?)
        } else if self.eat("\"")? {
            Value::Text(self.text()?)
        } else if is_raw {
            Value::Text(self.raw_text()?)
        } else if self
            .0
            .rest
            .starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        {
            Value::Number(
                self.0
                    .take_while(|c| c.is_alphanumeric() || "+-._".contains(c))
                    .into(),
            )
        } else {
            let name = self.0.take_while(|c| c.is_alphanumeric() || c == '_');
            match self.eat("(")? {
                true => Value::Named(name.into(), self.items(")", depth)?),
                false if name.is_empty() => return Err(self.unexpected("a value")),
                false => Value::Named(name.into(), Vec::new()),
            }
        };
        Ok(Node { line, value })
    }

    fn items(&mut self, closing: &str, depth: usize) -> Result<Vec<Item>, String> {
        let mut items = Vec::new();
        while !self.eat(closing)? {
            let first = self.node(depth + 1)?;
            items.push(match self.eat(":")? {
                true => Item {
                    key: Some(first),
                    value: self.node(depth + 1)?,
                },
                false => Item {
                    key: None,
                    value: first,
                },
            });
            if !self.eat(",")? && !self.0.rest.starts_with(closing) {
                return Err(self.unexpected(&format!("`,` or `{closing}`")));
            }
        }
        Ok(items)
    }

    /// After the opening quote.
    fn text(&mut self) -> Result<String, String> {
        let line = self.0.line;
        let mut text = String::new();
        loop {
            text += self.0.take_while(|c| c != '"' && c != '\\');
            match self.0.rest.as_bytes() {
                [b'"', ..] => {
                    self.0.take(1);
                    return Ok(text);
                }
                [_, _, ..] => text.push(self.escape()?),
                _ => {
                    return Err(self
                        .0
                        .source
                        .unexpected(line, "this text's closing quote", None));
                }
            }
        }
    }

    fn escape(&mut self) -> Result<char, String> {
        let rest = self.0.rest;
        let coded =
            |hex: &str, length| Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, length));
        let read = match rest.as_bytes()[1..] {
            [b'n', ..] => Some(('\n', 2)),
            [b'r', ..] => Some(('\r', 2)),
            [b't', ..] => Some(('\t', 2)),
            [b'0', ..] => Some(('\0', 2)),
            [same @ (b'"' | b'\'' | b'\\' | b'/'), ..] => Some((same.into(), 2)),
            [b'x', ..] => rest.get(2..4).and_then(|hex| coded(hex, 4)),
            [b'u', b'{', ..] => rest.find('}').and_then(|end| coded(&rest[3..end], end + 1)),
            [b'u', ..] => rest.get(2..6).and_then(|hex| coded(hex, 6)),
            _ => None,
        };
        let (letter, length) =
            read.ok_or_else(|| self.unexpected("an escape such as `\\n` or `\\\\`"))?;
        self.0.take(length);
        Ok(letter)
    }

    fn raw_text(&mut self) -> Result<String, String> {
        let closing = format!("\"{}", &self.0.take_while(|c| c != '"')[1..]);
        self.0.take(1);
        let Some(end) = self.0.rest.find(&closing) else {
            return Err(self
                .0
                .source
                .unexpected(self.0.line, "this text's closing quote", None));
        };
        Ok(self.0.take(end + closing.len())[..end].into())
    }

    fn eat(&mut self, mark: &str) -> Result<bool, String> {
        self.0.skip(true)?;
        let is_next = self.0.rest.starts_with(mark);
        if is_next {
            self.0.take(mark.len());
        }
        Ok(is_next)
    }

    fn expect(&mut self, mark: &str) -> Result<(), String> {
        self.eat(mark)?
            .then_some(())
            .ok_or_else(|| self.unexpected(&format!("`{mark}`")))
    }

    fn unexpected(&self, expected: &str) -> String {
        self.0
            .source
            .unexpected(self.0.line, expected, self.0.rest.split_whitespace().next())
    }
}
