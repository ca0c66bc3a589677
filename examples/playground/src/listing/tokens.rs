//! Colours for as much of TOML as the catalog uses.

/// What a piece of a line is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A line that starts with `#`.
    Comment,
    /// A line in brackets.
    Header,
    /// What stands before an `=`.
    Key,
    /// With its quotes.
    Text,
    /// A number, `true` or `false`.
    Value,
    /// Spaces and punctuation.
    Plain,
}

/// Cuts a line into pieces which, joined, are the line again.
pub fn tokens(line: &str) -> impl Iterator<Item = (Kind, &str)> {
    let is_word = |letter: char| letter.is_alphanumeric() || "_.-".contains(letter);
    let mut rest = line;
    std::iter::from_fn(move || {
        let end = |found: Option<usize>| found.unwrap_or(rest.len());
        let (kind, length) = match rest.chars().next()? {
            '#' => (Kind::Comment, rest.len()),
            '[' if rest.len() == line.len() => (Kind::Header, rest.len()),
            '"' => (Kind::Text, end(rest[1..].find('"').map(|at| at + 2))),
            first if is_word(first) => {
                let length = end(rest.find(|letter| !is_word(letter)));
                let is_key = rest[length..].trim_start().starts_with('=');
                (if is_key { Kind::Key } else { Kind::Value }, length)
            }
            _ => (
                Kind::Plain,
                end(rest.find(|next| is_word(next) || "#\"".contains(next))),
            ),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some((kind, token))
    })
}
