//! A game with the default features, in a plain debug build: what it plays, and where to.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tagtone_tests::project::{Project, program, share_builds, tagtone};
use tagtone_tests::signal::{RATE, Stereo, frames, onset, peak};
use tagtone_tests::{on_virtual_device, root, succeed, write};
use tempfile::TempDir;

use crate::{in_quiet, recording};

pub const SOURCE: &str = include_str!("programs/jukebox.rs");

/// In the order fired. Files at 48 kHz differ from ffmpeg's by rounding; the others by the two
/// resamplers' filters.
const SOUNDS: [(&str, &str, f64); 4] = [
    ("GUI BUTTON", "bell.oga", 40.0),
    ("VOICE", "audio-channel-front-left.oga", 90.0),
    ("SUCCESS", "complete.oga", 40.0),
    ("ALARM", "message-new-instant.oga", 90.0),
];

static JUKEBOX: LazyLock<PathBuf> = LazyLock::new(|| {
    let project = Project::new("jukebox", &format!("tagtone = {}", tagtone("")));
    project.write("src/main.rs", SOURCE);
    project.build()
});

/// A working directory with the jukebox's catalog.
struct Stage(TempDir);

impl Stage {
    fn new() -> Self {
        let stage = Self(TempDir::new().unwrap());
        let mut catalog = String::from("[defaults]\nvolume_db = -6\n");
        for (tags, file, _) in SOUNDS {
            let sound = std::fs::read(Path::new("/usr/share/sounds/freedesktop/stereo").join(file));
            write(
                stage.join("audio").join(file),
                sound.expect("sound-theme-freedesktop is missing"),
            );
            catalog += &format!("[on.\"{tags}\"]\nplay = \"{file}\"\n");
        }
        write(stage.join("audio/catalog.toml"), catalog);
        stage
    }

    fn join(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A run on a machine that has no sound device, whatever this one has.
    fn command(&self, program: &Path) -> Command {
        write(self.join("alsa.conf"), "");
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("TAGTONE_OUTPUT");
        command.env("ALSA_CONFIG_PATH", self.join("alsa.conf"));
        command
    }

    #[track_caller]
    fn assert_recorded(&self, wav: &str) {
        let files = SOUNDS.map(|(_, file, margin)| (self.join("audio").join(file), margin));
        recording::assert_holds(&self.join(wav), 10_f64.powf(-6.0 / 20.0), &files);
    }
}

fn quiet_success(events: usize) -> (String, String) {
    (format!("fired {events}, unbound 0\n"), String::new())
}

pub fn assert_plays_on_a_device(program: &Path) {
    let stage = Stage::new();
    let mut command = on_virtual_device(&stage.join("heard.wav"), program);
    assert_eq!(
        succeed(command.current_dir(stage.0.path())),
        quiet_success(4)
    );
    stage.assert_recorded("heard.wav");
}

pub fn assert_plays_into_a_wav(program: &Path) {
    let stage = Stage::new();
    assert_eq!(
        succeed(stage.command(program).env("TAGTONE_OUTPUT", "x.wav")),
        quiet_success(4)
    );
    let spec = hound::WavReader::open(stage.join("x.wav")).unwrap().spec();
    assert_eq!((spec.sample_rate, spec.channels), (48_000, 2));
    stage.assert_recorded("x.wav");
}

#[test]
#[ignore = "slow"]
fn the_sound_device_gets_each_sound_whole_and_in_order() {
    let _quiet = in_quiet();
    assert_plays_on_a_device(&JUKEBOX);
}

#[test]
#[ignore = "slow"]
fn a_wav_in_place_of_the_device_gets_each_sound_whole_and_in_order() {
    let _quiet = in_quiet();
    assert_plays_into_a_wav(&JUKEBOX);
}

#[test]
#[ignore = "slow"]
fn with_no_device_the_game_runs_and_says_so_once() {
    let _quiet = in_quiet();
    // Long enough for the device to be tried several times.
    let (out, err) = succeed(&mut Stage::new().command(&JUKEBOX));
    assert_eq!(out, quiet_success(4).0);
    assert!(
        err.starts_with("tagtone: no sound device") && err.lines().count() == 1,
        "{err}"
    );
}

#[test]
#[ignore = "slow"]
fn the_output_none_is_silent_without_a_word() {
    let _quiet = in_quiet();
    let stage = Stage::new();
    let mut command = stage.command(&JUKEBOX);
    assert_eq!(
        succeed(command.arg("short").env("TAGTONE_OUTPUT", "none")),
        quiet_success(1)
    );
    assert!(!stage.join("none").exists());
}

/// What a run that ends in `main`'s error prints.
#[track_caller]
fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    message
}

