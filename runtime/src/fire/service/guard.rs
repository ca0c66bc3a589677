//! Every call into a service passes here, so that its panic never reaches the game's own code.

use std::sync::Mutex;

use tagtone_registry::SiteId;

use super::Service;
use crate::fire::event::Event;
use crate::sys::contain::{Panic, contain};
use crate::sys::lock::lock;
use crate::sys::log::{Level, report};

/// The sites at which a panic is reported, each once.
const REPORTED_SITES: usize = 16;

/// A service that has panicked gets later events all the same: most of them may be sound.
#[inline]
pub(crate) fn fire_into(service: &dyn Service, event: &Event) {
    if let Err(panic) = contain(|| service.fire(event)) {
        report_panic(event, panic);
    }
}

pub(super) fn retire(service: Option<Box<dyn Service>>) {
    if let Err(panic) = contain(|| drop(service)) {
        report(
            Level::Error,
            format_args!("a replaced service panicked as it was dropped: {panic}"),
        );
    }
}

#[cold]
fn report_panic(event: &Event, panic: Panic) {
    static REPORTED: Mutex<Vec<SiteId>> = Mutex::new(Vec::new());
    let (site, mut reported) = (event.site(), lock(&REPORTED));
    if reported.len() == REPORTED_SITES || reported.contains(&site.id()) {
        return;
    }
    reported.push(site.id());
    let scope = match reported.len() {
        REPORTED_SITES => "any",
        _ => "this",
    };
    // A logger may fire events.
    drop(reported);
    let (file, line) = (site.file(), site.line());
    report(
        Level::Error,
        format_args!(
            "a service panicked on `{event}` at {file}:{line}: {panic}; the game goes on, and this is not said again for {scope} site"
        ),
    );
}
