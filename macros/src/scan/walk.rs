//! One pass over a file's tokens, which notes each macro call, the items around it and the words
//! in it.

use super::header;
use super::lexer::{Kind, Position, Token, is_tag_name};
use super::renames::Renames;

/// An item that encloses a call.
#[derive(Clone)]
pub struct Scope<'a> {
    keyword: &'a str,
    pub name: String,
    /// Set if `#[cfg]` may choose between this item and another of its path. Each then counts its
    /// own twins, so that a site has one ID on every platform.
    pub alternative: Option<usize>,
}

impl Scope<'_> {
    pub fn is_module(&self) -> bool {
        self.keyword == "mod"
    }
}

/// A call of a macro, or an attribute with arguments.
pub struct Call<'a> {
    pub scopes: Vec<Scope<'a>>,
    /// The macro's name, if it is not one of ours.
    pub wrapper: Option<&'a str>,
    pub start: Position,
    /// What twins have in common, sorted: the mode and the tags. None if pinned, or a wrapper.
    pub twin_words: Option<Vec<&'a str>>,
}

/// The words that may be tags in one pair of brackets of a call, from one `;` to the next.
pub struct Row {
    pub call: usize,
    pub words: Vec<Word>,
}

pub struct Word {
    pub written: String,
    /// Before any `use .. as`.
    pub name: String,
    pub start: Position,
}

pub fn walk<'a>(tokens: &'a [Token<'a>]) -> (Vec<Call<'a>>, Vec<Row>) {
    let mut walker = Walker {
        tokens,
        renames: Renames::of(tokens),
        groups: vec![Group::default()],
        calls: Vec::new(),
        rows: Vec::new(),
    };
    (0..tokens.len()).for_each(|at| walker.step(at));
    (walker.calls, walker.rows)
}

/// What holds inside one pair of brackets.
#[derive(Default)]
struct Group<'a> {
    /// The item whose body this is.
    scope: Option<Scope<'a>>,
    /// An item whose head is being read, with the index of the `{` or `;` that ends the head.
    awaited: Option<(Scope<'a>, usize)>,
    /// A `const` or `static` whose `;` is yet to come.
    value: Option<Scope<'a>>,
    attributes: Attributes,
    call: Option<usize>,
    row: Option<usize>,
    in_attribute: bool,
    in_macro_definition: bool,
}

/// What stands before the next item.
#[derive(Default)]
struct Attributes {
    calls: Vec<usize>,
    has_cfg: bool,
}

struct Walker<'a> {
    tokens: &'a [Token<'a>],
    renames: Renames<'a>,
    /// Never empty: the file is the outermost group.
    groups: Vec<Group<'a>>,
    calls: Vec<Call<'a>>,
    rows: Vec<Row>,
}

