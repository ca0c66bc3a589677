//! The files of the scenes, made in memory.

use std::io::Cursor;
use std::sync::LazyLock;

use tagtone::Embedded;
use tagtone_tests::signal::sine;

const RULES: &str = r#"
[bus]
game = { volume_db = -3 }
weapons = { parent = "game", lowpass_hz = 6000 }
voice = {}
music = { duck.voice = { volume_db = -9 }, when.MENU = { lowpass_hz = 600, volume_db = -4, fade = 0.2 } }

[defaults]
bus = "game"
volume_db = -12

[on]
GUI = { play = ["short.wav", "builtin:click", "stereo.wav"], volume_db = [-6, 0], pitch_semitones = [-3, 3] }
CANNON = { play = "noise.wav", bus = "weapons", length = 0.2, fade_out = 0.05, limit = 3, delay = [0, 0.1] }
HIT = { play = "low_rate.wav", offset = 0.1, lowpass_hz = 1500, fade_in = 0.02, cooldown = 0.05 }
VOICE = { play = "short.wav", bus = "voice", stream = true }
BEAM = { play = "noise.wav", loop_region = [0.2, 0.5], play_on_stop = "short.wav", fade_in = 0.1, fade_out = 0.2 }
"BEAM METAL" = { play = "stereo.wav", spread = 90 }
FIRE = { play = "noise.wav", limit = 2, steal = "quietest", distance = [1, 30], cone = [60, 180, -12] }
AMBIENCE = { play = "stereo.wav", stream = true, distance = [2, 25], spread = 200 }

[on.ENGINE]
layer.low = { play = "low_rate.wav", by.param.x.fade = [[0, 1], [1, 0]], by.param.x.pitch_semitones = [[0, -12], [1, 14]] }
layer.high = { play = "noise.wav", stream = true, delay = 0.25, by.distance.lowpass_hz = [[0, 9000], [20, 400]] }

[music]
COMBAT = { play = ["short.wav", "low_rate.wav", "stereo.wav"], crossfade = 0.3, volume_db = -12 }
ALARM = { play = "noise.wav", crossfade = 0.5, volume_db = -12 }
"#;

const LEVEL: &str = r#"
geometry = "walls.obj"
zone.hall = { box = [[-6, -5, -6], [6, 5, 6]], decay = 1.2, tags = ["MENU"] }
zone.cave = { box = [[8, -5, -6], [20, 5, 6]], decay = 0.4, damping = 0.8 }
speaker.hum = { at = [9, 0, 2], tags = ["AMBIENCE"], loop = true }
speaker.drip = { at = [-2, 0, -3], tags = ["GUI"], every = [0.1, 0.3] }
speaker.bell = { at = [3, 0, 0], tags = ["BEAM"], loop = true, triggered = true }
"#;

const WALLS: &str = "o door\nv 7 -9 -9\nv 7 9 -9\nv 7 9 9\nv 7 -9 9\nf 1 2 3 4
o cliff\nv -99 -99 -40\nv 99 -99 -40\nv 99 99 -40\nv -99 99 -40\nf 5 6 7 8";

fn wav(rate: u32, channels: &[&[f32]]) -> &'static [u8] {
    let spec = hound::WavSpec {
        channels: channels.len() as u16,
        sample_rate: rate,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for at in 0..channels[0].len() {
        channels
            .iter()
            .for_each(|channel| writer.write_sample(channel[at]).unwrap());
    }
    writer.finalize().unwrap();
    bytes.into_inner().leak()
}

pub fn catalog() -> Embedded {
    static FILES: LazyLock<Vec<(&str, &[u8])>> = LazyLock::new(|| {
        let sides = [440.0, 660.0].map(|hertz| sine(hertz, 0.3, 0.7, 44_100));
        vec![
            ("catalog.toml", RULES.as_bytes()),
            ("levels/keep.toml", LEVEL.as_bytes()),
            ("levels/walls.obj", WALLS.as_bytes()),
            (
                "short.wav",
                wav(48_000, &[&sine(1000.0, 0.3, 0.25, 48_000)]),
            ),
            (
                "low_rate.wav",
                wav(22_050, &[&sine(300.0, 0.3, 0.6, 22_050)]),
            ),
            ("noise.wav", wav(48_000, &[&crate::noise(48_000, 1)])),
            ("stereo.wav", wav(44_100, &[&sides[0], &sides[1]])),
            ("packs/few/rules.toml", b"world.voices = 3"),
            ("packs/echoes/rules.toml", b"world.echoes = true"),
            (
                "packs/tree/rules.toml",
                b"bus.top.volume_db = -2\nbus.game.parent = 'top'",
            ),
        ]
    });
    Embedded::new("scenes", &FILES)
}
