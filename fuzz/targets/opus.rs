//! An Ogg Opus file, as a clip and as a stream. Its checksums are made right first, or no change
//! would reach the decoder.

#![no_main]

#[path = "../../tests/src/ogg.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod ogg;

use libfuzzer_sys::Corpus;
use tagtone::prelude::*;
use tagtone_fuzz::game;

const RULES: &[u8] = b"on.DOOR = { play = 'a.opus', loop_region = 'file' }
on.BEAM = { play = 'a.opus', stream = true, offset = 0.4, length = 1 }";

/// Returns at the first bytes that are no whole page.
fn seal_pages(mut rest: &mut [u8]) -> Option<()> {
    loop {
        let header = 27 + usize::from(*rest.get(26)?);
        let sizes = rest.get(27..header)?.iter().map(|&size| usize::from(size));
        let size = header + sizes.sum::<usize>();
        ogg::seal(rest.split_off_mut(..size)?);
    }
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| -> Corpus {
    if !file.starts_with(b"OggS") || file.get(28..36) != Some(b"OpusHead") {
        return Corpus::Reject;
    }
    let mut file = file.to_vec();
    seal_pages(&mut file);
    let played = game::play(&[("a.toml", RULES), ("a.opus", &file)], None, |game| {
        audio_event!(start DOOR; to = &game.audio);
        audio_event!(BEAM; to = &game.audio);
        game.listen();
    });
    played.unwrap();
    Corpus::Keep
});
