//! Where a key stands in a TOML text, and the least change that sets, removes or renames it.
//!
//! Printing a parsed document would regroup dotted keys and change line ends, so the parser gives
//! only the places, and every other byte stays.

use std::ops::Range;

use toml_edit::{Array, Item, Key, Value};

use super::{Splice, spliced};
use crate::catalog::read::{Name, mend_backslashes};
use crate::catalog::tables::{SiteName, TagSet};

pub(super) struct Layout<'a> {
    text: &'a str,
    parsed: toml_edit::Document<String>,
    line_end: &'static str,
}

/// The deepest item that exists along a path.
struct Reached<'a> {
    item: &'a Item,
    depth: usize,
    key: Range<usize>,
    is_in_braces: bool,
}

/// Whether two keys under `section` name one rule or site.
fn is_same_name(section: &str, a: &str, b: &str) -> bool {
    match section {
        "on" | "music" => TagSet::parse(a).is_ok_and(|a| Ok(a) == TagSet::parse(b)),
        "site" => SiteName::read(a).is_ok_and(|a| Ok(a) == SiteName::read(b)),
        "bus" | "effect" | "param" | "material" | "speaker" | "zone" | "portal" => {
            a.trim() == b.trim()
        }
        _ => false,
    }
}

/// `1` is `1.0`, and a text is the same in any quotes.
fn is_equal(a: &Value, b: &Value) -> bool {
    let number = |value: &Value| {
        value
            .as_float()
            .or(value.as_integer().map(|whole| whole as f64))
    };
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => a.value() == b.value(),
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Boolean(a), Value::Boolean(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_equal(a, b))
        }
        _ => number(a).is_some_and(|a| Some(a) == number(b)),
    }
}

