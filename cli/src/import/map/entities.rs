//! A `.map` file's entities, with their keys and brushes.

use std::collections::BTreeMap;

use super::tokens::{Token, Tokens};
use crate::import::limits::{COORDINATE, MAP_ITEMS, MODEL_NAME_BYTES, SIDES};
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

pub struct Brush<'a> {
    pub line: usize,
    pub sides: Vec<Side<'a>>,
}

/// The brush is where `normal · point + offset` is negative.
pub struct Side<'a> {
    pub normal: [f64; 3],
    pub offset: f64,
    pub material: &'a str,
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
    let mut tokens = Tokens::new(source);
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
            let brush = primitive(tokens, plan)?;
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

/// After its `{`.
fn primitive<'a>(tokens: &mut Tokens<'a>, plan: &mut Plan) -> Result<Option<Brush<'a>>, String> {
    const KIND: &str = "`brushDef3` or a patch";
    let kind = tokens.take(KIND)?;
    if !kind.is("brushDef3") {
        let left_out = match &*kind.text.to_lowercase() {
            name if !kind.is_quoted && name.starts_with("patchdef") => "patches (curved surfaces)",
            "(" | "brushdef" | "brushdef2" | "meshdef" => {
                "brushes in another format than brushDef3"
            }
            _ => return Err(tokens.unexpected(kind, KIND)),
        };
        plan.leave_out(left_out, tokens.source, kind.line);
        return tokens.skip_block().map(|()| None);
    }
    tokens.expect("`{`")?;
    let mut sides = Vec::new();
    loop {
        match tokens.take("a side or `}`")? {
            token if token.is("}") => break,
            token if token.is("(") && sides.len() < SIDES => sides.push(side(tokens)?),
            token if token.is("(") => {
                return Err(tokens
                    .source
                    .error(kind.line, format!("this brush has more than {SIDES} sides")));
            }
            // A brush's own keys are for the editor, and a side's flags are unused.
            token if token.is_quoted || token.text.parse::<i64>().is_ok() => {}
            token => return Err(tokens.unexpected(token, "a side or `}`")),
        }
    }
    tokens.expect("`}`")?;
    Ok(Some(Brush {
        line: kind.line,
        sides,
    }))
}

/// `a b c d ) ( ( . . . ) ( . . . ) ) "material"`
fn side<'a>(tokens: &mut Tokens<'a>) -> Result<Side<'a>, String> {
    let normal = [tokens.number()?, tokens.number()?, tokens.number()?];
    let offset = tokens.number()?;
    tokens.expect("`)`")?;
    tokens.expect("`(`")?;
    // How the texture lies does not matter, and editors do write NaN there.
    for _ in 0..2 {
        tokens.expect("`(`")?;
        for _ in 0..3 {
            tokens.take("a number")?;
        }
        tokens.expect("`)`")?;
    }
    tokens.expect("`)`")?;
    let material = tokens.take("a material")?;
    if material.text.len() > MODEL_NAME_BYTES {
        let cause = format!("this material's name is longer than {MODEL_NAME_BYTES} bytes");
        return Err(tokens.source.error(material.line, cause));
    }
    match ["(", ")", "{", "}"]
        .iter()
        .any(|bracket| material.is(bracket))
    {
        true => Err(tokens.unexpected(material, "a material")),
        false => Ok(Side {
            normal,
            offset,
            material: material.text.trim(),
        }),
    }
}
