//! Games to edit: each runs on a catalog in a temporary folder, and records what it plays.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use tagtone_tests::signal::{amplitude, sine, write_wav};
use tagtone_tests::{artifacts, root, succeed, wait_until, write};
use tempfile::TempDir;

/// Compiles one of `programs/` against the workspace's libraries, so that none is built again.
pub fn compile(name: &str, variables: &[(&str, &Path)]) -> PathBuf {
    let package = root().join("editor/tests/browser");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", &format!("programs/{name}.rs")]);
    for library in ["tagtone", "tagtone_editor"] {
        rustc.arg(format!(
            "--extern={library}={}",
            artifacts::library(library).display()
        ));
    }
    let libraries = artifacts::program("starship").with_file_name("deps");
    rustc.arg("-L").arg(libraries).arg("-o").arg(&program);
    rustc.env("CARGO_MANIFEST_DIR", &package);
    succeed(rustc.envs(variables.iter().copied()).current_dir(&package));
    program
}

/// `programs/booth.rs`.
pub static BOOTH: LazyLock<PathBuf> = LazyLock::new(|| compile("booth", &[]));

/// `programs/stage.rs`.
static STAGE: LazyLock<PathBuf> = LazyLock::new(|| compile("stage", &[]));

/// A catalog, and the files that its games write.
pub struct Studio(TempDir);

impl Studio {
    /// With `low.wav` at 500 Hz and `high.wav` at 9,000, each 0.4 s long at an amplitude of 0.5.
    pub fn new(catalog: &str) -> Self {
        let studio = Self(TempDir::new().unwrap());
        write(studio.path("audio/catalog.toml"), catalog);
        studio.write_tone("audio/low.wav", 500.0);
        studio.write_tone("audio/high.wav", 9_000.0);
        studio
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write_tone(&self, path: &str, hertz: f64) {
        write_wav(self.path(path), 48_000, &[&sine(hertz, 0.5, 0.4, 48_000)]);
    }

    pub fn catalog(&self) -> String {
        self.read("catalog.toml")
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path("audio").join(name)).unwrap_or_default()
    }

    /// Waits until `catalog.toml` has this text.
    #[track_caller]
    pub fn saves(&self, text: &str) {
        self.saves_in("catalog.toml", text);
    }

    #[track_caller]
    pub fn saves_in(&self, name: &str, text: &str) {
        let what = format!("{name} has {text:?}");
        wait_until(&what, || self.read(name).contains(text));
    }

    /// The texts of the files that hold rules, by name.
    pub fn rule_files(&self) -> BTreeMap<PathBuf, String> {
        let entries = std::fs::read_dir(self.path("audio")).unwrap();
        entries
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_some_and(|ending| ending == "toml"))
            .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
            .collect()
    }

    pub fn booth(&self) -> Game {
        self.start(&BOOTH, &["--catalog", "audio"])
    }

    pub fn stage(&self) -> Game {
        self.start(&STAGE, &[])
    }

    /// The editor with no game, as `tagtone edit` serves it.
    pub fn alone(&self) -> Game {
        let dump = std::fs::read(root().join("examples/starship/audio/events.toml"));
        write(self.path("audio/events.toml"), dump.unwrap());
        self.start(&BOOTH, &["--catalog", "audio", "--alone"])
    }

    pub fn start(&self, program: &Path, arguments: &[&str]) -> Game {
        let recording = self.path("recording.wav");
        let mut process = Command::new(program)
            .args(arguments)
            .current_dir(self.0.path())
            .env("TAGTONE_OUTPUT", &recording)
            .env("TAGTONE_EDITOR_STATE", self.path("state"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut game = Game {
            address: String::new(),
            answers: BufReader::new(process.stdout.take().unwrap()),
            process,
            recording,
        };
        game.address = game.answer().strip_prefix("Editor: ").unwrap().into();
        game
    }
}

/// Dropping it ends it at once, as a crash would.
pub struct Game {
    pub address: String,
    process: Child,
    answers: BufReader<ChildStdout>,
    recording: PathBuf,
}

impl Game {
    /// Gives one of `programs/` a line, without waiting.
    pub fn tell(&mut self, line: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    pub fn answer(&mut self) -> String {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        line.trim_end().into()
    }

    /// Has the booth do each of these words.
    pub fn fire(&mut self, words: &str) {
        for word in words.split(' ') {
            self.tell(word);
            assert_eq!(self.answer(), "done");
        }
    }

    /// The left channel so far. The header's lengths may lag, so they are not read.
    pub fn recorded(&self) -> Vec<f32> {
        let bytes = std::fs::read(&self.recording).unwrap();
        let data = bytes.windows(4).position(|name| name == b"data");
        let samples = data.and_then(|at| bytes.get(at + 8..)).unwrap_or_default();
        let frames = samples.as_chunks::<8>().0.iter();
        frames
            .map(|&[a, b, c, d, ..]| f32::from_le_bytes([a, b, c, d]))
            .collect()
    }

    /// The highest amplitude at a frequency, in any tenth of a second after the first `frames`.
    pub fn loudest(&self, hertz: f64, frames: usize) -> f64 {
        let recorded = self.recorded();
        let tenths = recorded[frames..].chunks_exact(4_800);
        tenths
            .map(|part| amplitude(part, hertz))
            .fold(0.0, f64::max)
    }

    /// Waits until the last fifth of a second has a tone at this amplitude.
    #[track_caller]
    pub fn settles_at(&self, hertz: f64, wanted: f64) {
        wait_until(&format!("{hertz} Hz is at {wanted}"), || {
            let from = self.recorded().len().saturating_sub(9_600);
            from > 0 && (self.loudest(hertz, from) - wanted).abs() < 0.001
        });
    }

    /// Waits for one of the studio's tones.
    #[track_caller]
    pub fn plays(&self, hertz: f64, after_frames: usize) {
        let what = format!("the game plays {hertz} Hz");
        wait_until(&what, || {
            std::thread::sleep(std::time::Duration::from_millis(100));
            self.loudest(hertz, after_frames) > 0.1
        });
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
