//! The loop points of a WAV, an AIFF and a FLAC. The input is the chunk or the comments that hold
//! them, in a file that is otherwise whole. An Ogg's comments have the same parser as a FLAC's.

#![no_main]

use tagtone::prelude::*;
use tagtone_fuzz::game::{self, SOUND};

const FLAC: &[u8] = include_bytes!("../seeds/loops.flac");
const RULES: &[u8] = b"on.DOOR = { play = 'a', loop_region = 'file' }
on.BEAM = { play = 'a', loop_region = 'file', stream = true, offset = 0.001, length = 0.02 }
music.default = { play = 'a', loop_region = 'file', bpm = 999 }";

fn wav(chunk: &[u8]) -> Vec<u8> {
    let size = (chunk.len() as u32).to_le_bytes();
    let body = [&SOUND[8..], b"smpl", &size, chunk].concat();
    [b"RIFF", &(body.len() as u32).to_le_bytes(), &body[..]].concat()
}

/// The first 20 bytes are the instrument, and the rest its markers.
fn aiff(input: &[u8]) -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| {
        let size = (body.len() as u32).to_be_bytes();
        [name, &size, body, &[0][..body.len() % 2]].concat()
    };
    let (instrument, markers) = input.split_at(input.len().min(20));
    // One channel, 256 frames of 16 bits, at 8 kHz.
    let format = b"\0\x01\0\0\x01\0\0\x10\x40\x0b\xfa\0\0\0\0\0\0\0";
    let chunks = [
        b"AIFF".into(),
        chunk(b"COMM", format),
        chunk(b"MARK", markers),
        chunk(b"INST", instrument),
        chunk(b"SSND", &[&[0; 8][..], &[9; 512]].concat()),
    ];
    chunk(b"FORM", &chunks.concat())
}

/// The comments go after the file's first block, which ends at byte 42.
fn flac(comments: &[u8]) -> Vec<u8> {
    let header = (4 << 24 | comments.len() as u32).to_be_bytes();
    [&FLAC[..42], &header, comments, &FLAC[42..]].concat()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = match input {
        [b'w', rest @ ..] => wav(rest),
        [b'a', rest @ ..] => aiff(rest),
        [b'f', rest @ ..] => flac(rest),
        _ => return,
    };
    let played = game::play(&[("a.toml", RULES), ("a", &file)], None, |game| {
        audio_event!(start DOOR; to = &game.audio);
        audio_event!(start BEAM; to = &game.audio);
        game.listen();
        // Whatever its loop points say, the sound plays.
        assert_eq!(game.audio.stats().failed, 0);
    });
    played.unwrap();
});
