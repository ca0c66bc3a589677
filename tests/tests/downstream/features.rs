//! The smaller sets of features, which Cargo would unify with the rest inside the workspace.

use std::process::Command;

use tagtone_tests::project::Project;
use tagtone_tests::succeed;

use crate::{alone, silent_project};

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
#[cfg(target_os = "linux")]
fn with_the_engine_alone_a_crate_plays_into_a_wav_and_has_no_device_library() {
    use tagtone_tests::is_full_run;
    use tagtone_tests::project::tagtone;

    use crate::playing;

    if !is_full_run() {
        return;
    }
    let _alone = alone();
    let dependency = tagtone("default-features = false, features = [\"engine\"]");
    let project = Project::new("jukebox-without-device", &format!("tagtone = {dependency}"));
    project.write("src/main.rs", playing::SOURCE);
    playing::assert_plays_into_a_wav(&project.build());
    assert_eq!(sound_packages(&project), ["symphonia"]);
}
