//! Parses `[remote] [mode] TAG, .. [; key = value, ..]`, the syntax that all site macros share.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Expr, ExprLit, Ident, Lit, LitStr, Path, Result, Token};

const MAX_TAGS: usize = 8;
const MAX_PARAMS: usize = 8;

/// Which macro is being parsed.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Event,
    /// `audio_play!`
    Play,
    Site,
    Attribute,
}

impl Form {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Event | Self::Play => {
                &["at", "on", "sub", "with", "line", "params", "name", "to"]
            }
            Self::Site => &["params", "name"],
            Self::Attribute => &[
                "at", "on", "sub", "with", "line", "params", "name", "to", "crate",
            ],
        }
    }
}

/// An argument that is evaluated when the site fires.
pub enum Argument {
    /// `at`, `on`, `sub`, `with`, `line` or `to`.
    Keyed(Ident, Expr),
    Param(Ident, Expr),
}

pub struct Call {
    pub remote: bool,
    /// Whether it gives the game a `Sound`.
    pub has_handle: bool,
    pub mode: &'static str,
    pub tags: Vec<Path>,
    /// In the order written, which is the order of evaluation.
    pub arguments: Vec<Argument>,
    /// A held site's have no values, and so no arguments.
    params: Vec<String>,
    pub name: Option<String>,
    pub root: Option<Path>,
}

impl Call {
    pub fn parse(input: ParseStream, form: Form) -> Result<Self> {
        let mut call = Self {
            remote: false,
            has_handle: form == Form::Play,
            mode: if form == Form::Site { "held" } else { "once" },
            tags: Vec::new(),
            arguments: Vec::new(),
            params: Vec::new(),
            name: None,
            root: None,
        };
        call.parse_mode(input, form)?;
        call.parse_tags(input, form)?;
        call.parse_arguments(input, form)?;
        Ok(call)
    }

    /// The last word of each tag's path.
    pub fn tag_names(&self) -> impl Iterator<Item = &Ident> {
        self.tags.iter().filter_map(last_word)
    }

    pub fn param_names(&self) -> &[String] {
        &self.params
    }

    /// The `line`, if that is a literal.
    pub fn says(&self) -> Option<String> {
        self.arguments.iter().find_map(|argument| match argument {
            Argument::Keyed(key, value) if key == "line" => literal(value),
            _ => None,
        })
    }

    fn parse_mode(&mut self, input: ParseStream, form: Form) -> Result<()> {
        let mut has_mode = false;
        while input.peek(Ident) && !input.peek2(Token![::]) {
            let ahead = input.fork();
            let word: Ident = ahead.parse()?;
            let fail = |message: &str| Err(Error::new(word.span(), message));
            match ["start", "update", "stop"]
                .into_iter()
                .find(|mode| word == mode)
            {
                Some(_) if form == Form::Site => {
                    return fail(
                        "`audio_site!` takes no mode: whatever fires the site chooses one",
                    );
                }
                Some("update" | "stop") if form == Form::Play => {
                    return fail(
                        "`audio_play!` only begins sounds: use its `Sound`, or `audio_event!`",
                    );
                }
                None if word == "remote" && form == Form::Play => {
                    return fail(
                        "`audio_play!` takes no `remote`: a `Sound` is of this program's engine",
                    );
                }
                Some(_) if has_mode => return fail("an event has only one mode"),
                Some(mode) => (self.mode, has_mode) = (mode, true),
                None if word == "remote" && (has_mode || self.remote) => {
                    return fail("`remote` comes first, and once: `remote start TAG`");
                }
                None if word == "remote" => self.remote = true,
                None if ahead.peek(Ident::peek_any) && !is_upper_case(&word) => {
                    return fail(&format!(
                        "unknown mode `{word}`: expected `start`, `update`, `stop` or `remote`"
                    ));
                }
                None => break,
            }
            input.parse::<Ident>()?;
            if input.peek(Token![,]) {
                return Err(input.error(format!("no comma follows `{word}`: write `{word} TAG`")));
            }
        }
        Ok(())
    }

    fn parse_tags(&mut self, input: ParseStream, form: Form) -> Result<()> {
        while !input.is_empty() && !input.peek(Token![;]) {
            if form == Form::Attribute && input.peek(Token![crate]) && input.peek2(Token![=]) {
                break;
            }
            let start = input.span();
            let tag = input.call(Path::parse_mod_style).map_err(|_| {
                Error::new(
                    start,
                    "expected a tag, such as `GUI`; pass computed tags as `; with = ..`",
                )
            })?;
            if input.peek(Token![=]) || (tag.is_ident("params") && input.peek(syn::token::Paren)) {
                return Err(Error::new(start, "a `;` parts the tags from the arguments"));
            }
            self.add_tag(tag)?;
            if !input.is_empty() && !input.peek(Token![;]) {
                let expected =
                    input.error("expected `,` before another tag, or `;` before arguments");
                input.parse::<Token![,]>().map_err(|_| expected)?;
            }
        }
        if self.tags.is_empty() {
            let span = if input.is_empty() {
                Span::call_site()
            } else {
                input.span()
            };
            return Err(Error::new(
                span,
                "a site needs at least one tag, such as `GUI`",
            ));
        }
        input.parse::<Option<Token![;]>>().map(drop)
    }

