//! The game's files: a catalog, its levels, and packs. All but one are there to be broken.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tagtone_tests::signal::{sine, write_wav};
use tagtone_tests::{succeed, write};

use crate::stems;

/// Never touched, and with no file, so that these loops must always play.
const STEADY: &str = r#"
world = { voices = 64, echoes = true, lines = "vo/*.csv" }
param.danger = { default = 1, smooth = 0.1 }
bus.game = {}
bus.stems.parent = "music"
bus.up.parent = "stems"
bus.down.parent = "stems"
bus.music = { duck.game = { volume_db = -6 }, when.UNDERWATER = { lowpass_hz = 600, fade = 0.3 } }
on.VEHICLE = { play = "builtin:hum", distance = [1, 40], bus = "game", pitch_semitones = [-3, 3] }
on.AMBIENCE = { play = "builtin:hum", priority = 100, volume_db = -20, bus = "master" }
on.GUI = { play = "builtin:click", limit = 32, steal = "none" }
"#;

/// Each gets the keys of [`stems`]. `WORLD` is always in the context.
const PLAYLISTS: [&str; 2] = [
    r#"[music.WORLD]
bpm = 100
bars = 2
quantize = "beat"
resume = true
"#,
    r#"[music.COMBAT]
play = "sounds/track*"
bpm = 140
first_beat = 0.1
bars = 2
quantize = "bar"
crossfade = 0.5
intro = { play = "sounds/alarm.aiff", bars = 0.5 }
outro = "sounds/clang.flac"
from.UNDERWATER = { play = "sounds/hit2.mp3", quantize = "beat" }
"#,
];

const MIX: &str = r#"
effect.radio = { type = "bandpass", hz = 1800, mix = 0.5, when.COMBAT = { mix = 1, fade = 0.3 }, by.param.health.q = [[0, 0.7], [1, 4]] }
effect.squash = { type = "compressor", sidechain = "dialogue" }
effect.wall = { type = "limiter" }
effect.echo = { type = "delay", beats = 0.5, feedback = 0.3, mix = 0.3 }
effect.room = { type = "reverb", decay = 0.3, mix = 0.5 }
effect.hall = { type = "convolution", response = "sounds/step.wav", mix = 0.01 }
effect.fuzz = { type = "distortion", mix = 0.2 }
effect.wide = { type = "chorus", mix = 0.4 }
effect.retro = { type = "game:crush", set.steps = 64, when.MENU.set.steps = 0 }
bus.dialogue = { parent = "game", effects = ["radio", "fuzz"], send.church = -12 }
bus.own = { parent = "game", effects = ["retro", "wide", "squash", "wall"], by.param.health.lowpass_hz = [[0, 500], [0.4, 20000]] }
bus.church.effects = ["echo", "room", "hall"]
on.VOICE = { play = "vo/{locale}/{line}.ogg", bus = "dialogue", limit = 1, limit_per = "emitter", steal = "wait", max_wait = 1 }
on.PLAYER = { play = "game:chat", bus = "dialogue", global = true, priority = 70 }
on.SLIDER = { play = "game:motor", bus = "own", limit = 4, pan = [-1, 1] }
on.RELOAD = { play = "game:radio", bus = "own", limit = 4, loop_region = "file" }
on.PICKUP = { play = "game:blip", bus = "own", send.church = -6, lfe_db = -6, highpass_hz = 200 }
on.SUCCESS = { play = "sounds/clang.flac", bus = "music", quantize = "beat" }
"#;

const LINES: &str = "line,en,fr\nhalt,Halt!,Halte !\ngo,\"Go on, then.\",\nunrecorded,Hm.,Euh.\n";

const RULES: &str = r#"
defaults = { bus = "game", distance = [2, 60] }
on.HIT = { play = "sounds/hit*", pitch_semitones = [-12, 12], cooldown = 0.05 }
on."HIT METAL" = { play = "sounds/clang.flac", limit = 8, steal = "quietest", subtitle = "Clang" }
on.FOOTSTEP = { play = "sounds/step.wav", delay = [0, 0.2], lowpass_hz = 3000, limit = 40 }
on.ERROR.play = "sounds/never.wav"
on.ENGINE = { play = "sounds/engine.ogg", stream = true, limit = 4, fade_in = 0.1, loop_region = [0.2, 1.5] }
on.BEAM = { play = "sounds/beam.wav", fade_out = 0.2, play_on_stop = "sounds/hit1.ogg", by.param.heat.pitch_semitones = [[0, 0], [1, 7]] }
on."BEAM METAL".play = "sounds/clang.flac"
on.ALARM = { play = "sounds/alarm.aiff", cone = [60, 180, -12] }
on.SHIP = { play = "sounds/beam.wav", by.count.volume_db = [[1, -12], [8, 0]] }
on.WOOD.volume_db = -3
music.UNDERWATER = { play = "sounds/track1.mp3", crossfade = 0.2 }
material.stone = { direct = 0.9, reverb = 0.6 }

[on.EXPLOSION]
distance = [5, 400]
shake = 1
volume_db = 6
limit = 12
layer.near = { play = "sounds/hit2.mp3", by.distance.fade = [[20, 1], [150, 0]] }
layer.far = { play = "sounds/clang.flac", by.distance.fade = [[20, 0], [150, 1]] }
"#;

