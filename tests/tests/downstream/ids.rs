//! IDs: their frozen values, and the edits that they survive.

use std::collections::HashSet;

use tagtone_tests::project::program;
use tagtone_tests::succeed;

use crate::{alone, run, silent_project};

/// Computed by another implementation, from the text of `docs/events.md`. Users store IDs, so
/// these never change.
const VECTORS: [&str; 7] = [
    "cdaaa98d5ea48c10",
    "5efe1ab0e2a770f5",
    "52227a5730e62424",
    "ad3693ad8a933c1d",
    "721e9f6569066a69",
    "1509440d48aee7b8",
    "1a38307ada798cbc",
];

#[test]
fn frozen_vectors_pin_the_hash_and_its_input() {
    let _alone = alone();
    let project = silent_project("vectors");
    project.write("src/main.rs", include_str!("programs/vectors.rs"));
    assert_eq!(Vec::from_iter(run(&project.build()).lines()), VECTORS);
    for id in VECTORS {
        assert!(include_str!("../../../docs/events.md").contains(id), "{id}");
    }
}

#[test]
fn ids_are_distinct_and_survive_each_edit() {
    const SOURCE: &str = include_str!("programs/edited.rs");
    let _alone = alone();
    // A folder for each build, so each is a moved checkout too.
    let checkout = |source: &str| {
        let project = silent_project("edited");
        project.write("src/main.rs", source);
        project
    };
    let ids_of = |source: &str, flags: &[&str]| {
        let (_, log) = succeed(checkout(source).cargo(&["rustc", "--"]).args(flags));
        assert!(log.contains("Compiling edited"), "{log}");
        run(&program("debug", "edited"))
    };
    let ids = ids_of(SOURCE, &[]);
    assert_eq!(HashSet::<_>::from_iter(ids.lines()).len(), 15, "{ids}");
    assert_eq!(ids_of(SOURCE, &[]), ids, "a moved checkout");

    let formatted = checkout(SOURCE);
    succeed(&mut formatted.cargo(&["fmt"]));
    let added =
        "\n/* audio_event!(GUI, OK) } */\naudio_event!(CANCEL; to = &tagtone::Null);\nlet _ =";
    let edits = [
        (
            "added lines",
            format!(
                "\n\nfn _new() {{ audio_event!(GUI, OK) }}\n{}",
                SOURCE.replace("let _ =", added)
            ),
        ),
        ("rustfmt", formatted.read("src/main.rs")),
        (
            "CRLF and a byte order mark",
            format!("\u{feff}{}", SOURCE.replace('\n', "\r\n")),
        ),
        ("reordered tags", SOURCE.replace("GUI, OK", "OK, GUI")),
        (
            "reordered functions",
            Vec::from_iter(SOURCE.rsplit("\n\n")).join("\n\n"),
        ),
        (
            "a handle",
            SOURCE.replace("\taudio_event!", "\ttagtone::audio_play!"),
        ),
        (
            "arguments",
            SOURCE.replace("GUI, OK; on = 1", "remote GUI, OK; sub = 2, with = WOOD"),
        ),
    ];
    for (edit, source) in edits {
        assert_ne!(source, SOURCE, "{edit}");
        assert_eq!(ids_of(&source, &[]), ids, "{edit}");
    }

    // For this crate alone; the full run also compares a whole release build.
    let flags = [
        "-Copt-level=2",
        "-Cdebug-assertions=off",
        "--remap-path-prefix=src=/elsewhere",
    ];
    assert_eq!(ids_of(SOURCE, &flags), ids, "another profile");
}
