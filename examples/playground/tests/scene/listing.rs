//! The catalog as the page shows it.

use playground::Action;
use playground::listing::{FILES, Kind, Table, tokens};

use crate::visit::Visit;

fn marked(visit: &Visit, kind: &str) -> Vec<&'static str> {
    let tables = FILES.iter().flat_map(|(_, text)| Table::all_in(text));
    let heard = tables.filter(|table| table.is_heard(&visit.scene));
    heard
        .map(|table| table.header)
        .filter(|header| header.starts_with(kind))
        .collect()
}

#[test]
fn all_of_each_file_is_shown_and_each_table_stands_alone() {
    for (path, text) in FILES {
        let lines = |table: Table| -> String {
            assert!(
                table
                    .text
                    .lines()
                    .filter(|line| line.starts_with('['))
                    .count()
                    <= 1,
                "{path}"
            );
            let line = |line| tokens(line).map(|(_, token)| token).chain(["\n"]);
            table.text.lines().flat_map(line).collect()
        };
        assert_eq!(
            Table::all_in(text)
                .map(lines)
                .collect::<Vec<_>>()
                .join("\n"),
            text
        );
    }
}

#[test]
fn keys_texts_and_numbers_are_told_apart() {
    let line = r#"duck.voice = { db = -4.5, of = ["a = #"] } # why"#;
    let coloured: Vec<_> = tokens(line)
        .filter(|(kind, _)| *kind != Kind::Plain)
        .collect();
    let expected = [
        (Kind::Key, "duck.voice"),
        (Kind::Key, "db"),
        (Kind::Value, "-4.5"),
        (Kind::Key, "of"),
        (Kind::Text, r#""a = #""#),
        (Kind::Comment, "# why"),
    ];
    assert_eq!(coloured, expected);
}

#[test]
fn the_tables_that_are_heard_are_marked() {
    let mut visit = Visit::new();
    visit.listen(3.0);
    assert_eq!(marked(&visit, "zone"), ["zone.hall"]);
    assert_eq!(
        marked(&visit, "music"),
        ["music.default", "music.default.layer.harp"]
    );
    assert!(marked(&visit, "on.\"DOOR").is_empty());

    visit.scene.act(Action::Door(true));
    visit.scene.act(Action::Danger(0.6));
    visit.listen(0.4);
    assert_eq!(marked(&visit, "on.\"DOOR"), ["on.\"DOOR OPEN\""]);
    assert_eq!(marked(&visit, "portal.door"), ["portal.door"]);
    visit.listen(3.0);
    assert_eq!(
        marked(&visit, "music"),
        ["music.COMBAT", "music.COMBAT.layer.drums"]
    );
}

#[test]
fn events_toml_lists_the_scenes_sites() {
    let dump = include_str!("../../audio/events.toml");
    let ids = dump
        .lines()
        .filter_map(|line| line.strip_prefix("[site.")?.strip_suffix(']'));
    let mut sites: Vec<_> = tagtone::registry()
        .sites()
        .map(|site| site.id().to_string())
        .collect();
    sites.sort();
    assert_eq!(
        ids.collect::<Vec<_>>(),
        sites,
        "run `tagtone dump -p playground` in examples/playground"
    );
}
