//! Hot reload sees through symbolic links.
#![cfg(unix)]

use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::wait_until;

use crate::listening::button;

/// Makes a link, or points it elsewhere, in one step.
fn link(folder: &Folder, name: &str, target: &str) {
    std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, folder.join(".link")).unwrap();
    std::fs::rename(folder.join(".link"), folder.join(name)).unwrap();
}

/// Watches `audio` within the folder.
fn watched(folder: Folder) -> Rig {
    let catalog = folder.join("audio");
    folder.rig_with(|builder| builder.catalog(catalog).hot_reload(true))
}

#[track_caller]
fn press_until(rig: &mut Rig, hertz: f64) {
    wait_until(&format!("the button is {hertz} Hz"), || {
        button(rig).amplitude(hertz) > 0.1
    });
}

#[test]
fn a_linked_rules_file_is_reloaded_when_saved_or_pointed_elsewhere() {
    let rules =
        |semitones: i32| format!("on.GUI = {{ play = 'a.wav', pitch_semitones = {semitones} }}");
    let folder = Folder::new("");
    folder.tone("audio/a.wav", 400.0, 1.0);
    folder.write("one/rules.toml", rules(0));
    folder.write("two/rules.toml", rules(24));
    link(&folder, "between/current", "../one");
    link(&folder, "audio/rules.toml", "../between/current/rules.toml");
    let mut rig = watched(folder);

    rig.folder.write("one/rules.toml", rules(12));
    press_until(&mut rig, 800.0);
    link(&rig.folder, "between/current", "../two");
    press_until(&mut rig, 1600.0);
    rig.folder.write("two/rules.toml", rules(-12));
    press_until(&mut rig, 200.0);
}

#[test]
fn a_linked_sound_is_reloaded_also_in_a_linked_folder_and_when_it_appears() {
    let folder = Folder::new("");
    folder.write("audio/catalog.toml", "on.GUI.play = 'ui/a.wav'");
    link(&folder, "audio/ui", "../shared");
    link(&folder, "shared/a.wav", "../exports/a.wav");
    let mut rig = watched(folder);
    std::fs::create_dir(rig.folder.join("exports")).unwrap();
    for hertz in [400.0, 500.0] {
        rig.folder.tone("exports/a.wav", hertz, 1.0);
        press_until(&mut rig, hertz);
    }
    std::fs::remove_file(rig.folder.join("shared/a.wav")).unwrap();
    rig.folder.tone("shared/a.wav", 600.0, 1.0);
    press_until(&mut rig, 600.0);
}

#[test]
fn the_catalog_may_itself_be_a_link_that_is_pointed_elsewhere() {
    let folder = Folder::new("");
    for (name, hertz) in [("all/one", 400.0), ("all/two", 500.0)] {
        folder.write(&format!("{name}/catalog.toml"), "on.GUI.play = 'a.wav'");
        folder.tone(&format!("{name}/a.wav"), hertz, 1.0);
        link(&folder, &format!("{name}/circle"), "circle");
    }
    link(&folder, "audio", "all/one");
    let mut rig = watched(folder);
    press_until(&mut rig, 400.0);
    link(&rig.folder, "audio", "all/two");
    press_until(&mut rig, 500.0);
    rig.folder.tone("all/two/a.wav", 600.0, 1.0);
    press_until(&mut rig, 600.0);
}
