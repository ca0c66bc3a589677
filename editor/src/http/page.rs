//! The page's files, which are built into the crate.

use std::borrow::Cow;

use axum::http::{Uri, header};
use axum::response::{IntoResponse, Redirect, Response};

use crate::failure::Kind;

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

/// The path starts with the token.
pub async fn serve(uri: Uri) -> Response {
    let name = match uri.path().splitn(3, '/').nth(2) {
        // The page's links are relative to the slash.
        None => return Redirect::temporary(&format!("{}/", uri.path())).into_response(),
        Some("") => "index.html",
        Some(name) => name,
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    match content(name) {
        Some(content) => ([(header::CONTENT_TYPE, kind)], content).into_response(),
        None => Kind::NotFound
            .because("The editor has no such page.")
            .into_response(),
    }
}

/// For work on the page, a debug build reads it from the folder in `TAGTONE_EDITOR_PAGE`.
fn content(name: &str) -> Option<Cow<'static, [u8]>> {
    if let Some(folder) = std::env::var_os("TAGTONE_EDITOR_PAGE").filter(|_| cfg!(debug_assertions))
    {
        let is_plain =
            |part: &str| part.starts_with(char::is_alphanumeric) && !part.contains(['\\', ':']);
        let path = name
            .split('/')
            .all(is_plain)
            .then(|| std::path::Path::new(&folder).join(name))?;
        return std::fs::read(path).ok().map(Cow::Owned);
    }
    let file = FILES.iter().find(|file| file.0 == name);
    file.map(|file| Cow::Borrowed(file.1))
}
