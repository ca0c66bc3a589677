//! Fails the run at the first panic of any thread, caught or not, and when the game stands still.
//! The soak's own checks are assertions, and end here too.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Against hangs; no measure of speed.
const PATIENCE: Duration = Duration::from_secs(120);

static BEATS: AtomicU64 = AtomicU64::new(0);
static MESSAGES: AtomicU64 = AtomicU64::new(0);

/// Broken files make warnings without end, so they are only counted.
struct Log;

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target() == "tagtone"
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let message = record.args().to_string();
            assert_ne!(record.level(), log::Level::Error, "{message}");
            MESSAGES.fetch_add(1, Relaxed);
        }
    }

    fn flush(&self) {}
}

pub fn start(folder: &Path) {
    let (tell, folder) = (std::panic::take_hook(), folder.to_owned());
    std::panic::set_hook(Box::new(move |panic| {
        tell(panic);
        eprintln!("the soak has failed; its files are in {}", folder.display());
        std::process::exit(1);
    }));
    log::set_logger(&Log).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    std::thread::spawn(|| {
        loop {
            let before = BEATS.load(Relaxed);
            std::thread::sleep(PATIENCE);
            assert_ne!(BEATS.load(Relaxed), before, "the game hangs");
        }
    });
}

pub fn beat() {
    BEATS.fetch_add(1, Relaxed);
}

/// How many messages Tagtone has logged since the last call.
pub fn take_messages() -> u64 {
    MESSAGES.swap(0, Relaxed)
}
