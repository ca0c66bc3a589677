//! What was written for the first release keeps working. Nothing in `format_1` may ever change: a
//! new format gets a folder beside it.

#[rustfmt::skip]
#[path = "format_1/program.rs"]
mod program;

use std::f64::consts::FRAC_1_SQRT_2;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tagtone::Audio;
use tagtone::tools::{Program, Project, Question, Rendering};
use tagtone_tests::rig::TONE;
use tagtone_tests::signal::{self, RATE, Stereo, assert_level};

fn fixture(name: &str) -> PathBuf {
    tagtone_tests::root()
        .join("tests/tests/frozen/format_1")
        .join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

fn gain(decibels: f64) -> f64 {
    10_f64.powf(decibels / 20.0)
}

/// The right side holds this tone, at this share of its file's level, and nothing else.
#[track_caller]
fn assert_tone(heard: &Stereo, hertz: f64, gain: f64) {
    assert_level(signal::amplitude(&heard.right, hertz), TONE * gain, 0.1);
    assert_level(signal::rms(&heard.right), TONE * gain * FRAC_1_SQRT_2, 0.1);
}

#[test]
fn the_fixtures_are_as_they_were_released() {
    fn contents(path: &Path) -> Vec<u8> {
        let Ok(entries) = path.read_dir() else {
            return std::fs::read(path).unwrap();
        };
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().flat_map(|path| contents(path)).collect()
    }
    let sealed = tagtone_tests::packets::sealed(&contents(&fixture("")));
    let crc = u32::from_le_bytes(*sealed.last_chunk().unwrap());
    assert_eq!(crc, 0xa1ab4598, "a frozen file has changed");
}

#[test]
fn the_program_runs() {
    program::services();
    program::registry();
    program::watchers();
    program::engine(&fixture("audio"), &fixture("pack.zip")).unwrap();
}

#[test]
fn the_programs_sites_keep_their_ids() {
    let folder = tempfile::tempdir().unwrap();
    let today = folder.path().join("events.toml");
    tagtone_tests::write(&today, tagtone::registry().to_toml());
    let stored = Program::read(fixture("audio/events.toml")).unwrap();
    let changes = Program::read(today).unwrap().changes_since(&stored);
    assert_eq!(changes, [""; 0]);

    let table = |text: String| text.parse::<toml::Table>().unwrap();
    let (reread, written) = (table(stored.to_toml()), table(read("audio/events.toml")));
    assert_eq!(reread["site"], written["site"]);
}

#[test]
fn every_key_of_a_rule_keeps_its_value() {
    let project = Project::new(fixture("audio"));
    let explained = project.explain(&Question::new("EXPLOSION")).unwrap();
    let mut found = json!({});
    for setting in &explained.rules()[0].keys {
        assert_eq!(setting.loses, None);
        let place = (setting.path.iter()).fold(&mut found, |table, key| &mut table[key]);
        *place = json!(setting.value);
    }
    let written: Value = toml::from_str(&read("audio/keys.toml")).unwrap();
    assert_eq!(found, written["on"]["EXPLOSION"]);
}

#[test]
fn the_capture_sounds_the_same_with_its_catalog_level_and_pack() {
    let folder = tempfile::tempdir().unwrap();
    let wav = folder.path().join("out.wav");
    let project = Project::new(fixture("audio"));
    let outcome = project.render(&fixture("capture.jsonl"), &wav, &Rendering::default());
    let warnings = outcome.unwrap().warnings;
    assert!(warnings.is_empty(), "{warnings:?}");
    let heard = Stereo::read(wav);
    assert_eq!(heard.right.len(), signal::frames(14.0));

    // In the centre, at twice its min distance, and 3 dB down for its metal.
    let engine = FRAC_1_SQRT_2 * 0.5 * gain(-3.0);
    let seconds = [
        (200.0, gain(-8.0)),
        (300.0, gain(-8.0)),
        (500.0, gain(-6.0)),
        (400.0, engine),
        (200.0, engine),
        (200.0, engine * 0.7),
        (200.0, engine * 0.85),
        (200.0, engine * gain(-6.0)),
        (1100.0, gain(-9.0)),
        (200.0, FRAC_1_SQRT_2 * 0.5),
        (1700.0, gain(-8.0)),
        (700.0, 1.0),
        (1300.0, gain(-5.0)),
    ];
    let during = |second: usize| heard.between(second as f64 + 0.55, second as f64 + 0.65);
    for (second, (hertz, gain)) in seconds.into_iter().enumerate() {
        println!("second {second}");
        assert_tone(&during(second), hertz, gain);
    }
    assert!(during(13).is_silent());
}

#[test]
fn stored_packets_play_as_todays_do() {
    let byte = |hex| u8::from_str_radix(hex, 16).unwrap();
    let text = read("packets.txt");
    let stored = text.lines().map(|line| line.split(' ').map(byte).collect());
    for packets in [stored.collect(), program::server()] {
        let builder = Audio::builder().catalog(fixture("audio"));
        let (audio, mut renderer) = builder.hot_reload(false).offline(RATE).unwrap();
        let half = Some(gain(-6.0));
        let gains = [Some(1.0), half, half, None, Some(1.0), Some(1.0), None];
        assert_eq!(packets.len(), gains.len());
        for (packet, gain) in packets.iter().zip(gains) {
            audio.receive(packet).unwrap();
            let mut samples = vec![0.0; 2 * signal::frames(0.3)];
            renderer.render(&mut samples);
            let heard = Stereo::from_interleaved(&samples).between(0.08, 0.18);
            match gain {
                Some(gain) => assert_tone(&heard, 700.0, gain),
                None => assert!(heard.is_silent()),
            }
        }
    }
}
