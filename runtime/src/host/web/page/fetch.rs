//! Fetches a file for the worklet, which cannot.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::encode_uri_component;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::api::{self, AbortController, Response, Timer};
use crate::assets::files::fetched::{Address, Failure};
use crate::limits::DOWNLOAD_BYTES;
use crate::sys::log;

/// In milliseconds: when a file counts as slow, and when a server that has not answered is given up.
const SLOW: u32 = 5_000;
const PATIENCE: u32 = 60_000;
/// Beyond that, a file may take this long for each KiB, and one of no stated length counts as 4 MiB.
const EACH_KIB: u32 = 100;
/// Before each further try, after a fault that may pass.
const RETRIES: [u32; 2] = [300, 1_500];

/// Gives an `ArrayBuffer`. `has_warned` is set at the first slow file: on a slow line, all are.
pub(super) async fn fetch(
    address: &Address,
    has_warned: Rc<Cell<bool>>,
) -> Result<JsValue, Failure> {
    let shown = address.to_string();
    let _slow = Timer::new(SLOW, move || {
        if !has_warned.replace(true) {
            log::warn(format_args!(
                "`{shown}` is slow to arrive: what needs it waits, and all else plays; `preload` fetches files ahead"
            ));
        }
    });
    let mut retries = RETRIES.into_iter();
    loop {
        match (attempt(address).await, retries.next()) {
            (Err((_, true)), Some(wait)) => api::sleep(wait).await,
            (result, _) => return result.map_err(|(failure, _)| failure),
        }
    }
}

/// A file's version is in its address, so that any cache may keep it. All else is checked each time.
fn url(address: &Address) -> String {
    let parts = address
        .path
        .split('/')
        .map(|part| String::from(encode_uri_component(part)));
    let query = address.version.map(|version| format!("?v={version:016x}"));
    [
        address.root.clone(),
        Vec::from_iter(parts).join("/"),
        query.unwrap_or_default(),
    ]
    .concat()
}

/// An error comes with whether another try may do better.
async fn attempt(address: &Address) -> Result<JsValue, (Failure, bool)> {
    let failure = |cause, is_missing| Failure { cause, is_missing };
    let controller = AbortController::new();
    let cache = address.version.map_or("no-cache", |_| "default");
    let options = api::object(&[("cache", cache.into()), ("signal", controller.signal())]);
    let broken = |error: JsValue| match api::property(&error, &["name"]).as_string().as_deref() {
        Some("AbortError") => (failure("the server takes too long".into(), false), false),
        _ => (
            failure(format!("the fetch failed: {}", api::text_of(&error)), false),
            true,
        ),
    };

    let give_up_after = |milliseconds| {
        let controller = controller.clone();
        Timer::new(milliseconds, move || controller.abort())
    };
    let patience = give_up_after(PATIENCE);
    let response = JsFuture::from(api::fetch(&url(address), &options)).await;
    drop(patience);
    let response: Response = response.map_err(broken)?.unchecked_into();
    let kind = response.headers().get("content-type").unwrap_or_default();
    match response.status() {
        // Development servers answer any unknown address with the game's page.
        200..300 if kind.starts_with("text/html") => Err((
            failure("the server gives a web page in its place".into(), true),
            false,
        )),
        200..300 => {
            let length = response.headers().get("content-length");
            let length = length
                .and_then(|length| length.parse().ok())
                .unwrap_or(4_u64 << 20);
            if length > DOWNLOAD_BYTES {
                controller.abort();
                let cause = format!("it is larger than {} MiB", DOWNLOAD_BYTES >> 20);
                return Err((failure(cause, false), false));
            }
            let _patience = give_up_after(PATIENCE + length as u32 / 1024 * EACH_KIB);
            JsFuture::from(response.array_buffer())
                .await
                .map_err(broken)
        }
        status => Err((
            failure(
                format!("the server answers {status}"),
                matches!(status, 404 | 410),
            ),
            matches!(status, 429 | 500..),
        )),
    }
}
