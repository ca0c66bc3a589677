//! What a client hears when every packet comes, once and in order.

use tagtone::prelude::*;
use tagtone::tools::{Project, Rendering};
use tagtone::{Fanout, Pose, Relay};
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::{CATALOG, NOTHING, client, deliver, heard};

#[test]
fn a_client_hears_the_same_samples_as_the_host() {
    let (relay, mut host, mut guest) = (Relay::new(), client(), client());
    let both = Fanout::new().and(host.audio.clone()).and(relay.clone());
    let steps: [&dyn Fn(); 9] = [
        &|| audio_event!(remote DOOR, OPEN; at = [3.0, 0.0, -1.0]),
        &|| audio_event!(remote start ALARM; on = 7, with = METAL, params(heat = 0.5)),
        &|| audio_event!(remote update ALARM; on = 7, at = [-9.0, 0.0, 0.0]),
        &|| audio_event!(remote update ALARM; on = 7, params(heat = f32::NAN)),
        &|| audio_event!(remote start ALARM; on = 7),
        &|| audio_event!(remote start BEAM; on = 7, sub = 3),
        &|| audio_event!(remote stop BEAM; on = 7, sub = 3),
        &|| audio_event!(remote stop OPEN, DOOR),
        &|| {
            audio_event!(remote start BEAM; on = 7);
            relay.despawn(7);
        },
    ];
    for rig in [&host, &guest] {
        rig.audio.set_emitter(7, Pose::at([5.0, 0.0, 0.0]));
    }
    for (index, step) in steps.iter().enumerate() {
        tagtone::scoped(&both, step);
        if index == 8 {
            host.audio.despawn(7);
        }
        deliver(&guest, relay.drain());
        let sound = guest.render(0.05);
        assert!(
            !sound.is_silent() && sound == host.render(0.05),
            "step {index}"
        );
    }
    assert_eq!(heard(&mut guest), [1100]);
}

#[test]
fn a_host_hears_each_event_once_and_sends_the_remote_ones() {
    let (relay, mut host) = (Relay::new(), client());
    let both = Fanout::new().and(host.audio.clone()).and(relay.clone());
    audio_event!(remote DOOR; to = &both);
    audio_event!(BEAM; to = &both);
    let sound = host.render(0.1);
    assert_level(amplitude(&sound.left, 300.0), TONE, 0.1);
    assert_level(amplitude(&sound.left, 900.0), TONE, 0.1);
    assert_eq!(relay.drain().len(), 1);
}

#[test]
fn a_late_joiner_gets_the_loops_with_their_latest_values_and_their_starts_override() {
    let relay = Relay::new();
    audio_event!(remote DOOR; to = &relay);
    audio_event!(remote start ALARM; on = 1, at = [-4.0, 0.0, 0.0], name = "siren", to = &relay);
    audio_event!(remote update ALARM; on = 1, params(heat = 0.5), to = &relay);
    audio_event!(remote update ALARM; on = 1, at = [4.0, 0.0, 0.0], to = &relay);
    audio_event!(remote start BEAM; to = &relay);
    audio_event!(remote stop BEAM; to = &relay);
    // It does not loop, so it is long over.
    audio_event!(remote start VOICE; to = &relay);

    let mut rig = Rig::new(&format!("{CATALOG}site.siren.volume_db = 4"));
    deliver(&rig, relay.running());
    assert_eq!(heard(&mut rig), [500]);
    let level = TONE * 10_f64.powf(-6.0 / 20.0);
    assert_level(amplitude(&rig.settled().right, 500.0), level, 0.1);
}

#[test]
fn disconnecting_ends_remote_loops_alone_until_the_next_connection() {
    let (relay, mut rig) = (Relay::new(), client());
    audio_event!(start ALARM; to = &rig);
    audio_event!(remote start BEAM; to = &relay);
    audio_event!(remote DOOR; to = &relay);
    let packets: Vec<_> = relay.drain().collect();
    deliver(&rig, packets.clone());
    assert_eq!(heard(&mut rig), [300, 500, 900]);

    rig.audio.stop_remote();
    audio_event!(remote update BEAM; params(heat = 1.0), to = &relay);
    deliver(&rig, packets.into_iter().chain(relay.drain()));
    assert_eq!(heard(&mut rig), [300, 500]);

    deliver(&rig, relay.running());
    assert_eq!(heard(&mut rig), [300, 500, 900]);
}

