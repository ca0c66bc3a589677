//! The format of `events.toml`.

use tagtone::prelude::*;
use tagtone::{SiteId, registry};

use crate::sites_of;

/// The paragraphs of the dump that belong to one ID.
fn tables(id: SiteId) -> String {
    let dump = registry().to_toml();
    let tables = dump
        .split("\n\n")
        .filter(|table| table.contains(&format!("[site.{id}")));
    Vec::from_iter(tables.map(str::trim_end)).join("\n\n")
}

fn place(function: &str, line: u32) -> String {
    let file = file!().replace('\\', "/");
    format!("item = \"sites::dump::{function}\"\nfile = \"{file}\"\nline = {line}")
}

#[test]
fn the_dump_has_its_format_then_tags_by_weight_then_every_site() {
    let dump = registry().to_toml();
    assert!(dump.starts_with("format = 1\n\n[tags]\nAMBIENCE = 100\nCHARACTER = 100\nGUI = 100\n"));
    let dump: toml::Table = dump.parse().unwrap();
    let mut ids = Vec::from_iter(registry().sites().map(|site| site.id().to_string()));
    ids.sort();
    assert_eq!(
        Vec::from_iter(dump["site"].as_table().unwrap().keys().cloned()),
        ids
    );
}

#[test]
fn a_plain_site_has_five_keys() {
    let (sites, line) = (sites_of(|| audio_event!(OK, GUI, BUTTON)), line!());
    let (id, place) = (sites[0].id(), place("a_plain_site_has_five_keys", line));
    let tags = r#"tags = ["GUI", "BUTTON", "OK"]"#;
    assert_eq!(
        tables(id),
        format!("[site.{id}]\n{tags}\nmode = \"once\"\n{place}")
    );
}

#[test]
fn a_site_with_a_handle_says_so() {
    let line = line!() + 1;
    let sites = sites_of(|| drop(tagtone::audio_play!(start GUI; on = 1)));
    let (id, place) = (sites[0].id(), place("a_site_with_a_handle_says_so", line));
    let keys =
        format!("tags = [\"GUI\"]\nmode = \"start\"\n{place}\nhandle = true\narguments = [\"on\"]");
    assert_eq!(tables(id), format!("[site.{id}]\n{keys}"));
}

#[test]
fn namesakes_are_listed_under_also() {
    let line = line!();
    sites_of(|| {
        audio_event!(remote start DOOR; on = 1, at = [0.0; 3], params(b = 1.0, a = 1.0), name = "é \"x\"");
        audio_site!(GUI; name = "é \"x\"")
    });
    let id = SiteId::named("é \"x\"");
    let [first, second] = [2, 3].map(|down| place("namesakes_are_listed_under_also", line + down));
    let expected = format!(
        r#"[site.{id}]
tags = ["DOOR"]
mode = "start"
{first}
name = 'é "x"'
remote = true
arguments = ["at", "on"]
params = ["b", "a"]

[[site.{id}.also]]
tags = ["GUI"]
mode = "held"
{second}
name = 'é "x"'"#
    );
    assert_eq!(tables(id), expected);
}
