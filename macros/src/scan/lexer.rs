//! Cuts Rust source into tokens, only as finely as an outline needs. Any text is accepted.

/// A place in a file, counted as rustc does: from 1, and columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An identifier or a keyword. A raw identifier keeps its `r#`.
    Word,
    Literal,
    Lifetime,
    Open,
    Close,
    /// One character of punctuation, or `->`.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: Position,
}

/// Whether a word is spelt as a tag must be.
pub fn is_tag_name(word: &str) -> bool {
    let continues = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    word.starts_with(|c: char| c.is_ascii_uppercase()) && word.chars().all(continues)
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut rest = source.strip_prefix('\u{feff}').unwrap_or(source);
    let after_shebang = rest.strip_prefix("#!");
    if after_shebang.is_some_and(|after| !after.trim_start().starts_with('[')) {
        rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
    }
    let mut position = Position { line: 1, column: 1 };
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let (kind, length) = next(rest, first);
        let (text, after) = rest.split_at(length);
        if let Some(kind) = kind {
            tokens.push(Token {
                kind,
                text,
                start: position,
            });
        }
        for c in text.chars() {
            match c {
                '\n' => (position.line, position.column) = (position.line + 1, 1),
                _ => position.column += 1,
            }
        }
        rest = after;
    }
    tokens
}

/// The kind and the length in bytes of what `text` starts with; no kind for space and comments.
fn next(text: &str, first: char) -> (Option<Kind>, usize) {
    match first {
        '/' if text.starts_with("//") => (None, text.find('\n').unwrap_or(text.len())),
        '/' if text.starts_with("/*") => (None, block_comment(text)),
        '-' if text.starts_with("->") => (Some(Kind::Mark), 2),
        '"' => (Some(Kind::Literal), quoted(text, b'"')),
        '\'' => {
            let name = word(&text[1..]);
            match name > 0 && !text[1 + name..].starts_with('\'') {
                true => (Some(Kind::Lifetime), 1 + name),
                false => (Some(Kind::Literal), quoted(text, b'\'')),
            }
        }
        '(' | '[' | '{' => (Some(Kind::Open), 1),
        ')' | ']' | '}' => (Some(Kind::Close), 1),
        _ if is_space(first) => (None, first.len_utf8()),
        _ if first.is_ascii_digit() => (Some(Kind::Literal), word(text)),
        _ if continues_word(first) => word_or_raw_string(text),
        _ => (Some(Kind::Mark), first.len_utf8()),
    }
}

/// Rust also counts the two marks of writing direction as space.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

fn continues_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_space(c))
}

fn word(text: &str) -> usize {
    text.find(|c| !continues_word(c)).unwrap_or(text.len())
}

fn word_or_raw_string(text: &str) -> (Option<Kind>, usize) {
    let (prefix, after) = text.split_at(word(text));
    let hashes = after.bytes().take_while(|&byte| byte == b'#').count();
    if matches!(prefix, "r" | "br" | "cr") && after[hashes..].starts_with('"') {
        let body = prefix.len() + hashes + 1;
        let close = format!("\"{}", &after[..hashes]);
        let end = text[body..].find(&close).map(|at| body + at + close.len());
        (Some(Kind::Literal), end.unwrap_or(text.len()))
    } else if prefix == "r" && hashes == 1 {
        (Some(Kind::Word), 2 + word(&after[1..]))
    } else {
        (Some(Kind::Word), prefix.len())
    }
}

fn quoted(text: &str, quote: u8) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        if byte == b'\\' {
            bytes.next();
        } else if byte == quote {
            return at + 1;
        }
    }
    text.len()
}

fn block_comment(text: &str) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 2, 1);
    while depth > 0 && at < bytes.len() {
        match &bytes[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}
