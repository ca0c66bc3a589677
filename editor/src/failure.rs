//! Why a request is refused, as the page is told.

use axum::http::StatusCode;
use serde_json::{Value, json};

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

impl From<tagtone::Error> for Failure {
    fn from(error: tagtone::Error) -> Self {
        Kind::Invalid.because(error)
    }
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
