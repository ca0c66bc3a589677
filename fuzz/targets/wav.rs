//! A WAV file, as a clip and as a stream. Other formats reach no parser of ours.

#![no_main]

use libfuzzer_sys::Corpus;
use tagtone::prelude::*;
use tagtone_fuzz::game;

const RULES: &[u8] = b"on.DOOR = { play = 'a.wav', loop_region = 'file' }
on.BEAM = { play = 'a.wav', stream = true, offset = 0.001, length = 2 }";

libfuzzer_sys::fuzz_target!(|wav: &[u8]| -> Corpus {
    let is_riff = [b"RIFF", b"RF64", b"BW64"]
        .iter()
        .any(|magic| wav.starts_with(*magic));
    if !is_riff || wav.get(8..12) != Some(b"WAVE") {
        return Corpus::Reject;
    }
    let played = game::play(&[("a.toml", RULES), ("a.wav", wav)], None, |game| {
        audio_event!(start DOOR; to = &game.audio);
        audio_event!(BEAM; to = &game.audio);
        game.listen();
    });
    played.unwrap();
    Corpus::Keep
});
