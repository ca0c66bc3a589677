//! What an import writes into a catalog, and what it leaves alone.

use serde_json::json;

use super::maps::{block, entity, toml, world};
use crate::desk::{Desk, utf16};

fn map(groups: &[&str]) -> String {
    let speaker = |group| {
        entity(
            &format!("name={group}; s_shader=hum; soundgroup={group}"),
            "",
        )
    };
    world(&block([0.; 3], [1.; 3], "stone")) + &groups.iter().map(speaker).collect::<String>()
}

#[test]
fn nothing_is_overwritten_without_force() {
    for (call, mine) in [
        ("import veloren sfx.ron", "veloren.toml"),
        ("import map keep.map --dialect plain", "levels/keep.toml"),
        ("import map keep.map --dialect plain", "levels/keep.obj"),
        ("import map keep.map --dialect plain", "level-keep.toml"),
    ] {
        let desk = Desk::with_catalog("");
        desk.write("sfx.ron", "{A: (files: [])}");
        desk.write("keep.map", map(&["pumps"]));
        let path = format!("sound/{mine}");
        desk.write(&path, "# mine\n");
        desk.fails(&format!("{call} --catalog sound"))
            .says("--force");
        assert_eq!(desk.read(&path), "# mine\n");
        let entries = walkdir::WalkDir::new(desk.path("sound")).into_iter();
        assert_eq!(
            entries
                .filter(|entry| entry.as_ref().unwrap().file_type().is_file())
                .count(),
            1
        );
        desk.ok(&format!("{call} --catalog sound --force"));
        assert_ne!(desk.read(&path), "# mine\n");
    }
}

#[test]
fn a_file_that_cannot_be_written_keeps_the_others_from_being_written() {
    let desk = Desk::with_catalog("");
    desk.write("keep.map", map(&["pumps"]));
    desk.write("audio/levels", "a file, where the folder should be");
    desk.fails("import map keep.map --dialect plain")
        .says("cannot write");
    assert_eq!(std::fs::read_dir(desk.path("audio")).unwrap().count(), 2);
}

#[test]
fn a_bus_is_declared_once_however_maps_are_imported() {
    let desk = Desk::with_catalog("");
    desk.write("audio/mix.toml", utf16("bus.music.volume_db = -3\n"));
    desk.write("a.map", map(&["pumps", "music", "master"]));
    desk.write("b.map", map(&["pumps", "fans"]));
    desk.ok("import map a.map --dialect plain");
    desk.ok("import map b.map --dialect plain");
    assert_eq!(
        toml(&desk, "audio/level-b.toml"),
        json!({"bus": {"fans": {}}})
    );

    // The first map drops the bus that the second relies on, after a designer has tuned it.
    desk.replace(
        "audio/level-a.toml",
        "[bus.pumps]",
        "[bus.pumps]\nvolume_db = -2 # tuned",
    );
    desk.write("a.map", map(&["fans", "vents"]));
    desk.ok("import map a.map --dialect plain --force");
    desk.ok("import map b.map --dialect plain --force");
    assert_eq!(
        toml(&desk, "audio/level-a.toml")["bus"],
        json!({"pumps": {"volume_db": -2}, "vents": {}})
    );
    assert!(desk.read("audio/level-a.toml").contains("# tuned"));
    desk.ok("explain GUI");
}

#[test]
fn a_map_needs_its_dialect() {
    Desk::with_catalog("")
        .run("import map keep.map")
        .exits(2)
        .says("--dialect");
}