    fn add_tag(&mut self, tag: Path) -> Result<()> {
        let Some(name) = last_word(&tag) else {
            return Err(Error::new_spanned(tag, "expected a tag"));
        };
        let problem = if !is_upper_case(name) {
            format!(
                "`{name}` is not a tag: tags are upper case; pass a variable as `; with = {name}`"
            )
        } else if self.tag_names().any(|earlier| earlier == name) {
            format!("the tag `{name}` is repeated")
        } else if self.tags.len() == MAX_TAGS {
            format!("a site has at most {MAX_TAGS} tags")
        } else {
            self.tags.push(tag);
            return Ok(());
        };
        Err(Error::new(name.span(), problem))
    }

    fn parse_arguments(&mut self, input: ParseStream, form: Form) -> Result<()> {
        let mut seen = Vec::new();
        while !input.is_empty() {
            let expected = input.error("expected an argument, such as `at = position`");
            let key = input.call(Ident::parse_any).map_err(|_| expected)?;
            if !form.keys().iter().any(|known| key == known) {
                let known = form.keys().join("`, `");
                let message = format!("unknown argument `{key}`: this macro takes `{known}`");
                return Err(Error::new(key.span(), message));
            }
            if seen.contains(&key) {
                return Err(Error::new(key.span(), format!("`{key}` is given twice")));
            }
            seen.push(key.clone());

            if key == "params" {
                self.parse_params(&key, input, form)?;
            } else {
                expect_equals(&key, input)?;
                match &*key.to_string() {
                    "name" => self.name = Some(parse_name(input)?),
                    "crate" => self.root = Some(input.call(Path::parse_mod_style)?),
                    _ => self.arguments.push(Argument::Keyed(key, input.parse()?)),
                }
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    fn parse_params(&mut self, key: &Ident, input: ParseStream, form: Form) -> Result<()> {
        if !input.peek(syn::token::Paren) {
            let message = match form {
                Form::Site => "write params as `params(charge)`",
                _ => "write params as `params(charge = 0.7)`",
            };
            return Err(Error::new(key.span(), message));
        }
        let list;
        syn::parenthesized!(list in input);
        while !list.is_empty() {
            let name = list.call(Ident::parse_any)?;
            if self.params.iter().any(|earlier| name.unraw() == earlier) {
                return Err(Error::new(
                    name.span(),
                    format!("the param `{name}` is repeated"),
                ));
            }
            if self.params.len() == MAX_PARAMS {
                let message = format!("a site has at most {MAX_PARAMS} params");
                return Err(Error::new(name.span(), message));
            }
            self.params.push(name.unraw().to_string());
            if form != Form::Site {
                expect_equals(&name, &list)?;
                self.arguments.push(Argument::Param(name, list.parse()?));
            } else if list.peek(Token![=]) {
                return Err(list.error(
                    "`audio_site!` only names its params: whatever fires the site gives the values",
                ));
            }
            if !list.is_empty() {
                list.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }
}

fn literal(value: &Expr) -> Option<String> {
    match value {
        // So comes what another macro passes on.
        Expr::Group(group) => literal(&group.expr),
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.value()).filter(|text| !text.is_empty()),
        _ => None,
    }
}

fn expect_equals(key: &Ident, input: ParseStream) -> Result<()> {
    let missing = |_| Error::new(key.span(), format!("`{key}` needs a value: `{key} = ..`"));
    input.parse::<Token![=]>().map(drop).map_err(missing)
}

fn parse_name(input: ParseStream) -> Result<String> {
    let expected = input.error("`name` takes a string literal, because the ID is a constant");
    let literal: LitStr = input.parse().map_err(|_| expected)?;
    let name = literal.value();
    let problem = if name.is_empty() || name.chars().any(char::is_control) {
        "a name may not be empty or hold control characters"
    } else if name.len() == 16 && name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        "a catalog would read a name of 16 hex digits as an ID"
    } else {
        return Ok(name);
    };
    Err(Error::new(literal.span(), problem))
}

fn last_word(path: &Path) -> Option<&Ident> {
    path.segments.last().map(|segment| &segment.ident)
}

fn is_upper_case(word: &Ident) -> bool {
    crate::scan::is_tag_name(&word.to_string())
}
