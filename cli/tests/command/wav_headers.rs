//! WAV files on which the decoder's own arithmetic would overflow.

use crate::desk::Desk;

/// A desk whose one sound is at 8 kHz. `more` ends its format.
fn desk(encoding: u16, channels: u16, [block, bits]: [u16; 2], more: &[u8], data: &[u8]) -> Desk {
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let format = [encoding, channels, 8000, 0, 16_000, 0, block, bits].map(u16::to_le_bytes);
    let format = chunk(b"fmt ", &[format.as_flattened(), more].concat());
    let desk = Desk::with_catalog("on.GUI.play = 'a.wav'");
    desk.write(
        "audio/a.wav",
        [&b"RIFF\0\0\0\0WAVE"[..], &format, &chunk(b"data", data)].concat(),
    );
    desk
}

/// The rest of an extensible format of 16-bit PCM.
fn extension(speakers: u32) -> Vec<u8> {
    let pcm = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    [&[22, 0, 16, 0], &speakers.to_le_bytes(), &pcm[..]].concat()
}

#[test]
fn an_absurd_count_of_channels_is_a_damaged_header() {
    for channels in [0, 27, 40, 65_281] {
        for (encoding, more) in [(1, Vec::new()), (0xfffe, extension(0))] {
            let ran = desk(encoding, channels, [2, 16], &more, &[1; 400]).fails("check");
            assert!(
                !ran.prints("its WAV header is damaged")
                    .err
                    .contains("panic")
            );
        }
    }
}

#[test]
fn a_mask_that_says_all_speakers_plays() {
    for channels in [1, 2] {
        let more = extension(0x8000_0000);
        desk(0xfffe, channels, [2 * channels, 16], &more, &[1; 400]).ok("check");
    }
}

#[test]
fn a_panic_in_the_decoder_is_a_finding_of_check() {
    // Each nibble triples the step of Microsoft's ADPCM. Without overflow checks, that is only noise.
    let more = [&[32, 0][..], &[0; 32]].concat();
    let data = [&[0; 7][..], &[0x88; 249]].concat();
    let ran = desk(2, 1, [256, 4], &more, &data).run("check");
    if ran.status != 0 {
        ran.exits(1).prints("`a.wav` made its decoder panic");
    }
}
