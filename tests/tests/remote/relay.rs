//! The server's side.

use tagtone::prelude::*;
use tagtone::{Relay, Tag};
use tagtone_tests::warnings;

use crate::{client, deliver, heard};

#[test]
fn local_events_are_ignored_and_a_local_stop_of_a_remote_loop_is_told_once() {
    warnings::collect();
    let relay = Relay::new();
    audio_event!(DOOR; to = &relay);
    audio_event!(start BEAM; to = &relay);
    audio_event!(remote start ALARM; on = 90_210, to = &relay);
    audio_event!(update ALARM; on = 90_210, at = [1.0; 3], to = &relay);
    (0..2).for_each(|_| audio_event!(stop ALARM; on = 90_210, to = &relay));
    assert_eq!(relay.drain().len(), 1);
    assert_eq!(
        Vec::from_iter(relay.running().map(|packet| packet.at())),
        [None]
    );
    let told = warnings::containing("`stop ALARM; on = 90210`");
    assert!(
        told.len() == 1 && told[0].contains("write `remote stop`"),
        "{told:?}"
    );
}

#[test]
fn each_packet_tells_its_emitter_its_latest_place_and_whether_it_may_be_lost() {
    let relay = Relay::new();
    audio_event!(remote DOOR; at = [1.0; 3], to = &relay);
    audio_event!(remote start ALARM; on = 7, at = [2.0; 3], to = &relay);
    audio_event!(remote update ALARM; on = 7, at = [f32::NAN; 3], to = &relay);
    audio_event!(remote update ALARM; on = 7, at = [3.0; 3], to = &relay);
    audio_event!(remote stop ALARM; on = 7, to = &relay);
    audio_event!(remote start BEAM; on = 8, to = &relay);
    audio_event!(remote start BEAM; on = 9, to = &relay);
    relay.despawn(8);
    relay.despawn(8);
    let told = relay.drain().chain(relay.running()).map(|packet| {
        let (on, at) = (
            packet.on().map(|on| on.as_u64()),
            packet.at().map(|at| at[0]),
        );
        (on, at, packet.is_essential())
    });
    assert_eq!(
        Vec::from_iter(told),
        [
            (None, Some(1.0), false),
            (Some(7), Some(2.0), true),
            (Some(7), Some(2.0), false),
            (Some(7), Some(3.0), false),
            (Some(7), Some(3.0), true),
            (Some(8), None, true),
            (Some(9), None, true),
            (Some(8), None, true),
            (Some(9), None, true),
        ]
    );
}

#[test]
fn a_relay_that_nobody_drains_keeps_its_starts_and_stops_and_the_newest_of_the_rest() {
    let relay = Relay::new();
    audio_event!(remote start ALARM; to = &relay);
    (0..200_000).for_each(|emitter| audio_event!(remote HOVER; on = emitter, to = &relay));
    let kept: Vec<_> = relay.drain().collect();
    assert!(kept.len() <= 65_536 && kept[0].is_essential());
    assert_eq!(kept.len() as u64 + relay.dropped(), 200_001);
    assert_eq!(kept.last().unwrap().on(), Some(199_999.into()));

    (0..100_000).for_each(|emitter| audio_event!(remote stop BEAM; on = emitter, to = &relay));
    assert!(relay.drain().len() <= 65_536);
    assert_eq!(relay.running().len(), 1);
}

#[test]
fn many_threads_lose_no_event_and_keep_their_order() {
    let (relay, mut rig) = (Relay::new(), client());
    let mut packets = Vec::new();
    std::thread::scope(|scope| {
        for emitter in 0..4 {
            let relay = relay.clone();
            scope.spawn(move || {
                for _ in 0..200 {
                    audio_event!(remote stop ALARM; on = emitter, to = &relay);
                    audio_event!(remote start ALARM; on = emitter, to = &relay);
                }
            });
        }
        (0..100).for_each(|_| packets.extend(relay.drain()));
    });
    deliver(&rig, packets.into_iter().chain(relay.drain()));
    assert_eq!(heard(&mut rig), [500]);
    assert_eq!(
        (rig.audio.stats().fired, rig.audio.voices().len()),
        (1_600, 4)
    );
}

#[test]
fn a_name_that_does_not_fit_is_counted_and_told() {
    warnings::collect();
    let (relay, mut rig) = (Relay::new(), client());
    for length in [100, 101] {
        let tag = Tag::named(&"Q".repeat(length));
        audio_event!(remote DOOR; with = [tag, tag], to = &relay);
    }
    deliver(&rig, relay.drain());
    assert_eq!(heard(&mut rig), [300]);
    assert_eq!((relay.dropped(), rig.audio.stats().fired), (1, 1));
    assert_eq!(
        warnings::containing("QQQ` is longer than 100 bytes").len(),
        1
    );
}
