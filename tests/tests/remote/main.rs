//! Remote events: a relay's packets, and what a client that receives them hears.

mod allocation;
mod format;
mod lines;
mod network;
mod playing;
mod property;
mod relay;

use tagtone::Packet;
use tagtone_tests::rig::Rig;

/// The alarm is 20 dB down until its `heat` rises.
const CATALOG: &str = r#"
defaults = { distance = [4, 100] }
on.DOOR.play = "300.wav"
on.ALARM = { play = "500.wav", by.param.heat.volume_db = [[0, -20], [1, 0]] }
on."ALARM METAL".play = "700.wav"
on.BEAM = { play = "900.wav", play_on_stop = "1100.wav" }
on.VOICE = { play = "1300.wav", loop = false, length = 0.3 }
"#;

fn client() -> Rig {
    Rig::new(CATALOG)
}

#[track_caller]
fn deliver(rig: &Rig, packets: impl IntoIterator<Item = Packet>) {
    for packet in packets {
        rig.audio.receive(packet.bytes()).unwrap();
    }
}

/// The catalog's tones that are heard once every ramp has ended.
fn heard(rig: &mut Rig) -> Vec<u32> {
    let sound = rig.settled();
    let tones = (300..=1300).step_by(200);
    tones
        .filter(|&hertz| sound.amplitude(hertz.into()) > 1e-3)
        .collect()
}

const NOTHING: [u32; 0] = [];
