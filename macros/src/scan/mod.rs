//! The outline of a source file: for each macro call that may be a site, its enclosing item and
//! its ordinal among its twins. Both are hashed into IDs, so what this module gives for a source
//! never changes.

mod header;
mod lexer;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use lexer::Position;
use lexer::{Kind, Token};

/// Whether a word is spelt as a tag must be.
pub fn is_tag_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && word
            .chars()
            .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

#[derive(Debug)]
pub struct MacroCall {
    /// The enclosing item's path, without modules.
    pub item: String,
    pub ordinal: usize,
    /// The macro's name, if it is not one of ours but hands its tags on to one.
    pub through: Option<String>,
    /// Where the macro is named.
    pub start: Position,
}

pub struct Outline {
    calls: Vec<MacroCall>,
    /// Each word that may be a tag, with the innermost call around it.
    tags: HashMap<Position, (String, usize)>,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let tokens = lexer::tokens(source);
        let mut scanner = Scanner {
            tokens: &tokens,
            names: site_macro_names(&tokens),
            groups: vec![Group::default()],
            drafts: Vec::new(),
            tags: HashMap::new(),
        };
        (0..tokens.len()).for_each(|at| scanner.step(at));
        scanner.finish()
    }

    /// The call around the tag `name` at `position`. A span that has anything else at its position
    /// does not come from this text, and finds nothing.
    pub fn find(&self, position: Position, name: &str) -> Option<&MacroCall> {
        let (written, call) = self.tags.get(&position)?;
        (written == name).then(|| &self.calls[*call])
    }
}

/// The names under which a file can call our macros, each with the macro that it stands for.
fn site_macro_names<'a>(tokens: &[Token<'a>]) -> HashMap<&'a str, &'a str> {
    let ours = ["audio_event", "audio_site", "fires"];
    let renames = tokens
        .windows(3)
        .filter(|w| ours.contains(&w[0].text) && w[1].text == "as");
    let renames = renames.map(|w| (w[2].text, w[0].text));
    ours.into_iter()
        .map(|name| (name, name))
        .chain(renames)
        .collect()
}

/// An item that encloses a site.
#[derive(Clone)]
struct Scope {
    name: String,
    is_module: bool,
}

/// What holds inside one pair of brackets.
#[derive(Default)]
struct Group {
    /// The item whose body this is.
    scope: Option<Scope>,
    /// An item whose head is being read, with the index of its `{`.
    awaited: Option<(Scope, usize)>,
    /// A `const` or `static` whose `;` is yet to come.
    value: Option<Scope>,
    /// Calls from `#[fires]` that belong to the next function.
    attributes: Vec<usize>,
    call: Option<usize>,
    in_attribute: bool,
    in_macro_definition: bool,
}

struct Draft<'a> {
    scopes: Vec<Scope>,
    through: Option<&'a str>,
    start: Position,
    /// What twins have in common: the mode and the tags. A pinned site has no twins.
    words: Option<Vec<&'a str>>,
}

struct Scanner<'a> {
    tokens: &'a [Token<'a>],
    names: HashMap<&'a str, &'a str>,
    /// Never empty: the file is the outermost group.
    groups: Vec<Group>,
    drafts: Vec<Draft<'a>>,
    tags: HashMap<Position, (String, usize)>,
}

impl<'a> Scanner<'a> {
    fn group(&mut self) -> &mut Group {
        self.groups.last_mut().expect("the outermost group stays")
    }

