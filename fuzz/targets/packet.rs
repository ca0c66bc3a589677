//! Packets for one client, each after a byte for its length. They get their checksums here.

#![no_main]

#[path = "../../runtime/src/fire/packet/checksum.rs"]
mod checksum;

use tagtone::{Audio, Embedded};
use tagtone_fuzz::game::{self, SOUND};

const RULES: &[u8] = b"world.lines = 'a.csv'
on.VOICE = { play = '{locale}/{line}.wav', limit = 1, steal = 'wait' }
on.GUI.play = 'a.wav'
on.BEAM = { play = 'a.wav', loop = false }
[on.ALARM]
play = 'a.wav'
play_on_stop = 'a.wav'
shake = 1
by.param.heat = { pitch_semitones = [[0, 0], [1, 12]], lowpass_hz = [[0, 100], [1, 2000]] }";
const FILES: &[(&str, &[u8])] = &[
    ("a.toml", RULES),
    ("a.wav", SOUND),
    ("a.csv", b"line,en\nhalt,Halt!"),
    ("en/halt.wav", SOUND),
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let catalog = Embedded::new("audio", FILES);
    let mut game = game::start(Audio::builder().catalog(catalog)).unwrap();
    let _ = game.audio.receive(input);
    let mut rest = input;
    while let [length, after @ ..] = rest {
        let body;
        (body, rest) = after.split_at(after.len().min(usize::from(*length)));
        let packet = [body, &checksum::of(body)].concat();
        if game.audio.receive(&packet).is_ok() {
            game.listen();
        }
    }

    // No packet may leave a loop that outlasts the connection.
    game.audio.stop_remote();
    (0..4).for_each(|_| game.listen());
    assert!(game.audio.voices().is_empty());
});
