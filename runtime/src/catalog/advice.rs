//! What loads, and yet does not do what it seems to.

use std::path::Path;

use foldhash::HashSet;

use super::Catalog;
use super::buses::Bus;
use super::dialogue::Texts;
use super::read;
use crate::assets::files::{Index, has_extension, is_geometry, is_sound, is_table};
use crate::diagnostic::{Diagnostic, Text, code};

/// The rules and levels that lie where none are read. `is_in_pack` tells those that are another's.
pub(super) fn misplaced_rules(files: &Index, is_in_pack: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    const LOOKED_AT: usize = 20;
    const TABLES: &[&str] = &[
        "on", "site", "bus", "effect", "music", "defaults", "material", "world", "speaker", "zone",
        "portal", "geometry",
    ];
    let unread = files.iter().filter(|file| {
        has_extension(&file.path, "toml")
            && (file.path.rsplit_once('/'))
                .is_some_and(|(folder, _)| !folder.eq_ignore_ascii_case("levels"))
            && !is_in_pack(&file.path)
    });
    let advice = unread.take(LOOKED_AT).filter_map(|file| {
        let content = read::mend_backslashes(file.read_text().ok()?);
        let text = Text::new(file.shown(), content);
        let value = read::parse(&text).ok()?;
        let root = read::Node::root(&value, &text);
        let has_rules = root.entries()?.iter().any(|entry| TABLES.contains(&entry.key));
        has_rules.then(|| {
            Diagnostic::warning(code::UNUSED_RULE, "this file is not read, because of the folder that it is in")
                .in_file(file.shown(), None)
                .help("rules go directly in the top folder, and levels directly in `levels`; a pack goes in `packs`, or has a `pack.toml`")
        })
    });
    advice.collect()
}

/// The tables of a pack from which no text was read at all.
pub(super) fn unread_tables(pack: &Index, texts: &Texts) -> Option<Diagnostic> {
    let table = pack
        .iter()
        .find(|file| is_table(&file.path))
        .filter(|_| texts.is_empty())?;
    let warning = Diagnostic::warning(code::MISSING_LINE, "no line is read from this table");
    let mend = format!(
        "give it a path that the game's `world.lines` matches, or write `world.lines = {:?}` in the pack",
        table.path
    );
    Some(warning.in_file(table.shown(), None).help(mend))
}

/// The paths of a pack that has no rules, unless it replaces one of the files `below`.
pub(super) fn additions(pack: &Index, below: &Index) -> Option<Vec<String>> {
    let paths = pack.iter().map(|file| &*file.path);
    let content: Vec<_> = paths
        .filter(|path| is_sound(path) || is_geometry(path))
        .collect();
    let replaces = content.iter().any(|path| below.file(path).is_some());
    (!replaces).then(|| pack.iter().map(|file| file.path.clone()).collect())
}

/// For a pack that only adds these files, if the catalog uses none of them.
pub(super) fn idle_pack(catalog: &Catalog, pack: &Path, added: &[String]) -> Option<Diagnostic> {
    let meshes = catalog.levels.values().flat_map(|level| &level.geometry);
    let used = catalog.assets().map(|asset| asset.name());
    let used: HashSet<_> = used.chain(meshes.map(|file| file.path.clone())).collect();
    if added.iter().any(|path| used.contains(path)) {
        return None;
    }
    let example = added.iter().find(|path| is_sound(path));
    let warning = Diagnostic::warning(
        code::UNUSED_FILE,
        "this pack changes nothing: it has no rules, and no file that the game uses",
    );
    Some(
        warning
            .in_file(pack.display().to_string(), None)
            .maybe_help(example.map(|path| {
                format!(
                    "a file replaces the one with the same path, and the catalog has no `{path}`"
                )
            })),
    )
}

/// The ducks whose trigger is lowered by them.
pub(super) fn self_ducking(buses: &[Bus]) -> Vec<Diagnostic> {
    let is_within = |inner: usize, outer: usize| {
        std::iter::successors(Some(inner), |&bus| buses[bus].parent).any(|bus| bus == outer)
    };
    let mut advice = Vec::new();
    for (ducked, bus) in buses.iter().enumerate() {
        for (name, place, _) in bus.keys.duck.iter() {
            let Some(trigger) = buses.iter().position(|bus| bus.name == *name) else {
                continue;
            };
            let (inner, outer) = (ducked.max(trigger), ducked.min(trigger));
            if is_within(inner, outer) {
                let mut message = format!("the bus `{}` ducks itself", buses[inner].name);
                if inner != outer {
                    message += &format!(", because it plays into `{}`", buses[outer].name);
                }
                let mend = "`[bus.A.duck.B]` lowers A while B sounds: name a bus beside it";
                advice.push(
                    Diagnostic::warning(code::INVALID, message)
                        .at(place)
                        .help(mend),
                );
            }
        }
    }
    advice
}
