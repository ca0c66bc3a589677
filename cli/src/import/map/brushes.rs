//! A brush's sides, as Doom 3 writes them or as Quake and its heirs do.

use super::solid::{Point, Side, cross, dot, minus};
use super::tokens::{Token, Tokens};
use crate::import::limits::{MODEL_NAME_BYTES, SIDES};
use crate::import::plan::Plan;

pub struct Brush<'a> {
    pub line: usize,
    pub sides: Vec<Side<'a>>,
    /// Quake's brushes are written where they stand, and Doom 3's around their entity's origin.
    pub is_quake: bool,
}

/// After its `{`. None for what is left out.
pub fn read<'a>(tokens: &mut Tokens<'a>, plan: &mut Plan) -> Result<Option<Brush<'a>>, String> {
    const KIND: &str = "a brush or a patch";
    let kind = tokens.peek(KIND)?;
    let is_quake = !kind.is("brushDef3");
    let is_wrapped = !is_quake || kind.is("brushDef");
    if !is_wrapped && !kind.is("(") {
        let left_out = match &*kind.text.to_lowercase() {
            name if !kind.is_quoted && name.starts_with("patchdef") => "patches (curved surfaces)",
            "brushdef2" | "meshdef" => "brushes in another format",
            _ => return Err(tokens.unexpected(kind, KIND)),
        };
        plan.leave_out(left_out, tokens.source, kind.line);
        return tokens.skip_block().map(|()| None);
    }
    if is_wrapped {
        tokens.take(KIND)?;
        tokens.expect("`{`")?;
    }
    let side = if is_quake { by_points } else { by_equation };
    let mut sides = Vec::new();
    loop {
        match tokens.take("a side or `}`")? {
            token if token.is("}") => break,
            token if token.is("(") && sides.len() < SIDES => sides.push(side(tokens)?),
            token if token.is("(") => {
                let cause = format!("this brush has more than {SIDES} sides");
                return Err(tokens.source.error(kind.line, cause));
            }
            // A brush's own keys are for the editor, and a side's flags are unused.
            token if token.is_quoted || token.text.parse::<i64>().is_ok() => {}
            token => return Err(tokens.unexpected(token, "a side or `}`")),
        }
    }
    if is_wrapped {
        tokens.expect("`}`")?;
    }
    Ok(Some(Brush {
        line: kind.line,
        sides,
        is_quake,
    }))
}

/// `a b c d ) ( ( . . . ) ( . . . ) ) "material"`
fn by_equation<'a>(tokens: &mut Tokens<'a>) -> Result<Side<'a>, String> {
    let (normal, offset) = (point(tokens)?, tokens.number()?);
    tokens.expect("`)`")?;
    skip_matrix(tokens)?;
    let material = tokens.take("a material")?;
    Ok(Side {
        normal,
        offset,
        material: checked(material, tokens)?,
    })
}

/// `x y z ) ( x y z ) ( x y z ) material ..`, clockwise from outside. Games differ only in how they
/// say where the texture lies.
fn by_points<'a>(tokens: &mut Tokens<'a>) -> Result<Side<'a>, String> {
    let mut points = [[0.0; 3]; 3];
    for (index, corner) in points.iter_mut().enumerate() {
        if index > 0 {
            tokens.expect("`(`")?;
        }
        *corner = point(tokens)?;
        tokens.expect("`)`")?;
    }
    let mut ahead = tokens.clone();
    if (0..2).all(|_| ahead.expect("`(`").is_ok()) {
        skip_matrix(tokens)?;
    }
    let material = tokens.texture()?;
    tokens.skip_alignment()?;
    let [a, b, c] = points;
    let normal = cross(minus(a, b), minus(c, b));
    Ok(Side {
        normal,
        offset: -dot(normal, b),
        material: checked(material, tokens)?,
    })
}

fn point(tokens: &mut Tokens) -> Result<Point, String> {
    Ok([tokens.number()?, tokens.number()?, tokens.number()?])
}

/// How the texture lies does not matter, and editors do write NaN there.
fn skip_matrix(tokens: &mut Tokens) -> Result<(), String> {
    tokens.expect("`(`")?;
    for _ in 0..2 {
        tokens.expect("`(`")?;
        for _ in 0..3 {
            tokens.take("a number")?;
        }
        tokens.expect("`)`")?;
    }
    tokens.expect("`)`").map(drop)
}

fn checked<'a>(material: Token<'a>, tokens: &Tokens) -> Result<&'a str, String> {
    if material.text.len() > MODEL_NAME_BYTES {
        let cause = format!("this material's name is longer than {MODEL_NAME_BYTES} bytes");
        return Err(tokens.source.error(material.line, cause));
    }
    if ["(", ")", "{", "}"].iter().any(|mark| material.is(mark)) {
        return Err(tokens.unexpected(material, "a material"));
    }
    tokens.source.legible(material.line, material.text.trim())
}
