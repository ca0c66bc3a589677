//! Paths and globs with `{locale}` or `{line}`. These are matched against the files that exist, so a
//! name from the game or the network never becomes a part of a path.

use crate::fire::event::LINE_BYTES;

const LOCALE: &str = "{locale}";
const LINE: &str = "{line}";
/// What a match costs, in steps: it is kept.
const KEEPING: usize = 64;

#[derive(PartialEq)]
enum Piece {
    Text(String),
    /// `?`
    One,
    /// `*`
    Any,
    /// `**/`
    Folders,
    Locale,
    /// It may have folders.
    Line,
}

pub(crate) struct Template(Vec<Piece>);

/// What the placeholders stand for in one path. One that the template lacks is empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filling<'a> {
    pub locale: &'a str,
    pub line: &'a str,
}

/// The steps have run out.
pub(crate) struct TooSlow;

impl Template {
    pub fn is_one(path: &str) -> bool {
        path.contains('{')
    }

    /// The path with its placeholders in lower case. None if it has any other braces.
    pub fn spelled(path: &str) -> Option<String> {
        let mut parts = path.split('{');
        let mut spelled = parts.next().filter(|text| !text.contains('}'))?.to_owned();
        for part in parts {
            let (name, text) = part
                .split_once('}')
                .filter(|parts| !parts.1.contains('}'))?;
            let name = format!("{{{}}}", name.trim().to_ascii_lowercase());
            spelled.extend([
                [LOCALE, LINE].into_iter().find(|known| *known == name)?,
                text,
            ]);
        }
        Some(spelled)
    }

    /// `pattern` is [`Self::spelled`], and in lower case. Its globs are as a [`Glob`](super::glob::Glob)'s.
    pub fn new(pattern: &str) -> Self {
        let (mut pieces, mut rest, mut begins_name) = (Vec::new(), pattern, true);
        while let Some(first) = rest.chars().next() {
            let stars = rest.len() - rest.trim_start_matches('*').len();
            let (piece, length) = match first {
                '*' if stars > 1 && begins_name && rest[stars..].starts_with('/') => {
                    (Piece::Folders, stars + 1)
                }
                '*' if stars > 1 && begins_name => {
                    pieces.push(Piece::Folders);
                    (Piece::Any, stars)
                }
                '*' => (Piece::Any, stars),
                '?' => (Piece::One, 1),
                _ if rest.starts_with(LOCALE) => (Piece::Locale, LOCALE.len()),
                _ if rest.starts_with(LINE) => (Piece::Line, LINE.len()),
                _ => {
                    let end = rest.find(['*', '?', '{']).filter(|&end| end > 0);
                    let text = &rest[..end.unwrap_or(rest.len())];
                    (Piece::Text(text.to_owned()), text.len())
                }
            };
            pieces.push(piece);
            (begins_name, rest) = (rest[..length].ends_with('/'), &rest[length..]);
        }
        Self(pieces)
    }

    pub fn has_line(&self) -> bool {
        self.0.contains(&Piece::Line)
    }

    pub fn has_locale(&self) -> bool {
        self.0.contains(&Piece::Locale)
    }

    /// Tells of each way in which a path in lower case fills it: for `{line}_*`, `a_b_1` is a file of
    /// the line `a` and of the line `a_b`.
    pub fn fill<'a>(
        &self,
        path: &'a str,
        steps: &mut usize,
        found: &mut dyn FnMut(Filling<'a>),
    ) -> Result<(), TooSlow> {
        fill(&self.0, path, Filling::default(), steps, found)
    }
}

fn fill<'a>(
    pieces: &[Piece],
    path: &'a str,
    filling: Filling<'a>,
    steps: &mut usize,
    found: &mut dyn FnMut(Filling<'a>),
) -> Result<(), TooSlow> {
    let Some((piece, later)) = pieces.split_first() else {
        if path.is_empty() {
            *steps = steps.checked_sub(KEEPING).ok_or(TooSlow)?;
            found(filling);
        }
        return Ok(());
    };
    let known = match piece {
        Piece::Text(text) => text,
        Piece::Locale => filling.locale,
        Piece::Line => filling.line,
        _ => "",
    };
    if !known.is_empty() {
        let rest = path.strip_prefix(known);
        return rest.map_or(Ok(()), |rest| fill(later, rest, filling, steps, found));
    }
    let name = || path.find('/').unwrap_or(path.len());
    let ends = match piece {
        Piece::One => 1..=path.ceil_char_boundary(1).min(name()),
        Piece::Any => 0..=name(),
        Piece::Locale => 1..=name(),
        Piece::Line => 1..=path.len().min(LINE_BYTES),
        _ => 0..=path.len(),
    };
    *steps = steps.checked_sub(ends.end() + 1).ok_or(TooSlow)?;
    let next = match later.first() {
        Some(Piece::Text(text)) => text.as_bytes().first(),
        _ => None,
    };
    for end in ends.filter(|&end| next.is_none() || path.as_bytes().get(end) == next) {
        let Some((taken, rest)) = path.split_at_checked(end) else {
            continue;
        };
        let filling = match piece {
            Piece::Locale => Filling {
                locale: taken,
                ..filling
            },
            Piece::Line => Filling {
                line: taken,
                ..filling
            },
            Piece::Folders if !taken.is_empty() && !taken.ends_with('/') => continue,
            _ => filling,
        };
        fill(later, rest, filling, steps, found)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fillings(pattern: &str, path: &str) -> String {
        let mut all = Vec::new();
        let mut found = |Filling { locale, line }: Filling| all.push(format!("{locale}:{line}"));
        assert!(
            Template::new(pattern)
                .fill(path, &mut 10_000, &mut found)
                .is_ok()
        );
        all.join(" ")
    }

    #[test]
    fn a_path_fills_a_template_in_each_way_that_would_spell_it() {
        for (pattern, path, expected) in [
            ("{locale}/{line}.ogg", "fr/act1/a.b.ogg", "fr:act1/a.b"),
            ("{line}_*.ogg", "a_b_1.ogg", ":a :a_b"),
            ("{line}_?.ogg", "a_b_é.ogg", ":a_b"),
            ("{locale}/{line}.{locale}.ogg", "fr/a.fr.ogg", "fr:a"),
            ("{locale}/{line}.{locale}.ogg", "fr/a.de.ogg", ""),
            ("**/{locale}/a.ogg", "x/y/fr/a.ogg", "fr:"),
            ("{locale}/**.ogg", "fr/x/a.ogg", "fr:"),
            ("{locale}/*.ogg", "fr/x/a.ogg", ""),
            ("{line}.ogg", ".ogg", ""),
        ] {
            assert_eq!(fillings(pattern, path), expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn a_template_that_would_take_for_ever_runs_out_of_steps() {
        let template = Template::new(&("*a".repeat(30) + "{line}b"));
        assert!(
            template
                .fill(&"a".repeat(200), &mut 100_000, &mut |_| {})
                .is_err()
        );
    }
}
