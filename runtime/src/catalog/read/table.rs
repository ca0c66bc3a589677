//! Tables with fixed keys.

use super::{Node, Shape, Written};
use crate::diagnostic::{Diagnostic, Place, closest};

/// What was found wrong while files were read.
#[derive(Default)]
pub(crate) struct Reading {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Whether unknown keys only warn: a pack may be written for a later version.
    pub lenient: bool,
}

impl Reading {
    pub fn refuse(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }

    pub fn entries<'a>(&mut self, node: &Node<'a>, shape: &Shape) -> Option<Vec<Node<'a>>> {
        let entries = node.entries();
        if entries.is_none() {
            let place = node.place();
            let mend = match (
                place.whole_line().trim_start().starts_with("[["),
                shape.keys().first(),
            ) {
                (true, _) => "write the header with single brackets".into(),
                (false, Some(first)) => {
                    format!("write its keys inside: `{{ {} = .. }}`", first.name())
                }
                (false, None) => format!("it takes {shape}"),
            };
            let message = format!("`{}` must be a table", node.key);
            self.refuse(Diagnostic::invalid(message).at(&place).help(mend));
        }
        entries
    }
}

/// The error for something that is defined in two places.
pub(crate) fn twice(what: &str, again: &Place, first: &Place) -> Diagnostic {
    let at = |place: &Place| format!("{}:{}", place.text.name, place.line());
    Diagnostic::invalid(format!(
        "{what} is defined twice, at {} and {}",
        at(first),
        at(again)
    ))
    .at(again)
    .and_at(first, "first defined here")
    .help("keep one, with the keys of both")
}

/// Whatever stands under one key: a value, or a table.
pub(crate) trait Part: Default + Clone {
    const SHAPE: Shape;

    /// Adds what `node` holds. A part may be read from several files.
    fn read(&mut self, node: &Node, reading: &mut Reading);

    /// Takes from `weaker` each key that this leaves out.
    fn fill_from(&mut self, weaker: &Self);

    /// Lists each key that is given, by its dotted path from `path`.
    fn list<'a>(&'a self, path: &str, into: &mut Vec<(String, &'a Written)>);

    fn given(&self) -> Vec<(String, &Written)> {
        let mut given = Vec::new();
        self.list("", &mut given);
        given
    }
}

pub(crate) trait Table: Part {
    /// Returns whether the table has this key.
    fn read_key(&mut self, node: &Node, reading: &mut Reading) -> bool;
}

pub(crate) fn read_table<T: Table>(table: &mut T, node: &Node, reading: &mut Reading) {
    for entry in reading.entries(node, &T::SHAPE).unwrap_or_default() {
        if !table.read_key(&entry, reading) {
            let unknown = unknown_key(node, &entry, &T::SHAPE);
            match reading.lenient {
                true => reading.warnings.push(unknown.into_warning()),
                false => reading.refuse(unknown),
            }
        }
    }
}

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
    ("limit", &["max_instances", "max_voices", "polyphony"]),
    ("on", &["event", "events", "rule", "rules"]),
];

fn unknown_key(table: &Node, entry: &Node, shape: &Shape) -> Diagnostic {
    let (keys, key) = (shape.keys(), entry.key);
    let named = |name: &str| keys.iter().find(|known| known.name() == name);
    let other_word = OTHER_WORDS
        .iter()
        .find(|(_, words)| words.contains(&&*key.to_lowercase()));
    let meant = other_word
        .and_then(|(name, _)| named(name))
        .or_else(|| named(closest(key, keys.iter().map(|known| known.name()))?));

    let place = entry.key_place();
    let header = place.whole_line().trim_start();
    let dotted_tags = ["on", "music"].into_iter().find_map(|section| {
        let tags = header
            .strip_prefix('[')?
            .strip_prefix(section)?
            .strip_prefix('.')?;
        let tags = tags.split(']').next()?.replace('.', " ").replace('"', "");
        Some(format!(
            "a dot makes a table inside `{}`; for several tags write `[{section}.\"{tags}\"]`",
            table.key
        ))
    });
    let is_tag_like = meant.is_none() || !key.contains(char::is_lowercase);
    let mend = match (dotted_tags.filter(|_| is_tag_like), meant) {
        (Some(mend), _) => mend,
        (None, Some(meant)) => format!("did you mean `{}`? {}", meant.name(), meant.doc.trim()),
        (None, None) => {
            let names: Vec<_> = keys.iter().map(|known| known.name()).collect();
            format!("the keys here are `{}`", names.join("`, `"))
        }
    };
    Diagnostic::invalid(format!("unknown key `{key}`"))
        .at(&place)
        .help(mend)
}

/// Declares a table. Each field is a key, and its doc comment is what editors show for that key.
/// `..field: Type;` takes in the keys of another table. With `whole if f`, a table for which `f`
/// holds takes no keys from a weaker one.
macro_rules! table {
    (
        $(#[$meta:meta])*
        struct $name:ident $(whole if $is_whole:path)? {
            $(..$included:ident: $Included:ty;)*
            $($(#[doc = $doc:literal])+ $field:ident: $Field:ty,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default)]
        pub(crate) struct $name {
            $(pub $included: $Included,)*
            $($(#[doc = $doc])+ pub $field: $Field,)*
        }

        const _: () = {
            use $crate::catalog::read::{Node, Part, Reading, Shape, Table, Written};

            impl Table for $name {
                fn read_key(&mut self, node: &Node, reading: &mut Reading) -> bool {
                    $(if node.key == stringify!($field).trim_start_matches("r#") {
                        self.$field.read(node, reading);
                        return true;
                    })*
                    $(self.$included.read_key(node, reading) ||)* false
                }
            }

            impl Part for $name {
                const SHAPE: Shape = Shape::Table {
                    includes: &[$(<$Included>::SHAPE),*],
                    keys: &[$($crate::catalog::read::KeyShape {
                        field: stringify!($field),
                        doc: concat!($($doc),+),
                        shape: &<$Field>::SHAPE,
                    }),*],
                };

                fn read(&mut self, node: &Node, reading: &mut Reading) {
                    $crate::catalog::read::read_table(self, node, reading);
                }

                fn fill_from(&mut self, weaker: &Self) {
                    $(if $is_whole(self) {
                        return;
                    })?
                    $(self.$included.fill_from(&weaker.$included);)*
                    $(self.$field.fill_from(&weaker.$field);)*
                }

                fn list<'a>(&'a self, path: &str, into: &mut Vec<(String, &'a Written)>) {
                    $(self.$included.list(path, into);)*
                    $(
                        let name = stringify!($field).trim_start_matches("r#");
                        self.$field.list(format!("{path}.{name}").trim_start_matches('.'), into);
                    )*
                }
            }
        };
    };
}

pub(crate) use table;
