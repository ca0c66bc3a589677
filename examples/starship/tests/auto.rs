//! The built game, run as a user would, with no terminal and from another folder.

use std::process::Command;

fn starship() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_starship"));
    command.env_remove("CARGO_MANIFEST_DIR");
    command
}

#[test]
fn it_plays_itself_into_a_wav_with_sound_and_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    let output = starship()
        .args(["--auto", "4"])
        .current_dir(&folder)
        .env("TAGTONE_OUTPUT", "game.wav")
        .env("TAGTONE_EDITOR_STATE", folder.path())
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(
        printed.starts_with("Editor: http://127.0.0.1:"),
        "{printed}"
    );
    assert!(printed.contains("A siren"), "{printed}");
    assert!(printed.contains("Enemies ahead"), "{printed}");
    assert!(printed.contains("; 0 had no sound"), "{printed}");

    let wav = hound::WavReader::open(folder.path().join("game.wav")).unwrap();
    let samples: Vec<f32> = wav.into_samples().map(Result::unwrap).collect();
    assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
    let halves_of_seconds_with_sound = samples
        .chunks(48_000)
        .filter(|part| part.iter().any(|sample| sample.abs() > 0.02))
        .count();
    assert!(halves_of_seconds_with_sound >= 7);
}

#[test]
fn with_no_terminal_it_points_to_auto() {
    let output = starship().output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--auto"));
}
