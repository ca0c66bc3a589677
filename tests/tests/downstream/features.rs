//! The smaller sets of features, which Cargo would unify with the rest inside the workspace.

use std::process::Command;

use tagtone_tests::project::{Project, tagtone};
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::assert_level;
use tagtone_tests::{root, succeed};

use crate::{alone, second_core, silent_project};

/// Which of the packages behind sound are in the project's `cargo tree`.
fn sound_packages(project: &Project) -> Vec<&'static str> {
    let (tree, _) = succeed(&mut project.cargo(&["tree", "--prefix", "none"]));
    let mut packages = vec!["alsa", "cpal", "rodio", "symphonia"];
    packages.retain(|package| tree.lines().any(|line| line.starts_with(package)));
    packages
}

#[test]
fn with_no_features_a_crate_fires_and_has_no_sound_library() {
    let _alone = alone();
    let project = silent_project("server");
    project.write(
        "src/main.rs",
        r#"use tagtone::prelude::*;
        fn main() {
            audio_event!(DOOR, LOCKED);
            tagtone::install(tagtone::Logging::new(tagtone::Null));
            audio_event!(remote DOOR, OPEN; on = 7, name = "gate");
        }"#,
    );
    let (_, log) = succeed(&mut Command::new(project.build()));
    let id = tagtone::SiteId::named("gate");
    assert_eq!(
        log,
        format!("tagtone: remote DOOR, OPEN; on = 7 [{id} at src/main.rs:5]\n")
    );
    assert_eq!(sound_packages(&project), [""; 0]);
}

#[test]
#[ignore = "slow"]
#[cfg(target_os = "linux")]
fn with_the_engine_alone_a_crate_plays_into_a_wav_and_has_no_device_library() {
    use crate::playing;

    let _alone = alone();
    let dependency = tagtone("default-features = false, features = [\"engine\"]");
    let project = Project::new("jukebox-without-device", &format!("tagtone = {dependency}"));
    project.write("src/main.rs", playing::SOURCE);
    playing::assert_plays_into_a_wav(&project.build());
    assert_eq!(sound_packages(&project), ["symphonia"]);
}

#[test]
#[ignore = "slow"]
fn each_feature_builds_alone_with_no_warning() {
    let _core = second_core();
    let manifest = std::fs::read_to_string(root().join("runtime/Cargo.toml")).unwrap();
    let manifest: toml::Table = manifest.parse().unwrap();
    let project = silent_project("one-feature");
    let features = manifest["features"].as_table().unwrap().keys();
    for feature in features.filter(|feature| *feature != "default") {
        // Each gives the engine.
        let item = match feature.as_str() {
            "card" | "device" => "{Audio, Device, devices}",
            "tools" => "{Audio, tools::Project}",
            _ => "Audio",
        };
        project.write("src/lib.rs", format!("pub use tagtone::{item};"));
        let features = format!("--features=tagtone/{feature}");
        // Cargo shows the warnings of a dependency that is given by its path.
        let mut check = project.cargo(&["check", &features]);
        let (_, log) = succeed(check.env("CARGO_TARGET_DIR", root().join("target/lint")));
        assert!(!log.contains("warning"), "{feature}: {log}");
    }
}

#[test]
#[ignore = "slow"]
fn a_light_build_plays_a_wav_and_names_each_feature_that_it_lacks() {
    let _alone = alone();
    let dependency = tagtone("default-features = false, features = [\"playback\"]");
    let project = Project::new("light", &format!("tagtone = {dependency}"));
    project.write("src/main.rs", include_str!("programs/light.rs"));
    let program = project.build();
    let folder = Folder::new("on.DOOR.play = 'sound'");
    folder.tone("tone.wav", 500.0, 0.2);
    let play = |encoding: &str, arguments: &[&str]| {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg
            .args(["-y", "-i", "tone.wav", "-af", "pan=mono|c0=c0"])
            .args(encoding.split(' '));
        succeed(ffmpeg.arg("sound").current_dir(folder.path()));
        let mut game = Command::new(&program);
        let (peak, log) = succeed(game.args(arguments).current_dir(folder.path()));
        (peak.trim().parse::<f64>().unwrap(), log)
    };
    let assert_names = |log: &str, feature: &str| {
        let words = format!("needs the feature `{feature}` of `tagtone`");
        assert_eq!(log.matches(&words).count(), 1, "{feature}: {log}");
    };

    for encoding in ["-f wav", "-f wav -c:a adpcm_ms"] {
        let (peak, log) = play(encoding, &[]);
        assert_level(peak, TONE, 0.5);
        assert_eq!(log, "");
    }
    for (encoding, feature) in [
        ("-f aiff", "aiff"),
        ("-f flac", "flac"),
        ("-f ogg -c:a flac", "flac"),
        ("-f mp3", "mp3"),
        ("-f mp2", "mp3"),
        ("-f wav -c:a libmp3lame", "mp3"),
        ("-f ogg -c:a libvorbis", "ogg"),
        ("-f ogg -c:a libopus", "opus"),
    ] {
        let (peak, log) = play(encoding, &[]);
        assert_eq!(peak, 0.0, "{encoding}");
        assert_names(&log, feature);
        assert!(
            log.contains("WAV plays") && log.contains("sound-new.wav"),
            "{log}"
        );
    }
    let pack = root().join("tests/tests/frozen/format_1/pack.zip");
    for (argument, feature) in [("reload", "reload"), (pack.to_str().unwrap(), "zip")] {
        let (peak, log) = play("-f wav", &[argument]);
        assert_level(peak, TONE, 0.5);
        assert_names(&log, feature);
    }

    let (tree, _) = succeed(&mut project.cargo(&["tree", "--prefix", "none"]));
    for package in [
        "cpal",
        "lewton",
        "notify",
        "rusty-opus",
        "symphonia-bundle",
        "zip",
    ] {
        assert!(
            !tree.lines().any(|line| line.starts_with(package)),
            "{tree}"
        );
    }
}