const CAVE: &str = r#"
geometry = "cave.obj"
preload = ["HIT"]
speaker.drip = { at = [12, 3, -4], play = "sounds/step.wav", every = [0.1, 0.6] }
speaker.siren = { play = "sounds/alarm.aiff", loop = true, triggered = true }
zone.hall = { box = [[-100, -9, -100], [0, 9, 100]], decay = 0.4, tags = ["UNDERWATER"] }
zone.cellar = { box = [[0, -9, -100], [100, 9, 100]], response = "sounds/hit0.wav", wet_db = -40 }
portal.arch = { between = ["hall", "cellar"], at = [0, 0, 0], piece = "gate" }
portal.mouth = { between = ["cellar"], at = [100, 0, 0] }
"#;

const FIELD: &str = r#"
preload = ["BEAM", "EXPLOSION"]
speaker.siren = { at = [0, 0, 0], play = "sounds/engine.ogg", loop = true, stream = true }
zone.all = { box = [[-300, -9, -300], [300, 9, 300]], decay = 0.2 }
"#;

const PACK: &str = r#"
bus.top = {}
bus.game.parent = "top"
on.DOOR = { play = "door.wav", limit = 100 }
on.HIT.volume_db = 3
"#;

/// By name, with their seconds. `ffmpeg` makes each from a WAV.
const SOUNDS: [(&str, f64); 10] = [
    ("hit0.wav", 0.2),
    ("hit1.ogg", 0.3),
    ("hit2.mp3", 0.6),
    ("clang.flac", 0.5),
    ("step.wav", 0.1),
    ("beam.wav", 1.0),
    ("alarm.aiff", 0.7),
    ("engine.ogg", 2.0),
    ("track1.mp3", 4.0),
    ("track2.flac", 11.0),
];

pub struct Content {
    root: PathBuf,
    /// The files that may be broken, with what they hold when they are whole.
    pub fragile: Vec<(PathBuf, Vec<u8>)>,
}

impl Content {
    pub fn new(root: &Path) -> Self {
        let tone = root.join("tone.wav");
        let [left, right] = [310.0, 470.0].map(|hertz| sine(hertz, 0.3, 11.0, 44_100));
        write_wav(&tone, 44_100, &[&left, &right]);
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-i"]).arg(tone);
        for (name, seconds) in SOUNDS {
            let options = ["-fflags", "+bitexact", "-t", &seconds.to_string()];
            ffmpeg.args(options).arg(root.join(name));
        }
        succeed(&mut ffmpeg);
        let sound = |name| std::fs::read(root.join(name)).unwrap();

        let files = [
            ("audio/rules.toml", RULES.into()),
            ("audio/levels/cave.toml", CAVE.into()),
            ("audio/levels/cave.obj", walls().into()),
            ("audio/levels/field.toml", FIELD.into()),
            ("audio/mix.toml", MIX.into()),
            (
                "audio/combat.toml",
                [PLAYLISTS[1], stems::KEYS].concat().into(),
            ),
            ("audio/vo/lines.csv", LINES.into()),
            ("audio/vo/en/halt.ogg", sound("hit1.ogg")),
            ("audio/vo/en/go.ogg", sound("engine.ogg")),
            ("audio/vo/fr/halt.ogg", sound("engine.ogg")),
            ("packs/folder/pack_rules.toml", PACK.into()),
            ("packs/folder/door.wav", sound("beam.wav")),
            ("packs/folder/sounds/step.wav", sound("hit0.wav")),
            ("packs/zipped.zip", zip(&sound("hit1.ogg"))),
        ];
        let files = files.map(|(path, bytes)| (root.join(path), bytes));
        let sounds = SOUNDS.map(|(name, _)| (root.join("audio/sounds").join(name), sound(name)));
        let fragile: Vec<_> = files.into_iter().chain(sounds).collect();
        fragile.iter().for_each(|(path, bytes)| write(path, bytes));
        write(
            root.join("audio/steady.toml"),
            [STEADY, PLAYLISTS[0], stems::KEYS].concat(),
        );
        stems::write_files(&root.join("audio"));
        write(root.join("audio/sounds/never.wav"), "never a sound");
        Self {
            root: root.into(),
            fragile,
        }
    }

    pub fn catalog(&self) -> PathBuf {
        self.root.join("audio")
    }

    pub fn packs(&self) -> [PathBuf; 3] {
        ["folder", "zipped.zip", "missing.zip"].map(|name| self.root.join("packs").join(name))
    }
}

fn walls() -> String {
    let wall = |x: i32| {
        let corners = format!("v {x} -9 -200\nv {x} 9 -200\nv {x} 9 200\nv {x} -9 200");
        format!("o wall{x}\nusemtl stone\n{corners}\nf -4 -3 -2 -1\n")
    };
    (-200..200).step_by(25).map(wall).collect()
}

fn zip(ogg: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let rules = b"on.DOOR.play = 'sounds/engine.ogg'\nmusic.COMBAT.play = 'sounds/engine.ogg'";
    for (name, bytes) in [("sounds/engine.ogg", ogg), ("zipped.toml", rules)] {
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
