//! Edits through `tagtone::tools`, as an editor makes them.

use tagtone::Data;
use tagtone::tools::Project;

use crate::desk::Desk;

const CATALOG: &str = "audio/catalog.toml";

#[test]
fn an_edit_changes_only_its_own_key() {
    let rules = "# top\r\n[on.\"button gui\"] # why\r\nvolume_db  =  -3 # quiet\r\nloop = false\r\n\
                 [on]\r\nOK = { delay = 1, limit = 2, loop = false }\r\n";
    let desk = Desk::with_catalog(rules);
    let mut document = Project::new(desk.path("audio"))
        .edit("catalog.toml")
        .unwrap();
    document
        .set(&["on", "GUI BUTTON", "volume_db"], &Data::Float(-4.5))
        .unwrap();
    document
        .set(&["bus", "my music", "volume_db"], &Data::Integer(-1))
        .unwrap();
    for (rule, key) in [
        ("GUI BUTTON", "loop"),
        ("OK", "delay"),
        ("OK", "loop"),
        ("OK", "absent"),
    ] {
        document.remove(&["on", rule, key]).unwrap();
    }
    assert!(
        document
            .set(&["on", "OK", "limit", "deeper"], &Data::Bool(true))
            .is_err()
    );
    document.save().unwrap();
    let expected = "# top\r\n[on.\"button gui\"] # why\r\nvolume_db  =  -4.5 # quiet\r\n\
                    [on]\r\nOK = { limit = 2 }\r\n\r\n[bus.\"my music\"]\r\nvolume_db = -1\r\n";
    assert_eq!(desk.read(CATALOG), expected);
}

#[test]
fn an_edit_that_would_not_load_or_comes_too_late_is_refused() {
    let desk = Desk::with_catalog("[on.GUI]\n");
    let project = Project::new(desk.path("audio"));
    let mut document = project.edit("catalog.toml").unwrap();
    document
        .set(&["on", "GUI", "bus"], &Data::Text("sfx".into()))
        .unwrap();
    assert!(
        document
            .save()
            .unwrap_err()
            .to_string()
            .contains("not declared")
    );
    assert_eq!(desk.read(CATALOG), "[on.GUI]\n");

    document
        .set(&["on", "GUI", "bus"], &Data::Text("master".into()))
        .unwrap();
    desk.write(CATALOG, "[on.GUI] # by hand\n");
    assert!(
        document
            .save()
            .unwrap_err()
            .to_string()
            .contains("has changed")
    );
    assert_eq!(desk.read(CATALOG), "[on.GUI] # by hand\n");
    assert_eq!(desk.path("audio").read_dir().unwrap().count(), 1);
    assert!(project.edit("../Cargo.toml").is_err());
}
