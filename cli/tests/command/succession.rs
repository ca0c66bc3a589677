//! Overrides follow their sites as the source changes.

use crate::desk::{Desk, utf16};

const CATALOG: &str = "audio/catalog.toml";

fn game(items: &str) -> String {
    format!("#![allow(dead_code)]\nuse tagtone::prelude::*;\n{items}\nfn main() {{}}\n")
}

/// Overrides the site at each mark, with the mark as its subtitle.
fn mark(desk: &Desk, marks: &[&str]) {
    desk.ok("dump");
    let tables = marks
        .iter()
        .map(|mark| format!("[site.{}]\nsubtitle = {mark:?}\n", desk.id(mark)));
    desk.write(CATALOG, tables.collect::<String>());
}

fn subtitle(desk: &Desk, mark: &str) -> Option<String> {
    let keys = &desk.ok(&format!("explain --json {}", desk.id(mark))).json()["keys"];
    keys["subtitle"]["value"].as_str().map(str::to_owned)
}

#[test]
fn an_override_moves_only_to_the_one_site_that_it_can_be_for() {
    let before = "
mod menu { use super::*;
    fn yes() { audio_event!(GUI); } // @yes
    fn no() { audio_event!(GUI); } // @no
}
fn beam() {
    audio_event!(start BEAM); // @start
    audio_event!(stop BEAM); // @stop
}
fn pin() { audio_event!(DOOR); } // @pin
fn by_hand() { audio_event!(SHIP, HIT); } // @hand
fn split() { audio_event!(JUMP); } // @split
fn deleted() { audio_event!(LAND); } // @deleted
fn stays() { audio_event!(LAND); } // @stays";
    let desk = Desk::with_game("succession", &game(before));
    let moving = ["@yes", "@no", "@start", "@stop", "@pin", "@hand"];
    mark(&desk, &[&moving[..], &["@split", "@deleted"]].concat());
    desk.replace(CATALOG, "\"@hand\"", "\"@hand\"\nretag = \"ship death\"");
    let after = before
        .replace("mod menu", "mod screen")
        .replace("fn beam", "fn laser")
        .replace("(DOOR)", "(DOOR; name = \"door.main\")")
        .replace("HIT", "DEATH")
        .replace(
            "fn split()",
            "fn left() { audio_event!(JUMP); } // @left\nfn right()",
        )
        .replace("fn deleted() { audio_event!(LAND); }", "");
    desk.write("src/main.rs", game(&after));

    let (rules, events) = (desk.read(CATALOG), desk.read("audio/events.toml"));
    desk.write(CATALOG, format!("{rules}[oops"));
    desk.fails("dump").says("mend this first");
    assert_eq!(desk.read("audio/events.toml"), events);
    desk.write(CATALOG, rules);

    desk.ok("dump").says("has no site");
    for mark in moving {
        assert_eq!(subtitle(&desk, mark).as_deref(), Some(mark));
    }
    for mark in ["@left", "@split", "@stays"] {
        assert_eq!(subtitle(&desk, mark), None);
    }
    let rules = desk.read(CATALOG);
    assert!(rules.contains("[site.\"door.main\"]"));
    assert!(rules.contains("was = \"succession::split: JUMP\"\nsubtitle = \"@split\""));
    assert!(rules.contains("was = \"succession::deleted: LAND\"\nsubtitle = \"@deleted\""));
    let [left, right] = ["@left", "@split"].map(|mark| desk.id(mark));
    desk.ok("check")
        .prints("warning[orphan-override]")
        .prints(&format!("[site.{left}] succession::left: JUMP"))
        .prints(&format!("[site.{right}] succession::right: JUMP"));
    desk.ok("dump");
    assert_eq!(desk.read(CATALOG), rules);

    // With the old list lost, `was` is enough.
    std::fs::remove_file(desk.path("audio/events.toml")).unwrap();
    desk.replace("src/main.rs", "fn laser", "fn ray");
    desk.ok("dump");
    for mark in ["@start", "@stop"] {
        assert_eq!(subtitle(&desk, mark).as_deref(), Some(mark));
    }
}

