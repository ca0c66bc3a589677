//! The outline of a source file: for each macro call that may be a site, its enclosing item and
//! its ordinal among its twins. Both are hashed into IDs, so what this module gives for a source
//! never changes; `docs/events.md` specifies it.

mod header;
mod lexer;
mod renames;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::HashMap;

pub use lexer::{Position, is_tag_name};
use walk::{Call, Row, Word};

/// Where a site stands.
#[derive(Debug)]
pub struct Location {
    /// The enclosing item's path, without modules.
    pub item: String,
    pub ordinal: String,
    /// Where the macro is named.
    pub start: Position,
    /// Whether that macro is not one of ours, but hands its tags on to one.
    pub is_wrapped: bool,
}

/// What the calls that may be twins have in common.
#[derive(PartialEq, Eq, Hash)]
struct Family {
    /// Apart from the item, as in the hash: `mod m { fn f }` and `fn f { mod m }` are one place.
    modules: String,
    item: String,
    alternatives: Vec<usize>,
    wrapper: Option<String>,
}

struct Counted {
    family: Family,
    /// Of a call of our own macros.
    ordinal: usize,
    start: Position,
}

pub struct Outline {
    calls: Vec<Counted>,
    rows: Vec<Row>,
    /// The row of each word that may be a tag, and its index there.
    words: HashMap<Position, (usize, usize)>,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let tokens = lexer::tokens(source);
        let (calls, rows) = walk::walk(&tokens);
        let mut twins = HashMap::<_, usize>::new();
        let calls = calls.iter().map(|call| Counted {
            family: family(call),
            ordinal: call.twin_words.as_ref().map_or(0, |words| {
                let count = twins.entry((family(call), words)).or_default();
                std::mem::replace(count, *count + 1)
            }),
            start: call.start,
        });
        let words = rows
            .iter()
            .enumerate()
            .flat_map(|(row, Row { words, .. })| {
                let words = words.iter().enumerate();
                words.map(move |(index, word)| (word.start, (row, index)))
            });
        Self {
            calls: calls.collect(),
            words: words.collect(),
            rows,
        }
    }

    /// The site whose tags have these positions and spellings. A tag that has anything else at its
    /// position does not come from this text, and is passed over.
    pub fn locate(&self, tags: &[(Position, String)]) -> Option<Location> {
        let found = tags.iter().filter_map(|(position, written)| {
            let &(row, index) = self.words.get(position)?;
            let word = &self.rows[row].words[index];
            (word.written == *written).then_some((row, word))
        });
        let (row, _) = found.clone().max_by_key(|(_, word)| word.start)?;
        let call = &self.calls[self.rows[row].call];
        let ordinal = match &call.family.wrapper {
            None => call.ordinal.to_string(),
            Some(wrapper) => {
                let handed_on = found.filter(|(other, _)| *other == row);
                let mut tags: Vec<_> = handed_on.map(|(_, word)| word).collect();
                tags.sort_by_key(|tag| &tag.name);
                let names: Vec<_> = tags.iter().map(|tag| &*tag.name).collect();
                let ordinal = self.wrapped_ordinal(&call.family, &tags);
                format!("{wrapper}({}){ordinal}", names.join(","))
            }
        };
        Some(Location {
            item: call.family.item.clone(),
            ordinal,
            start: call.start,
            is_wrapped: call.family.wrapper.is_some(),
        })
    }

    /// A wrapper's syntax is unknown: its other words may or may not be tags, and one call may make
    /// many sites. So any earlier mention of all these tags in one row may be a twin, and counts.
    fn wrapped_ordinal(&self, family: &Family, tags: &[&Word]) -> usize {
        let has = |row: &Row, tag: &Word| row.words.iter().any(|word| word.name == tag.name);
        let rows = self.rows.iter().filter(|row| {
            tags.iter().all(|tag| has(row, tag)) && self.calls[row.call].family == *family
        });
        let words: Vec<_> = rows.flat_map(|row| &row.words).collect();
        let earlier = |tag: &&Word| {
            let is_earlier = |word: &&&Word| word.name == tag.name && word.start < tag.start;
            words.iter().filter(is_earlier).count()
        };
        tags.iter().map(earlier).min().unwrap_or_default()
    }
}

fn family(call: &Call) -> Family {
    let path = |of_modules: bool| {
        let scopes = call.scopes.iter();
        let scopes = scopes.filter(|scope| scope.is_module() == of_modules);
        let names: Vec<_> = scopes.map(|scope| &*scope.name).collect();
        names.join("::")
    };
    let alternatives = call.scopes.iter().filter_map(|scope| scope.alternative);
    Family {
        modules: path(true),
        item: path(false),
        alternatives: alternatives.collect(),
        wrapper: call.wrapper.map(str::to_owned),
    }
}
