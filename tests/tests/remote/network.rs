//! What a client hears when packets are lost, repeated or overtaken, and when servers change.

use tagtone::prelude::*;
use tagtone::{Packet, Relay};
use tagtone_tests::packets::forged;
use tagtone_tests::rig::TONE;
use tagtone_tests::signal::*;

use crate::{NOTHING, client, deliver, heard};

fn packets<const N: usize>(fire: impl FnOnce()) -> [Packet; N] {
    let relay = Relay::new();
    tagtone::scoped(&relay, fire);
    Vec::from_iter(relay.drain()).try_into().unwrap()
}

#[test]
fn a_one_shot_plays_once_however_often_and_late_it_comes() {
    let [first, second] = packets(|| (0..2).for_each(|_| audio_event!(remote DOOR)));
    let mut rig = client();
    deliver(&rig, [second.clone(), first.clone(), second, first]);
    assert_level(amplitude(&rig.render(0.1).left, 300.0), 2.0 * TONE, 0.1);
}

#[test]
fn nothing_that_a_stop_overtook_plays() {
    let [shot, start, update, stop] = packets(|| {
        audio_event!(remote ALARM);
        audio_event!(remote start ALARM);
        audio_event!(remote update ALARM; params(heat = 1.0));
        audio_event!(remote stop ALARM);
    });
    let mut rig = client();
    deliver(&rig, [stop, start, update, shot]);
    assert!(rig.render(0.1).is_silent());
}

#[test]
fn an_update_stands_in_for_its_start_and_an_older_one_changes_nothing() {
    let [start, old, new] = packets(|| {
        audio_event!(remote start ALARM; with = METAL);
        audio_event!(remote update ALARM; params(heat = 0.5));
        audio_event!(remote update ALARM; params(heat = 1.0));
    });
    let mut rig = client();
    deliver(&rig, [new, start, old]);
    assert_level(amplitude(&rig.settled().left, 700.0), TONE, 0.1);
}

#[test]
fn a_loop_whose_stop_is_late_does_not_pass_its_values_to_the_next_nor_stop_it() {
    let [first, stop, second] = packets(|| {
        audio_event!(remote start ALARM; params(heat = 1.0));
        audio_event!(remote stop ALARM);
        audio_event!(remote start ALARM);
    });
    let mut rig = client();
    deliver(&rig, [first, second, stop]);
    assert_level(amplitude(&rig.settled().left, 500.0), TONE / 10.0, 0.1);
}

#[test]
fn the_running_loops_may_race_the_live_packets() {
    let (relay, mut rig) = (Relay::new(), client());
    audio_event!(remote start ALARM; to = &relay);
    audio_event!(remote start BEAM; on = 7, to = &relay);
    let (earlier, running) = (relay.drain(), relay.running());
    audio_event!(remote update ALARM; params(heat = 1.0), to = &relay);
    relay.despawn(7);
    deliver(&rig, relay.drain().chain(running).chain(earlier));
    assert_eq!(heard(&mut rig), [500]);
    assert_level(amplitude(&rig.settled().left, 500.0), TONE, 0.1);
}

#[test]
fn a_restarted_server_is_heard_though_it_counts_from_one_again() {
    let [start, stop] = packets(|| {
        audio_event!(remote start ALARM);
        audio_event!(remote stop ALARM);
    });
    let [new] = packets(|| audio_event!(remote start ALARM));
    let mut rig = client();
    deliver(&rig, [start.clone(), stop.clone()]);
    rig.audio.stop_remote();
    deliver(&rig, [new, start, stop]);
    assert_eq!(heard(&mut rig), [500]);
}

#[test]
fn a_server_that_has_handed_a_loop_over_neither_changes_nor_ends_it() {
    let ends: [fn(&Relay); 2] = [
        |relay| audio_event!(remote stop ALARM; on = 7, to = relay),
        |relay| relay.despawn(7),
    ];
    for end in ends {
        let (old, new, mut rig) = (Relay::new(), Relay::new(), client());
        audio_event!(remote start ALARM; on = 7, to = &old);
        audio_event!(remote start ALARM; on = 7, params(heat = 1.0), to = &new);
        deliver(&rig, old.drain().chain(new.drain()));
        audio_event!(remote update ALARM; on = 7, params(heat = 0.0), to = &old);
        end(&old);
        deliver(&rig, old.drain());
        assert_level(amplitude(&rig.settled().left, 500.0), TONE, 0.1);
        end(&new);
        deliver(&rig, new.drain());
        assert_eq!(heard(&mut rig), NOTHING);
    }
}

