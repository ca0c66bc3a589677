//! Input past each limit is refused in clear words, by a process with little memory and time.

#![cfg(target_os = "linux")]

mod bundles;
mod captures;
mod catalogs;
mod dialogue;
mod editor;
mod effects;
mod imports;
mod media;
mod packs;
mod sites;

use std::fs::File;
use std::process::Command;

use crate::desk::{Desk, Ran, TAGTONE, run};

const MIB: u64 = 1 << 20;
/// In MiB, for what is refused before it is read.
const LITTLE: u64 = 48;

/// The command with so many MiB, and against hangs a minute of the processor's time.
fn capped(mebibytes: u64, desk: &Desk, words: &str) -> Command {
    let script = format!(
        "ulimit -d {} && ulimit -t 60 && exec \"$@\"",
        mebibytes << 10
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, "sh", TAGTONE]);
    shell.args(words.split(' ')).current_dir(desk.0.path());
    shell.env("TAGTONE_OUTPUT", "none");
    shell
}

#[track_caller]
fn within(mebibytes: u64, desk: &Desk, words: &str) -> Ran {
    run(&mut capped(mebibytes, desk, words))
}

/// A file that starts with `head`, and whose zeros take no room on the disk.
fn sparse(desk: &Desk, path: &str, head: impl AsRef<[u8]>, bytes: u64) {
    desk.write(path, head);
    let file = File::options().write(true).open(desk.path(path));
    file.unwrap().set_len(bytes).unwrap();
}

/// `text` so many times, each with its number in place of `#`.
fn numbered(text: &str, count: usize) -> String {
    (0..count)
        .map(|n| text.replace('#', &n.to_string()))
        .collect()
}

#[test]
fn the_cap_holds_and_is_met_with_an_error() {
    let desk = Desk::with_catalog("");
    sparse(&desk, "run.jsonl", "", 2 * LITTLE * MIB);
    let ran = within(LITTLE, &desk, "render run.jsonl -o run.wav");
    ran.exits(1).says("out of memory");
}
