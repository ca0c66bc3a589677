//! Chromium on a virtual device, with the scenes of `tests/web`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tagtone::tools::Project;
use tagtone_tests::driver::Driver;
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::{RATE, Stereo, read_wav};
use tagtone_tests::{on_virtual_device, root, succeed};
use tempfile::TempDir;

use crate::server::Server;

/// Real-time sound needs the cores to itself.
pub fn take_turn() -> MutexGuard<'static, ()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A debug build with the default features, as a game has while it is being made.
static GAME: LazyLock<PathBuf> = LazyLock::new(|| {
    let with_web = |words: &str| {
        let mut command = Command::new(root().join("scripts/with-web"));
        succeed(command.args(words.split(' ')).current_dir(root()));
    };
    with_web("cargo build --locked --target wasm32-unknown-unknown -p tagtone-web-game");
    with_web(
        "wasm-bindgen --target web --no-typescript --out-name game --out-dir target/web/game \
         target/web/wasm32-unknown-unknown/debug/tagtone_web_game.wasm",
    );
    root().join("target/web/game")
});

pub const AUTOPLAY: &str = "--autoplay-policy=no-user-gesture-required";

pub struct Browser {
    pub driver: Driver,
    recording: TempDir,
}

impl Browser {
    pub fn open(address: &str, flags: &[&str], channels: usize) -> Self {
        let recording = TempDir::new().unwrap();
        let mut command =
            on_virtual_device(&recording.path().join("out.wav"), Path::new("chromedriver"));
        command.env_remove("PULSE_LATENCY_MSEC");
        command.env("VIRTUAL_DEVICE_CHANNELS", channels.to_string());
        let driver = Driver::with(command, flags);
        driver.post("/timeouts", json!({"script": 100_000}));
        driver.post("/url", json!({"url": address}));
        Self { driver, recording }
    }

    /// The body of an async function. Its error, or a panic of the game's, fails the test.
    #[track_caller]
    pub fn run(&self, body: &str) -> Value {
        let script = format!(
            "const done = arguments[0];
             window.fail = (cause) => done([String(cause)]);
             (async () => {{ {body} }})().then((value) => done([null, value ?? null]), fail);"
        );
        let mut result =
            (self.driver).post("/execute/async", json!({"script": script, "args": []}));
        assert!(result[0].is_null(), "{}", result[0].as_str().unwrap());
        result[1].take()
    }

    /// Each channel of all that has played.
    pub fn close(self) -> Vec<Vec<f32>> {
        drop(self.driver);
        read_wav(self.recording.path().join("out.wav"))
    }
}

/// The game on a site that has the bundle of a catalog in `audio`, and the catalog's `outside` beside that.
pub struct Game {
    pub browser: Browser,
    pub server: Server,
    _site: TempDir,
}

impl Game {
    pub fn open(catalog: &Folder) -> Self {
        Self::open_with(catalog, &[AUTOPLAY], 2)
    }

    pub fn open_with(catalog: &Folder, flags: &[&str], channels: usize) -> Self {
        let site = TempDir::new().unwrap();
        let project = Project::new(catalog.path());
        project.bundle(&site.path().join("audio")).unwrap();
        let folders = [
            site.path(),
            &GAME,
            &root().join("tests/web"),
            catalog.path(),
        ];
        let server = Server::start(folders.map(Path::to_owned).into());
        let browser = Browser::open(&server.address, flags, channels);
        if let Ok(seconds) = std::env::var("TAGTONE_TEST_BUFFER") {
            browser.run(&format!("window.buffer = {seconds}"));
        }
        browser.run("window.game = await import('/game.js'); await game.default()");
        Self {
            browser,
            server,
            _site: site,
        }
    }

    #[track_caller]
    pub fn play(&self, scene: &str) {
        self.browser.run(&format!("await game.{scene}"));
    }

    pub fn warnings(&self) -> Vec<String> {
        serde_json::from_value(self.browser.run("return game.warnings()")).unwrap()
    }

    /// What has played, from its first sample to its last.
    pub fn heard(self) -> Stereo {
        let [left, right] = self.browser.close().try_into().unwrap();
        let is_sound = |&at: &usize| left[at] != 0.0 || right[at] != 0.0;
        let first = (0..left.len()).find(is_sound).expect("nothing has played");
        let span = first..=(0..left.len()).rfind(is_sound).unwrap();
        let (left, right) = (left[span.clone()].into(), right[span].into());
        Stereo { left, right }
    }
}

/// Without so many seconds at each end.
pub fn middle(samples: &[f32], seconds: f64) -> &[f32] {
    let frames = (seconds * f64::from(RATE)) as usize;
    &samples[frames..samples.len() - frames]
}
