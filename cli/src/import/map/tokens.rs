//! The words, quoted texts and brackets that maps and sound shaders are written in.

use crate::import::source::{Cursor, Source};

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
    pub line: usize,
}

impl Token<'_> {
    /// Whether this is the bare word or bracket, in any case.
    pub fn is(&self, word: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(word)
    }
}

#[derive(Clone)]
pub struct Tokens<'a> {
    pub source: &'a Source,
    cursor: Cursor<'a>,
    /// Whether `;` starts a comment, as it does in QuArK's maps.
    is_map: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            cursor: Cursor::new(source),
            is_map: false,
        }
    }

    pub fn of_map(source: &'a Source) -> Self {
        Self {
            is_map: true,
            ..Self::new(source)
        }
    }

    pub fn is_at_end(&mut self) -> Result<bool, String> {
        self.cursor.skip(false)?;
        while self.is_map && self.cursor.rest.starts_with(';') {
            self.cursor.take_while(|c| c != '\n');
            self.cursor.skip(false)?;
        }
        Ok(self.cursor.rest.is_empty())
    }

    /// A texture's name on this line, which may have brackets in it, as `{grate` does.
    pub fn texture(&mut self) -> Result<Token<'a>, String> {
        const EXPECTED: &str = "a material";
        let line = self.cursor.line;
        let next = self.peek(EXPECTED)?;
        if next.line != line {
            return Err(self
                .source
                .error(line, "this side ends where a material should be"));
        } else if next.is_quoted {
            return self.take(EXPECTED);
        }
        self.is_at_end()?;
        Ok(Token {
            text: self.cursor.take_while(|c| !c.is_whitespace()),
            ..next
        })
    }

    /// Passes the words that are left of a side, up to the next side or the brush's end.
    pub fn skip_alignment(&mut self) -> Result<(), String> {
        let line = self.cursor.line;
        loop {
            let next = self.peek("a side or `}`")?;
            if next.line != line || next.is("(") || next.is("}") {
                return Ok(());
            }
            self.is_at_end()?;
            // Editors write `-nan(ind)` here.
            self.cursor.take_while(|c| !c.is_whitespace() && c != '}');
        }
    }

    /// The next token, which must be there. The error says what is `expected`.
    pub fn take(&mut self, expected: &str) -> Result<Token<'a>, String> {
        const BRACKETS: [char; 4] = ['{', '}', '(', ')'];
        let last_line = self.cursor.line;
        if self.is_at_end()? {
            return Err(self.source.unexpected(last_line, expected, None));
        }
        let cursor = &mut self.cursor;
        let (line, is_quoted) = (cursor.line, cursor.rest.starts_with('"'));
        let text = if is_quoted {
            cursor.take(1);
            let text = cursor.take_while(|c| c != '"' && c != '\n');
            if !cursor.rest.starts_with('"') {
                return Err(self
                    .source
                    .error(line, "this text has no closing quote; is the file cut off?"));
            }
            cursor.take(1);
            text
        } else if cursor.rest.starts_with(BRACKETS) {
            cursor.take(1)
        } else {
            let rest = cursor.rest;
            let end = rest.char_indices().find(|&(at, c)| {
                let starts_comment = c == '/' && rest[at + 1..].starts_with(['/', '*']);
                c.is_whitespace() || c == '"' || BRACKETS.contains(&c) || starts_comment
            });
            cursor.take(end.map_or(rest.len(), |(at, _)| at))
        };
        Ok(Token {
            text,
            is_quoted,
            line,
        })
    }

    pub fn peek(&self, expected: &str) -> Result<Token<'a>, String> {
        self.clone().take(expected)
    }

    /// Takes one bracket, which `shown` has in backticks.
    pub fn expect(&mut self, shown: &str) -> Result<Token<'a>, String> {
        let token = self.take(shown)?;
        match token.is(shown.trim_matches('`')) {
            true => Ok(token),
            false => Err(self.unexpected(token, shown)),
        }
    }

    pub fn number(&mut self) -> Result<f64, String> {
        let token = self.take("a number")?;
        self.source.number(token.line, token.text)
    }

    /// Passes all up to the `}` that closes the present block, and that too.
    pub fn skip_block(&mut self) -> Result<(), String> {
        let mut depth = 1;
        while depth > 0 {
            // Half-Life's see-through textures are named `{grate`.
            self.is_at_end()?;
            let is_name = self
                .cursor
                .rest
                .strip_prefix('{')
                .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
            let token = self.take("`}`")?;
            depth += i64::from(token.is("{") && !is_name) - i64::from(token.is("}"));
        }
        Ok(())
    }

    pub fn unexpected(&self, token: Token, expected: &str) -> String {
        self.source
            .unexpected(token.line, expected, Some(token.text))
    }
}
