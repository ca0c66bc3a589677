//! Reads the head of an item: where it ends, and what an `impl` is called in a site's path.
//! The name is hashed into IDs, so its spelling never changes.

use super::lexer::{Kind, Token};

/// The index of the first token outside all brackets, `<>` included, that `wanted` accepts.
/// An unmatched closing bracket ends the search.
pub fn find_outside_brackets(tokens: &[Token], wanted: impl Fn(usize) -> bool) -> Option<usize> {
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
            spell(&head[..at], &own)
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
        let name = rest.iter().find(|token| token.text != "const");
        names.extend(name.map(|token| token.text));
        match find_outside_brackets(rest, |at| rest[at].text == ",") {
            Some(comma) => rest = &rest[comma + 1..],
            None => return names,
        }
    }
}

/// A type without what tells no two impls apart: layout, lifetimes, trailing commas, and lists of
/// nothing but the impl's own parameters.
fn spell(tokens: &[Token], own: &[&str]) -> String {
    let is_idle = |token: &Token| {
        token.kind == Kind::Lifetime
            || matches!(token.text, "<" | ">" | ",")
            || own.contains(&token.text)
    };
    let mut text = String::new();
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        let list = generic_list(rest);
        if list > 0 && rest[..list].iter().all(is_idle) {
            rest = &rest[list..];
            continue;
        }
        let ends_list = |next: &Token| next.kind == Kind::Close || next.text == ">";
        let is_spare_comma =
            token.text == "," && (text.ends_with('<') || after.first().is_none_or(ends_list));
        if token.kind != Kind::Lifetime && !is_spare_comma {
            if token.kind == Kind::Word && text.ends_with(|c: char| c.is_alphanumeric() || c == '_')
            {
                text.push(' ');
            }
            text.push_str(token.text);
        }
        rest = after;
    }
    text
}
