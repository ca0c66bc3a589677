//! So many sites, overrides and rules that a pass over all for each of them would not end.

use tagtone::tools::{Program, Project};

use super::{numbered, within};
use crate::desk::Desk;
use crate::twins::id;

const MANY: usize = 10_000;

/// The sites of `events.toml`, each in a function of its own.
fn sites(item: &str, tag: &str, more: &str) -> String {
    let site = |number: usize| {
        let [item, tag, more] =
            [item, tag, more].map(|text| text.replace('#', &number.to_string()));
        format!(
            "[site.{}]\ntags = ['{tag}']\nmode = 'once'\nitem = 'game::{item}'\n\
             file = 'a.rs'\nline = {}\n{more}\n",
            id(&item, "0", &tag),
            number + 1
        )
    };
    (0..MANY).map(site).collect()
}

/// An override for each of `sites(item, "GUI", ..)`.
fn overrides(item: &str, keys: &str) -> String {
    let table = |number: usize| {
        let [item, keys] = [item, keys].map(|text| text.replace('#', &number.to_string()));
        format!("[site.{}]\n{keys}\n", id(&item, "0", "GUI"))
    };
    (0..MANY).map(table).collect()
}

fn count(text: &str, code: &str) -> usize {
    text.matches(&format!("\"code\": \"{code}\"")).count()
}

#[test]
fn each_of_many_orphans_gets_its_candidates() {
    let orphans = overrides("old::f#", "was = 'game::f#: GUI'");
    let desk = Desk::with_catalog(&format!("on.GUI.play = []\n{orphans}"));
    desk.write("audio/events.toml", sites("f#", "GUI", ""));
    let ran = within(1024, &desk, "check --json").exits(0);
    assert_eq!(count(&ran.out, "orphan-override"), MANY);
    let likeliest = id("f9999", "0", "GUI");
    ran.prints(&format!("f9999: GUI; it may now be [site.{likeliest}]"));
}

#[test]
fn many_rules_are_compared_with_many_sites() {
    let curve = "by.param.heat.fade = [[0, 1], [1, 0]]";
    let rules = format!("on.S#.{curve}\non.UNKNOWN#.delay = 1\non.'DOOR S#'.delay = 1\n");
    let desk = Desk::with_catalog(&numbered(&rules, MANY));
    let more = "arguments = ['on']\nparams = ['cold#']";
    desk.write("audio/events.toml", sites("f#", "S#", more));
    desk.write("a.rs", "audio_event!();\n".repeat(MANY));
    let ran = within(2048, &desk, "check --json").exits(0);
    for code in ["unbound", "unknown-tag", "unknown-param"] {
        assert_eq!(count(&ran.out, code), MANY, "{code}");
    }
    assert_eq!(count(&ran.out, "unused-rule"), 0);
}

#[test]
fn many_overrides_follow_a_renamed_module() {
    let desk = Desk::with_catalog(&overrides("old::f#", "delay = 1"));
    desk.write("audio/events.toml", sites("old::f#", "GUI", ""));
    desk.write("built.toml", sites("new::f#", "GUI", ""));
    let project = Project::new(desk.path("audio"));
    let program = Program::read(desk.path("built.toml")).unwrap();
    project.dump(&program, &project.events_path()).unwrap();
    let moved = overrides("new::f#", "was = \"game::new::f#: GUI\"\ndelay = 1");
    assert!(desk.read("audio/catalog.toml") == moved);
}
