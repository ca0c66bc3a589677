//! `tagtone bundle` writes what ships.

mod folder;
mod packs;

use std::collections::BTreeMap;

use tagtone_tests::signal::Stereo;

use crate::desk::Desk;

const INDEX: &str = "tagtone-index.txt";
const GUI: &str = r#"{"t": 0, "do": "fire", "tags": ["GUI"]}"#;

/// Every file below a folder, hidden ones too.
fn tree(desk: &Desk, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let root = desk.path(folder);
    let entries = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
    let files = entries
        .filter(|entry| entry.file_type().is_file())
        .map(|file| {
            let path = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
            (path.replace('\\', "/"), std::fs::read(file.path()).unwrap())
        });
    files.collect()
}

/// `out` has the catalog's files at these paths, which spaces part, and an index that lists them.
#[track_caller]
fn assert_ships(desk: &Desk, paths: &str) {
    let mut paths = Vec::from_iter(paths.split_whitespace());
    paths.sort();
    let mut files = tree(desk, "out");
    let index = String::from_utf8(files.remove(INDEX).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(files.keys()), paths);
    let listed = index
        .lines()
        .skip(1)
        .map(|line| line.split_once(' ').unwrap().1);
    let sized = files
        .iter()
        .map(|(path, bytes)| format!("{} {path}", bytes.len()));
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(sized));
    for (path, bytes) in files {
        assert!(bytes == desk.bytes(&format!("audio/{path}")), "{path}");
    }
}

/// What the capture gives, which must be the same for the catalog and for its bundle.
#[track_caller]
fn render_both(desk: &Desk, capture: &str, options: &str) -> Stereo {
    desk.write("run.jsonl", capture);
    for folder in ["audio", "out"] {
        let words = format!("render run.jsonl -o {folder}.wav --catalog {folder} {options}");
        let ran = desk.ok(&words);
        assert!(!ran.err.contains("warning"), "{}", ran.err);
    }
    assert!(desk.bytes("audio.wav") == desk.bytes("out.wav"));
    Stereo::read(desk.path("out.wav"))
}

/// A wall across the X axis, at X = 2.
fn write_gltf(desk: &Desk, path: &str, buffer: &str) {
    let document = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "count": 3, "componentType": 5126, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": buffer}],
        "images": [{"uri": "wall.png"}]
    });
    desk.write(path, document.to_string());
    let corners = [2_f32, -9., -9., 2., -9., 9., 2., 9., 0.].map(f32::to_le_bytes);
    let folder = path.rsplit_once('/').unwrap().0;
    desk.write(&format!("{folder}/{buffer}"), corners.as_flattened());
}

#[test]
fn all_that_can_play_ships_and_sounds_the_same_and_nothing_else_does() {
    let desk = Desk::with_catalog(
        "world.lines = 'vo/*.csv'
        on.GUI = { play = 'ui/*', layer.low.play = 'layer.wav' }
        on.ENGINE = { play = 'engine.wav', loop = true, play_on_stop = 'stop.wav' }
        on.VOICE.play = 'vo/{locale}/{line}.wav'
        on.ALARM.play = ['builtin:alarm', 'game:siren']
        site.00000000000000aa.play = 'site.wav'
        effect.room = { type = 'convolution', response = 'room.wav', mix = 0.01 }
        bus.master.effects = ['room']",
    );
    desk.write(
        "audio/music.toml",
        "music.default = { play = 'track.wav', intro = 'intro.wav', outro = 'outro.wav', layer.drums.play = 'stem.wav' }
        music.COMBAT = { play = 'fight.wav', from.default.play = 'bridge.wav' }",
    );
    desk.write(
        "audio/levels/cave.toml",
        "geometry = 'cave.gltf'
        speaker.drip = { at = [4, 0, 0], play = 'drip.wav', loop = true }
        zone.hall = { box = [[-5, -5, -5], [5, 5, 5]], response = 'hall.wav', wet_db = -40 }",
    );
    write_gltf(&desk, "audio/levels/cave.gltf", "wall.bin");
    desk.write("audio/vo/lines.csv", "line,en,fr\nhalt,Halt!,Halte !");
    let sounds = "ui/a.wav ui/b.wav layer.wav engine.wav stop.wav vo/en/halt.wav vo/fr/halt.wav site.wav \
                  room.wav track.wav intro.wav outro.wav stem.wav fight.wav bridge.wav drip.wav hall.wav";
    for (number, path) in (2..).zip(sounds.split(' ').chain(["unused.wav"])) {
        desk.tone(&format!("audio/{path}"), f64::from(number) * 100.0);
    }
    for path in "events.toml catalog.schema.json ui/notes.txt ui/a.rpp vo/~$lines.csv old.csv old/rules.toml \
                 levels/wall.png levels/old.obj levels/old.bin sources.zip"
        .split(' ')
    {
        desk.write(&format!("audio/{path}"), "");
    }
    let ran = desk.ok("bundle -o out").prints("bundled out: 23 files, ");
    let ran = ran.prints(" KiB, 12 left out; 23 written, 0 removed\n");
    assert_eq!((ran.out.lines().count(), &*ran.err), (1, ""));
    let others =
        "catalog.toml music.toml levels/cave.toml levels/cave.gltf levels/wall.bin vo/lines.csv";
    assert_ships(&desk, &format!("{sounds} {others}"));

    std::fs::remove_file(desk.path("audio/events.toml")).unwrap();
    let capture = r#"{"t": 0, "do": "level", "name": "cave"}
        {"t": 0, "do": "fire", "tags": ["GUI"]}
        {"t": 0, "do": "start", "tags": ["ENGINE"]}
        {"t": 0.2, "do": "stop", "tags": ["ENGINE"]}
        {"t": 0.2, "do": "context", "tags": ["COMBAT"]}
        {"t": 0.3, "do": "fire", "tags": ["VOICE"], "line": "halt"}
        {"t": 0.6, "do": "end"}"#;
    let sound = render_both(&desk, capture, "--locale fr");
    assert!(sound.between(0.3, 0.4).amplitude(800.0) > 0.1);
}

