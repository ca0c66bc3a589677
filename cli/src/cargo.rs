//! Builds the Cargo project, and finds the programs that it makes.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tagtone::tools::{Program, Workspace};

use crate::args::Build;
use crate::terminal;

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Build {
    /// Builds, and reads the sites. A failure is the text to show.
    pub fn program(&self) -> Result<Program, String> {
        let mut cargo = self.cargo("build");
        cargo.arg("--message-format=json-render-diagnostics");
        for (option, values) in [
            ("--package", &self.package),
            ("--bin", &self.bin),
            ("--example", &self.example),
            ("--features", &self.features),
        ] {
            cargo.args(values.iter().flat_map(|value| [option, value]));
        }
        let flags = [
            ("--workspace", self.workspace),
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--release", self.release),
        ];
        cargo.args(flags.iter().filter(|flag| flag.1).map(|flag| flag.0));

        let programs: Vec<_> = run(cargo)?.iter().flat_map(programs_in).collect();
        if programs.is_empty() {
            return Err(
                "error: Cargo built no program: sites are read from an executable or a cdylib\n\
                        help: choose one with `--package`, `--bin` or `--example`"
                    .into(),
            );
        }
        Program::from_build(&programs).map_err(|error| error.to_string())
    }

    pub fn workspace(&self) -> Result<Workspace, String> {
        let mut cargo = self.cargo("metadata");
        cargo.args(["--no-deps", "--format-version=1"]);
        let metadata = run(cargo)?.pop().unwrap_or_default();
        let root = metadata["workspace_root"].as_str();
        let targets = items(&metadata["packages"]).flat_map(|package| items(&package["targets"]));
        let crates = targets.filter_map(|target| target["name"].as_str().map(str::to_owned));
        Ok(Workspace::new(
            root.ok_or("error: Cargo named no workspace")?,
            crates.collect(),
        ))
    }

    fn cargo(&self, verb: &str) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.arg(verb);
        if let Some(manifest) = &self.manifest_path {
            cargo.arg("--manifest-path").arg(manifest);
        }
        cargo
    }
}

/// The executable or the dynamic library that one of Cargo's messages tells of.
fn programs_in(message: &Value) -> Vec<PathBuf> {
    let is_cdylib = items(&message["target"]["crate_types"]).any(|kind| kind == "cdylib");
    let libraries = items(&message["filenames"])
        .filter_map(Value::as_str)
        .filter(|path| {
            is_cdylib
                && [".so", ".dylib", ".dll", ".wasm"]
                    .iter()
                    .any(|end| path.ends_with(end))
        });
    libraries
        .chain(message["executable"].as_str())
        .map(PathBuf::from)
        .collect()
}

/// Gives Cargo's JSON lines. What it says to people is shown in passing, and in full if it fails.
fn run(mut cargo: Command) -> Result<Vec<Value>, String> {
    let cannot_run = |error| {
        format!(
            "error: cannot run cargo: {error}\nhelp: `tagtone dump BINARY` reads a program without it"
        )
    };
    let mut child = cargo
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(cannot_run)?;
    let (stderr, spinner) = (child.stderr.take(), terminal::spinner("Building"));
    let shown = spinner.clone();
    let listener = std::thread::spawn(move || {
        let lines = stderr
            .into_iter()
            .flat_map(|stderr| BufReader::new(stderr).split(b'\n'));
        let mut said = String::new();
        for line in lines.map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            match line.split_whitespace().next() {
                Some("Compiling" | "Blocking" | "Downloading" | "Downloaded" | "Updating") => {
                    shown.set_message(line.trim().to_owned());
                }
                _ => said.extend([&line, "\n"]),
            }
        }
        said
    });
    let output = child.wait_with_output().map_err(cannot_run)?;
    let said = listener.join().unwrap_or_default();
    spinner.finish_and_clear();
    if !output.status.success() {
        return Err(format!("{said}error: cargo failed ({})", output.status));
    }
    let lines = output.stdout.split(|&byte| byte == b'\n');
    Ok(lines
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect())
}
