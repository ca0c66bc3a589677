//! Messages about bad input, each with its place, cause and mend.

mod error;
mod place;

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
pub use error::Error;
pub(crate) use place::{Place, Text};

/// The codes that loading a catalog can give.
pub(crate) mod code {
    pub const INVALID: &str = "invalid";
    pub const MISSING_FILE: &str = "missing-file";
    pub const BAD_FILE: &str = "bad-file";
    pub const CASE_MISMATCH: &str = "case-mismatch";
    pub const UNUSED_RULE: &str = "unused-rule";
    pub const UNUSED_FILE: &str = "unused-file";
    pub const MISSING_LINE: &str = "missing-line";
    pub const MUSIC: &str = "music";

    #[cfg(feature = "tools")]
    pub use of_check::*;

    /// Those that only `tagtone check` finds.
    #[cfg(feature = "tools")]
    mod of_check {
        pub const UNBOUND: &str = "unbound";
        pub const ORPHAN_OVERRIDE: &str = "orphan-override";
        pub const UNKNOWN_TAG: &str = "unknown-tag";
        pub const AMBIGUOUS: &str = "ambiguous";
        pub const NEVER_STOPPED: &str = "never-stopped";
        pub const UNKNOWN_PARAM: &str = "unknown-param";
        pub const UNPINNED_TWIN: &str = "unpinned-twin";
        pub const PORTAL: &str = "portal";
        pub const FLAGGED: &str = "flagged";
    }
}

/// How much a [`Diagnostic`] matters. Sorted, the gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Something is wrong.
    Error,
    /// Something is probably not what was meant.
    Warning,
}

/// One problem. It displays with an excerpt of its file.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    severity: Severity,
    code: &'static str,
    message: String,
    location: Location,
    /// Other places that take part, each with a label.
    related: Vec<(Place, String)>,
    help: Vec<String>,
}

#[derive(Clone, Debug)]
enum Location {
    Nowhere,
    File(String, Option<usize>),
    Text(Place),
}

impl Diagnostic {
    pub(crate) fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            severity: Severity::Error,
            code,
            message: message.into(),
            location: Location::Nowhere,
            related: Vec::new(),
            help: Vec::new(),
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::error(code::INVALID, message)
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::error(code, message).into_warning()
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.0.location = Location::Text(place.clone());
        self
    }

    /// A place with no excerpt.
    pub(crate) fn in_file(mut self, file: impl Into<String>, line: Option<usize>) -> Self {
        self.0.location = Location::File(file.into(), line);
        self
    }

    pub(crate) fn and_at(mut self, place: &Place, label: impl Into<String>) -> Self {
        self.0.related.push((place.clone(), label.into()));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    pub(crate) fn maybe_help(self, help: Option<impl Into<String>>) -> Self {
        help.into_iter().fold(self, Self::help)
    }

    /// Says what follows from the problem: "the pack is left out: ...".
    pub(crate) fn causing(mut self, code: &'static str, consequence: &str) -> Self {
        self.0.code = code;
        self.0.message = format!("{consequence}: {}", self.0.message);
        self
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The kind of problem, such as `invalid` or `missing-file`.
    pub fn code(&self) -> &str {
        self.0.code
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Ways to mend it.
    pub fn mends(&self) -> &[String] {
        &self.0.help
    }

    /// The file in which the problem is.
    pub fn file(&self) -> Option<&str> {
        match &self.0.location {
            Location::Nowhere => None,
            Location::File(file, _) => Some(file),
            Location::Text(place) => Some(&place.text.name),
        }
    }

    /// The line on which the problem is, from 1.
    pub fn line(&self) -> Option<usize> {
        match &self.0.location {
            Location::Nowhere => None,
            Location::File(_, line) => *line,
            Location::Text(place) => Some(place.line()),
        }
    }

    /// The place, the message and the mends, with no excerpt.
    #[cfg(feature = "tools")]
    pub(crate) fn one_line(&self) -> String {
        let mut text = String::from(self.file().unwrap_or_default());
        text.extend(self.line().map(|line| format!(":{line}")));
        text += &format!(": {}", self.message());
        for mend in self.mends() {
            text += if text.ends_with('?') { " " } else { "; " };
            text += mend;
        }
        text
    }

    /// The text that `Display` gives, coloured for a terminal.
    pub fn coloured(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        fn snippet<'a>(place: &'a Place, label: Option<&'a str>) -> annotate_snippets::Element<'a> {
            // The renderer would go through all that it is given, for each message.
            let Some(shown) = place.surroundings() else {
                return Origin::path(&place.text.name).line(place.line()).into();
            };
            let mark = AnnotationKind::Primary
                .span(place.span.start - shown.start..place.span.end - shown.start)
                .label(label);
            Snippet::source(&place.text.content[shown.clone()])
                .line_start(place.text.line_at(shown.start))
                .path(&place.text.name)
                .annotation(mark)
                .into()
        }

        let parts = &*self.0;
        let level = match parts.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&parts.message).id(parts.code));
        group = match &parts.location {
            Location::Nowhere => group,
            Location::File(file, None) => group.element(Origin::path(file)),
            Location::File(file, Some(line)) => group.element(Origin::path(file).line(*line)),
            Location::Text(place) => group.element(snippet(place, None)),
        };
        let related = parts
            .related
            .iter()
            .map(|(place, label)| snippet(place, Some(label)));
        let help = parts.help.iter().map(|help| Level::HELP.message(help));
        renderer.render(&[group.elements(related).elements(help)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// A text that cannot steer a terminal. `escape_debug` would also take Hindi and Thai apart.
pub(crate) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        let turns_text = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match letter.is_control() || turns_text {
            true => escaped.extend(letter.escape_default()),
            false => escaped.push(letter),
        }
    }
    escaped
}

/// The candidate that `word` is most likely a slip for.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    // A comparison costs the square of the length.
    let mut comparisons = 0..match length {
        ..=128 => 10_000_000 / length.max(1).pow(2),
        _ => 0,
    };
    let scored = candidates.into_iter().filter_map(|candidate| {
        let known = candidate.to_lowercase();
        let allowed = (length / 3).clamp(1, 4);
        let is_near = |slips: &usize| *slips <= allowed;
        let slips = Some(known.chars().count().abs_diff(length))
            .filter(is_near)
            .and_then(|_| comparisons.next())
            .map(|_| strsim::osa_distance(&word, &known))
            .filter(is_near);
        let extends = length >= 3 && known.starts_with(&word);
        slips
            .or(extends.then_some(allowed + 1))
            .map(|score| (score, candidate))
    });
    scored.min().map(|(_, candidate)| candidate)
}

/// "did you mean `x`?", if a candidate is close to `word`.
pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(word, candidates).map(|candidate| format!("did you mean `{candidate}`?"))
}
