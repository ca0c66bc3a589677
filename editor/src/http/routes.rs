//! Each route of `page/protocol.js`. Answers are worked out off the server's thread, which stays
//! free to drain the notices.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Router, middleware};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::address::Address;
use super::{guard, page};
use crate::answers::{editing, feed, listening, map, mixer, rules, tables};
use crate::failure::{Answer, Failure, Kind};
use crate::lock;
use crate::session::{Session, UPLOAD_LIMIT};

/// The bytes of any other request.
const JSON_LIMIT: usize = 1 << 20;

type Shared = State<Arc<Session>>;

pub fn router(session: Arc<Session>, address: Address) -> Router {
    let api = Router::new()
        .route("/status", by_query(feed::status))
        .route("/feed", by_query(feed::feed))
        .route("/feed/clear", by_body(feed::clear_feed))
        .route("/audition", by_body(listening::audition))
        .route("/rehearse", by_body(listening::rehearse))
        .route("/stay", post(stay))
        .route("/mixer", by_query(mixer::mixer))
        .route("/mixer/reset", by_body(mixer::reset_loudness))
        .route("/monitor", by_body(mixer::monitor))
        .route("/map", by_query(map::map))
        .route("/geometry", by_query(map::geometry))
        .route("/sites", by_query(rules::sites))
        .route("/check", by_query(rules::check))
        .route("/catalog", by_query(rules::catalog))
        .route("/schema", by_query(tables::schema))
        .route("/tables", by_body(tables::tables))
        .route("/playlists", by_query(tables::playlists))
        .route("/music", by_query(tables::music))
        .route("/lines", by_query(tables::lines))
        .route("/waveform", by_query(rules::waveform))
        .route("/explain", by_body(rules::explain))
        .route("/reach", by_body(rules::reach))
        .route("/edit", by_body(editing::edit))
        .route("/undo", by_body(editing::undo))
        .route("/redo", by_body(editing::redo))
        .route("/upload", post(upload));
    Router::new()
        .nest(&format!("/{}/api", address.token), api)
        .fallback(get(page::serve))
        .layer(middleware::from_fn_with_state(address, guard::guard))
        .with_state(session)
}

fn by_query<A>(answer: fn(&Session, A) -> Answer) -> MethodRouter<Arc<Session>>
where
    A: DeserializeOwned + 'static,
{
    get(move |State(session): Shared, uri: Uri| respond(move || answer(&session, query(&uri)?)))
}

fn by_body<A>(answer: fn(&Session, A) -> Answer) -> MethodRouter<Arc<Session>>
where
    A: DeserializeOwned + 'static,
{
    post(move |State(session): Shared, body: Body| async move {
        let body = receive(body, JSON_LIMIT).await?;
        respond(move || {
            let json = if body.is_empty() { b"{}" } else { &body[..] };
            let asked = serde_json::from_slice(json).map_err(|error| Kind::Invalid.because(error));
            answer(&session, asked?)
        })
        .await
    })
}

async fn upload(State(session): Shared, uri: Uri, body: Body) -> Result<Response, Failure> {
    let content = receive(body, UPLOAD_LIMIT).await?;
    respond(move || editing::upload(&session, &query(&uri)?, &content)).await
}

#[derive(Deserialize)]
struct Page {
    page: String,
}

/// Never answers. It is dropped when the page's connection closes.
async fn stay(State(session): Shared, uri: Uri) -> Result<Response, Failure> {
    struct Presence(Arc<Session>, String);

    impl Drop for Presence {
        fn drop(&mut self) {
            lock(&self.0.holds).leave(&self.1);
        }
    }

    let Page { page } = query(&uri)?;
    lock(&session.holds).arrive(&page);
    let _presence = Presence(session, page);
    std::future::pending().await
}

fn query<A: DeserializeOwned>(uri: &Uri) -> Result<A, Failure> {
    let Query(asked) = Query::try_from_uri(uri).map_err(|error| Kind::Invalid.because(error))?;
    Ok(asked)
}

async fn receive(body: Body, limit: usize) -> Result<Bytes, Failure> {
    axum::body::to_bytes(body, limit)
        .await
        .map_err(|_| Kind::TooLarge.because(format!("That is more than {} MiB.", limit >> 20)))
}

async fn respond(answer: impl FnOnce() -> Answer + Send + 'static) -> Result<Response, Failure> {
    let answered = tokio::task::spawn_blocking(|| Ok(json(StatusCode::OK, &answer()?))).await;
    answered.map_err(|error| Kind::Invalid.because(format!("The editor failed: {error}")))?
}

fn json(status: StatusCode, value: &Value) -> Response {
    (
        status,
        [(header::CONTENT_TYPE, "application/json")],
        value.to_string(),
    )
        .into_response()
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, told) = self.told();
        json(status, &told)
    }
}
