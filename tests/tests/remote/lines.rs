//! Lines of dialogue across the network.

use tagtone::Relay;
use tagtone::prelude::*;
use tagtone_tests::packets::sealed;
use tagtone_tests::rig::{Folder, Rig};

use crate::{NOTHING, deliver, heard};

fn client() -> Rig {
    let folder = Folder::new("on.VOICE.play = '{line}.wav'");
    folder.tone("halt.wav", 300.0, 1.0);
    folder.tone("go.wav", 500.0, 1.0);
    folder.rig()
}

/// A one-shot of VOICE with the flag for extensions, from the manual's table.
fn extended(number: u8, extensions: &[u8]) -> Vec<u8> {
    sealed(
        &[
            &[1, 0x80, 1, 2, 3, 4, number][..],
            &[9; 8],
            b"\x01\x05VOICE",
            extensions,
        ]
        .concat(),
    )
}

#[test]
fn a_line_is_an_extension_before_the_checksum() {
    let bodies = ["", "halt"].map(|line| {
        let relay = Relay::new();
        audio_event!(remote VOICE; line = line, to = &relay);
        let bytes = relay.drain().next().unwrap().bytes().to_vec();
        (bytes[1], bytes[6..bytes.len() - 4].to_vec())
    });
    assert_eq!(bodies[0].0, 0);
    assert_eq!(
        bodies[1],
        (0x80, [&bodies[0].1[..], b"\x01\x01\x04halt"].concat())
    );
}

#[test]
fn unknown_extensions_are_skipped_and_wrong_ones_refused() {
    let mut rig = client();
    rig.audio
        .receive(&extended(1, b"\x03\x07\x02\xff\xff\x01\x02go\x09\x00"))
        .unwrap();
    assert_eq!(heard(&mut rig), [500]);
    let long = [&[1, 1, 101][..], &[b'a'; 101]].concat();
    for wrong in [
        &b""[..],
        b"\x01",
        b"\x01\x07\x05ab",
        b"\x01\x01\x01\xff",
        b"\x02\x01\x01a\x01\x01b",
        b"\x00\x00",
        &long,
    ] {
        assert!(rig.audio.receive(&extended(2, wrong)).is_err(), "{wrong:?}");
    }
}

#[test]
fn a_late_client_hears_a_loops_latest_line() {
    let (relay, mut early, mut late) = (Relay::new(), client(), client());
    audio_event!(remote start VOICE; on = 1, line = "halt", to = &relay);
    deliver(&early, relay.drain());
    assert_eq!(heard(&mut early), [300]);
    audio_event!(remote start VOICE; on = 1, line = "go", to = &relay);
    audio_event!(remote update VOICE; on = 1, params(heat = 1.0), to = &relay);
    deliver(&early, relay.drain().skip(1));
    deliver(&late, relay.running());
    assert_eq!([heard(&mut early), heard(&mut late)], [[500]; 2]);

    let long = "x".repeat(101);
    audio_event!(remote VOICE; line = long, to = &relay);
    audio_event!(remote stop VOICE; on = 1, line = long, to = &relay);
    deliver(&early, relay.drain());
    assert_eq!((heard(&mut early), relay.dropped()), (NOTHING.into(), 1));
}
