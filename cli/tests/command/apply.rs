//! `tagtone apply` writes retags into the source.

use tagtone_tests::project::{self, Project};

use crate::desk::Desk;

const CATALOG: &str = "audio/catalog.toml";
const MAIN: &str = "src/main.rs";

fn retag(desk: &Desk, retags: &[(&str, &str)]) {
    let tables = retags
        .iter()
        .map(|(mark, tags)| format!("[site.{}]\nretag = {tags:?}\n", desk.id(mark)));
    desk.write(CATALOG, tables.collect::<String>());
}

#[test]
fn only_tags_change_and_every_override_stays_with_its_site() {
    let source = "\u{feff}#![allow(dead_code)]
use tagtone::prelude::*;
use tagtone::tags::SHIP as BOAT;
mod sounds { tagtone::tags! { pub REACTOR = 70; } }
fn twins() {
    audio_event!(GUI, OK); // @first
    audio_event!(GUI, OK); // @second
}
#[fires(BOAT, /* größer */ ENGINE)] // @attribute
fn boat() {}
mod bare {
    fn ring() { tagtone::audio_event!(tagtone::tags::DOOR); } // @path
}
fn beam(slot: u32) {
    audio_event!(start WEAPON, BEAM; on = 1, sub = slot); // @start
    audio_event!(update BEAM, WEAPON; on = 1, params(heat = 1.0));
    audio_event!(stop WEAPON, BEAM; on = 1);
    audio_event!(start WEAPON, BEAM); // has another key
}
fn main() {}
"
    .replace('\n', "\r\n");
    let desk = Desk::with_game("apply-forms", &source);
    desk.ok("dump");
    let retags = [
        ("@first", "gui menu ok"),
        ("@attribute", "SHIP REACTOR"),
        ("@path", "DOOR OPEN"),
        ("@start", "WEAPON"),
    ];
    retag(&desk, &retags);
    let second = format!(
        "[site.{}] # twin\nsubtitle = \"second\"\n",
        desk.id("@second")
    );
    desk.write("audio/more.toml", second);
    desk.replace(
        CATALOG,
        "\"gui menu ok\"",
        "[\n  \"gui menu ok\", # inside\n] # beside\ndelay = 1",
    );

    let rules = desk.read(CATALOG);
    desk.ok("apply --dry-run")
        .prints("--- a/src/main.rs\n+++ b/src/main.rs\n@@ -6 +6 @@\n-    audio_event!(GUI, OK); // @first\n+    audio_event!(GUI, MENU, OK); // @first\n");
    assert_eq!(
        (desk.read(MAIN), desk.read(CATALOG)),
        (source.clone(), rules)
    );

    desk.ok("apply").prints("applied 4 retags");
    let expected = source
        .replace("OK); // @first", "MENU, OK); // @first")
        .replace("ENGINE)", "crate::sounds::REACTOR)")
        .replace("tags::DOOR)", "tags::DOOR, tagtone::tags::OPEN)")
        .replace("WEAPON, BEAM; on", "WEAPON; on")
        .replace("BEAM, WEAPON; on", "WEAPON; on");
    assert_eq!(desk.read(MAIN), expected);
    let table = |mark, was| format!("[site.{}]\nwas = \"apply_forms::{was}\"\n", desk.id(mark));
    let expected = [
        table("@first", "twins: GUI MENU OK") + "# inside\n# beside\ndelay = 1\n",
        table("@attribute", "boat: SHIP REACTOR"),
        table("@path", "bare::ring: DOOR OPEN"),
        table("@start", "beam: WEAPON"),
    ];
    assert_eq!(desk.read(CATALOG), expected.concat());
    let second = desk
        .ok(&format!("explain {} --json", desk.id("@second")))
        .json();
    assert_eq!(second["keys"]["subtitle"]["value"], "second");
    desk.ok("dump --check");
    desk.ok("apply").prints("no `retag`");
}

#[test]
fn what_cannot_be_written_is_refused_and_nothing_is_lost() {
    let source = "#![allow(dead_code)]
use tagtone::prelude::*;
mod hidden { tagtone::tags! { SECRET = 5; } }
macro_rules! click { ($tag:ident) => { audio_event!(GUI, $tag) }; }
fn main() {
    click!(OK); // @wrapped
    audio_event!(DOOR); // @door
    audio_event!(start BEAM); // @start
    audio_event!(stop BEAM); // @stop
    audio_event!(start ENGINE); // @engine
    apply_outside::fire();
}
";
    let dependency = format!("tagtone = {}", project::tagtone("default-features = false"));
    let outside = Project::new("apply-outside", &dependency);
    let library =
        "pub fn fire() { tagtone::audio_event!(tagtone::tags::HIT; name = \"outside\"); }";
    outside.write("src/lib.rs", library);
    let desk = Desk::with_game("apply-refusals", source);
    let manifest = format!(
        "{}apply-outside = {{ path = {:?} }}\n",
        desk.read("Cargo.toml"),
        outside.path()
    );
    desk.write("Cargo.toml", manifest);
    desk.ok("dump");

    let refused = |cause: &str| {
        let files = || [MAIN, CATALOG, "audio/events.toml"].map(|file| desk.read(file));
        let before = files();
        desk.fails("apply").says(cause);
        assert_eq!(files(), before);
    };
    for (retags, cause) in [
        (
            &[("@door", "DOOR HATCH")][..],
            "tagtone::tags! { pub HATCH = 50; }",
        ),
        (&[("@wrapped", "GUI BACK")], "pass through another macro"),
        (
            &[("@start", "CANNON"), ("@stop", "MELEE")],
            "different retags",
        ),
        (&[("@engine", "BEAM")], "would be one sound with"),
        (&[("@door", "DOOR SECRET")], "does not build"),
    ] {
        retag(&desk, retags);
        refused(cause);
    }
    desk.write(CATALOG, "[site.outside]\nretag = \"HURT\"\n");
    refused("outside this workspace");
    assert_eq!(outside.read("src/lib.rs"), library);

    retag(&desk, &[("@door", "DOOR OPEN")]);
    desk.replace(MAIN, "fn main", "\nfn main");
    refused("changed since the last dump");
}

#[test]
fn a_tag_that_only_seems_to_be_in_scope_is_written_by_its_path() {
    let source = "use tagtone::prelude::*;
mod inner {
    use tagtone::prelude::{DOOR, audio_event};
    pub fn open() { audio_event!(DOOR); }
}
fn main() {
    audio_event!(GUI);
    inner::open()
}
";
    let desk = Desk::with_game("apply-scope", source);
    desk.ok("dump");
    retag(&desk, &[("(DOOR)", "DOOR OPEN"), ("(GUI)", "GUI BACK")]);
    desk.ok("apply");
    assert_eq!(
        desk.read(MAIN),
        source
            .replace("(DOOR)", "(DOOR, tagtone::tags::OPEN)")
            .replace("(GUI)", "(GUI, BACK)")
    );
}
