//! `tagtone init`, and the schema that it wires up.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::desk::Desk;

#[test]
fn init_writes_a_catalog_that_plays_and_overwrites_nothing() {
    let desk = Desk::with_catalog("# mine");
    desk.ok("init --catalog new/sound");
    desk.ok("check --strict --catalog new/sound");
    desk.ok("explain GUI OK --catalog new/sound")
        .prints("plays builtin:confirm");
    assert!(
        desk.read("new/sound/catalog.toml")
            .starts_with("#:schema ./catalog.schema.json\n")
    );
    assert_eq!(
        desk.read("new/sound/catalog.schema.json"),
        desk.ok("schema").out
    );

    desk.write("audio/catalog.schema.json", "{}");
    desk.ok("init").prints("kept audio/catalog.toml");
    assert_eq!(
        desk.read("audio/catalog.toml") + &desk.read("audio/catalog.schema.json"),
        "# mine{}"
    );
    desk.write("split/ui.toml", "[on.GUI]");
    desk.ok("init --catalog split");
    assert!(!desk.path("split/catalog.toml").exists());
    desk.fails("init --catalog Cargo.toml").says("cannot write");
}

fn schema() -> Value {
    Desk::with_catalog("").ok("schema").json()
}

#[test]
fn the_schema_has_each_keys_type_range_and_meaning() {
    let rule = &schema()["properties"]["on"]["additionalProperties"];
    assert_eq!(rule["additionalProperties"], false);
    let (priority, pick) = (&rule["properties"]["priority"], &rule["properties"]["pick"]);
    assert_eq!(
        json!([priority["type"], priority["minimum"], priority["maximum"]]),
        json!(["integer", 0, 100])
    );
    assert_eq!(pick["enum"], json!(["shuffle", "random", "sequence"]));
    assert!(
        rule["properties"]["loop"]["description"]
            .as_str()
            .unwrap()
            .contains("stop")
    );
}

fn keys_in<'a>(schema: &'a Value, keys: &mut BTreeSet<&'a str>) {
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        keys.insert(key);
        keys_in(inner, keys);
    }
    if schema["additionalProperties"].is_object() {
        keys_in(&schema["additionalProperties"], keys);
    }
}

#[test]
fn the_manual_mentions_every_key_of_the_schema() {
    let (schema, mut keys) = (schema(), BTreeSet::new());
    let level = Desk::with_catalog("").ok("schema --level").json();
    keys_in(&schema, &mut keys);
    keys_in(&level, &mut keys);
    assert!(keys.contains("triggered") && keys.contains("wet_db"));
    assert!(keys.contains("units_per_metre") && keys.contains("release"));
    for page in [
        "docs/catalog.md",
        "docs/effects.md",
        "docs/playback.md",
        "docs/world.md",
    ] {
        let text = std::fs::read_to_string(tagtone_tests::root().join(page)).unwrap();
        // An example in a fenced block explains nothing.
        let prose = text.split("```").step_by(2);
        let quoted = prose.flat_map(|prose| prose.split('`').skip(1).step_by(2));
        for word in quoted.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')) {
            keys.remove(word);
        }
    }
    assert_eq!(keys, BTreeSet::new());
}