impl<'a> Walker<'a> {
    fn group(&mut self) -> &mut Group<'a> {
        self.groups.last_mut().expect("the outermost group stays")
    }

    fn token(&self, at: usize, offset: isize) -> Option<&'a Token<'a>> {
        self.tokens.get(at.checked_add_signed(offset)?)
    }

    /// The text `offset` tokens from `at`; empty outside the file.
    fn text(&self, at: usize, offset: isize) -> &'a str {
        self.token(at, offset).map_or("", |token| token.text)
    }

    fn word(&self, at: usize, offset: isize) -> Option<&'a str> {
        let token = self.token(at, offset)?;
        (token.kind == Kind::Word).then_some(token.text)
    }

    fn scopes(&self) -> Vec<Scope<'a>> {
        let groups = self.groups.iter();
        let scopes = groups.flat_map(|group| [&group.scope, &group.value]);
        scopes.flatten().cloned().collect()
    }

    fn step(&mut self, at: usize) {
        let token = self.tokens[at];
        match token.kind {
            Kind::Open => self.open(at),
            Kind::Close if self.groups.len() > 1 => drop(self.groups.pop()),
            Kind::Mark if token.text == ";" => {
                let group = self.group();
                (group.awaited, group.value, group.row) = (None, None, None);
                group.attributes = Attributes::default();
            }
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
        let next = self.rows.len();
        let row = *self.group().row.get_or_insert(next);
        if row == next {
            let words = Vec::new();
            self.rows.push(Row { call, words });
        }
        self.rows[row].words.push(Word {
            written: token.text.to_owned(),
            name: self.renames.original(token.text).to_owned(),
            start: token.start,
        });
    }

    /// Notes the item, if the word at `at` starts one.
    fn item(&mut self, at: usize) {
        let keyword = self.text(at, 0);
        let name_at = 1 + isize::from(matches!(self.text(at, 1), "mut" | "ref"));
        let name = self.word(at, name_at).map(header::unraw);
        match (keyword, name) {
            // Elsewhere `union` is an ordinary word.
            ("union", Some("as" | "else" | "in")) => {}
            ("fn" | "trait" | "mod" | "struct" | "enum" | "union" | "type", Some(name)) => {
                if let Some(end) = header::end(&self.tokens[at..]) {
                    self.group().awaited = Some((self.begin(at, name.into()), at + end));
                }
            }
            ("const" | "static", Some(name))
                if self.text(at, name_at + 1) == ":"
                    && !matches!(self.text(at, -1), "<" | "," | "*" | "raw") =>
            {
                self.group().value = Some(self.begin(at, name.into()));
            }
            // As a type, `impl` is in a head, or has no body before its brackets close.
            ("impl", _) => {
                let end = header::end(&self.tokens[at..]).map(|end| at + end);
                if let Some(end) = end.filter(|&end| self.text(end, 0) == "{") {
                    let name = header::impl_name(&self.tokens[at + 1..end]);
                    self.group().awaited = Some((self.begin(at, name), end));
                }
            }
            _ => {}
        }
    }

    /// The scope of the item at `at`, which takes the attributes before it.
    fn begin(&mut self, at: usize, name: String) -> Scope<'a> {
        let attributes = std::mem::take(&mut self.group().attributes);
        // In a block or another macro's call, two items of one path may both be compiled.
        let is_unique = name != "_"
            && self.groups[1..].iter().all(|group| {
                let keyword = group.scope.as_ref().map(|scope| scope.keyword);
                matches!(keyword, Some("mod" | "impl" | "trait"))
            });
        let scope = Scope {
            keyword: self.text(at, 0),
            name,
            alternative: (attributes.has_cfg && is_unique).then_some(at),
        };
        for call in attributes.calls {
            self.calls[call].scopes.push(scope.clone());
        }
        scope
    }

    fn open(&mut self, at: usize) {
        let before = [-3, -2, -1].map(|offset| self.text(at, offset));
        let (bracket, first) = (self.text(at, 0), self.text(at, 1));
        let outer = self.group();
        let in_attribute = outer.in_attribute;
        let body_of = outer.awaited.take_if(|(_, end)| *end == at);
        let mut group = Group {
            scope: body_of.map(|(scope, _)| scope),
            call: outer.call,
            in_attribute: in_attribute || before[2] == "#",
            in_macro_definition: outer.in_macro_definition || before[..2] == ["macro_rules", "!"],
            ..Group::default()
        };
        outer.attributes.has_cfg |= before[2] == "#" && first == "cfg";
        if bracket == "{" {
            outer.attributes = Attributes::default();
        }

        if group.in_macro_definition {
            group.call = None;
        } else if header::opens_macro_call(self.tokens, at) {
            group.call = Some(self.call(at - 2, at));
        } else if in_attribute && self.word(at, -1).is_some() {
            let call = self.call(at - 1, at);
            let beside_item = self.groups.iter_mut().rfind(|group| !group.in_attribute);
            let beside_item = beside_item.expect("the file is no attribute");
            beside_item.attributes.calls.push(call);
            group.call = Some(call);
        }
        self.groups.push(group);
    }

    fn call(&mut self, name_at: usize, open_at: usize) -> usize {
        let Token { text, start, .. } = self.tokens[name_at];
        let name = self.renames.original(text);
        let is_ours = matches!(name, "audio_event" | "audio_play" | "audio_site" | "fires");
        let twin_words = is_ours.then(|| self.twin_words(name, open_at + 1));
        self.calls.push(Call {
            scopes: self.scopes(),
            wrapper: (!is_ours).then(|| header::unraw(name)),
            start,
            twin_words: twin_words.flatten(),
        });
        self.calls.len() - 1
    }

    /// The mode and the tags of the site whose input starts at `from`; none if it is pinned.
    fn twin_words(&self, macro_name: &str, from: usize) -> Option<Vec<&'a str>> {
        let mut words = Vec::from_iter((macro_name == "audio_site").then_some("held"));
        let (mut depth, mut in_tags) = (0, true);
        for (at, token) in self.tokens.iter().enumerate().skip(from) {
            let (previous, next) = (self.text(at, -1), self.text(at, 1));
            match (token.kind, token.text) {
                (Kind::Open, _) => depth += 1,
                (Kind::Close, _) if depth == 0 => break,
                (Kind::Close, _) => depth -= 1,
                _ if depth > 0 => {}
                (_, ";" | "=") => in_tags = false,
                (_, "name") if next == "=" && matches!(previous, ";" | ",") => return None,
                _ if !in_tags || next == ":" => {}
                (_, "start" | "update" | "stop") => words.push(token.text),
                (_, tag) if is_tag_name(tag) => words.push(self.renames.original(tag)),
                _ => {}
            }
        }
        words.sort_unstable();
        Some(words)
    }
}