fn dotted(path: &[&str]) -> String {
    let keys: Vec<_> = path.iter().map(|key| Key::new(*key).to_string()).collect();
    keys.join(".")
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let parsed = toml_edit::Document::parse(mend_backslashes(text.to_owned())).ok()?;
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Some(Self {
            text,
            parsed,
            line_end,
        })
    }

    fn reach(&self, path: &[&str]) -> Reached<'_> {
        let mut reached = Reached {
            item: self.parsed.as_item(),
            depth: 0,
            key: 0..0,
            is_in_braces: false,
        };
        while let Some((table, name)) = reached.item.as_table_like().zip(path.get(reached.depth)) {
            let respelt = || {
                let mut keys = table.iter().map(|(key, _)| key);
                let is_meant = |key: &&str| reached.depth == 1 && is_same_name(path[0], key, name);
                table.get_key_value(keys.find(is_meant)?)
            };
            let Some((key, item)) = table.get_key_value(name).or_else(respelt) else {
                break;
            };
            reached = Reached {
                item,
                depth: reached.depth + 1,
                key: key.span().unwrap_or_default(),
                is_in_braces: reached.item.is_inline_table(),
            };
        }
        reached
    }

    pub fn get(&self, path: &[&str]) -> Option<&Item> {
        let reached = self.reach(path);
        (reached.depth == path.len()).then_some(reached.item)
    }

    /// Where the `a.b.c = ..` begins of which the reached key is a part.
    fn statement_start(&self, reached: &Reached) -> usize {
        let marks: &[char] = if reached.is_in_braces {
            &['\n', '{', ',']
        } else {
            &['\n']
        };
        let before = &self.text[..reached.key.start];
        let lead = &before[before.rfind(marks).map_or(0, |at| at + 1)..];
        before.len() - lead.trim_start().len()
    }

    fn indent_at(&self, at: usize) -> &str {
        let before = &self.text[..at];
        &before[before.trim_end_matches([' ', '\t']).len()..]
    }

    /// Past the comments that head the file, such as `#:schema`, but not one that heads its first table.
    fn after_heading(&self) -> usize {
        let (mut at, mut after) = (0, 0);
        for line in self.text.split_inclusive('\n') {
            let words = line.trim();
            if !line.ends_with('\n') || !words.is_empty() && !words.starts_with('#') {
                return after;
            }
            at += line.len();
            if words.is_empty() || words.starts_with("#:") {
                after = at;
            }
        }
        at
    }

    /// None where the path leads through a value, or to a table with a header.
    pub fn set(&self, path: &[&str], value: &Value) -> Option<Splice> {
        let (reached, end) = (self.reach(path), self.line_end);
        if reached.depth == path.len() {
            return self.replace(reached.item.as_value()?, value);
        }
        let pair = |from: usize| format!("{} = {value}", dotted(&path[from..]));
        let rest = pair(reached.depth);
        let (at, new) = match reached.item {
            item if item.as_table_like()?.is_dotted() => {
                let start = self.statement_start(&reached);
                let parting = match reached.is_in_braces {
                    true => ", ".to_owned(),
                    false => format!("{end}{}", self.indent_at(start)),
                };
                let lead = &self.text[start..reached.key.end];
                (start, format!("{lead}.{rest}{parting}"))
            }
            Item::Value(Value::InlineTable(table)) => {
                let parting = if table.is_empty() { " " } else { "," };
                (table.span()?.start + 1, format!(" {rest}{parting}"))
            }
            Item::Table(table) if reached.depth > 0 && !table.is_implicit() => {
                // A new key comes last, but for `was`, which says what its table is for.
                let ends = table
                    .get_values()
                    .into_iter()
                    .filter_map(|(_, value)| value.span());
                let last = ends
                    .map(|span| span.end)
                    .max()
                    .filter(|_| path[reached.depth..] != ["was"]);
                let last = last.unwrap_or(table.span()?.start);
                let line = self.text[last..].lines().next().unwrap_or_default();
                (last + line.len(), format!("{end}{rest}"))
            }
            _ if path.len() == 1 => (self.after_heading(), format!("{rest}{end}")),
            _ => {
                let depth = reached.depth.max(2).min(path.len() - 1);
                let gap = match self.text.chars().last() {
                    None => 0,
                    Some('\n') => 1,
                    Some(_) => 2,
                };
                let (gap, header) = (end.repeat(gap), dotted(&path[..depth]));
                let table = format!("{gap}[{header}]{end}{}{end}", pair(depth));
                (self.text.len(), table)
            }
        };
        Some((at..at, new))
    }

    /// The comments within the old value stay beside their items, or else move above its line.
    fn replace(&self, old: &Value, new: &Value) -> Option<Splice> {
        let span = old.span()?;
        if let Some(text) = self.item_by_item(old, new) {
            return Some((span, text));
        }
        let line = self.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let lead = &self.text[line..span.start];
        let indent = &lead[..lead.len() - lead.trim_start().len()];
        let comments = comments(&self.text[span.clone()]);
        let above = comments.map(|comment| format!("{indent}{comment}{}", self.line_end));
        Some((
            line..span.end,
            format!("{}{lead}{new}", above.collect::<String>()),
        ))
    }

    /// What has not changed keeps its spelling. None if comments within `old` would be lost.
    fn item_by_item(&self, old: &Value, new: &Value) -> Option<String> {
        let span = old.span()?;
        let text = &self.text[span.clone()];
        if is_equal(old, new) {
            return Some(text.to_owned());
        }
        let lists = old.as_array().zip(new.as_array());
        let splices = lists.and_then(|(old, new)| self.list_splices(old, new));
        let inside = |(range, new): Splice| (range.start - span.start..range.end - span.start, new);
        match splices {
            Some(splices) => Some(spliced(text, splices.into_iter().map(inside).collect())),
            None => (comments(text).next().is_none()).then(|| new.to_string().trim().to_owned()),
        }
    }

    /// For a list of the same length, or one with items put in or taken out at one place.
    fn list_splices(&self, old: &Array, new: &Array) -> Option<Vec<Splice>> {
        let whole = old.span()?;
        let (old, new) = (Vec::from_iter(old), Vec::from_iter(new));
        let pairs = old.iter().zip(&new);
        let has_comment = |from: usize, to: usize| comments(&self.text[from..to]).next().is_some();
        if old.len() == new.len() {
            // A comment would stay where its item has moved away from.
            let is_moved = |(was, new): (&&Value, &&Value)| {
                new.is_str() && !is_equal(was, new) && old.iter().any(|other| is_equal(other, new))
            };
            if pairs.clone().any(is_moved) && has_comment(whole.start, whole.end) {
                return None;
            }
            let splice =
                |(old, new): (&&Value, &&Value)| Some((old.span()?, self.item_by_item(old, new)?));
            return pairs.map(splice).collect();
        }
        let (kept, change) = (old.len().min(new.len()), old.len().abs_diff(new.len()));
        let at = pairs.take_while(|(old, new)| is_equal(old, new)).count();
        let mut rest = old.iter().rev().zip(new.iter().rev()).take(kept - at);
        if kept == 0 || !rest.all(|(old, new)| is_equal(old, new)) {
            return None;
        }
        let span = |index: usize| old[index].span();
        if new.len() < old.len() {
            let gone = match at {
                0 => span(0)?.start..span(change)?.start,
                _ => span(at - 1)?.end..span(at + change - 1)?.end,
            };
            let next = old
                .get(at + change)
                .map_or(Some(whole.end), |next| Some(next.span()?.start))?;
            return (!has_comment(gone.start, next)).then(|| vec![(gone, String::new())]);
        }
        let near = span(at.min(kept - 1))?;
        let indent = self.indent_at(near.start);
        let has_own_line = self.text[..near.start - indent.len()].ends_with('\n');
        let gap = match has_own_line {
            true => format!("{}{indent}", self.line_end),
            false => " ".into(),
        };
        let added = new[at..at + change].iter().map(|item| item.to_string());
        let added =
            Vec::from_iter(added.map(|item| item.trim().to_owned())).join(&format!(",{gap}"));
        let insert = |at: usize, text: String| (at..at, text);
        let line = self.text[near.end..].lines().next().unwrap_or_default();
        let (after, _) = line.split_once('#').unwrap_or((line, ""));
        Some(match after.trim() {
            _ if at < kept => vec![insert(near.start, format!("{added},{gap}"))],
            // The last item keeps the comment beside it.
            "," if has_own_line => vec![insert(near.end + line.len(), format!("{gap}{added},"))],
            "" if has_own_line => vec![
                insert(near.end, ",".into()),
                insert(near.end + line.len(), format!("{gap}{added}")),
            ],
            _ => vec![insert(near.end, format!(",{gap}{added}"))],
        })
    }

    /// The next step in taking out what is at a path: a table loses its keys, and then its header.
    pub fn remove_part(&self, path: &[&str]) -> Option<Splice> {
        let Item::Table(table) = self.get(path).filter(|_| !path.is_empty())? else {
            return self.remove(path);
        };
        if let Some((key, _)) = table.iter().next() {
            return self.remove_part(&[path, &[key]].concat());
        }
        let start = table.span()?.start;
        let line = self.text[start..].split_inclusive('\n').next()?;
        if let Some(comment) = comments(line).next() {
            return Some((start..start + line.find(comment)?, String::new()));
        }
        // One of the blank lines around it goes too.
        let (mut from, mut to) = (start - self.indent_at(start).len(), start + line.len());
        let (before, after, end) = (&self.text[..from], &self.text[to..], self.line_end);
        if after.starts_with(end) && (from == 0 || before.ends_with(&end.repeat(2))) {
            to += end.len();
        } else if after.is_empty() && before.ends_with(&end.repeat(2)) {
            from -= end.len();
        }
        Some((from..to, String::new()))
    }

    /// Takes out a key with its value. The comments in and beside it stay.
    fn remove(&self, path: &[&str]) -> Option<Splice> {
        let reached = self.reach(path);
        let value = self.get(path)?.as_value()?;
        let (start, span) = (self.statement_start(&reached), value.span()?);
        let (indent, after) = (self.indent_at(start), &self.text[span.end..]);
        let comments = comments(&self.text[span]);
        let kept = comments.map(|comment| format!("{comment}{}{indent}", self.line_end));
        let kept: String = kept.collect();

        let spaces = [' ', '\t'];
        let mut rest = after.trim_start_matches(spaces);
        let mut from = start;
        if reached.is_in_braces {
            let before = self.text[..start].trim_end();
            match rest.strip_prefix(',') {
                Some(next) => rest = next.trim_start_matches(spaces),
                None if before.ends_with(',') => (from, rest) = (before.len() - 1, after),
                None => {}
            }
        } else if !rest.starts_with('#') {
            let next_line = rest.split_once('\n').map_or("", |(_, next)| next);
            let whole = start - indent.len()..self.text.len() - next_line.len();
            let kept = format!("{indent}{kept}");
            return Some((whole, kept[..kept.len() - indent.len()].to_owned()));
        }
        Some((from..self.text.len() - rest.len(), kept))
    }

    /// Renames the first mention of a key: each header and dotted key below it has its own.
    pub fn rename(&self, path: &[&str], name: &str) -> Option<Splice> {
        let reached = self.reach(path);
        (reached.depth == path.len()).then(|| (reached.key, dotted(&[name])))
    }
}

/// The comments within the text of a value.
fn comments(value: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut is_escaped) = (None, false);
    value.lines().filter_map(move |line| {
        let at = line.find(|c| {
            match (quote, c) {
                _ if std::mem::take(&mut is_escaped) => {}
                (Some('"'), '\\') => is_escaped = true,
                (None, '"' | '\'') => quote = Some(c),
                (Some(open), _) if open == c => quote = None,
                _ => {}
            }
            quote.is_none() && c == '#'
        });
        at.map(|at| &line[at..])
    })
}
