//! Guesses what was meant by a key that a table does not have.

use super::{KeyShape, Node, Shape};
use crate::diagnostic::{Diagnostic, closest};

/// What other audio tools call our keys.
const OTHER_WORDS: &[(&str, &[&str])] = &[
    (
        "play",
        &["file", "files", "sound", "sounds", "path", "clip", "sample"],
    ),
    ("volume_db", &["gain", "gain_db", "db", "level"]),
    ("loop", &["looping", "looped", "repeat"]),
    (
        "distance",
        &["range", "radius", "min_distance", "max_distance"],
    ),
    ("lowpass_hz", &["low_pass", "cutoff", "lpf"]),
    ("highpass_hz", &["high_pass", "hpf"]),
    ("limit", &["max_instances", "max_voices", "polyphony"]),
    ("bpm", &["tempo"]),
    ("beats_per_bar", &["time_signature", "meter", "metre"]),
    ("layer", &["stem", "stems"]),
    ("loop_region", &["loop_start", "loop_end", "loop_points"]),
    ("hz", &["freq", "frequency", "cutoff"]),
    ("q", &["resonance"]),
    ("mix", &["wet", "dry_wet"]),
    ("response", &["ir", "impulse", "impulse_response", "file"]),
    ("on", &["event", "events", "rule", "rules"]),
];

pub(super) fn unknown_key(table: &Node, entry: &Node, shape: &Shape) -> Diagnostic {
    let (keys, key, place) = (shape.keys(), entry.key, entry.key_place());
    let has = |name: &str| keys.iter().any(|known| known.name() == name);
    let line = place.whole_line().trim_start();
    let header = line
        .strip_prefix('[')
        .and_then(|line| Some(line.split_once(']')?.0.trim()));
    // What stands in a header is a table, and so no slip for a key that holds a value.
    let fitting = keys
        .iter()
        .copied()
        .filter(|known| header.is_none() || is_table(known));
    let meant = meant(key, &fitting.collect::<Vec<_>>());

    let is_tag_like = meant.is_none() || !key.contains(char::is_lowercase);
    let in_header = header.filter(|_| is_tag_like).and_then(|header| {
        if table.key.is_empty() {
            let tags = header.replace('.', " ").replace('"', "");
            return Some(format!(
                "a rule's header starts with `on`: `[on.\"{tags}\"]`"
            ));
        }
        missing_quotes(header, table.key)
    });
    let list = || {
        let names: Vec<_> = keys.iter().map(|known| known.name()).collect();
        format!("the keys here are `{}`", names.join("`, `"))
    };
    let is_of_the_catalog = [
        "material", "bus", "on", "tags", "defaults", "world", "music", "site",
    ]
    .contains(&key);
    let mend = match (in_header, meant) {
        _ if has("speaker") && is_of_the_catalog => {
            format!("`{key}` belongs in a file directly in the catalog's folder, not in a level")
        }
        _ if has("bus") && has("on") && ["portal", "zone", "speaker"].contains(&key) => {
            format!("`{key}` belongs in a level: `levels/NAME.toml`")
        }
        _ if key == "effects" && has("play") => {
            "effects go on a bus: list them there, and give this its `bus`".into()
        }
        (_, None) if table.key == "by" && !has("distance") => {
            format!(
                "only a param of the game is followed here: write `by.param.{key}`, and have the game set that"
            )
        }
        (_, None) if table.key == "by" => {
            format!(
                "{}; for a param of the event, write `by.param.{key}`",
                list()
            )
        }
        _ if key == "layer" && has("play_on_stop") => {
            "layers do not nest: give it to the rule".into()
        }
        (_, Some(meant)) if table.key.is_empty() || !is_tag_like || header.is_none() => {
            format!("did you mean `{}`? {}", meant.name(), meant.doc.trim())
        }
        (Some(mend), _) => mend,
        _ if table.key.is_empty() && header.is_none() => {
            "a rule's keys stand below its header, such as `[on.GUI]`".into()
        }
        _ => list(),
    };
    Diagnostic::invalid(format!("unknown key `{key}`"))
        .at(&place)
        .help(mend)
}

fn is_table(key: &KeyShape) -> bool {
    matches!(
        key.shape,
        Shape::Table { .. } | Shape::Named(_) | Shape::Either(Shape::Free, _)
    )
}

fn meant(key: &str, keys: &[&'static KeyShape]) -> Option<&'static KeyShape> {
    let named = |name: &str| keys.iter().copied().find(|known| known.name() == name);
    OTHER_WORDS
        .iter()
        .filter(|(_, words)| words.contains(&&*key.to_lowercase()))
        .find_map(|(name, _)| named(name))
        .or_else(|| named(closest(key, keys.iter().map(|known| known.name()))?))
}

/// The mend for `[on.GUI.BUTTON]`, where `table` is `GUI`.
fn missing_quotes(header: &str, table: &str) -> Option<String> {
    let (section, name) = header.split_once('.')?;
    let (section, name) = (section.trim(), name.trim().replace('"', ""));
    let (what, name) = match section {
        _ if !name.starts_with(table) => return None,
        "on" | "music" => ("several tags", name.replace('.', " ")),
        "site" => ("a name with a dot", name),
        _ => return None,
    };
    Some(format!(
        "a dot makes a table inside `{table}`; for {what} write `[{section}.\"{name}\"]`"
    ))
}
