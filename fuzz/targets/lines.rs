//! A table of lines and, after a `%`, the path of their recordings. What loads is spoken.

#![no_main]

use tagtone::prelude::*;
use tagtone_fuzz::game::{self, Game, SOUND};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == b'%');
    let table = parts.next().unwrap_or_default();
    let path = parts.next().unwrap_or(b"vo/{locale}/{line}.wav");
    let rules = [
        b"world.lines = '*.csv'\non.VOICE = { limit = 2, steal = 'wait', play = '",
        path,
        b"' }",
    ]
    .concat();
    let files = [
        ("catalog.toml", &*rules),
        ("a.csv", table),
        ("b.csv", b"line,en\nhalt,Halt!"),
        ("vo/en/halt.wav", SOUND),
        ("vo/fr/halt_1.wav", SOUND),
        ("vo/fr/é/İ.wav", SOUND),
    ];
    if let Err(error) = game::play(&files, None, play) {
        game::read_refusal(&error);
    }
});

fn play(game: &mut Game) {
    let audio = game.audio.clone();
    let _notices = audio.subscribe(&[]);
    for locale in ["fr-CA", "en"] {
        audio.set_locale(locale);
        for line in ["halt", "go", "é/İ", ""] {
            audio_event!(VOICE; line = line, to = &audio);
        }
        game.listen();
    }
}
