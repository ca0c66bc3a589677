//! The requests for news.

use serde_json::json;

use super::Nothing;
use crate::failure::Answer;
use crate::feed::Filter;
use crate::lock;
use crate::session::Session;

pub fn status(session: &Session, _: Nothing) -> Answer {
    Ok(session.status())
}

pub fn feed(session: &Session, filter: Filter) -> Answer {
    let mut feed = lock(&session.feed).list(&filter);
    feed["status"] = session.status();
    Ok(feed)
}

pub fn clear_feed(session: &Session, _: Nothing) -> Answer {
    lock(&session.feed).clear();
    Ok(json!({}))
}
