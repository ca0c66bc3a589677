//! Builds and runs other programs: Cargo, games outside the workspace, and the virtual device.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Runs a command that must succeed, and gives what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .map_err(|cause| format!("{command:?}: {cause}"))?;
    if !output.status.success() {
        let why = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed:\n{why}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Likewise, where it prints only numbers.
pub fn numbers(command: &mut Command) -> Result<Vec<f64>> {
    let printed = output(command)?;
    printed
        .split_whitespace()
        .map(|word| Ok(word.parse()?))
        .collect()
}

/// Builds an example of this package, from the dependencies that this program was built from.
pub fn example(name: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--release",
        "-p",
        "tagtone-benches",
        "--example",
        name,
    ]);
    output(cargo.current_dir(root()))?;
    Ok(std::env::current_exe()?
        .with_file_name("examples")
        .join(name))
}

/// A command that runs `program` on a private sound device, and records that to `wav`. Where there
/// is no such device, says so and gives none.
pub fn on_virtual_device(wav: &Path, program: &Path) -> Option<Command> {
    if !cfg!(target_os = "linux") || output(Command::new("pulseaudio").arg("--version")).is_err() {
        println!("Skipped: the virtual device needs Linux and PulseAudio.");
        return None;
    }
    let mut command = Command::new(root().join("scripts/with-virtual-device"));
    command.arg(wav).arg(program).env_remove("TAGTONE_OUTPUT");
    Some(command)
}

/// What the virtual device recorded.
pub fn recording(wav: &Path) -> Result<Vec<[f32; 2]>> {
    let samples = hound::WavReader::open(wav)?.into_samples();
    let samples = samples.collect::<hound::Result<Vec<f32>>>()?;
    Ok(samples.as_chunks().0.to_vec())
}

/// A manifest's line for this checkout's Tagtone, with more of its keys.
pub fn tagtone(keys: &str) -> String {
    let runtime = root().join("runtime");
    format!("tagtone = {{ path = {runtime:?}, {keys} }}")
}

/// A package outside the workspace, so with Cargo's own profiles. It is kept, so that its
/// dependencies are built once.
pub struct Game {
    folder: PathBuf,
    name: &'static str,
}

impl Game {
    /// `features` are keys of the dependency on Tagtone, and `more` further dependencies.
    pub fn new(name: &'static str, features: &str, more: &str) -> Result<Self> {
        Self::depending_on(name, &format!("{}\n{more}", tagtone(features)))
    }

    /// `dependencies` are lines of its manifest.
    pub fn depending_on(name: &'static str, dependencies: &str) -> Result<Self> {
        let folder = root().join("target/games").join(name);
        std::fs::create_dir_all(folder.join("src"))?;
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n\
             [dependencies]\n{dependencies}\n"
        );
        std::fs::write(folder.join("Cargo.toml"), manifest)?;
        // The workspace's versions are those that have been downloaded.
        std::fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(Self { folder, name })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn write_main(&self, source: &str) -> Result {
        Ok(std::fs::write(self.folder.join("src/main.rs"), source)?)
    }

    fn target() -> PathBuf {
        root().join("target/games/target")
    }

    /// Makes the next build of this package, but not of its dependencies, start from nothing.
    pub fn forget_build(&self) -> Result {
        for entry in Self::target().join("debug/incremental").read_dir()? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().split('-').next() == Some(self.name) {
                std::fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }

    /// A command in the package's folder, under which Cargo has its own profiles and no cache.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("CARGO_PROFILE_") {
                command.env_remove(name);
            }
        }
        command.env("RUSTC_WRAPPER", "").current_dir(&self.folder);
        command
    }

    /// Builds the debug program, and gives its path.
    pub fn build(&self) -> Result<PathBuf> {
        output(
            self.command(env!("CARGO"))
                .args(["build", "--offline"])
                .env("CARGO_TARGET_DIR", Self::target())
                .env("CARGO_INCREMENTAL", "1"),
        )?;
        Ok(Self::target().join("debug").join(self.name))
    }
}
