//! A `.map` file's entities, with their keys and brushes.

use std::collections::BTreeMap;

use super::brushes::{self, Brush};
use super::tokens::{Token, Tokens};
use crate::import::limits::{COORDINATE, MAP_ITEMS};
use crate::import::plan::Plan;
use crate::import::source::Source;

pub struct Entity<'a> {
    pub source: &'a Source,
    pub line: usize,
    /// By their names in lower case.
    pub keys: BTreeMap<String, Token<'a>>,
    pub brushes: Vec<Brush<'a>>,
    /// Counts from 0, as editors do.
    number: usize,
}

impl<'a> Entity<'a> {
    /// An empty value counts as none.
    pub fn get(&self, key: &str) -> Option<Token<'a>> {
        self.keys
            .get(key)
            .copied()
            .filter(|value| !value.text.is_empty())
    }

    pub fn class(&self) -> &'a str {
        self.get("classname").map_or("entity", |class| class.text)
    }

    pub fn name(&self) -> String {
        self.get("name").map_or_else(
            || format!("{}_{}", self.class(), self.number),
            |name| name.text.into(),
        )
    }

    /// Refuses a value of these keys that is not UTF-8.
    pub fn check_legible(&self, keys: &[&str]) -> Result<(), String> {
        let mut values = keys.iter().filter_map(|key| self.get(key));
        values.try_for_each(|value| self.source.legible(value.line, value.text).map(drop))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, String> {
        self.get(key)
            .map(|value| self.source.number(value.line, value.text))
            .transpose()
    }

    pub fn flag(&self, key: &str) -> Result<bool, String> {
        match self.get(key) {
            Some(value) if value.text.eq_ignore_ascii_case("true") => Ok(true),
            Some(value) if value.text.eq_ignore_ascii_case("false") => Ok(false),
            _ => Ok(self.number(key)?.is_some_and(|number| number != 0.0)),
        }
    }

    pub fn coordinates<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>, String> {
        let Some(value) = self.get(key) else {
            return Ok(None);
        };
        let numbers = value
            .text
            .split_whitespace()
            .map(|word| self.source.number(value.line, word));
        let numbers = <[f64; N]>::try_from(numbers.collect::<Result<Vec<_>, _>>()?).ok();
        match numbers.filter(|numbers| numbers.iter().all(|number| number.abs() <= COORDINATE)) {
            None => Err(self.source.error(
                value.line,
                format!("`{key}` must be {N} numbers within ±{COORDINATE:e}"),
            )),
            numbers => Ok(numbers),
        }
    }
}

pub fn read<'a>(source: &'a Source, plan: &mut Plan) -> Result<Vec<Entity<'a>>, String> {
    let mut tokens = Tokens::of_map(source);
    if tokens.peek("an entity")?.is("Version") {
        tokens.take("the version")?;
        tokens.number()?;
    }
    let (mut entities, mut items) = (Vec::new(), 0);
    while entities.is_empty() || !tokens.is_at_end()? {
        entities.push(entity(&mut tokens, entities.len(), &mut items, plan)?);
    }
    Ok(entities)
}

/// `items` counts what the map has had so far.
fn entity<'a>(
    tokens: &mut Tokens<'a>,
    number: usize,
    items: &mut usize,
    plan: &mut Plan,
) -> Result<Entity<'a>, String> {
    const NEXT: &str = "a key in quotes, a brush or `}`";
    let source = tokens.source;
    let line = tokens.expect("`{`")?.line;
    let mut entity = Entity {
        source,
        line,
        keys: BTreeMap::new(),
        brushes: Vec::new(),
        number,
    };
    loop {
        let token = tokens.take(NEXT)?;
        *items += 1;
        if *items > MAP_ITEMS {
            let cause =
                format!("the map has more than {MAP_ITEMS} entities, keys, brushes and sides");
            return Err(source.error(token.line, cause));
        }
        if token.is("}") {
            return Ok(entity);
        } else if token.is("{") {
            let brush = brushes::read(tokens, plan)?;
            *items += brush.as_ref().map_or(0, |brush| brush.sides.len());
            entity.brushes.extend(brush);
        } else if token.is_quoted {
            let value = tokens.take("the key's value")?;
            if !value.is_quoted || value.line != token.line {
                return Err(source.error(
                    token.line,
                    format!("`{:.60}` needs a value, in quotes", token.text),
                ));
            }
            entity.keys.insert(
                token.text.trim().to_lowercase(),
                Token {
                    text: value.text.trim(),
                    ..value
                },
            );
        } else {
            return Err(tokens.unexpected(token, NEXT));
        }
    }
}
