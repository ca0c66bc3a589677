//! A catalog that is built into the program.

use std::process::Command;

use tagtone::prelude::*;
use tagtone::{Audio, CatalogSource};
use tagtone_tests::project::{Project, tagtone};
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::{self, RATE};
use tagtone_tests::warnings;

use crate::listening::{assert_tone, button, wav};

#[test]
fn an_embedded_catalog_plays_the_same_samples_as_its_folder() {
    let play = |catalog: CatalogSource| {
        let (audio, mut renderer) = Audio::builder().catalog(catalog).offline(RATE).unwrap();
        let mut samples = vec![0.0; 2 * signal::frames(1.0)];
        for part in samples.chunks_mut(2 * signal::frames(0.1)) {
            audio_event!(GUI; to = &audio);
            audio_event!(GUI, BUTTON; to = &audio);
            renderer.render(part);
        }
        assert_eq!((audio.stats().started, audio.stats().failed), (20, 0));
        samples
    };
    let embedded = play(tagtone::embed!("tests/catalog/embedded").into());
    assert!(signal::peak(&embedded) > 0.2);
    assert!(embedded == play("tests/catalog/embedded".into()));
}

const MAIN: &str = r#"
use tagtone::prelude::*;

fn main() -> Result<(), tagtone::Error> {
    let (audio, mut renderer) = tagtone::Audio::builder().catalog(tagtone::embed!("audio")).offline(48_000)?;
    audio_event!(GUI; to = &audio);
    let mut samples = [0.0_f32; 9_600];
    renderer.render(&mut samples);
    println!("{}", samples.into_iter().fold(0.0, f32::max));
    Ok(())
}
"#;

#[test]
#[ignore = "slow"]
fn a_change_rebuilds_and_with_a_build_script_so_does_a_new_file() {
    let dependency = tagtone("default-features = false, features = [\"engine\"]");
    let project = Project::new("embeds-its-catalog", &format!("tagtone = {dependency}"));
    let assert_peak = |expected: f64| {
        let program = project.build();
        let (peak, _) =
            tagtone_tests::succeed(Command::new(program).env_remove("CARGO_MANIFEST_DIR"));
        signal::assert_level(peak.trim().parse().unwrap(), expected, 0.05);
    };
    project.write("src/main.rs", MAIN);
    project.write("audio/catalog.toml", "on.GUI.play = \"ui/clíck.wav\"");
    project.write("audio/ui/clíck.wav", wav(400.0));
    assert_peak(TONE);

    let sound = project.path().join("audio/ui/clíck.wav");
    signal::write_wav(sound, RATE, &[&signal::sine(400.0, 0.5, 0.1, RATE)]);
    assert_peak(0.5);

    project.write(
        "build.rs",
        "fn main() { println!(\"cargo::rerun-if-changed=audio\"); }",
    );
    project.build();
    project.write("audio/mix.toml", "defaults.volume_db = -20");
    assert_peak(0.05);
}

fn with_packs() -> tagtone::Embedded {
    tagtone::embed!("tests/catalog/embedded_packs")
}

#[test]
fn packs_within_an_embedded_catalog_are_found() {
    let mut rig =
        Folder::new("").rig_with(|builder| builder.catalog(with_packs()).packs(["packs/fr"]));
    assert_tone(&button(&mut rig), 500.0, -6.0);
    for (pack, hertz, db) in [
        ("packs/de.zip", 600.0, 0.0),
        ("./packs/fr/", 500.0, -6.0),
        ("packs/f", 400.0, 0.0),
    ] {
        rig.audio.set_packs([pack]);
        assert_tone(&button(&mut rig), hertz, db);
    }
    let told = warnings::containing("the pack `packs/f` is left out: it was not found");
    assert_eq!(told.len(), 1);
}

#[test]
fn notes_and_schemas_are_not_embedded_but_a_sound_of_any_name_is() {
    let mut rig = Folder::new("").rig_with(|builder| builder.catalog(with_packs()));
    audio_event!(DOOR; to = &rig);
    assert_tone(&rig.render(0.1), 700.0, 0.0);

    let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
    let program = String::from_utf8_lossy(&program);
    let is_shipped = |name: &str| {
        let path = format!("tests/catalog/embedded_packs/{name}");
        program.contains(&std::fs::read_to_string(path).unwrap())
    };
    let names = ["catalog.toml", "NOTES.md", "catalog.schema.json"];
    assert_eq!(names.map(is_shipped), [true, false, false]);
}