#[test]
fn a_stop_is_sent_even_with_a_tag_that_is_too_long() {
    let (relay, mut rig) = (Relay::new(), client());
    audio_event!(remote start ALARM; to = &relay);
    deliver(&rig, relay.drain());
    assert_eq!(heard(&mut rig), [500]);
    let long = tagtone::Tag::named(&"A".repeat(101));
    audio_event!(remote stop ALARM; with = long, to = &relay);
    deliver(&rig, relay.drain().chain(relay.running()));
    assert_eq!(heard(&mut rig), NOTHING);
    assert_eq!(relay.running().len(), 0);
}

#[test]
fn a_stopped_loop_stays_stopped_when_its_stop_has_been_forgotten() {
    let (relay, mut rig) = (Relay::new(), client());
    audio_event!(remote start BEAM; to = &relay);
    audio_event!(remote DOOR; to = &relay);
    audio_event!(remote start ALARM; to = &relay);
    let old: Vec<_> = relay.drain().collect();
    audio_event!(remote stop ALARM; to = &relay);
    deliver(&rig, old.iter().cloned().chain(relay.drain()));
    audio_event!(remote stop BEAM; to = &relay);
    let late = relay.drain();
    for emitter in 0..60_000 {
        audio_event!(remote stop SLIDER; on = emitter, to = &relay);
        audio_event!(remote HOVER; to = &relay);
        if emitter % 2_000 == 0 {
            deliver(&rig, relay.drain());
            rig.render(0.05);
        }
    }
    deliver(&rig, old);
    assert_eq!(heard(&mut rig), [900]);
    deliver(&rig, late);
    assert_eq!(heard(&mut rig), [1100]);
}

#[test]
fn numbers_work_up_to_the_last() {
    let mut rig = client();
    let start = forged(1, 5, u64::MAX - 1, &["ALARM"], None);
    rig.audio.receive(&start).unwrap();
    assert_eq!(heard(&mut rig), [500]);
    rig.audio
        .receive(&forged(5, 5, u64::MAX, &["ALARM"], None))
        .unwrap();
    rig.audio.receive(&start).unwrap();
    assert_eq!(heard(&mut rig), NOTHING);
}

#[test]
fn when_packets_outrun_the_engine_one_shots_go_first_and_a_refused_stop_can_be_given_again() {
    let (relay, mut rig) = (Relay::new(), client());
    audio_event!(remote start ALARM; to = &relay);
    deliver(&rig, relay.drain());
    (0..20_000).for_each(|_| audio_event!(remote HOVER; to = &relay));
    deliver(&rig, relay.drain());
    audio_event!(DOOR; to = &rig);
    assert!(rig.audio.stats().dropped > 10_000);

    let filler = forged(5, 5, 1, &["HOVER"], None);
    let refusal = (0..100_000).find_map(|_| rig.audio.receive(&filler).err());
    assert!(
        refusal
            .unwrap()
            .to_string()
            .contains("faster than the engine")
    );
    audio_event!(remote stop ALARM; to = &relay);
    let stop = relay.drain().next().unwrap();
    assert!(rig.audio.receive(stop.bytes()).is_err());
    assert_eq!(heard(&mut rig), [300, 500]);
    deliver(&rig, [stop]);
    assert_eq!(heard(&mut rig), [300]);
}

#[test]
fn a_flood_of_loops_and_of_their_ends_is_held_to_the_limits() {
    let (relay, mut rig) = (Relay::new(), client());
    for emitter in 0..10_000 {
        audio_event!(remote start ALARM; on = emitter, at = [1e3; 3], to = &relay);
    }
    deliver(&rig, relay.drain());
    rig.render(0.01);
    let voices = rig.audio.voices();
    assert!((7_168..=8_192).contains(&voices.len()), "{}", voices.len());
    assert_eq!(voices.last().unwrap().cause.on(), Some(9_999.into()));
    rig.audio.stop_remote();

    for _ in 0..4 {
        for _ in 0..10_000 {
            audio_event!(remote start BEAM; at = [1e3; 3], to = &relay);
            audio_event!(remote stop BEAM; to = &relay);
        }
        deliver(&rig, relay.drain());
        rig.render(0.01);
    }
    let count = rig.audio.voices().len();
    assert!((20_000..=32_768).contains(&count), "{count}");
}

#[test]
fn a_flood_of_starts_that_ring_out_is_held_to_the_limit() {
    let (relay, mut rig) = (Relay::new(), client());
    for _ in 0..4 {
        for _ in 0..10_000 {
            audio_event!(remote start VOICE; on = 7, at = [1e3; 3], to = &relay);
            relay.despawn(7);
        }
        deliver(&rig, relay.drain());
        rig.render(0.01);
    }
    let count = rig.audio.voices().len();
    assert!((20_000..=32_768).contains(&count), "{count}");
}