#[test]
#[ignore = "slow"]
fn an_output_that_cannot_be_used_is_an_error_that_names_it() {
    let _quiet = in_quiet();
    let stage = Stage::new();
    let message = refusal(stage.command(&JUKEBOX).env("TAGTONE_OUTPUT", "x.mp3"));
    for part in ["TAGTONE_OUTPUT", "x.mp3", "`none`", "`.wav`"] {
        assert!(message.contains(part), "{message}");
    }
    assert!(!stage.join("x.mp3").exists());
    let message = refusal(
        stage
            .command(&JUKEBOX)
            .env("TAGTONE_OUTPUT", "missing/x.wav"),
    );
    assert!(message.contains("missing/x.wav"), "{message}");
}

#[test]
#[ignore = "slow"]
fn the_catalog_is_sought_in_the_working_directory_then_the_package_then_beside_the_program() {
    let _quiet = in_quiet();
    let folder = TempDir::new().unwrap();
    let places = ["working", "package", "program"];
    let [working, package, beside] = places.map(|place| folder.path().join(place));
    for place in places {
        // The warning about its missing file tells which catalog was read.
        let catalog = format!("[on.GUI]\nplay = \"only-in-{place}.ogg\"\n");
        write(
            folder.path().join(place).join("audio/catalog.toml"),
            catalog,
        );
    }
    std::fs::copy(&*JUKEBOX, beside.join("jukebox")).unwrap();
    let mut command = Command::new(beside.join("jukebox"));
    command.arg("short").current_dir(&working);
    command
        .env("CARGO_MANIFEST_DIR", &package)
        .env("TAGTONE_OUTPUT", "none");

    for place in places {
        let (_, warnings) = succeed(&mut command);
        let read = places.map(|other| warnings.contains(&format!("only-in-{other}.ogg")));
        assert_eq!(read, places.map(|other| other == place), "{warnings}");
        std::fs::remove_dir_all(folder.path().join(place).join("audio")).unwrap();
    }
    let message = refusal(&mut command);
    for place in places {
        assert!(message.contains(&format!("{place}/audio")), "{message}");
    }
}

#[test]
#[ignore = "slow"]
fn a_five_minute_ogg_starts_at_once_in_a_debug_build() {
    let _quiet = in_quiet();
    let stage = Stage::new();
    let tone = [
        "-v",
        "error",
        "-f",
        "lavfi",
        "-i",
        "sine=500:r=48000:d=300",
        "-ac",
        "2",
        "-q:a",
        "0",
    ];
    succeed(
        Command::new("ffmpeg")
            .args(tone)
            .arg(stage.join("audio/long.ogg")),
    );
    write(
        stage.join("audio/catalog.toml"),
        "on.GUI = { play = 'long.ogg', length = 0.5 }",
    );
    // A one-shot that does not start at once is dropped, and the recording would be silent.
    succeed(
        stage
            .command(&JUKEBOX)
            .arg("short")
            .env("TAGTONE_OUTPUT", "x.wav"),
    );
    let heard = tagtone_tests::signal::Stereo::read(stage.join("x.wav")).left;
    let start = tagtone_tests::signal::onset(&heard).expect("it was dropped as late");
    assert!(tagtone_tests::signal::amplitude(&heard[start..start + 20_000], 500.0) > 0.05);
}

#[test]
#[ignore = "slow"]
fn the_example_plays_through_another_librarys_callback() {
    let _quiet = in_quiet();
    let mut build = Command::new(env!("CARGO"));
    let build = share_builds(&mut build).env_remove("CARGO_NET_OFFLINE");
    succeed(
        build
            .args(["build", "--locked"])
            .current_dir(root().join("examples/callback")),
    );
    let stage = Stage::new();
    let mut command = on_virtual_device(&stage.join("heard.wav"), &program("debug", "callback"));
    assert_eq!(succeed(&mut command), ("played 3\n".into(), String::new()));

    let sound = Stereo::read(stage.join("heard.wav"));
    let sides = [&sound.left, &sound.right];
    let first = onset(&sound.left).unwrap() as f64 / f64::from(RATE);
    let [left, right] = sides.map(|side| peak(&side[frames(first)..frames(first + 0.2)]));
    assert!(left > 0.02 && left > 4.0 * right, "{left} and {right}");
}
