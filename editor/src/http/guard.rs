//! What every request must pass, and what every response carries.

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::address::Address;
use crate::failure::{Failure, Kind};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    // The token is in the address.
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (
        HeaderName::from_static("cross-origin-resource-policy"),
        "same-origin",
    ),
];

pub async fn guard(State(address): State<Address>, request: Request, next: Next) -> Response {
    let mut response = match admit(&address, &request) {
        Ok(()) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    for (name, value) in HEADERS {
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
    }
    response
}

fn admit(address: &Address, request: &Request) -> Result<(), Failure> {
    let all = |name| {
        request
            .headers()
            .get_all(name)
            .into_iter()
            .map(HeaderValue::as_bytes)
    };
    // Another name that leads here is a web site that has pointed its own at this machine.
    let mut hosts = ["127.0.0.1", "localhost"]
        .into_iter()
        .map(|name| format!("{name}:{}", address.port));
    let Some(host) = hosts.find(|host| all(header::HOST).eq([host.as_bytes()])) else {
        return Err(Kind::Forbidden.because("The editor answers only at 127.0.0.1 and localhost."));
    };
    if all(header::ORIGIN).any(|origin| origin != format!("http://{host}").as_bytes()) {
        return Err(Kind::Forbidden.because("The editor answers only its own page."));
    }
    let given = request.uri().path().split('/').nth(1).unwrap_or_default();
    // Every byte is compared, so that the time taken says nothing of the token.
    let pairs = given.bytes().zip(address.token.bytes());
    let difference = pairs.fold(0, |difference, (a, b)| {
        std::hint::black_box(difference | (a ^ b))
    });
    match difference == 0 && given.len() == address.token.len() {
        true => Ok(()),
        false => Err(Kind::Forbidden.because("Open the whole address that the game printed.")),
    }
}
