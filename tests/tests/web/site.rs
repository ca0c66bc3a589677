//! The catalogs of the scenes.

use std::io::Write;
use std::process::Command;

use tagtone_tests::rig::Folder;
use tagtone_tests::signal::{sine, write_wav};
use tagtone_tests::succeed;

/// `ALARM` is a streamed tone on the left alone, so a gap shows whatever plays on the right.
pub fn with_tone(rules: &str) -> Folder {
    Folder::new(&format!(
        "{rules}\n[on.ALARM]\nplay = \"440.wav\"\nstream = true\npan = -1"
    ))
}

/// `source` is one of ffmpeg's own.
pub fn encode(folder: &Folder, name: &str, source: &str) {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-f", "lavfi", "-i", source, "-ac", "2"]);
    succeed(ffmpeg.arg(folder.join(name)));
}

pub fn zip(folder: &Folder, name: &str, files: &[(&str, &[u8])]) {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content).unwrap();
    }
    folder.write(name, zip.finish().unwrap().into_inner());
}

const TOUR: &str = r#"
world.lines = "vo/lines.csv"
material.wood = { direct = 0.7 }
effect.radio = { type = "bandpass", hz = 900, by.param.depth.q = [[0, 0.5], [1, 3]] }
effect.gain = { type = "game:gain", set.gain = 0.75 }
effect.room = { type = "convolution", response = "room.wav", mix = 0.5 }
bus.radio.effects = ["radio", "gain", "room"]
music.COMBAT = { play = "1000.wav", crossfade = 0.05 }
music.MENU = { play = "town.wav", bpm = 150 }

[on]
WORLD = { play = "600.wav", distance = [1, 40] }
"WORLD STREAM".play = "wind & rain #é.ogg"
"WORLD RADIO".bus = "radio"
"WORLD HUM".play = "game:hum"
"WORLD OWN".play = "game:own"
"WORLD ANVIL" = { volume_db = -1, pan = -0.8 }
"WORLD SAND" = { volume_db = -5, pan = 0.8 }
"WORLD FEATHER".volume_db = -9
VOICE = { play = "vo/{locale}/{line}.wav", data.face = "stern" }
"#;

pub fn tour() -> Folder {
    let folder = with_tone(TOUR);
    encode(&folder, "wind & rain #é.ogg", "sine=500:r=44100:d=12");
    folder.tone("town.wav", 300.0, 8.0);
    let mut room = vec![0.0; 4_410];
    (room[0], room[2_205]) = (0.5, 0.25);
    write_wav(folder.join("room.wav"), 44_100, &[&room]);

    folder.write("vo/lines.csv", "line,en,fr\nhalt,Halt!,Halte !\n");
    for (locale, level) in [("en", 0.2), ("fr", 0.1)] {
        folder.write(&format!("vo/{locale}/halt.wav"), "");
        write_wav(
            folder.join(&format!("vo/{locale}/halt.wav")),
            48_000,
            &[&sine(800.0, level, 3.0, 48_000)],
        );
    }
    let level =
        "geometry = 'keep.obj'\nzone.hall = { box = [[-9, -5, -9], [9, 5, 9]], decay = 0.2 }";
    folder.write("levels/keep.toml", level);
    folder.write(
        "levels/keep.obj",
        "o door\nusemtl wood\nv 3 -9 -9\nv 3 9 -9\nv 3 9 9\nv 3 -9 9\nf 1 2 3 4",
    );

    folder.write("packs/quiet/rules.toml", "on.WORLD.volume_db = -7");
    zip(
        &folder,
        "outside/mod.zip",
        &[("rules.toml", b"on.WORLD.volume_db = -3")],
    );
    folder.tone("outside/radio.wav", 1200.0, 1.0);
    folder
}
