//! `tagtone dump` reads built programs.

use std::process::Command;

use tagtone_tests::project::program;
use tagtone_tests::{root, succeed};

use crate::desk::{Desk, command, run, utf16};

const GAME: &str = r#"#![allow(dead_code)]
use tagtone::prelude::*;
use tagtone::tags::GUI as INTERFACE;

tagtone::tags! { pub REACTOR = 70; }
mod heavier { tagtone::tags! { pub REACTOR = 75; pub UNUSED = 1; } }

macro_rules! click { ($tag:ident) => { audio_event!(GUI, $tag) }; }

#[fires(INTERFACE, CLOSE)]
fn never_called() {}

fn generic<T>() { audio_event!(remote start REACTOR, SHIP; on = 1, params(heat = 0.5)); }

fn main() {
    generic::<u8>();
    generic::<u16>();
    click!(OK);
    audio_event!(GUI, OK; name = "menü.ok");
    audio_event!(GUI, BACK; name = "menü.ok", at = [0.0; 3]);
    let _ = audio_site!(REACTOR);
    print!("{}", tagtone::registry().to_toml());
}
"#;

#[test]
fn a_dump_is_what_the_program_says_of_itself() {
    let desk = Desk::with_game("dump-debug", GAME);
    let dumped = desk.ok("dump -o -").out;
    let program = program("debug", "dump-debug");
    assert_eq!(dumped, succeed(&mut Command::new(&program)).0);
    assert_eq!(dumped.matches("\nmode = ").count(), 6);
    assert!(dumped.contains("REACTOR = 75\n") && dumped.contains(".also]]"));
    assert!(!desk.path("audio").exists());

    // Twice the same program is that program, and bytes that only look like records are passed over.
    let mut bytes = std::fs::read(&program).unwrap();
    bytes.extend(b"\x1dtgtn-1\x1f".repeat(12));
    bytes.extend(b"\x1dtagtone-site-1\x1fa\x1e\x1dtagtone-tag-1\x1f\xff\x1e\x1dtagtone-tag-1\x1f");
    desk.write("copy", bytes);
    run(command(desk.0.path(), "dump copy").arg(&program)).exits(0);
    assert_eq!(desk.read("audio/events.toml"), dumped);

    desk.write(
        "audio/events.toml",
        utf16(&dumped.replace("line = ", "line = 1")),
    );
    desk.ok("dump copy --check");
    for (from, to, change) in [
        ("\"heat\"", "\"cold\"", "changed"),
        ("UNUSED = 1", "UNUSED = 2", "weight of UNUSED"),
        ("UNUSED = 1\n", "", "added the tag UNUSED"),
    ] {
        desk.write("audio/events.toml", dumped.replace(from, to));
        desk.fails("dump copy --check").prints(change);
        assert_eq!(desk.read("audio/events.toml"), dumped.replace(from, to));
    }

    for (path, text, cause) in [
        ("audio/catalog.toml", "[on.GUI]\nplay = []\n", "has rules"),
        ("audio/events.toml", "[on.GUI]\nplay = []\n", "move rules"),
        ("audio/events.toml", "format = 2\n", "format 2"),
    ] {
        desk.write(path, text);
        desk.fails(&format!("dump copy -o {path}")).says(cause);
        assert_eq!(desk.read(path), text);
    }
    let size = desk.bytes("copy").len();
    desk.fails("dump copy -o ./copy").says("is the program");
    assert_eq!(desk.bytes("copy").len(), size);
    desk.write("audio/events.toml", "<<<<<<< ours\n");
    desk.ok("dump copy").says("damaged");
    assert_eq!(desk.read("audio/events.toml"), dumped);
}

#[test]
#[ignore = "slow"]
fn a_stripped_program_with_fat_lto_gives_the_same_dump() {
    let desk = Desk::with_game("dump-lto", GAME);
    let profile = "[profile.release]\nlto = \"fat\"\nstrip = true\ncodegen-units = 1\n";
    desk.write("Cargo.toml", desk.read("Cargo.toml") + profile);
    let dumped = desk.ok("dump --release -o -").out;
    assert_eq!(
        dumped,
        succeed(&mut Command::new(program("release", "dump-lto"))).0
    );
    assert_eq!(dumped, desk.ok("dump -o -").out);
}

#[test]
fn a_build_gives_the_sites_of_its_programs_and_dynamic_libraries() {
    let site = |tag| format!("pub fn main() {{ tagtone::audio_event!(tagtone::tags::{tag}); }}");
    let desk = Desk::with_game("dump-several", &site("GUI"));
    desk.write("src/lib.rs", site("DOOR"));
    desk.write("src/bin/dump-several-tool.rs", "fn main() {}");
    desk.write(
        "Cargo.toml",
        desk.read("Cargo.toml") + "[lib]\ncrate-type = [\"cdylib\"]\n",
    );
    desk.ok("dump -o -")
        .prints("tags = [\"GUI\"]")
        .prints("tags = [\"DOOR\"]");

    desk.write("src/main.rs", "fn main() { nothing() }");
    desk.fails("dump").says("cannot find function `nothing`");
}

/// `scripts/cross freeze` makes these files. The dump is what their source's Linux build says of
/// itself.
#[test]
fn libraries_for_windows_and_macos_give_the_dump_of_linux() {
    let (desk, objects) = (Desk::with_catalog(""), root().join("tests/cross/frozen"));
    let expected = std::fs::read_to_string(objects.join("events.toml")).unwrap();
    assert_eq!(expected.matches("\nmode = ").count(), 4);
    for (file, magic) in [
        ("tiny.dll", &b"MZ"[..]),
        ("tiny.dylib", b"\xcf\xfa\xed\xfe"),
    ] {
        let object = objects.join(file);
        assert!(std::fs::read(&object).unwrap().starts_with(magic));
        let dumped = run(command(desk.0.path(), "dump -o -").arg(object)).exits(0);
        assert_eq!(dumped.out, expected, "{file}");
    }
}

#[test]
fn a_file_without_records_is_no_empty_dump() {
    let desk = Desk::with_catalog("");
    desk.fails("dump Cargo.lock").says("no Tagtone records");
    desk.fails("dump missing").says("cannot read `missing`");
    desk.fails("dump audio").says("not a file");
    assert!(!desk.path("audio/events.toml").exists());
}
