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
fn force_replaces_no_read_only_file_and_then_no_other() {
    let desk = Desk::with_catalog("");
    desk.write("keep.map", map(&["pumps"]));
    desk.write("audio/levels/keep.obj", "# old");
    desk.write("audio/levels/keep.toml", "# locked");
    let path = desk.path("audio/levels/keep.toml");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    desk.fails("import map keep.map --dialect plain --force")
        .says("keep.toml`: it is read-only");
    assert_eq!(desk.read("audio/levels/keep.obj"), "# old");
    assert_eq!(desk.read("audio/levels/keep.toml"), "# locked");
    assert_eq!(desk.path("audio/levels").read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn force_writes_through_a_link_whether_or_not_its_file_exists() {
    let desk = Desk::with_catalog("");
    desk.write("sfx.ron", "{A: (files: [])}");
    let link = desk.path("audio/veloren.toml");
    std::os::unix::fs::symlink("../common.toml", &link).unwrap();
    for _ in 0..2 {
        desk.ok("import veloren sfx.ron --force");
        assert!(link.is_symlink() && desk.read("common.toml").contains("[on.A]"));
        desk.write("common.toml", "# old");
    }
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
