//! Wavefront OBJ. The latest `o` or `g` names a mesh and `usemtl` its material; the `.mtl` file is
//! not needed.

mod polygon;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use super::builder::{Builder, PartId, Point, skipped};
use super::{Model, bad_file, default_name};
use crate::assets::files::{File, decode_lossily};
use crate::diagnostic::Diagnostic;
use polygon::Cutter;

/// Statements that say nothing about where surfaces are.
const IGNORED: &[&str] = &[
    "vt",
    "vn",
    "vp",
    "vc",
    "s",
    "l",
    "p",
    "mg",
    "mtllib",
    "maplib",
    "usemap",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
    "cstype",
    "deg",
    "curv",
    "parm",
    "end",
];

pub(super) fn read(file: &File, bytes: Vec<u8>) -> Result<Model, Diagnostic> {
    // Some exporters write in the system's code page, which matters only in a name.
    let (text, _) = decode_lossily(bytes);
    // Vertices first: a face may name one that comes after it.
    let mut reader = Reader::default();
    for (line, statement) in statements(&text) {
        let refuse = |cause| bad_file(file, Some(line), cause);
        if let ("v", numbers) = keyword(&statement.map_err(refuse)?) {
            reader.vertices.push(vertex(numbers).map_err(refuse)?);
        }
    }
    reader.object = default_name(file).into();
    for (line, statement) in statements(&text) {
        statement
            .and_then(|statement| reader.statement(line, &statement))
            .map_err(|cause| bad_file(file, Some(line), cause))?;
    }
    if reader.corners.is_empty() {
        return Err(bad_file(
            file,
            Some(text.lines().count().max(1)),
            "the file ends without any face",
        )
        .help("it may be cut off: export it again, with faces"));
    }
    let flat = reader
        .flat
        .map(|(line, count)| (line, format!("this face {}", skipped(count))));
    let warnings = [flat, reader.unknown, reader.misspelt]
        .into_iter()
        .flatten();
    Ok(Model {
        parts: reader.builder.finish(),
        warnings: warnings
            .map(|(line, cause)| bad_file(file, Some(line), cause).into_warning())
            .collect(),
    })
}

#[derive(Default)]
struct Reader {
    builder: Builder,
    cutter: Cutter,
    vertices: Vec<Point>,
    /// How many vertices stand above this statement. Negative indices count back from there.
    above: usize,
    object: String,
    group: Option<String>,
    material: Option<String>,
    /// Where faces go, until a name or the material changes.
    part: Option<PartId>,
    /// Of the latest face.
    corners: Vec<Point>,
    /// The line of the first face without area, and how many there are.
    flat: Option<(usize, usize)>,
    /// The line of the first statement that is not understood, and the warning.
    unknown: Option<(usize, String)>,
    /// The same for the first name that is not UTF-8.
    misspelt: Option<(usize, String)>,
}

impl Reader {
    fn statement(&mut self, line: usize, statement: &str) -> Result<(), String> {
        if let ("o" | "g" | "usemtl", rest) = keyword(statement)
            && let Some(name) = name(rest).filter(|name| name.contains(char::REPLACEMENT_CHARACTER))
        {
            let cause = format!(
                "the name `{name:.40}` is not UTF-8, so neither the game nor a `[material]` can refer to it; export the file as UTF-8"
            );
            self.misspelt.get_or_insert((line, cause));
        }
        match keyword(statement) {
            ("v", _) => self.above += 1,
            ("f" | "fo", corners) => self.face(line, corners)?,
            ("o", rest) => {
                self.object = name(rest).unwrap_or_else(|| self.object.clone());
                (self.group, self.part) = (None, None);
            }
            ("g", rest) => {
                (self.group, self.part) = (name(rest).filter(|name| name != "default"), None)
            }
            ("usemtl", rest) => (self.material, self.part) = (name(rest), None),
            (word, _) if word.is_empty() || IGNORED.contains(&word) => {}
            (word, _) => {
                self.unknown.get_or_insert_with(|| {
                    (
                        line,
                        format!("`{word:.40}` is not understood, and is skipped: only faces count"),
                    )
                });
            }
        }
        Ok(())
    }

    fn face(&mut self, line: usize, written: &str) -> Result<(), String> {
        self.corners.clear();
        for (index, corner) in words(written).enumerate() {
            self.builder.count(usize::from(index >= 2))?;
            self.corners.push(self.corner(corner)?);
        }
        if self.corners.len() < 3 {
            return Err(format!(
                "a face needs 3 corners, and this has {}; is the file cut off?",
                self.corners.len()
            ));
        }
        let part = match self.part {
            Some(part) => part,
            None => {
                let name = self.group.as_ref().unwrap_or(&self.object);
                *self
                    .part
                    .insert(self.builder.part(name, self.material.as_deref())?)
            }
        };
        let mut has_area = false;
        self.cutter.cut(&self.corners, |triangle| {
            has_area |= self.builder.add(part, triangle)
        })?;
        if !has_area {
            self.flat.get_or_insert((line, 0)).1 += 1;
        }
        Ok(())
    }

    /// The vertex of a `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&self, written: &str) -> Result<Point, String> {
        let number = written.split('/').next().unwrap_or_default();
        let number: isize = number
            .parse()
            .map_err(|_| format!("`{written:.40}` is not the number of a vertex"))?;
        let (index, known) = match number {
            0 => return Err("there is no vertex 0: they count from 1".into()),
            1.. => (Some(number.unsigned_abs() - 1), self.vertices.len()),
            _ => (self.above.checked_add_signed(number), self.above),
        };
        let vertex = index.and_then(|index| self.vertices.get(index).copied());
        vertex.ok_or_else(|| format!("vertex {number} is out of range: there are {known}"))
    }
}

/// A weight or a colour may follow the coordinates.
fn vertex(written: &str) -> Result<Point, String> {
    let mut words = words(written);
    let mut point = [0.0; 3];
    for (found, coordinate) in point.iter_mut().enumerate() {
        let word = words.next().ok_or_else(|| {
            format!("a vertex needs 3 coordinates, and this has {found}; is the file cut off?")
        })?;
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        *coordinate = number.ok_or_else(|| format!("`{word:.40}` is not a finite number"))?;
    }
    Ok(point)
}

/// Each statement with its first line, continued lines joined.
fn statements(text: &str) -> impl Iterator<Item = (usize, Result<Cow<'_, str>, String>)> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    std::iter::from_fn(move || {
        let (first, line) = lines.find(|(_, line)| !line.starts_with('#'))?;
        let mut statement = Cow::Borrowed(line);
        let mut last = line;
        // A backslash that ends a comment is part of a Windows path.
        while last.ends_with('\\') && !last.contains('#') {
            let Some((_, next)) = lines.next() else {
                return Some((first, Err("the file ends within a continued line".into())));
            };
            statement.to_mut().pop();
            statement.to_mut().extend([" ", next]);
            last = next;
        }
        Some((first, Ok(statement)))
    })
}

fn keyword(statement: &str) -> (&str, &str) {
    let statement = statement.trim_start();
    statement
        .split_once(char::is_whitespace)
        .unwrap_or((statement, ""))
}

fn words(written: &str) -> impl Iterator<Item = &str> {
    written
        .split('#')
        .next()
        .unwrap_or_default()
        .split_whitespace()
}

/// Only a `#` that stands alone starts a comment here: `Material #25` is a common name.
fn name(written: &str) -> Option<String> {
    let padded = format!(" {} ", written.replace('\t', " "));
    let name = padded.split(" # ").next().unwrap_or_default().trim();
    (!matches!(name, "" | "(null)")).then(|| name.into())
}
