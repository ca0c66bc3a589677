//! Why a request is refused, as the page is told.

use axum::http::StatusCode;
use serde_json::{Value, json};

const MOST_PROBLEMS: usize = 3;

/// What a request comes to. `page/protocol.js` has the shape of each.
pub type Answer = Result<Value, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Invalid,
    Conflict,
    ReadOnly,
    TooLarge,
    Forbidden,
    NotFound,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: Kind,
    pub message: String,
}

impl Kind {
    pub fn because(self, message: impl ToString) -> Failure {
        Failure {
            kind: self,
            message: message.to_string(),
        }
    }
}

/// Without the excerpt of the file: that shows a text which was never saved.
impl From<tagtone::Error> for Failure {
    fn from(error: tagtone::Error) -> Self {
        let problems = error
            .diagnostics()
            .iter()
            .take(MOST_PROBLEMS)
            .map(|problem| {
                let sentences = [problem.message()]
                    .into_iter()
                    .chain(problem.mends().iter().map(|mend| &**mend));
                Vec::from_iter(sentences.map(sentence)).join(" ")
            });
        Kind::Invalid.because(Vec::from_iter(problems).join("\n"))
    }
}

fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    let stop = Some('.').filter(|_| !words.ends_with(['.', '?']));
    first.chain(letters).chain(stop).collect()
}

impl Failure {
    pub fn told(&self) -> (StatusCode, Value) {
        let (status, name) = match self.kind {
            Kind::Invalid => (StatusCode::UNPROCESSABLE_ENTITY, "invalid"),
            Kind::Conflict => (StatusCode::CONFLICT, "conflict"),
            Kind::ReadOnly => (StatusCode::FORBIDDEN, "read-only"),
            Kind::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too-large"),
            Kind::Forbidden => (StatusCode::FORBIDDEN, "forbidden"),
            Kind::NotFound => (StatusCode::NOT_FOUND, "not-found"),
        };
        (status, json!({"error": name, "message": self.message}))
    }
}