#[test]
fn twins_that_shift_are_followed_or_reported() {
    let before = "
fn told_apart() {
    // one
    audio_event!(DOOR; on = 1); // @on
    audio_event!(DOOR; at = [0.0; 3]); // @at
}
fn identical() {
    // two
    audio_event!(GUI); // @same
}";
    let desk = Desk::with_game("twins", &game(before));
    mark(&desk, &["@on", "@at", "@same"]);
    let same = desk.id("@same");
    desk.replace("src/main.rs", "// one", "audio_event!(DOOR); // @new");
    desk.replace("src/main.rs", "// two", "audio_event!(GUI);");
    desk.ok("dump")
        .says(&format!("[site.{same}] may now be on another site"));
    let found = ["@new", "@on", "@at"].map(|mark| subtitle(&desk, mark));
    assert_eq!(found, [None, Some("@on".into()), Some("@at".into())]);

    // One goes and another comes, so there are as many as before.
    let at = desk.id("@at");
    desk.replace("src/main.rs", "audio_event!(DOOR); // @new", "");
    desk.replace("src/main.rs", "// @at", "\naudio_event!(DOOR; sub = 1);");
    desk.ok("dump")
        .says(&format!("[site.{at}] may now be on another site"));
}

#[test]
fn a_move_keeps_every_other_byte_however_the_table_is_written() {
    let desk = Desk::with_game("forms", &game("fn old() { audio_event!(GUI); }"));
    desk.ok("dump");
    let (events, old) = (desk.read("audio/events.toml"), desk.id("(GUI)"));
    desk.replace("src/main.rs", "fn old", "fn new");
    std::fs::copy(desk.0.build(), desk.path("game")).unwrap();
    desk.ok("dump game");
    let new = desk.id("(GUI)");

    // `<>` marks what is added.
    for form in [
        "# top\n[ site . ID ] # why\n<WAS\n>by.speed.fade = false\nplay = \"ui\\new.wav\"\nby.count.fade = false\n\n[on.OK]\n[site.ID.layer.a]\n",
        "[site]\n  <ID.WAS\n  >ID.delay = 1 # late\n  ID.loop = false",
        "site.ID = {< WAS,> delay = 1 } # inline\n",
        "site = { <ID.WAS, >ID.delay = 1, ID.loop = false }\n",
        "[site.ID.layer.a]\nplay = []\n<\n[site.ID]\nWAS\n>",
    ] {
        let parts = || form.split(['<', '>']);
        let before = parts().step_by(2).collect::<String>().replace("ID", &old);
        let after = parts().collect::<String>().replace("ID", &new);
        let after = after.replace("WAS", "was = \"forms::new: GUI\"");
        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| format!("\u{feff}{text}").into(),
            utf16,
        ];
        for encode in encodings {
            desk.write("audio/events.toml", &events);
            desk.write(CATALOG, encode(&before));
            desk.ok("dump game");
            assert_eq!(desk.bytes(CATALOG), encode(&after), "{form}");
        }
    }
}

#[test]
fn twins_that_are_pinned_one_after_the_other_keep_their_overrides() {
    let before = "
fn run() {
    audio_event!(GUI); // @first
    audio_event!(GUI); // @second
}";
    let desk = Desk::with_game("pinned-twins", &game(before));
    let marks = ["@first", "@second"];
    mark(&desk, &marks);
    desk.ok("check").prints("unpinned-twin");
    for pinned in marks {
        let with_name = format!("; name = \"{}\"); // {pinned}", &pinned[1..]);
        desk.replace("src/main.rs", &format!("); // {pinned}"), &with_name);
        desk.ok("dump");
        for mark in marks {
            assert_eq!(subtitle(&desk, mark).as_deref(), Some(mark));
        }
    }
}
