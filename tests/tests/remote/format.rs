//! The bytes of format 1. Clients and servers of different versions meet, so these never change.

use tagtone::prelude::*;
use tagtone::{Mode, Notice, Relay, SiteId};
use tagtone_tests::packets::{forged, sealed};
use tagtone_tests::rig::TONE;
use tagtone_tests::signal::*;

use crate::{NOTHING, client, heard};

/// One of each kind, made from the manual's table with Python's `struct` and `zlib`.
const VECTORS: [&str; 7] = [
    "01 18 01020304 01 585a420fb866b133 03 06425554544f4e 03475549 024f4b 0000803f00000000000000c0 ac02 2c86a546",
    "01 31 01020304 02 00 4257296bcd390e9f 11 05414c41524d 054d4554414c 07 02 bea835ce",
    "01 72 01020304 03 01 4257296bcd390e9f 11 05414c41524d 054d4554414c 07 02 01 04686561740000003f 78ea2ac8",
    "01 73 01020304 04 02 4257296bcd390e9f 11 05414c41524d 054d4554414c 07 02 01 04686561740000003f dee6a109",
    "01 44 01020304 05 8c7c104c663528ba 01 044245414d 01 04686561740000803f a6d30550",
    "01 05 01020304 06 8c7c104c663528ba 01 044245414d 7212e755",
    "01 36 01020304 07 4257296bcd390e9f 01 05414c41524d 07 02 2ff148b0",
];

fn vector(index: usize) -> Vec<u8> {
    let digits = VECTORS[index].replace(' ', "");
    let bytes = (0..digits.len()).step_by(2);
    bytes
        .map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap())
        .collect()
}

/// With some bytes replaced, and a checksum to match.
fn edited(bytes: &[u8], at: usize, new: &[u8]) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 4].to_vec();
    body.splice(at..body.len().min(at + new.len()), new.iter().copied());
    sealed(&body)
}

#[test]
fn a_relay_writes_the_vectors() {
    let relay = Relay::new();
    let mut packets = Vec::new();
    tagtone::scoped(&relay, || {
        audio_event!(remote GUI, BUTTON, OK; on = 300, at = [1.0, 0.0, -2.0], name = "ok");
        audio_event!(remote start ALARM; on = 7, sub = 2, with = METAL, name = "alarm");
        audio_event!(remote update ALARM; on = 7, sub = 2, params(heat = 0.5));
        packets.extend(relay.drain().chain(relay.running()));
        audio_event!(remote update BEAM; params(heat = 1.0), name = "beam");
        audio_event!(remote stop BEAM; name = "beam");
        relay.despawn(7);
    });
    packets.extend(relay.drain());
    let written = packets
        .iter()
        .map(|packet| edited(packet.bytes(), 2, &[1, 2, 3, 4]));
    assert_eq!(Vec::from_iter(written), Vec::from_iter((0..7).map(vector)));
}

#[test]
fn a_client_plays_the_vectors() {
    let mut rig = client();
    let notices = rig.audio.subscribe(&[]);
    (0..6).for_each(|index| rig.audio.receive(&vector(index)).unwrap());
    assert_level(
        amplitude(&rig.settled().left, 700.0),
        TONE / 10_f64.sqrt(),
        0.1,
    );
    rig.audio.receive(&vector(6)).unwrap();
    assert_eq!(heard(&mut rig), NOTHING);

    let fired = notices
        .drain()
        .filter(|notice| matches!(notice, Notice::Fired { .. }));
    let causes: Vec<_> = fired.map(|notice| notice.cause().clone()).collect();
    let modes: Vec<_> = causes.iter().map(|cause| cause.mode()).collect();
    let (start, update) = (Mode::Start, Mode::Update);
    assert_eq!(
        modes,
        [Mode::Once, start, update, update, update, Mode::Stop]
    );
    assert_eq!(causes[0].tags(), [GUI, BUTTON, OK]);
    assert_eq!(causes[0].id(), Some(SiteId::named("ok")));
    assert_eq!(causes[0].on(), Some(300.into()));
    assert_eq!(causes[0].position(), Some([1.0, 0.0, -2.0]));
    assert_eq!((causes[2].sub(), causes[2].param("heat")), (2, Some(0.5)));
}

#[test]
fn a_button_with_any_emitter_and_a_position_fits_in_64_bytes() {
    let relay = Relay::new();
    audio_event!(remote GUI, BUTTON, OK; on = u64::MAX, at = [1.0; 3], to = &relay);
    // The number is one byte now, and nine by packet 2^63.
    assert_eq!(relay.drain().next().unwrap().bytes().len(), 64 - 8);
}

#[test]
fn an_error_tells_what_is_wrong_and_where() {
    let (rig, good) = (client(), vector(0));
    let long = "A".repeat(101);
    for (bytes, told) in [
        (Vec::new(), "is empty"),
        (edited(&good, 0, &[2]), "has format 2"),
        (good[..30].to_vec(), "is cut or damaged"),
        (edited(&good, 1, &[7]), "bad kind at byte 1"),
        (edited(&good, 1, &[0x9f]), "bad kind at byte 1"),
        (edited(&good, 1, &[0x98]), "count of extensions at byte 44"),
        (edited(&good, 6, &[0]), "bad number at byte 6"),
        (edited(&good, 6, &[0xff; 10]), "bad number at byte 6"),
        (edited(&vector(1), 7, &[3]), "bad age at byte 7"),
        (edited(&good, 15, &[0]), "bad count of tags at byte 15"),
        (edited(&good, 15, &[0x93]), "bad count of tags at byte 15"),
        (edited(&good, 17, b"b"), "bad tag at byte 16"),
        (forged(0, 1, 1, &["A", "A"], None), "bad tag at byte 18"),
        (forged(0, 1, 1, &["DEFAULT"], None), "bad tag at byte 16"),
        (forged(0, 1, 1, &["A"], Some(&long)), "bad param at byte 19"),
        (sealed(&good[..35]), "bad position at byte 30"),
        (edited(&good, 44, &[0]), "bad end at byte 44"),
    ] {
        let error = rig.audio.receive(&bytes).unwrap_err().to_string();
        assert!(error.contains(told), "{told}: {error}");
    }
}

#[test]
fn a_position_that_is_no_number_is_ignored_and_counted() {
    let mut rig = client();
    rig.audio
        .receive(&edited(&vector(0), 30, &f32::NAN.to_le_bytes()))
        .unwrap();
    rig.render(0.01);
    assert_eq!(
        (rig.audio.stats().fired, rig.audio.stats().invalid_numbers),
        (1, 1)
    );
}