    /// The text `offset` tokens from `at`; empty outside the file.
    fn text(&self, at: usize, offset: isize) -> &'a str {
        let token = at
            .checked_add_signed(offset)
            .and_then(|at| self.tokens.get(at));
        token.map_or("", |token| token.text)
    }

    fn scopes(&self) -> Vec<Scope> {
        let scopes = self
            .groups
            .iter()
            .flat_map(|group| [&group.scope, &group.value]);
        scopes.flatten().cloned().collect()
    }

    fn step(&mut self, at: usize) {
        let token = self.tokens[at];
        match token.kind {
            Kind::Open => self.open(at),
            Kind::Close if self.groups.len() > 1 => drop(self.groups.pop()),
            Kind::Mark if token.text == ";" => self.group().value = None,
            Kind::Word if self.group().in_macro_definition => {}
            Kind::Word if is_tag_name(token.text) => self.tag(token),
            Kind::Word if self.group().awaited.is_none() => self.item(at),
            _ => {}
        }
    }

    fn tag(&mut self, token: Token<'a>) {
        let Some(call) = self.group().call else {
            return;
        };
        self.tags.insert(token.start, (token.text.to_owned(), call));
        let draft = &mut self.drafts[call];
        if let (Some(_), Some(words)) = (draft.through, &mut draft.words) {
            words.push(token.text);
        }
    }

    /// Notes the item, if the word at `at` starts one.
    fn item(&mut self, at: usize) {
        let keyword = self.text(at, 0);
        let name_at = if self.text(at, 1) == "mut" {
            at + 2
        } else {
            at + 1
        };
        let name = self
            .tokens
            .get(name_at)
            .filter(|token| token.kind == Kind::Word);
        let scope = name.map(|name| Scope {
            name: name.text.trim_start_matches("r#").to_owned(),
            is_module: keyword == "mod",
        });
        let before = self.text(at, -1);
        match (keyword, scope) {
            ("fn" | "trait" | "mod", Some(scope)) => {
                let mut scopes = self.scopes();
                scopes.push(scope.clone());
                for call in std::mem::take(&mut self.group().attributes) {
                    self.drafts[call].scopes.clone_from(&scopes);
                }
                self.group().awaited = self.body(at).map(|body| (scope, body));
            }
            ("const" | "static", Some(scope))
                if self.text(name_at, 1) == ":" && !matches!(before, "<" | "," | "*" | "raw") =>
            {
                self.group().value = Some(scope);
            }
            ("impl", _) if matches!(before, "" | ";" | "{" | "}" | "]" | "unsafe" | "default") => {
                self.group().awaited = self.body(at).map(|body| {
                    let name = header::impl_name(&self.tokens[at + 1..body]);
                    (
                        Scope {
                            name,
                            is_module: false,
                        },
                        body,
                    )
                });
            }
            _ => {}
        }
    }

    /// The index of the `{` that opens the body of the item at `at`.
    fn body(&self, at: usize) -> Option<usize> {
        let rest = &self.tokens[at..];
        let end = header::find_outside_brackets(rest, |at| matches!(rest[at].text, "{" | ";"))?;
        (rest[end].text == "{").then_some(at + end)
    }

    fn open(&mut self, at: usize) {
        let before = [-3, -2, -1].map(|offset| self.text(at, offset));
        let outer = self.group();
        let mut group = Group {
            scope: outer
                .awaited
                .take_if(|(_, body)| *body == at)
                .map(|(scope, _)| scope),
            call: outer.call,
            in_attribute: outer.in_attribute || before[2] == "#",
            in_macro_definition: outer.in_macro_definition || before[..2] == ["macro_rules", "!"],
            ..Group::default()
        };
        let is_keyword =
            |word| matches!(word, "if" | "while" | "match" | "return" | "in" | "break");
        if group.in_macro_definition {
            group.call = None;
        } else if outer.in_attribute && self.names.get(before[2]) == Some(&"fires") {
            let call = self.draft(at - 1, at);
            let beside_item = self.groups.iter_mut().rfind(|group| !group.in_attribute);
            beside_item
                .expect("the file is no attribute")
                .attributes
                .push(call);
            group.call = Some(call);
        } else if before[2] == "!"
            && at >= 2
            && self.tokens[at - 2].kind == Kind::Word
            && !is_keyword(before[1])
        {
            group.call = Some(self.draft(at - 2, at));
        }
        self.groups.push(group);
    }

    fn draft(&mut self, name_at: usize, open_at: usize) -> usize {
        let name = self.tokens[name_at];
        let ours = self.names.get(name.text);
        self.drafts.push(Draft {
            scopes: self.scopes(),
            through: ours.is_none().then_some(name.text),
            start: name.start,
            words: match ours {
                Some(&ours) => twin_words(ours, &self.tokens[open_at + 1..]),
                None => Some(Vec::new()),
            },
        });
        self.drafts.len() - 1
    }

    fn finish(self) -> Outline {
        let mut twins = HashMap::<_, usize>::new();
        let calls = self.drafts.into_iter().map(|draft| {
            let path = |with_modules: bool| {
                let scopes = draft
                    .scopes
                    .iter()
                    .filter(|scope| with_modules || !scope.is_module);
                scopes
                    .map(|scope| &*scope.name)
                    .collect::<Vec<_>>()
                    .join("::")
            };
            let ordinal = draft.words.map_or(0, |mut words| {
                words.sort_unstable();
                let count = twins.entry((path(true), draft.through, words)).or_default();
                std::mem::replace(count, *count + 1)
            });
            MacroCall {
                item: path(false),
                ordinal,
                through: draft.through.map(str::to_owned),
                start: draft.start,
            }
        });
        Outline {
            calls: calls.collect(),
            tags: self.tags,
        }
    }
}

/// The mode and the tags of the site whose input `tokens` start with; none if it is pinned.
fn twin_words<'a>(macro_name: &str, tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
    let mut words = if macro_name == "audio_site" {
        vec!["held"]
    } else {
        Vec::new()
    };
    let (mut depth, mut in_tags) = (0, true);
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).map_or("", |token| token.text);
        match (token.kind, token.text) {
            (Kind::Open, _) => depth += 1,
            (Kind::Close, _) if depth == 0 => break,
            (Kind::Close, _) => depth -= 1,
            _ if depth > 0 => {}
            (_, ";" | "=") => in_tags = false,
            (_, "name") if next == "=" && at > 0 && matches!(tokens[at - 1].text, ";" | ",") => {
                return None;
            }
            (Kind::Word, "remote" | "crate") => {}
            (Kind::Word, word) if in_tags && next != ":" => words.push(word),
            _ => {}
        }
    }
    Some(words)
}
