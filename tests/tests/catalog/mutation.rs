//! No input panics: damaged catalogs and zips either play or are told.

use fastrand::Rng;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig};
use tagtone_tests::signal::RATE;

use crate::listening::{assert_tone, button, refusal};
use crate::zips::zip;

const EVERY_KEY: &str = include_str!("every_key.toml");

const SPLINTERS: &[&str] = &[
    "[", "]", "[[", "{", "}", "\"", "'", "\"\"\"", "=", ".", ",", "#", "\\", "\\u", "\n", "\r",
    "\t", "\0", " ", "-", "*", "**", "../", "é", "e\u{301}", "“", "🎵", "\u{feff}", "\u{202e}",
];
const VALUES: &[&str] = &[
    "0",
    "-0.0",
    "1",
    "-1",
    "1e-300",
    "1e-6",
    "1e12",
    "1e999",
    "48",
    "-48",
    "60",
    "-200",
    "360",
    "1000",
    "86400",
    "nan",
    "-inf",
    "0xffffffffffffffffff",
    "99999999999999999999",
    "true",
    "false",
    "\"\"",
    "\"master\"",
    "\"**\"",
    "\"é\"",
    "[]",
    "[[]]",
    "{}",
    "[0, 0]",
    "[0, 1e-9]",
    "[0, 86400]",
    "[1e12, 1e12]",
    "[0, 0, 60]",
    "[[0, 0], [0, 1]]",
    "[[-1e12, 10], [1e12, 48]]",
    "2020-01-01",
];

fn mutate(text: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..=text.len());
    let find = |byte, from: usize| {
        let found = text[from..].iter().position(|&other| other == byte);
        found.map_or(text.len(), |found| from + found)
    };
    let (range, with) = match rng.u8(..10) {
        0 => (at..text.len().min(at + rng.usize(1..12)), Vec::new()),
        1 => (at..at, vec![rng.u8(..)]),
        2 => (at..text.len(), Vec::new()),
        3 => (at..at, text[at..find(b'[', at)].to_vec()),
        4 | 5 => (at..at, SPLINTERS[rng.usize(..SPLINTERS.len())].into()),
        _ => {
            let equals = find(b'=', at);
            let value = format!("= {}", VALUES[rng.usize(..VALUES.len())]);
            (equals..find(b'\n', equals), value.into())
        }
    };
    text.splice(range, with);
}

#[test]
fn the_catalog_of_every_key_plays_without_a_warning() {
    let mut rig = Rig::new(EVERY_KEY);
    assert!(!button(&mut rig).is_silent());
    assert_eq!(rig.folder.warnings(), [""; 0]);
}

/// Returns whether the text loaded.
fn plays_or_is_told(folder: &Folder, text: &[u8]) -> bool {
    folder.write("catalog.toml", text);
    let text = String::from_utf8_lossy(text);
    let (audio, mut renderer) = match folder.builder().workers(0).offline(RATE) {
        Ok(engine) => engine,
        Err(error) => {
            for problem in error.diagnostics() {
                let shown = [problem.to_string(), problem.coloured()];
                let names_file = shown.iter().all(|shown| shown.contains("catalog.toml"));
                assert!(names_file && problem.line().is_some(), "{problem}\n{text}");
            }
            return false;
        }
    };
    let mut samples = [0.0; 2048];
    // So that there is music to change from.
    renderer.render(&mut samples[..512]);
    audio.set_context(&[UNDERWATER]);
    audio_event!(start GUI, BUTTON; at = [1.0, 0.0, -2.0], params(heat = 0.5), to = &audio);
    renderer.render(&mut samples[..512]);
    audio_event!(stop GUI, BUTTON; to = &audio);
    renderer.render(&mut samples[512..]);
    assert!(samples.iter().all(|sample| sample.abs() <= 1.0), "{text}");
    true
}

#[test]
#[ignore = "slow"]
fn every_key_with_every_odd_value_plays_or_is_told_with_its_line() {
    let (folder, mut loaded) = (Folder::new(EVERY_KEY), 0);
    for (at, _) in EVERY_KEY.match_indices("= ") {
        let (before, rest) = EVERY_KEY.split_at(at);
        let after = &rest[rest.find('\n').unwrap()..];
        for value in VALUES {
            let text = format!("{before}= {value}{after}");
            loaded += usize::from(plays_or_is_told(&folder, text.as_bytes()));
        }
    }
    assert!(loaded > 300, "only {loaded} reached the engine");
}

#[test]
fn a_damaged_catalog_plays_or_is_told_with_its_line() {
    let (folder, mut refused) = (Folder::new(EVERY_KEY), 0);
    for seed in 0..3_000 {
        let (rng, mut text) = (&mut Rng::with_seed(seed), EVERY_KEY.as_bytes().to_vec());
        (0..rng.usize(1..=3)).for_each(|_| mutate(&mut text, rng));
        refused += usize::from(!plays_or_is_told(&folder, &text));
    }
    assert!((1_000..3_000).contains(&refused), "{refused} were refused");
}

#[test]
fn deep_nesting_is_refused_before_the_stack_overflows() {
    for (open, close) in [("[", "]"), ("{ a = ", "}")] {
        let value = format!("{}1{}", open.repeat(20_000), close.repeat(20_000));
        let problem = refusal(&Folder::new(&format!("on.GUI.data.a = {value}")));
        assert_eq!(problem.line(), Some(1));
    }
    let problem = refusal(&Folder::new(&format!(
        "on.GUI.data{} = 1",
        ".a".repeat(20_000)
    )));
    assert_eq!(problem.line(), Some(1));
}

#[test]
fn a_damaged_zip_never_keeps_the_game_from_playing() {
    let mut rig = Rig::new("on.GUI.play = \"400.wav\"");
    let whole = zip(&[
        ("top/door.toml", b"on.DOOR.play = \"door.wav\""),
        ("top/door.wav", b"RIFF"),
    ]);
    for seed in 0..300 {
        let (rng, mut bytes) = (&mut Rng::with_seed(seed), whole.clone());
        for _ in 0..rng.usize(1..=4) {
            let at = rng.usize(..bytes.len() - 4);
            bytes[at..at + rng.usize(1..=4)].fill([0, 0xff, rng.u8(..)][rng.usize(..3)]);
        }
        rig.folder.write("pack.zip", bytes);
        rig.audio.set_packs([rig.folder.join("pack.zip")]);
        audio_event!(DOOR; to = &rig);
        assert_tone(&button(&mut rig), 400.0, 0.0);
    }
    assert_eq!(
        (rig.audio.stats().reloads, rig.audio.stats().failed_reloads),
        (300, 0)
    );
}
