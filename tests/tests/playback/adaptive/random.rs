//! Random scores, played by a game that cannot make up its mind.

use fastrand::Rng;
use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use super::*;

const CONTEXTS: [(&str, &[Tag]); 3] =
    [("default", &[]), ("COMBAT", &[COMBAT]), ("ALARM", &[ALARM])];
const SEEDS: u64 = 60;

fn one_of<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// A playlist of `NAME.wav` for each context, with a line from each of the `choices`.
fn catalog(random: &mut Rng, choices: &[&[&str]]) -> String {
    let mut text =
        String::from("on.SUCCESS = { play = 'hit.wav', quantize = 'beat' }\nbus.music = {}\n");
    for (index, (name, _)) in CONTEXTS.iter().enumerate() {
        text += &format!("[music.{name}]\nplay = '{name}.wav'\n");
        for lines in choices {
            let line = one_of(random, lines).replace("OTHER", CONTEXTS[(index + 1) % 3].0);
            text += &format!("{}\n", line.replace("NAME", name));
        }
    }
    text
}

/// Often just before or after a beat at 240 bpm.
fn next_time(random: &mut Rng, now: f64) -> f64 {
    match random.u8(..3) {
        0 => now + 0.03 * random.f64(),
        1 => now + 1.5 * random.f64(),
        _ => {
            (now * 4.0).ceil() / 4.0 + 0.25 * f64::from(random.u8(1..4)) + 0.03 * random.f64()
                - 0.02
        }
    }
}

fn steps(rig: &mut Rig, random: &mut Rng, mut step: impl FnMut(&Rig, &mut Rng)) -> Vec<f32> {
    let mut heard = rig.render(0.3).left;
    for _ in 0..16 {
        step(rig, random);
        let now = heard.len() as f64 / f64::from(RATE);
        heard.extend(rig.render(next_time(random, now) - now).left);
    }
    heard
}

#[test]
fn whatever_came_before_the_wanted_playlist_ends_up_playing_alone_and_nothing_clicks() {
    let choices: [&[&str]; 8] = [
        &[
            "",
            "bpm = 240",
            "bpm = 240\nbars = 0.75",
            "bpm = 133\nbars = 0.5",
        ],
        &[
            "",
            "",
            "first_beat = 0.3",
            "loop_region = [0.2, 0.7]",
            "gap = 0.1",
        ],
        &[
            "",
            "quantize = 'beat'",
            "quantize = 'bar'",
            "quantize = 'end'",
        ],
        &["", "crossfade = 0", "crossfade = 0.4"],
        &["", "resume = true", "resume = 'sync'"],
        &[
            "",
            "intro = 'way.wav'",
            "intro = { play = 'way.wav', first_beat = 0.1 }",
        ],
        &[
            "",
            "outro = 'way.wav'",
            "from.OTHER.play = 'way.wav'",
            "from.OTHER.resume = 'sync'",
        ],
        &[
            "",
            "",
            "layer.a = { play = 'NAME.wav', stream = true, volume_db = -20 }",
        ],
    ];
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let text = catalog(random, &choices);
        let folder = Folder::new(&text);
        let tones = [
            ("default", 100.0),
            ("COMBAT", 200.0),
            ("ALARM", 300.0),
            ("way", 150.0),
            ("hit", 50.0),
        ];
        for (name, hertz) in tones {
            // From silence and to silence, also at the ends of the loop.
            let mut tone = sine(hertz, TONE / 2.0, 1.0, RATE);
            let count = tone.len();
            for (at, sample) in tone.iter_mut().enumerate() {
                *sample *= (at.min(count - at) as f32 / 480.0).min(1.0);
            }
            write_wav(folder.join(&format!("{name}.wav")), RATE, &[&tone]);
        }
        let (mut rig, mut wanted) = (folder.rig(), 0);
        let music = rig.audio.bus("music");
        let mut heard = steps(&mut rig, random, |rig, random| match random.u8(..10) {
            0 => music.set_speed(0.5 + random.f32()),
            1 => music.set_paused(true),
            2 | 3 => music.set_paused(false),
            4 => audio_event!(SUCCESS; to = rig),
            _ => {
                wanted = random.usize(..3);
                rig.audio.set_context(CONTEXTS[wanted].1);
            }
        });
        music.set_speed(1.0);
        music.set_paused(false);
        heard.extend(rig.render(7.0).left);
        let click = heard.windows(3).position(|three| roughness(three) > 0.005);
        assert_eq!(click, None, "a click with seed {seed}:\n{text}");

        assert!(
            rms(&rig.render(1.0).left) > 0.01,
            "silence with seed {seed}:\n{text}"
        );
        let (voices, file) = (rig.audio.voices(), format!("{}.wav", CONTEXTS[wanted].0));
        let files = Vec::from_iter(voices.iter().map(|voice| &voice.file));
        assert!(
            files.len() <= 16 && files.iter().all(|other| **other == file),
            "{files:?} with seed {seed}:\n{text}"
        );
    }
}

#[test]
fn playlists_of_one_tempo_keep_one_beat_through_all_changes() {
    let choices: [&[&str]; 7] = [
        &["bpm = 240"],
        &[
            "",
            "bars = 1",
            "bars = 0.5\nfirst_beat = 0.25",
            "loop_region = [0.25, 0.75]",
        ],
        &["quantize = 'beat'", "quantize = 'bar'", "quantize = 'end'"],
        &["", "resume = true", "resume = 'sync'"],
        &[
            "",
            "intro = 'way.wav'",
            "intro = { play = 'way.wav', first_beat = 0.25, bars = 0.5 }",
        ],
        &["", "outro = 'way.wav'", "from.OTHER.play = 'way.wav'"],
        &["", "layer.a = { play = 'NAME.wav', stream = true }"],
    ];
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let text = catalog(random, &choices);
        let folder = Folder::new(&text);
        // A little after each beat, where a fade of 5 ms is over.
        let beats = click_track(1.0, RATE, [0.01, 0.26, 0.51, 0.76], 0.05);
        for name in ["default", "COMBAT", "ALARM", "way", "hit"] {
            write_wav(folder.join(&format!("{name}.wav")), RATE, &[&beats]);
        }
        let mut rig = folder.rig();
        let notices = rig.audio.subscribe(&[MUSIC]);
        let heard = steps(&mut rig, random, |rig, random| match random.usize(..4) {
            3 => audio_event!(SUCCESS; to = rig),
            wanted => rig.audio.set_context(CONTEXTS[wanted].1),
        });
        let is_wrong = |&at: &usize| match at % frames(0.25) == frames(0.01) {
            true => heard[at] < 0.049,
            false => heard[at].abs() > 1e-6,
        };
        assert_eq!(
            (0..heard.len()).find(is_wrong),
            None,
            "with seed {seed}:\n{text}"
        );

        let is_beat = |notice: &tagtone::Notice| matches!(notice, tagtone::Notice::Beat { .. });
        let (told, passed) = (
            notices.drain().filter(is_beat).count(),
            heard.len().div_ceil(frames(0.25)),
        );
        // The last may be yet to come, and the first piece may begin with a pickup.
        assert!(
            (passed - 2..=passed).contains(&told),
            "{told} of {passed} beats with seed {seed}:\n{text}"
        );
    }
}
