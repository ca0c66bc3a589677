//! Finds the tags of one site in Rust source, and changes only them.

use std::ops::Range;

use crate::tools::edit::Splice;

/// The tags of one macro call, as they are written.
pub(super) struct Call {
    /// Each tag's path, and the comma after it.
    slots: Vec<(Range<usize>, Option<usize>)>,
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    /// Moves past white space and comments, and gives what follows.
    fn rest(&mut self) -> &'a str {
        let mut depth = 0;
        loop {
            let rest = &self.text[self.at..];
            self.at += match (rest.as_bytes(), rest.chars().next()) {
                ([b'/', b'/', ..], _) if depth == 0 => rest.find('\n').unwrap_or(rest.len()),
                ([b'/', b'*', ..], _) => {
                    depth += 1;
                    2
                }
                ([b'*', b'/', ..], _) if depth > 0 => {
                    depth -= 1;
                    2
                }
                (_, Some(c)) if depth > 0 || c.is_whitespace() => c.len_utf8(),
                _ => return rest,
            };
        }
    }

    fn take(&mut self, mark: &str) -> bool {
        let is_there = self.rest().starts_with(mark);
        self.at += if is_there { mark.len() } else { 0 };
        is_there
    }

    fn path(&mut self) -> Option<Range<usize>> {
        self.rest();
        let start = self.at;
        self.take("::");
        loop {
            let rest = self.rest();
            let after =
                rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '#');
            self.at += Some(rest.len() - after.len()).filter(|&length| length > 0)?;
            let end = self.at;
            if !self.take("::") {
                return Some(start..end);
            }
        }
    }

    /// Takes a word such as `start`, which a path may follow.
    fn take_word(&mut self, word: &str) -> bool {
        let after = self.rest().strip_prefix(word);
        after.is_some_and(|after| after.starts_with(|c: char| c.is_whitespace() || c == '/'))
            && self.take(word)
    }
}

impl Call {
    /// The call whose macro is named at this line and column, both from 1.
    pub fn at(text: &str, line: u32, column: u32) -> Option<Self> {
        let before = text
            .split_inclusive('\n')
            .take(line.checked_sub(1)? as usize);
        let start: usize = before.map(str::len).sum();
        let (offset, _) = text[start..]
            .char_indices()
            .nth(column.checked_sub(1)? as usize)?;
        let mut cursor = Cursor {
            text,
            at: start + offset,
        };
        cursor.path()?;
        cursor.take("!");
        ["(", "[", "{"].into_iter().find(|open| cursor.take(open))?;
        for word in ["remote", "start", "update", "stop"] {
            cursor.take_word(word);
        }
        let mut slots = Vec::new();
        while let Some(path) = cursor.path().filter(|path| &text[path.clone()] != "crate") {
            let comma = cursor.take(",").then(|| cursor.at - 1);
            slots.push((path, comma));
            if comma.is_none() {
                break;
            }
        }
        Some(Self { slots })
    }

    pub fn paths<'a>(&self, text: &'a str) -> Vec<&'a str> {
        self.slots
            .iter()
            .map(|(path, _)| &text[path.clone()])
            .collect()
    }

    /// Puts `paths`, of which there is at least one, in place of the tags. Comments and line breaks
    /// stay, so that no site moves to another line.
    pub fn rewrite(&self, text: &str, paths: &[String]) -> Vec<Splice> {
        let mut splices = Vec::new();
        for (index, (slot, _)) in self.slots.iter().enumerate() {
            let breaks = text[slot.clone()].replace(|c| c != '\r' && c != '\n', "");
            let is_last = index + 1 == self.slots.len();
            let new = match paths.get(index) {
                Some(_) if is_last => paths[index..].join(", "),
                Some(path) => path.clone(),
                None => {
                    let comma = self.slots[index - 1].1.unwrap_or(slot.start);
                    let is_plain = text[comma + 1..slot.start].trim_matches(' ').is_empty();
                    let end = if is_plain { slot.start } else { comma + 1 };
                    splices.push((comma..end, String::new()));
                    String::new()
                }
            };
            if new != text[slot.clone()] {
                splices.push((slot.clone(), new + &breaks));
            }
        }
        splices
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::edit::spliced;

    fn retagged(text: &str, column: u32, tags: &[&str]) -> String {
        let paths: Vec<_> = tags.iter().map(|tag| tag.to_string()).collect();
        spliced(
            text,
            Call::at(text, 1, column).unwrap().rewrite(text, &paths),
        )
    }

    #[test]
    fn only_the_tags_change() {
        for (before, column, tags, after) in [
            (
                "/*é*/ev!(remote start A, B; on = B)",
                6,
                &["A", "C"][..],
                "/*é*/ev!(remote start A, C; on = B)",
            ),
            ("ev![A, B, C,]", 1, &["A"], "ev![A,]"),
            ("ev!{ a::A }", 1, &["a::A", "B"], "ev!{ a::A, B }"),
            (
                "ev!(A, /* B; /* ) */ */ B)",
                1,
                &["C"],
                "ev!(C /* B; /* ) */ */ )",
            ),
            (
                "ev!(\r\n A, // x\r\n B\r\n)",
                1,
                &["A", "C"],
                "ev!(\r\n A, // x\r\n C\r\n)",
            ),
            (
                "#[fires(A, crate = t)]",
                3,
                &["B", "C"],
                "#[fires(B, C, crate = t)]",
            ),
            (
                "ev!(start::A, stop::B)",
                1,
                &["start::A", "C"],
                "ev!(start::A, C)",
            ),
        ] {
            assert_eq!(retagged(before, column, tags), after);
        }
    }
}
