//! The example game, as its own CI would check it.

use std::ffi::OsStr;
use std::process::Command;

use tagtone_tests::signal::{Stereo, peak};
use tagtone_tests::{artifacts, root, succeed};

use crate::desk::{TAGTONE, run};

fn in_starship(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root().join("examples/starship"));
    command
}

#[test]
fn starship_is_dumped_and_passes_strictly() {
    let game = artifacts::program("starship");
    run(in_starship(TAGTONE).args(["dump", "--check"]).arg(game)).exits(0);
    run(in_starship(TAGTONE).args(["check", "--strict"]))
        .exits(0)
        .prints("sites have a sound");
}

#[test]
fn a_capture_of_starship_renders_to_the_same_bytes_with_any_workers() {
    let folder = tempfile::tempdir().unwrap();
    let (capture, wav) = (
        folder.path().join("run.jsonl"),
        folder.path().join("run.wav"),
    );
    let mut game = in_starship(artifacts::program("starship"));
    game.args(["--auto", "5"]);
    succeed(
        game.env("TAGTONE_OUTPUT", "none")
            .env("TAGTONE_CAPTURE", &capture),
    );

    let render = |options: &str| {
        let mut render = in_starship(TAGTONE);
        render.arg("render").arg(&capture).arg("-o").arg(&wav);
        let told = succeed(render.args(options.split_whitespace())).1;
        assert!(
            told.starts_with("loudness -") && told.lines().count() == 1,
            "{told}"
        );
        std::fs::read(&wav).unwrap()
    };
    let first = render("");
    assert!(peak(&Stereo::read(&wav).between(0.0, 4.0).left) > 0.05);
    for options in ["", "--workers 0", "--workers 1", "--workers 4"] {
        assert!(render(options) == first, "{options}");
    }
    assert!(render("--seed 1") != first);
}
