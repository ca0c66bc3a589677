//! A live engine, with its threads and its device. Each test runs in a process of its own.
// They read `/proc`, and play through ALSA.
#![cfg(target_os = "linux")]

mod allocator;
mod alsa;
mod callback;
mod capture;
mod clock;
mod closing;
mod controls;
mod device;
mod latency;
mod memory;
mod models;
mod music;
mod output;
mod panics;
mod soak;
mod surround;
mod threads;

use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

/// Whether this process is the one that a test started for itself.
fn is_child() -> bool {
    std::env::var_os("TAGTONE_TEST_CHILD").is_some()
}

/// Real-time sound needs the cores to itself.
fn take_turn() -> impl Sized {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    ONE_AT_A_TIME.lock()
}

/// Runs the calling test again under `command`, which gets this program's arguments. Returns stderr.
fn run_child(mut command: Command) -> String {
    let _turn = take_turn();
    let test = std::thread::current().name().unwrap().to_owned();
    let (out, err) = tagtone_tests::succeed(
        command
            .args(["--exact", &test, "--nocapture", "--include-ignored"])
            .env("TAGTONE_TEST_CHILD", "1"),
    );
    assert!(out.contains("1 passed"), "{out}");
    err
}

/// This program, with `TAGTONE_OUTPUT` set.
fn with_output(output: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env("TAGTONE_OUTPUT", output);
    command
}

/// This program, on a virtual device that records to `wav`.
fn on_device(wav: &Path) -> Command {
    tagtone_tests::on_virtual_device(wav, &std::env::current_exe().unwrap())
}

/// Runs `body` in a process of its own, with no output.
fn isolated(body: impl FnOnce()) {
    if is_child() {
        body()
    } else {
        drop(run_child(with_output("none")))
    }
}

fn sleep(seconds: f64) {
    std::thread::sleep(Duration::from_secs_f64(seconds));
}
