//! A level's OBJ or glTF, through which rays are then cast.

#![no_main]

use tagtone::prelude::*;
use tagtone_fuzz::game::{self, SOUND};

libfuzzer_sys::fuzz_target!(|mesh: &[u8]| {
    let level: &[u8] = match mesh.starts_with(b"{") || mesh.starts_with(b"glTF") {
        true => b"geometry = 'cave.gltf'",
        false => b"geometry = 'cave.obj'",
    };
    let files = [
        (
            "a.toml",
            &b"on.DOOR.play = 'a.wav'\nworld.echoes = true"[..],
        ),
        ("a.wav", SOUND),
        ("levels/cave.toml", level),
        ("levels/cave.obj", mesh),
        ("levels/cave.gltf", mesh),
        ("levels/cave.bin", SOUND),
    ];
    let played = game::play(&files, None, |game| {
        let loading = game.audio.load_level("cave");
        audio_event!(start DOOR; at = [0.0, 0.5, -9.0], to = &game.audio);
        game.listen();
        assert!(loading.is_done());
    });
    played.unwrap();
});
