//! The packs that are kept in the catalog's folder ship with it.

use std::io::Write;

use tagtone_tests::signal::{amplitude, assert_level};

use super::{GUI, assert_ships, render_both, write_gltf};
use crate::desk::Desk;

fn desk() -> Desk {
    let desk = Desk::with_catalog("on.GUI.play = 'ui/*.wav'\nworld.lines = 'vo/*.csv'");
    desk.tone("audio/ui/a.wav", 500.0);
    desk.write("audio/vo/en.csv", "line,en\nhalt,Halt!");
    desk
}

const OWN: &str = "catalog.toml ui/a.wav vo/en.csv";

fn write_zip(desk: &Desk, path: &str, files: &[(&str, &[u8])]) {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content).unwrap();
    }
    desk.write(path, zip.finish().unwrap().into_inner());
}

#[track_caller]
fn assert_plays(desk: &Desk, options: &str, hertz: f64) {
    let sound = render_both(desk, GUI, options).between(0.0, 0.1);
    assert_level(amplitude(&sound.left, hertz), 0.25, 0.1);
}

#[test]
fn a_folder_ships_without_its_notes_and_unused_sounds() {
    let desk = desk();
    desk.tone("audio/packs/retro/UI/A.wav", 1000.0);
    desk.tone("audio/packs/retro/unused.wav", 1000.0);
    desk.write("audio/packs/retro/notes.txt", "");
    desk.write("audio/packs/retro/vo/fr.csv", "line,fr\nhalt,Halte !");
    desk.write(
        "audio/packs/retro/levels/cave.toml",
        "geometry = 'cave.gltf'",
    );
    write_gltf(&desk, "audio/packs/retro/levels/cave.gltf", "wall.bin");
    desk.write("audio/mods/loud/pack.toml", "name = 'Loud'");
    desk.write("audio/mods/loud/rules.toml", "on.GUI.play = 'spare.wav'");
    desk.tone("audio/spare.wav", 2000.0);
    desk.tone("audio/packs/idle/b.wav", 1000.0);
    desk.ok("bundle -o out")
        .says("this pack is left out")
        .says("idle");
    let retro = "UI/A.wav vo/fr.csv levels/cave.toml levels/cave.gltf levels/wall.bin".split(' ');
    let retro = String::from_iter(retro.map(|path| format!("packs/retro/{path} ")));
    assert_ships(
        &desk,
        &format!("{OWN} {retro} mods/loud/pack.toml mods/loud/rules.toml spare.wav"),
    );
    assert_plays(&desk, "--pack packs/retro", 1000.0);
    assert_plays(&desk, "--pack mods/loud", 2000.0);
}

#[test]
fn a_zip_ships_whole_with_the_sounds_that_only_it_names() {
    let desk = desk();
    desk.tone("audio/spare.wav", 2000.0);
    let rules = ("rules.toml", &b"on.GUI.play = 'spare.wav'"[..]);
    write_zip(&desk, "audio/packs/kept.zip", &[rules, ("notes.txt", b"")]);
    write_zip(&desk, "audio/marked.zip", &[rules, ("pack.toml", b"")]);
    write_zip(&desk, "audio/plain.zip", &[rules]);
    desk.ok("bundle -o out");
    let shipped = format!("{OWN} packs/kept.zip marked.zip spare.wav");
    assert_ships(&desk, &shipped);
    assert_plays(&desk, "--pack packs/kept.zip", 2000.0);
    for named in ["plain.zip", "audio/plain.zip", "PLAIN.zip"] {
        desk.ok(&format!("bundle -o out --pack {named}"));
        assert_ships(&desk, &format!("{shipped} plain.zip"));
    }
}

#[test]
fn a_pack_may_need_the_bus_and_the_files_of_another() {
    let desk = desk();
    desk.write(
        "audio/packs/addon/rules.toml",
        "on.GUI = { bus = 'extra', play = 'spare.wav' }",
    );
    desk.write("audio/packs/base/rules.toml", "bus.extra.volume_db = 0");
    desk.tone("audio/packs/base/spare.wav", 2000.0);
    assert_eq!(desk.ok("bundle -o out").err, "");
    assert_plays(&desk, "--pack packs/base --pack packs/addon", 2000.0);
}

#[test]
fn a_pack_that_cannot_ship_is_refused() {
    let desk = desk();
    desk.tone("retro/ui/a.wav", 1000.0);
    desk.fails("bundle -o out --pack retro")
        .says("`retro`: it is not in `audio`");
    desk.write("audio/packs/retro.zip", "this is no zip");
    desk.fails("bundle -o out")
        .says("cannot bundle this pack")
        .says("retro.zip");
    // The catalog's folder `extra` has nothing that ships, so the zip's would be stripped.
    desk.write("audio/more.toml", "on.ALARM.play = 'extra/*'");
    desk.write("audio/extra/notes.txt", "");
    write_zip(
        &desk,
        "audio/packs/retro.zip",
        &[("extra/a.wav", &desk.bytes("retro/ui/a.wav"))],
    );
    desk.fails("bundle -o out")
        .says("put a `pack.toml` at its top");
    assert!(!desk.path("out").exists());
}
