//! Time, warnings and panics on the page.

use std::sync::Mutex;
use std::time::Duration;

use js_sys::{Function, Promise};
use tagtone::{Audio, Builder};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(task: &Function, milliseconds: f64);
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
    /// The test's.
    fn fail(message: &str);
}

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Collector;

impl log::Log for Collector {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        WARNINGS.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
    log::set_logger(&Collector).unwrap();
    log::set_max_level(log::LevelFilter::Warn);
}

#[wasm_bindgen]
pub fn warnings() -> Vec<String> {
    WARNINGS.lock().unwrap().clone()
}

/// The buffer is deeper than a game's, since a shared machine pauses. It is still far shorter than a
/// stall of the page, or than the work on any of the tests' long files.
pub fn builder() -> Builder {
    let asked = js_sys::Reflect::get(&js_sys::global(), &"buffer".into()).unwrap();
    let buffer = Duration::from_secs_f64(asked.as_f64().unwrap_or(0.06));
    Audio::builder().catalog("audio").buffer(buffer)
}

pub fn install(builder: Builder) -> Audio {
    let audio = builder.build().unwrap();
    tagtone::install(audio.clone());
    audio
}

pub fn now() -> f64 {
    milliseconds() / 1e3
}

pub async fn sleep(seconds: f64) {
    let promise = Promise::new(&mut |resolve, _| set_timeout(&resolve, seconds * 1e3));
    JsFuture::from(promise).await.unwrap();
}

/// As a slow frame does.
pub fn stall(seconds: f64) {
    let end = now() + seconds;
    while now() < end {}
}

/// The limit is against hangs, and is no measure of speed.
pub async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let end = now() + 20.0;
    while !holds() {
        assert!(
            now() < end,
            "gave up waiting until {what}: {:?}",
            warnings()
        );
        sleep(0.01).await;
    }
}

pub async fn loaded(progress: tagtone::Progress) {
    until("all has loaded", || progress.is_done()).await;
}

/// Until the device has played for a moment, so that its start is not in what is measured.
pub async fn running(audio: &Audio) {
    until("the device plays", || !audio.stats().latency.is_zero()).await;
    sleep(1.0).await;
}