#[test]
fn an_emitter_that_the_client_despawned_sounds_again_only_when_it_is_sent_anew() {
    let (relay, mut rig) = (Relay::new(), client());
    audio_event!(remote start ALARM; on = 7, to = &relay);
    deliver(&rig, relay.drain());
    rig.audio.despawn(7);
    audio_event!(remote update ALARM; on = 7, params(heat = 1.0), to = &relay);
    deliver(&rig, relay.drain());
    assert_eq!(heard(&mut rig), NOTHING);
    deliver(&rig, relay.running());
    assert_level(amplitude(&rig.settled().left, 500.0), TONE, 0.1);
}

#[test]
fn remote_is_no_part_of_the_key() {
    let (relay, mut rig) = (Relay::new(), client());
    audio_event!(start ALARM; on = 7, to = &rig);
    audio_event!(remote update ALARM; on = 7, params(heat = 1.0), to = &relay);
    audio_event!(remote update BEAM; to = &relay);
    deliver(&rig, relay.drain());
    assert_eq!(heard(&mut rig), [500]);
    assert_level(amplitude(&rig.settled().left, 500.0), TONE, 0.1);
    audio_event!(remote stop ALARM; on = 7, to = &relay);
    deliver(&rig, relay.drain());
    assert_eq!(heard(&mut rig), NOTHING);

    audio_event!(remote start ALARM; to = &relay);
    deliver(&rig, relay.drain());
    audio_event!(stop ALARM; to = &rig);
    audio_event!(remote update ALARM; params(heat = 1.0), to = &relay);
    deliver(&rig, relay.drain().chain(relay.running()));
    assert_eq!(heard(&mut rig), NOTHING);
}

#[test]
fn a_start_that_ended_by_itself_plays_again_for_a_start_but_not_for_an_update() {
    let (relay, mut rig) = (Relay::new(), client());
    audio_event!(remote start VOICE; to = &relay);
    deliver(&rig, relay.running().chain(relay.drain()));
    assert_eq!(heard(&mut rig), [1300]);
    rig.render(0.3);
    audio_event!(remote update VOICE; params(heat = 1.0), to = &relay);
    deliver(&rig, relay.drain().chain(relay.running()));
    assert_eq!(heard(&mut rig), NOTHING);
    audio_event!(remote start VOICE; to = &relay);
    deliver(&rig, relay.drain());
    assert_eq!(heard(&mut rig), [1300]);
}

#[test]
fn a_clients_capture_replays_to_the_same_samples() {
    let (relay, files) = (Relay::new(), Folder::new(""));
    let (capture, wav) = (files.join("run.jsonl"), files.join("run.wav"));
    let mut rig = Folder::new(CATALOG).rig_with(|builder| builder.capture(&capture));
    audio_event!(remote DOOR; at = [2.0, 0.0, 1.0], to = &relay);
    audio_event!(remote start BEAM; on = 1, to = &relay);
    audio_event!(remote start BEAM; on = 2, to = &relay);
    audio_event!(remote start ALARM; with = METAL, params(heat = 0.7), to = &relay);
    let packets: Vec<_> = relay.drain().collect();
    deliver(&rig, packets.iter().chain(&packets).cloned());
    let mut live = rig.render(0.1);
    audio_event!(remote stop ALARM; to = &relay);
    relay.despawn(1);
    deliver(&rig, relay.drain());
    live.append(rig.render(0.1));
    rig.audio.stop_remote();
    live.append(rig.render(0.1));
    assert!(live.between(0.25, 0.3).amplitude(900.0) < 1e-3);

    drop((rig.audio, rig.renderer));
    let project = Project::new(rig.folder.path());
    project
        .render(&capture, &wav, &Rendering::default())
        .unwrap();
    assert!(Stereo::read(wav) == live);
}
