//! The workspace's own programs and libraries, as `cargo test` builds them. Any other command would
//! choose other features, and build the engine once more.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::{root, succeed};

static MESSAGES: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "test",
        "--no-run",
        "--message-format=json-render-diagnostics",
    ]);
    let (messages, _) = succeed(cargo.current_dir(root()));
    messages.lines().map(|line| line.parse().unwrap()).collect()
});

fn find(kind: &str, name: &str) -> PathBuf {
    let is_it = |message: &&Value| {
        let target = &message["target"];
        target["name"] == name && target["kind"][0] == kind && message["profile"]["test"] == false
    };
    let message = MESSAGES.iter().find(is_it).unwrap();
    message["filenames"][0].as_str().unwrap().into()
}

/// The path of a program.
pub fn program(name: &str) -> PathBuf {
    find("bin", name)
}

/// The path of a library, in the folder of all that it depends on.
pub fn library(name: &str) -> PathBuf {
    find("lib", name)
}
