//! Cargo projects outside the workspace. All share one target folder, so give each package a name
//! of its own.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{root, succeed};

/// A package in a temporary folder.
pub struct Project {
    folder: TempDir,
    name: String,
}

/// The target folder of all such projects.
pub fn target() -> PathBuf {
    root().join("target/downstream")
}

/// Where a project's program is built, in a profile's folder: `debug` or `release`.
pub fn program(folder: &str, name: &str) -> PathBuf {
    target().join(format!("{folder}/{name}{EXE_SUFFIX}"))
}

/// A dependency on this checkout's `tagtone`, with more of its keys, as the value of a manifest's line.
pub fn tagtone(keys: &str) -> String {
    format!(
        "{{ package = \"tagtone\", path = {:?}, {keys} }}",
        root().join("runtime")
    )
    .replace(",  }", " }")
}

/// Makes a command build as the projects do: into the shared folder, and from what is downloaded.
pub fn share_builds(command: &mut Command) -> &mut Command {
    command
        .env("CARGO_TARGET_DIR", target())
        .env("CARGO_NET_OFFLINE", "true")
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_TERM_COLOR", "never")
        .env_remove("CARGO_MANIFEST_DIR")
}

impl Project {
    /// A package of edition 2024. `rest` follows `[dependencies]` in its manifest.
    pub fn new(name: &str, rest: &str) -> Self {
        let project = Self {
            folder: TempDir::new().unwrap(),
            name: name.into(),
        };
        let package =
            format!("[package]\nname = \"{name}\"\nversion = \"0.0.0\"\nedition = \"2024\"\n");
        project.write("Cargo.toml", format!("{package}\n[dependencies]\n{rest}\n"));
        // The workspace's versions are those that have been downloaded.
        std::fs::copy(root().join("Cargo.lock"), project.path().join("Cargo.lock")).unwrap();
        project
    }

    /// The package's folder.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Writes one of its files.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        crate::write(self.path().join(path), content);
    }

    /// Reads one of its files.
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path().join(path)).unwrap()
    }

    /// `cargo` with these arguments, in the package's folder.
    pub fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        share_builds(&mut command)
            .args(arguments)
            .current_dir(self.path());
        command
    }

    /// Builds the debug program, and returns its path.
    #[track_caller]
    pub fn build(&self) -> PathBuf {
        succeed(&mut self.cargo(&["build"]));
        program("debug", &self.name)
    }
}
