//! The worklet's next message to the page.

use std::cell::Cell;

use log::{LevelFilter, Log, Metadata, Record};

use crate::assets::files::fetched;
use crate::host::web::protocol::News;
use crate::host::web::wire::Wire;
use crate::sys::browser;

thread_local! {
    static MESSAGE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub(super) fn tell(news: News) {
    let mut message = MESSAGE.take();
    news.put(&mut message);
    MESSAGE.set(message);
}

/// With the files that have come to be wanted.
pub(super) fn send() {
    fetched::take_requests()
        .into_iter()
        .for_each(|address| tell(News::Fetch(address)));
    let mut message = MESSAGE.take();
    if !message.is_empty() {
        browser::post(&message);
    }
    message.clear();
    MESSAGE.set(message);
}

/// The game's logger is on the page. This also serves its generators and effects.
pub(super) fn take_over_the_log() {
    struct ToThePage;

    impl Log for ToThePage {
        fn enabled(&self, _: &Metadata) -> bool {
            true
        }

        fn log(&self, record: &Record) {
            tell(News::Log(record.level(), record.args().to_string()));
        }

        fn flush(&self) {}
    }

    let _ = log::set_logger(&ToThePage);
    log::set_max_level(LevelFilter::Info);
}
