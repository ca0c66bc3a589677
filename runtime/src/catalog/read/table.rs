//! Tables with fixed keys.

use super::unknown::unknown_key;
use super::{Node, Shape, Written};
use crate::diagnostic::{Diagnostic, Place};
use crate::limits;

/// What was found wrong while files were read.
#[derive(Default)]
pub(crate) struct Reading {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Whether unknown keys only warn: a pack may be written for a later version.
    pub lenient: bool,
    /// How many tables with names of their own have been read.
    pub tables: usize,
}

impl Reading {
    pub fn refuse(&mut self, error: Diagnostic) {
        if self.errors.len() < limits::MISTAKES {
            self.errors.push(error);
        }
    }

    /// Counts a table that has a name of its own.
    pub fn count_table(&mut self, place: &Place) {
        self.tables += 1;
        if self.tables == limits::TABLES + 1 {
            let most = limits::TABLES;
            let message =
                format!("there are more than {most} rules, layers and other named tables");
            let mend = "let one rule serve several events, by naming fewer tags";
            self.refuse(Diagnostic::invalid(message).at(place).help(mend));
        }
    }

    /// A message costs a pass over its file, so a file that is all mistakes is not read to its end.
    pub fn has_had_enough(&self) -> bool {
        self.errors.len() >= limits::MISTAKES || self.tables > limits::TABLES
    }

    /// In a pack, an unknown key is passed over.
    fn unknown(&mut self, error: impl FnOnce() -> Diagnostic) {
        if !self.lenient {
            self.refuse(error());
        } else if self.warnings.len() < limits::MISTAKES {
            self.warnings.push(error().into_warning());
        }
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
    .help("keep one, and move into it what you need of the other")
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
        if reading.has_had_enough() {
            return;
        }
        if !table.read_key(&entry, reading) {
            reading.unknown(|| unknown_key(node, &entry, &T::SHAPE));
        }
    }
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
                    $(if node.key == const { $crate::catalog::read::key_name(stringify!($field)) } {
                        self.$field.read(node, reading);
                        return true;
                    })*
                    $(self.$included.read_key(node, reading) ||)* false
                }
            }

            impl Part for $name {
                const SHAPE: Shape = Shape::Table {
                    name: stringify!($name),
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
                        let name = const { $crate::catalog::read::key_name(stringify!($field)) };
                        match path {
                            "" => self.$field.list(name, into),
                            _ => self.$field.list(format!("{path}.{name}").trim_start_matches('.'), into),
                        }
                    )*
                }
            }
        };
    };
}

pub(crate) use table;
