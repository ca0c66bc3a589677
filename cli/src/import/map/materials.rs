//! What a brush's textures say about it: whether it is a wall, and of what.

use std::collections::BTreeMap;

use super::brushes::Brush;
use super::solid::Face;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Visible,
    /// Solid, on sides that nobody sees.
    Caulk,
    /// Not solid: a side that is not drawn, or a liquid.
    Undrawn,
    /// Makes its brush a trigger, a clip, or a hint to the compiler.
    Tool,
}

fn kind(material: &str) -> Kind {
    const TOOLS: &[&str] = &[
        "visportal",
        "areaportal",
        "aasobstacle",
        "aassolid",
        "aaatrigger",
        "nodrop",
        "ladder",
        "shadow",
        "shadow2",
    ];
    let material = material.to_lowercase();
    let mut parts = material.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default();
    // Elsewhere, `ladder` and `paper_clip` are pictures.
    let folder = parts.next();
    let is_among_tools =
        folder.is_none_or(|folder| matches!(folder, "common" | "editor" | "tools"));
    let is_tool = TOOLS.contains(&name)
        || name.starts_with(if folder.is_some() { "trig" } else { "trigger" })
        || name
            .split('_')
            .any(|word| word.ends_with("clip") || word.starts_with("clip"));
    match name {
        "clip" | "trigger" | "hint" | "skip" | "origin" => Kind::Tool,
        // The mark of a liquid in Quake, and in Half-Life.
        _ if name.starts_with(['*', '!']) => Kind::Undrawn,
        _ if !is_among_tools => Kind::Visible,
        _ if is_tool => Kind::Tool,
        "nodraw" => Kind::Undrawn,
        _ if name.contains("caulk") => Kind::Caulk,
        _ => Kind::Visible,
    }
}

pub fn is_wall(brush: &Brush) -> bool {
    let kinds: Vec<_> = brush.sides.iter().map(|side| kind(side.material)).collect();
    let has = |kind| kinds.contains(&kind);
    kinds.is_empty() || has(Kind::Visible) || (has(Kind::Caulk) && !has(Kind::Tool))
}

/// The visible material with the most area. A brush has only one, because sound that went in by
/// one material and out by another would be muffled twice.
pub fn main<'a>(faces: &[Face<'a>]) -> &'a str {
    let mut areas = BTreeMap::<_, f64>::new();
    for face in faces {
        *areas.entry(face.material).or_default() += face.area();
    }
    // Rounded, so that of two equal areas the same material always wins.
    let rank = |&(material, area): &(&str, f64)| {
        (
            kind(material) == Kind::Visible,
            kind(material) == Kind::Caulk,
            (area * 1e3).round() as u64,
        )
    };
    areas
        .into_iter()
        .rev()
        .max_by_key(rank)
        .map_or("", |(material, _)| material)
}