#[test]
fn the_starship_s_bundle_checks_clean_and_bundles_to_itself() {
    let desk = Desk::with_catalog("");
    let mut command = crate::desk::command(desk.0.path(), "bundle -o out --catalog");
    crate::desk::run(command.arg(tagtone_tests::root().join("examples/starship/audio"))).exits(0);
    desk.ok("check --strict --catalog out");
    desk.ok("bundle -o again --catalog out")
        .prints(" 1 left out");
    assert!(tree(&desk, "out") == tree(&desk, "again"));
}

#[test]
fn the_index_has_the_hash_of_each_content() {
    let desk = Desk::with_catalog("on.GUI.play = '*.wav'");
    desk.write("audio/a 1.wav", [0xff; 70_000]);
    desk.write("audio/e\u{301}.wav", "b");
    desk.ok("bundle -o out")
        .prints("3 files, 69 KiB, 0 left out");
    // FNV-1a and the SplitMix64 finaliser, worked out in Python.
    let expected = "tagtone bundle 1\n\
                    c1e40f42fcfbcbee 70000 a 1.wav\n\
                    e269d55c2ef5a7f9 21 catalog.toml\n\
                    3e35b21bfb9b6405 1 \u{e9}.wav\n";
    assert_eq!(desk.read("out/tagtone-index.txt"), expected);
    assert_eq!(desk.read("out/\u{e9}.wav"), "b");
}

#[test]
fn what_is_missing_is_warned_of_and_the_rest_ships() {
    let desk = Desk::with_catalog("on.GUI.play = ['gone.wav', 'A.wav']");
    desk.tone("audio/a.wav", 440.0);
    desk.write("audio/levels/cave.toml", "geometry = 'cave.gltf'");
    write_gltf(&desk, "audio/levels/cave.gltf", "wall.bin");
    std::fs::remove_file(desk.path("audio/levels/wall.bin")).unwrap();
    desk.ok("bundle -o out")
        .says("warning[missing-file]: the file `gone.wav` is missing")
        .says("there is no file `wall.bin`");
    assert_ships(
        &desk,
        "a.wav catalog.toml levels/cave.toml levels/cave.gltf",
    );
}

#[test]
fn a_mistake_or_a_path_that_cannot_ship_is_refused_with_its_place() {
    const OUT: &str = "leads out of the catalog's folder";
    for (file, rule, cause) in [
        ("rules.toml", "on.GUI.bus = 'sfx'", "not declared"),
        ("rules.toml", "on.GUI.play = '../a.wav'", OUT),
        ("rules.toml", "on.GUI.play = '/nowhere/{line}.wav'", OUT),
        ("rules.toml", "music.default.play = '../*.wav'", OUT),
        ("rules.toml", "world.lines = '../*.csv'", OUT),
        (
            "rules.toml",
            "world.lines = '*.txt'",
            "would match the bundle's index",
        ),
        ("levels/cave.toml", "geometry = '../../cave.obj'", OUT),
        (
            "packs/retro/rules.toml",
            "on.GUI.bus = 'sfx'",
            "not declared",
        ),
    ] {
        let desk = Desk::with_catalog("");
        desk.tone("a.wav", 440.0);
        desk.write(&format!("audio/{file}"), format!("\n{rule}"));
        desk.fails("bundle -o out").says(cause).says(".toml:2");
        assert!(!desk.path("out").exists());
    }
    let desk = Desk::with_catalog("");
    desk.fails("bundle -o out --catalog nowhere")
        .says("was not found");
    desk.tone("sounds/a.wav", 440.0);
    desk.fails("bundle -o out --catalog sounds")
        .says("no TOML file");
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_the_index_cannot_hold_is_refused_if_it_plays() {
    for (name, shown, cause) in [
        ("a\nb.wav", "audio/a\\nb.wav", "control character"),
        ("a\\b.wav", "audio/a\\b.wav", "backslash"),
        ("c:/b.wav", "audio/c:/b.wav", "as a drive's does"),
        ("e\u{301}.wav", ".wav", "accents coded in another way"),
    ] {
        let desk = Desk::with_catalog("on.GUI.play = '**/*.wav'");
        desk.tone("audio/\u{e9}.wav", 440.0);
        desk.tone(&format!("audio/{name}"), 440.0);
        desk.fails("bundle -o out").says(shown).says(cause);
        assert!(!desk.path("out").exists());
        desk.write("audio/catalog.toml", "");
        desk.ok("bundle -o out").prints("2 left out");
    }
}

#[cfg(unix)]
#[test]
fn a_name_that_ends_in_a_space_is_refused() {
    let desk = Desk::with_catalog("world.lines = '*.csv /.'");
    desk.write("audio/a.csv ", "");
    desk.fails("bundle -o out").says("ends in a space");
}

#[cfg(unix)]
#[test]
fn a_link_ships_as_its_file() {
    let desk = Desk::with_catalog("on.GUI.play = 'shared/a.wav'");
    desk.tone("shared/a.wav", 440.0);
    std::os::unix::fs::symlink("../shared", desk.path("audio/shared")).unwrap();
    desk.ok("bundle -o out");
    assert_ships(&desk, "catalog.toml shared/a.wav");
}
