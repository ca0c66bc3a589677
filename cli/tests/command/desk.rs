//! A folder in which to run the command, with or without a Cargo project in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tagtone_tests::project::{self, Project};
use tagtone_tests::signal::{RATE, sine, write_wav};

pub const TAGTONE: &str = env!("CARGO_BIN_EXE_tagtone");

pub struct Desk(pub Project);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// The command with these words, in a folder.
pub fn command(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(TAGTONE);
    project::share_builds(&mut command)
        .args(words.split_whitespace())
        .current_dir(folder)
        .env("TAGTONE_OUTPUT", "none");
    command
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no `{text}` in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no `{text}` in:\n{}", self.err);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

impl Desk {
    pub fn with_catalog(rules: &str) -> Self {
        let desk = Self(Project::new("unbuilt", ""));
        desk.write("audio/catalog.toml", rules);
        desk
    }

    /// A Cargo project whose `main.rs` is `source`. Each needs a name of its own.
    pub fn with_game(name: &str, source: &str) -> Self {
        let dependency = project::tagtone("default-features = false");
        let desk = Self(Project::new(name, &format!("tagtone = {dependency}")));
        desk.write("src/main.rs", source);
        desk
    }

    /// An offline engine for its catalog, which writes this capture.
    pub fn record(&self, capture: &str) -> (tagtone::Audio, tagtone::Renderer) {
        let builder = tagtone::Audio::builder()
            .catalog(self.path("audio"))
            .hot_reload(false);
        builder.capture(self.path(capture)).offline(48_000).unwrap()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.0.write(path, content);
    }

    pub fn read(&self, path: &str) -> String {
        self.0.read(path)
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        std::fs::read(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "no `{from}` in:\n{text}");
        self.write(path, text.replace(from, to));
    }

    /// A tenth of a second at an amplitude of 0.25.
    pub fn tone(&self, path: &str, hertz: f64) {
        write_wav(self.path(path), RATE, &[&sine(hertz, 0.25, 0.1, RATE)]);
    }

    pub fn run(&self, words: &str) -> Ran {
        run(&mut command(self.0.path(), words))
    }

    #[track_caller]
    pub fn ok(&self, words: &str) -> Ran {
        self.run(words).exits(0)
    }

    #[track_caller]
    pub fn fails(&self, words: &str) -> Ran {
        self.run(words).exits(1)
    }

    /// The codes that `check` gives, in alphabetical order.
    pub fn codes(&self) -> Vec<String> {
        let findings = self.run("check --json").json();
        let findings = findings.as_array().unwrap().iter();
        let mut codes: Vec<_> = findings
            .map(|finding| finding["code"].as_str().unwrap().to_owned())
            .collect();
        codes.sort();
        codes
    }

    /// The ID of the site on the one line of `file` that has `mark`.
    #[track_caller]
    pub fn id_in(&self, file: &str, mark: &str) -> String {
        let line = 1 + self
            .read(file)
            .lines()
            .position(|line| line.contains(mark))
            .unwrap();
        let events: toml::Table = self.read("audio/events.toml").parse().unwrap();
        let mut sites = events["site"].as_table().unwrap().iter();
        let is_there = |site: &toml::Value| {
            site["file"].as_str() == Some(file) && site["line"].as_integer() == Some(line as i64)
        };
        sites.find(|(_, site)| is_there(site)).unwrap().0.clone()
    }

    #[track_caller]
    pub fn id(&self, mark: &str) -> String {
        self.id_in("src/main.rs", mark)
    }
}

/// As Notepad saves "Unicode".
pub fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
