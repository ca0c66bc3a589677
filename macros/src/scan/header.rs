//! Reads the head of an item: where it ends, and what an `impl` is called in a site's path.
//! The name is hashed into IDs, so its spelling never changes.

use super::lexer::{Kind, Token};

/// A name without its `r#`.
pub fn unraw(word: &str) -> &str {
    word.strip_prefix("r#").unwrap_or(word)
}

/// Whether the bracket at `at` follows `name!`.
pub fn opens_macro_call(tokens: &[Token], at: usize) -> bool {
    let keywords = [
        "break", "for", "if", "in", "match", "mut", "return", "while",
    ];
    matches!(&tokens[..at], [.., name, bang]
        if bang.text == "!" && name.kind == Kind::Word && !keywords.contains(&name.text))
}

/// The index of the `{` or `;` that ends the head of the item that `tokens` start with.
pub fn end(tokens: &[Token]) -> Option<usize> {
    find_outside_brackets(tokens, |at| match tokens[at].text {
        "{" => !opens_macro_call(tokens, at),
        text => text == ";",
    })
}

/// The index of the first token outside all brackets, `<>` included, that `wanted` accepts.
/// An unmatched closing bracket ends the search.
fn find_outside_brackets(tokens: &[Token], wanted: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut groups, mut angles) = (0_usize, 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        if groups == 0 && angles == 0 && wanted(index) {
            return Some(index);
        }
        match (token.kind, token.text) {
            (Kind::Open, _) => groups += 1,
            (Kind::Close, _) => groups = groups.checked_sub(1)?,
            (_, "<") if groups == 0 => angles += 1,
            (_, ">") if groups == 0 => angles = angles.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// `Type`, or `<Type as Trait>`, from the tokens between `impl` and the body.
pub fn impl_name(head: &[Token]) -> String {
    let (generics, head) = head.split_at(generic_list(head));
    let own = own_parameters(generics);
    let bounds = find_outside_brackets(head, |at| head[at].text == "where");
    let head = &head[..bounds.unwrap_or(head.len())];
    let is_binder = |at: usize| {
        head.get(at + 2)
            .is_some_and(|token| token.kind == Kind::Lifetime)
            && head[at + 1].text == "<"
    };
    match find_outside_brackets(head, |at| head[at].text == "for" && !is_binder(at)) {
        Some(at) => format!(
            "<{} as {}>",
            spell(&head[at + 1..], &own),
            // `Mul<T>` and `Mul` are two traits.
            spell(&head[..at], &[])
        ),
        None => spell(head, &own),
    }
}

/// The length of the `<..>` that `tokens` start with, or 0.
fn generic_list(tokens: &[Token]) -> usize {
    match tokens.first() {
        Some(first) if first.text == "<" => {
            find_outside_brackets(tokens, |at| at > 0).unwrap_or(tokens.len())
        }
        _ => 0,
    }
}

fn own_parameters<'a>(generics: &[Token<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut rest = generics.get(1..).unwrap_or_default();
    loop {
        let name = find_outside_brackets(rest, |at| {
            matches!(rest[at].kind, Kind::Word | Kind::Lifetime) && rest[at].text != "const"
        });
        names.extend(name.map(|at| rest[at].text));
        match find_outside_brackets(rest, |at| rest[at].text == ",") {
            Some(comma) => rest = &rest[comma + 1..],
            None => return names,
        }
    }
}

/// A type without what tells no two impls apart, or what rustfmt changes: layout, lifetimes, spare
/// punctuation, the default ABI, and lists of nothing but `own` parameters.
fn spell(tokens: &[Token], own: &[&str]) -> String {
    let is_idle = |token: &Token| {
        token.kind == Kind::Lifetime
            || matches!(token.text, "<" | ">" | ",")
            || own.contains(&token.text)
    };
    let ends_list = |next: &Token| next.kind == Kind::Close || next.text == ">";
    let mut text = String::new();
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        let list = generic_list(rest);
        let next = |offset: usize| after.get(offset).map_or("", |next| next.text);
        let is_last = after.first().is_none_or(ends_list);
        let skipped = match token.text {
            "<" if rest[..list].iter().all(is_idle) => list,
            ":" if [next(0), next(1)] == [":", "<"] => 2,
            "," if is_last || text.ends_with('<') => 1,
            "+" if is_last || after[0].kind == Kind::Lifetime => 1,
            "\"C\"" => 1,
            _ => usize::from(token.kind == Kind::Lifetime),
        };
        if skipped == 0 {
            let follows_word = text.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            if token.kind == Kind::Word && follows_word {
                text.push(' ');
            }
            // A literal may span lines, and their endings must not matter.
            text.extend(unraw(token.text).chars().filter(|c| !c.is_control()));
        }
        rest = &rest[skipped.max(1)..];
    }
    text
}
