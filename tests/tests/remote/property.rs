//! `receive`, fed with random, cut, repeated and reordered packets.

use fastrand::Rng;
use tagtone::prelude::*;
use tagtone::{Audio, Fanout, Packet, Relay};
use tagtone_tests::packets::sealed;
use tagtone_tests::rig::{Folder, Rig};

use crate::{CATALOG, NOTHING, deliver, heard};

/// Plays a random game on a host, and returns its packets.
fn play(random: &mut Rng, host: &Audio) -> Vec<Packet> {
    let relay = Relay::new();
    let both = Fanout::new().and(host.clone()).and(relay.clone());
    let mut packets = Vec::new();
    for _ in 0..random.usize(1..60) {
        let (on, sub, heat) = (random.u8(..3), random.u32(..2), random.f32());
        let (at, with) = ([heat * 9.0, 0.0, 1.0], random.bool().then_some(METAL));
        tagtone::scoped(&both, || match random.u8(..10) {
            0 => audio_event!(remote start ALARM; on = on, sub = sub, with = with),
            1 => audio_event!(remote start ALARM; on = on, sub = sub, at = at, params(heat = heat)),
            2 | 3 => audio_event!(remote update ALARM; on = on, sub = sub, params(heat = heat)),
            4 => audio_event!(remote update ALARM; on = on, sub = sub, at = at, with = with),
            5 | 6 => audio_event!(remote stop ALARM; on = on, sub = sub),
            7 => audio_event!(remote DOOR; params(heat = heat)),
            8 => packets.extend(relay.running()),
            _ => {
                relay.despawn(on);
                host.despawn(on);
            }
        });
    }
    packets.extend(relay.drain());
    packets
}

/// Each sound that plays, with all that the game gave it.
fn sounds(rig: &mut Rig) -> Vec<String> {
    rig.render(0.1);
    let voices = rig.audio.voices();
    let sounds = voices.iter().map(|voice| {
        let cause = &voice.cause;
        let key = (cause.tags(), cause.on(), cause.sub());
        format!("{key:?} {:?} {:?}", cause.position(), cause.param("heat"))
    });
    let mut sounds: Vec<_> = sounds.collect();
    sounds.sort();
    sounds
}

fn damaged(random: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let (mut bytes, at) = (bytes.to_vec(), random.usize(..bytes.len()));
    match random.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes[at] ^= random.u8(1..),
        2 => bytes.insert(at, random.u8(..)),
        _ => random.fill(&mut bytes[at.min(1)..]),
    }
    bytes
}

/// Two engines that end each round empty, because a new one costs more than a round.
fn rigs() -> [Rig; 2] {
    [(); 2].map(|()| {
        let folder = Folder::new(CATALOG);
        folder.tone("300.wav", 300.0, 0.15);
        folder.rig()
    })
}

#[test]
fn in_any_order_with_repeats_and_damage_the_client_ends_up_with_the_hosts_sounds() {
    let [mut host, mut guest] = rigs();
    let mut total = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let packets = play(random, &host.audio);
        let mut network: Vec<_> = packets
            .iter()
            .flat_map(|packet| vec![packet; random.usize(1..4)])
            .collect();
        random.shuffle(&mut network);
        for packet in network {
            let damaged = damaged(random, packet.bytes());
            assert!(guest.audio.receive(&damaged).is_err(), "seed {seed}");
            guest.audio.receive(packet.bytes()).unwrap();
        }
        let expected = sounds(&mut host);
        assert_eq!(sounds(&mut guest), expected, "seed {seed}");
        total += expected.len();

        (0..3).for_each(|on| host.audio.despawn(on));
        host.render(0.1);
        guest.audio.stop_remote();
        deliver(&guest, packets);
        assert_eq!(heard(&mut guest), NOTHING, "seed {seed}");
    }
    assert!(total > 1_000, "{total}");
}

#[test]
fn any_bytes_with_a_right_checksum_are_refused_or_played_and_disconnecting_ends_them() {
    let [mut host, mut guest] = rigs();
    let (mut played, mut refused) = (0, 0);
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        for packet in play(random, &host.audio) {
            // The relay's own number is drawn anew in each run.
            let mut body = packet.bytes()[..packet.bytes().len() - 4].to_vec();
            body[2..6].copy_from_slice(&(seed as u32).to_le_bytes());
            for _ in 0..10 {
                match guest.audio.receive(&sealed(&damaged(random, &body))) {
                    Ok(()) => played += 1,
                    Err(_) => refused += 1,
                }
            }
        }
        // `render` asserts that every sample is a number within ±1.
        guest.render(0.02);
        host.render(0.01);
        guest.audio.stop_remote();
    }
    guest.render(1.1);
    assert!(guest.renderer.is_silent());
    assert!(played > 2_000 && refused > 2_000, "{played} {refused}");
}
