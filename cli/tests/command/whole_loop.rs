//! A designer and a programmer give a game its sound, from the first site to a retag.

use std::process::Command;

use tagtone_tests::signal::{Stereo, amplitude, assert_level};
use tagtone_tests::succeed;

use crate::desk::Desk;

/// Prints what it fires as a capture, one event every half second.
const GAME: &str = r#"use std::sync::atomic::{AtomicU32, Ordering};
use tagtone::prelude::*;

struct Print(AtomicU32);

impl tagtone::Service for Print {
    fn fire(&self, event: &tagtone::Event) {
        let t = self.0.fetch_add(1, Ordering::Relaxed) as f32 / 2.0;
        let verb = event.mode().as_str().replace("once", "fire");
        let tags: Vec<_> = event.tags().iter().map(|tag| tag.name()).collect();
        println!("{{\"t\": {t}, \"do\": {verb:?}, \"tags\": {tags:?}, \"id\": \"{}\"}}", event.site().id());
    }
}

fn confirm() {
    audio_event!(GUI, OK);
}

fn main() {
    tagtone::install(Print(AtomicU32::new(0)));
    confirm();
    audio_event!(start WEAPON, BEAM);
    audio_event!(stop WEAPON, BEAM);
    println!("{{\"t\": 1.5, \"do\": \"end\"}}");
}
"#;

/// Builds and runs the game, and expects a click, and then a loop that stops.
#[track_caller]
fn hear(desk: &Desk, click: f64, hum: f64) {
    desk.write("run.jsonl", succeed(&mut Command::new(desk.0.build())).0);
    desk.ok("render run.jsonl -o run.wav");
    let sound = Stereo::read(desk.path("run.wav"));
    assert_level(amplitude(&sound.between(0.0, 0.1).left, click), 0.25, 0.1);
    assert_level(amplitude(&sound.between(0.6, 1.0).left, hum), 0.25, 0.1);
    assert!(sound.between(1.1, 1.5).is_silent());
}

#[test]
fn sites_are_bound_overridden_renamed_and_retagged() {
    let (desk, catalog) = (Desk::with_game("whole-loop", GAME), "audio/catalog.toml");
    desk.ok("dump").prints("3 sites");
    desk.fails("check --strict")
        .prints("warning[unbound]")
        .prints("audio_event!(GUI, OK);")
        .prints("1 of 3 sites have a sound");

    desk.tone("audio/click.wav", 1000.0);
    desk.tone("audio/beam.wav", 300.0);
    let rules =
        "# Ours.\n[on.WEAPON]\nplay = \"beam.wav\"  # hum\n\n[on.GUI]\nplay = \"click.wav\"\n";
    desk.write(catalog, rules);
    desk.ok("check --strict")
        .prints("3 of 3 sites have a sound");
    hear(&desk, 1000.0, 300.0);

    desk.tone("audio/fanfare.wav", 2000.0);
    let old = desk.id("GUI, OK");
    desk.write(
        catalog,
        format!("{rules}\n[site.{old}]  # special\nplay = \"fanfare.wav\"\n"),
    );
    desk.replace("src/main.rs", "confirm", "accept");
    desk.fails("dump --check");
    desk.ok("dump").prints("moved the override");
    let new = desk.id("GUI, OK");
    assert_ne!(old, new);
    let was = "was = \"whole_loop::accept: GUI OK\"";
    let rules = format!("{rules}\n[site.{new}]  # special\n{was}\nplay = \"fanfare.wav\"\n");
    assert_eq!(desk.read(catalog), rules);
    hear(&desk, 2000.0, 300.0);

    desk.tone("audio/engine.wav", 500.0);
    let rules = format!("{rules}\n[on.ENGINE]\nplay = \"engine.wav\"\n");
    let start = desk.id("start WEAPON");
    desk.write(
        catalog,
        format!("{rules}\n[site.{start}]\nretag = [\"WEAPON\", \"ENGINE\"]\n"),
    );
    hear(&desk, 2000.0, 500.0);
    let before = desk.read("src/main.rs");
    desk.ok("apply");
    assert_eq!(
        desk.read("src/main.rs"),
        before.replace("WEAPON, BEAM", "WEAPON, ENGINE")
    );
    let start = desk.id("start WEAPON");
    let was = "was = \"whole_loop::main: WEAPON ENGINE\"";
    assert_eq!(
        desk.read(catalog),
        format!("{rules}\n[site.{start}]\n{was}\n")
    );
    hear(&desk, 2000.0, 500.0);
    desk.ok("dump --check");
    desk.ok("check --strict");
}
