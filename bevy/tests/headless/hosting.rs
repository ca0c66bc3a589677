//! A host who also plays, as a client hears it.

use tagtone::Relay;
use tagtone::prelude::*;
use tagtone_bevy::{AudioEmitter, AudioLoop};

use crate::game::{Game, TONE, at_x};
use crate::signal::{Stereo, amplitude, assert_level};

#[test]
fn a_client_hears_the_hosts_remote_loops_until_their_emitters_are_despawned() {
    let relay = Relay::new();
    let mut host = Game::with(|plugin| plugin.without_install().relay(relay.clone()));
    let mut client = Game::new();
    let mut heard = |host: &mut Game| -> (usize, Stereo) {
        host.settled();
        for packet in relay.drain() {
            client.audio.receive(packet.bytes()).unwrap();
        }
        let sound = client.settled();
        (client.audio.voices().len(), sound)
    };

    let ship = host.spawn((at_x(10.0), AudioLoop::new(audio_site!(remote ENGINE))));
    let (siren, bare) = (host.spawn((at_x(10.0), AudioEmitter)), host.spawn(()));
    for emitter in [siren.to_bits(), bare.to_bits(), 7] {
        audio_event!(remote start ALARM; on = emitter, to = &host.audio);
    }
    audio_event!(GUI; to = &host.audio);
    let (voices, sound) = heard(&mut host);
    assert_eq!((voices, host.audio.voices().len()), (4, 5));
    assert_level(amplitude(&sound.left, 1000.0), TONE, 0.1);

    for entity in [ship, siren, bare] {
        host.entity(entity).despawn();
    }
    assert_eq!(heard(&mut host).0, 1);
    host.audio.despawn(7);
    assert!(heard(&mut host).1.is_silent());
    assert_eq!(relay.running().len(), 0);
}
